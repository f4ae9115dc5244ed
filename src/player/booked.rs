//! Playing from a book, and from the built-in solution.

use std::time::Duration;

use super::{Decision, Player, Rng};
use crate::analyst::{Rating, stored_win};
use crate::board::Move;
use crate::certificate::proven_line;
use crate::engine::{Analysis, Candidate, Score};
use crate::game::Game;
use crate::rules::Board;

/// A move that games have is played unless another scores this much more: some 10 points of chance in a level game.
const LOYALTY: i32 = 140;

fn unsearched(candidates: Vec<Candidate>, depth: u32) -> Option<Decision> {
    let chosen = candidates.first()?.clone();
    Some(Decision { chosen, analysis: Analysis { candidates, depth, nodes: 0, time: Duration::ZERO } })
}

impl Player {
    /// The move of a stored proof, if the mover wins after these moves.
    pub fn proven_move(&self, start: &Board, moves: &[Move]) -> Option<Decision> {
        let book = self.settings.book.as_deref();
        let known = if self.settings.knows_solution {
            stored_win(book, start, moves)
        } else {
            proven_line(book?, start, moves).ok()?
        };
        let line = known.filter(|known| known.mover_wins)?.line;
        unsearched(vec![Candidate { mv: (*line.first()?).into(), score: Score::win_in_plies(line.len() | 1), line }], 0)
    }

    /// A proven win; or else the book's best move, if its analysis is as deep as this player's; or else the player's
    /// choice among the moves of the book's games.
    pub(super) fn decide_in_free_play(&mut self, game: &Game, rng: &mut Rng) -> Decision {
        let (board, book) = (game.board(), self.settings.book.clone());
        let proven = game.boards().next().and_then(|start| self.proven_move(&start, game.moves()));
        if let Some(proven) = proven {
            return if self.settings.top > 1 { self.decide(board, &[], rng).led_by(proven.chosen) } else { proven };
        }
        let own_nodes = self.settings.limits_in_force().nodes;
        if let Some(study) =
            book.as_ref().and_then(|book| book.recall(board)).filter(|study| Some(study.nodes) >= own_nodes)
        {
            let candidate = |Rating { mv, value, line }: Rating| Candidate { mv, score: value.score(), line };
            if let Some(decision) = unsearched(study.ratings.into_iter().map(candidate).collect(), study.depth) {
                return decision;
            }
        }
        let played = book.map(|book| book.played(board)).unwrap_or_default();
        if played.is_empty() {
            return self.decide(board, &[], rng);
        }
        // The two searches share the move's time.
        let whole = self.settings.limits;
        self.settings.limits = self.share(2).limits;
        let (loyal, free) = (self.decide(board, &played, rng), self.decide(board, &[], rng));
        self.settings.limits = whole;
        if free.analysis.best().score.units() > loyal.analysis.best().score.units() + LOYALTY { free } else { loyal }
    }
}
