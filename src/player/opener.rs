//! A player's turn in a whole game, where an opening rule may ask for stones or a choice.

use super::{Chance, Decision, Level, Player, Scatter, Settings, balanced_stones, chance};
use crate::board::{Move, Point};
use crate::engine::{Limits, Request};
use crate::error::{Error, ErrorCode};
use crate::game::{Action, ActionKind, Choice, Game, Opening};
use crate::rules::Board;

/// The opponent picks the better colour, so only a nearly exact balance will do.
const BALANCED: i32 = 12;
const ROUNDS: u32 = 6;
const TRIES_PER_ROUND: u32 = 10;

#[derive(Clone, Debug)]
pub struct Act {
    /// One move or choice, or all the stones that a swap opening asks for.
    pub words: Vec<Action>,
    /// The search behind a move or a choice.
    pub decision: Option<Decision>,
}

/// The computer's move at `level`, on one thread. Levels that use chance repeat under one `seed`.
///
/// # Errors
/// If the game is over, or a swap opening is waiting for a choice of colour.
pub fn choose_move(game: &Game, level: Level, seed: u64) -> Result<Move, Error> {
    game.require_open()?;
    match Player::for_one_move(Settings::new(level)).act(game, &mut chance(seed, 1)).words.first() {
        Some(&Action::Move(turn)) => Ok(turn),
        _ => Err(ErrorCode::OpeningRule.because("a colour must be chosen first; do so with `gomoku move`")),
    }
}

impl Player {
    /// What the player does next in a game that is not over.
    pub fn act(&mut self, game: &Game, chance: &mut Chance) -> Act {
        let board = game.board();
        match game.next().map(|next| next.action) {
            Some(ActionKind::Place) => {
                let count = game.record().opening.as_ref().map_or(0, Opening::plies) - game.moves().len();
                let stones = self.lay_opening(board, count, chance);
                Act { words: stones.into_iter().map(|point| Action::Move(point.into())).collect(), decision: None }
            }
            Some(ActionKind::Choose) => {
                let analysis = self.engine.search(board, &self.request());
                let chosen = analysis.best().clone();
                let color = if chosen.score.units() >= 0 { board.to_move() } else { !board.to_move() };
                Act { words: vec![Action::Choice(Choice::of(color))], decision: Some(Decision { chosen, analysis }) }
            }
            None => {
                let decision = self.decide(board, &game.opening_points(), chance);
                Act { words: vec![Action::Move(decision.chosen.turn)], decision: Some(decision) }
            }
        }
    }

    /// Adds `count` stones that leave the colours even, within the limits of one move.
    pub fn lay_opening(&mut self, board: &Board, count: usize, chance: &mut Chance) -> Vec<Point> {
        let whole = self.request();
        let part = |parts: u32| {
            let nodes = whole.limits.nodes.map(|nodes| (nodes / u64::from(parts)).max(100));
            let limits =
                Limits { nodes, time: whole.limits.time.map(|time| time / parts), usual_time: None, ..whole.limits };
            Request { limits, top: 1, ..whole.clone() }
        };
        let judge = part(3 * ROUNDS * TRIES_PER_ROUND);
        let scatter = Scatter { stones: count, judge, tries: TRIES_PER_ROUND as usize, tolerance: 2 * BALANCED };
        let mut closest: (i32, Vec<Point>) = (i32::MAX, Vec::new());
        for _ in 0..ROUNDS {
            let (stones, mut after) = (balanced_stones(&mut self.engine, board, &scatter, chance), board.clone());
            if stones.iter().all(|&point| after.play(point.into()).is_ok()) {
                closest =
                    closest.min((self.engine.search(&after, &part(2 * ROUNDS)).best().score.units().abs(), stones));
            }
            if closest.0 <= BALANCED {
                break;
            }
        }
        closest.1
    }
}
