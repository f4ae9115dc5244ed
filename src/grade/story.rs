//! Where a game was lost: by one move, in the opening, by degrees, or away from the board.

use serde::Serialize;

use super::Thresholds;
use super::findings::{is_loss, is_win};
use super::hindsight::Hindsight;
use crate::board::Color;

/// With less chance than this a side is losing.
pub(super) const LOSING: f64 = 1.0 / 3.0;
/// With this much a side has a fair game.
pub(super) const FAIR: f64 = 0.4;
/// A side that never has this much after the opening lost the game there, whatever errors follow.
const LOST_OPENING: f64 = 0.15;
/// A side has recovered from a move if it later has a fair game, and this much more chance than the move left.
const RECOVERY: f64 = 0.1;
/// An error that costs less than this share of a later one is not the turning point.
const LEAST_SHARE: f64 = 1.0 / 3.0;
/// A turning point is sure if it leads from a fair game to less than this.
pub(super) const CLEARLY_LOSING: f64 = 0.25;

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
    /// The ply of the loser's move after which the loss was forced, and stayed so.
    pub sealed_at: Option<usize>,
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

/// The positions in which the loser made an error and never recovered, in order.
fn lasting_errors(game: &Hindsight, loser: Color, thresholds: Thresholds) -> Vec<usize> {
    let (mut found, mut best_later) = (Vec::new(), 0.0_f64);
    for index in (game.opening..game.plies()).rev() {
        let left = game.chance_for(loser, index + 1);
        best_later = best_later.max(left);
        let never_recovered = left < 0.5 && best_later <= (left + RECOVERY).max(FAIR);
        if game.mover(index) == loser && never_recovered && thresholds.label(game.loss(index)).is_error() {
            found.push(index);
        }
    }
    found.reverse();
    found
}

/// The positions in which the game may have been lost: the turning point's, and then that of the costliest lasting
/// error. The turning point is the first lasting error that leaves the loser losing. In a slow decline the costliest
/// one changes with the budget, far more often than that one does.
pub(super) fn suspects(game: &Hindsight, thresholds: Thresholds) -> Vec<usize> {
    let Some(loser) = loser(game).filter(|&loser| game.chance_for(loser, game.plies()) < LOSING) else {
        return Vec::new();
    };
    let errors = lasting_errors(game, loser, thresholds);
    let costliest = errors.iter().copied().rev().max_by(|&one, &other| game.loss(one).total_cmp(&game.loss(other)));
    let least = LEAST_SHARE * costliest.map_or(0.0, |index| game.loss(index));
    let first =
        errors.iter().copied().find(|&index| game.chance_for(loser, index + 1) < LOSING && game.loss(index) >= least);
    first.into_iter().chain(costliest).collect()
}

/// The story of a lost game, as yet without its comment, and the ply of its turning point.
pub(super) fn tell(game: &Hindsight, thresholds: Thresholds) -> Option<(Story, Option<usize>)> {
    let loser = loser(game).filter(|_| game.plies() > 0)?;
    let chance = |index: usize| game.chance_for(loser, index);
    let (highest, at_end) = ((game.opening..=game.plies()).map(chance).fold(0.0, f64::max), chance(game.plies()));
    let sealed_at = (game.opening..game.plies())
        .rfind(|&index| chance(index) > 0.0)
        .filter(|_| at_end == 0.0)
        .map(|index| index + 1);
    let story = |cause: Cause, sure: bool| Story { loser, cause, sure, sealed_at, comment: String::new() };
    Some(match suspects(game, thresholds).first() {
        _ if at_end >= LOSING => (story(Cause::OffBoard, at_end >= 0.5), None),
        Some(&index) if highest >= LOST_OPENING => {
            (story(Cause::Move, chance(index) >= FAIR && chance(index + 1) < CLEARLY_LOSING), Some(index + 1))
        }
        _ if highest < LOSING => (story(Cause::Opening, highest < CLEARLY_LOSING), None),
        _ => (story(Cause::Gradual, false), None),
    })
}
