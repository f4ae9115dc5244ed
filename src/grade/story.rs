//! Where a game was lost: by one move, in the opening, by degrees, or away from the board.

use serde::Serialize;

use super::findings::{is_loss, is_win};
use super::hindsight::Hindsight;
use super::{Grade, Thresholds};
use crate::board::Color;

/// With less chance than this a side is losing.
pub(super) const LOSING: f64 = 0.3;
/// A side has recovered from a move if it later has this much more chance than the move left, and is not losing.
const RECOVERY: f64 = 0.15;
/// The turning point is in doubt if another move cost this share of what it did.
const CLOSE_SECOND: f64 = 0.6;

/// Why a game was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// By the move that is the turning point.
    Move,
    /// The loser was losing when the opening ended, and ever after.
    Opening,
    /// By small losses, of which none is an error.
    Gradual,
    /// By resignation, on time or the like, in a position that was not lost.
    OffBoard,
}

/// How a game was lost.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Story {
    /// The side that lost.
    pub loser: Color,
    /// Why it did.
    pub cause: Cause,
    /// Whether a deeper look is unlikely to tell another story.
    pub sure: bool,
    /// The ply of another move that cost nearly as much as the turning point.
    pub runner_up: Option<usize>,
    /// All this in words.
    pub comment: String,
}

/// The side that lost, or that is proven to lose a game that is unfinished.
fn loser(game: &Hindsight) -> Option<Color> {
    let (mover, score) = (game.mover(game.plies()), game.values[game.plies()].best.score);
    match game.outcome {
        Some(outcome) => outcome.winner.map(|winner| !winner),
        None if is_win(score) => Some(!mover),
        None => is_loss(score).then_some(mover),
    }
}

/// The positions in which the loser's move gave chances away for good, the costliest first.
pub(super) fn suspects(game: &Hindsight) -> Vec<usize> {
    let Some(loser) = loser(game).filter(|&loser| game.chance_for(loser, game.plies()) < LOSING) else {
        return Vec::new();
    };
    let (mut found, mut best_later) = (Vec::new(), 0.0_f64);
    for index in (game.opening..game.plies()).rev() {
        let left = game.chance_for(loser, index + 1);
        best_later = best_later.max(left);
        let never_recovered = left < 0.5 && best_later <= (left + RECOVERY).max(LOSING);
        if game.mover(index) == loser && never_recovered && game.loss(index) >= Thresholds::USUAL.inaccuracy / 200.0 {
            found.push(index);
        }
    }
    found.sort_by(|&one, &other| game.loss(other).total_cmp(&game.loss(one)).then(one.cmp(&other)));
    found
}

/// The story of a lost game, as yet without its comment, and the ply of its turning point.
pub(super) fn tell(game: &Hindsight, grades: &[Grade]) -> Option<(Story, Option<usize>)> {
    let loser = loser(game).filter(|_| !grades.is_empty())?;
    let chance = |index: usize| game.chance_for(loser, index);
    let (highest, at_end) = ((game.opening..=game.plies()).map(chance).fold(0.0, f64::max), chance(game.plies()));
    let errors: Vec<&Grade> =
        suspects(game).into_iter().map(|index| &grades[index]).filter(|grade| grade.label.is_error()).collect();
    let story = |cause: Cause, sure: bool| Story { loser, cause, sure, runner_up: None, comment: String::new() };
    Some(match errors[..] {
        _ if at_end >= LOSING => (story(Cause::OffBoard, at_end >= 0.5), None),
        _ if highest < LOSING && game.opening > 0 => (story(Cause::Opening, highest < LOSING / 2.0), None),
        [] if highest < LOSING => (story(Cause::Opening, highest < LOSING / 2.0), None),
        [] => (story(Cause::Gradual, false), None),
        [worst, ref others @ ..] => {
            let runner_up =
                others.first().filter(|second| second.loss() >= CLOSE_SECOND * worst.loss()).map(|second| second.ply);
            let sure = runner_up.is_none() && worst.win_before >= LOSING && worst.win_after < LOSING;
            (Story { runner_up, ..story(Cause::Move, sure) }, Some(worst.ply))
        }
    })
}
