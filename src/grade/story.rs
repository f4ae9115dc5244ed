//! Where a game was lost: by one move, in the opening, by degrees, or away from the board.

use serde::Serialize;

use super::hindsight::Hindsight;
use super::mark::Thresholds;
use crate::board::Color;

pub(super) const LEVEL: f64 = 0.5;
/// With less chance than this a side is losing.
pub(super) const LOSING: f64 = 1.0 / 3.0;
/// With this much a side has a fair game.
pub(super) const FAIR: f64 = 0.4;
/// A side that never has this much after the opening lost the game there, whatever errors follow.
const LOST_OPENING: f64 = 0.2;
/// With less chance than this the game is as good as lost.
pub(super) const HOPELESS: f64 = 0.1;
/// The stretch of chances in which games are lost. Above it a game is level, and below it the chances tell only how far
/// the search sees.
const NEARLY_LEVEL: f64 = 0.45;
const LOST: f64 = 0.03;
/// A proven loss still stands for as long as the estimates that follow it stay under this.
const NO_HOPE: f64 = 0.01;
/// A side has recovered from a move if it later has a fair game, and this much more chance than the move left.
const RECOVERY: f64 = 0.1;
/// A move with a smaller [`Suspect::share`] did not lose the game.
const LEAST_SHARE: f64 = 0.1;
/// A turning point is sure if its share is this much larger than any other move's.
const SURE_MARGIN: f64 = 0.35;

/// Why a game was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// By the move that is the turning point.
    Move,
    /// The loser was losing when the opening ended, and ever after.
    Opening,
    /// By small losses, with no one error that took the loser from a fair game towards a lost one.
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
    /// The ply after which the loss was proven, and no real chance came back.
    pub sealed_at: Option<usize>,
    /// All this in words.
    pub comment: String,
}

/// The side that lost, or that is proven to lose a game that is unfinished.
fn loser(game: &Hindsight) -> Option<Color> {
    let (mover, value) = (game.mover(game.plies()), game.value(game.plies()));
    match game.outcome {
        Some(outcome) => outcome.winner.map(|winner| !winner),
        None if value.is_win() => Some(!mover),
        None => value.is_loss().then_some(mover),
    }
}

/// A move of the loser's from which they never recovered.
#[derive(Clone, Copy, Debug)]
pub(super) struct Suspect {
    /// The position in which it was played.
    pub index: usize,
    /// How much of the way from a level game to a lost one it went.
    share: f64,
}

/// The moves that may have lost the game, the largest share first.
pub(super) fn suspects(game: &Hindsight) -> Vec<Suspect> {
    let Some(loser) = loser(game).filter(|&loser| game.chance_for(loser, game.plies()) < LOSING) else {
        return Vec::new();
    };
    let height = |index: usize| game.chance_for(loser, index).clamp(LOST, NEARLY_LEVEL) / (NEARLY_LEVEL - LOST);
    let is_lasting =
        |index: usize| game.highest_from(loser, index + 1) <= (game.chance_for(loser, index + 1) + RECOVERY).max(FAIR);
    let mut found: Vec<Suspect> = (game.opening..game.plies())
        .map(|index| Suspect { index, share: height(index) - height(index + 1) })
        .filter(|suspect| {
            suspect.share >= LEAST_SHARE && game.chance(suspect.index) > HOPELESS && is_lasting(suspect.index)
        })
        .collect();
    found.sort_by(|one, other| other.share.total_cmp(&one.share));
    found
}

/// A story as yet without its comment.
#[derive(Clone, Debug)]
pub(super) struct Plot {
    pub story: Story,
    /// The ply of the error that lost the game, and of the likeliest other one.
    pub turning_point: Option<usize>,
    pub runner_up: Option<usize>,
}

/// How the game was lost, if it was.
pub(super) fn tell(game: &Hindsight, thresholds: Thresholds) -> Option<Plot> {
    let loser = loser(game).filter(|_| game.plies() > 0)?;
    let chance = |index: usize| game.chance_for(loser, index);
    let (highest, at_end) = (game.highest_from(loser, game.opening), chance(game.plies()));
    let since_hope = (game.opening..=game.plies()).rfind(|&index| chance(index) >= NO_HOPE).map(|index| index + 1);
    let sealed_at = since_hope.and_then(|from| (from..=game.plies()).find(|&index| chance(index) == 0.0));
    let mut errors = suspects(game);
    errors.retain(|suspect| highest >= LOST_OPENING && thresholds.label(game.loss(suspect.index)).is_error());
    let (cause, sure) = match errors[..] {
        _ if at_end >= LOSING => (Cause::OffBoard, at_end >= LEVEL),
        [first, ref others @ ..] => {
            (Cause::Move, first.share - others.first().map_or(0.0, |second| second.share) >= SURE_MARGIN)
        }
        [] if highest < LOSING => (Cause::Opening, highest < LOST_OPENING),
        [] => (Cause::Gradual, false),
    };
    let [turning_point, runner_up] = [0, 1].map(|rank| errors.get(rank).map(|suspect| suspect.index + 1));
    Some(Plot { story: Story { loser, cause, sure, sealed_at, comment: String::new() }, turning_point, runner_up })
}
