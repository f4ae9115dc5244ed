//! Grading a whole game, and what its grades add up to.

use std::ops::ControlFlow;

use serde::Serialize;

use super::decision::decisions;
use super::explain::{comment, story_comment};
use super::hindsight::Hindsight;
use super::judge::judge;
use super::story::tell;
use super::{Decision, Grade, Label, Settings, Story, Thresholds};
use crate::board::{ByColor, Color, Move};
use crate::game::{ActionKind, Game};

/// Where a record does not say, this many first moves are taken as the opening.
const USUAL_OPENING: usize = 3;
/// With less chance than this a position is lost, and no move in it counts for accuracy.
const LOST: f64 = 0.05;
/// A move that loses this much chance is e times less accurate.
const ACCURACY_SCALE: f64 = 0.22;

/// What a game was graded with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Budget {
    /// The version of this crate.
    pub version: &'static str,
    /// The name of the network.
    pub weights: String,
    /// The nodes for a position, if they are limited.
    pub nodes: Option<u64>,
    /// The time for a position, if it is limited.
    pub time_ms: Option<u128>,
    /// What each kind of error loses.
    pub thresholds: Thresholds,
}

/// How one side played.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Performance {
    /// The player, if the record names them.
    pub name: Option<String>,
    /// From 0 to 100; `None` if no move counts.
    pub accuracy: Option<f64>,
    /// How many moves are labelled [`Label::Inaccuracy`].
    pub inaccuracies: usize,
    /// How many are labelled [`Label::Mistake`].
    pub mistakes: usize,
    /// How many are labelled [`Label::Blunder`].
    pub blunders: usize,
    /// How many of the player's [`Decision`]s are errors.
    pub opening_errors: usize,
}

/// The grades of a game.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// What the game was graded with.
    pub(crate) engine: Budget,
    /// How each side played.
    pub players: ByColor<Performance>,
    /// The ply of the error that lost the game, if one did.
    pub turning_point: Option<usize>,
    /// How the game was lost, if it was.
    pub story: Option<Story>,
    /// The decisions of a swap opening.
    pub decisions: Vec<Decision>,
    /// One for each move.
    pub grades: Vec<Grade>,
}

/// Grades a game as a whole. `progress` hears how many of how many moves' work is done, and can stop it, in which
/// case there is no review.
pub fn grade(
    game: &Game,
    settings: &Settings,
    progress: impl FnMut(usize, usize) -> ControlFlow<()>,
) -> Option<Review> {
    grade_first(game.moves().len(), game, settings, progress)
}

/// The same for a game of which only the first `plies` are legal.
pub(super) fn grade_first(
    plies: usize,
    game: &Game,
    settings: &Settings,
    mut progress: impl FnMut(usize, usize) -> ControlFlow<()>,
) -> Option<Review> {
    let record = game.record();
    let opening = record.opening_plies().unwrap_or(if record.setup.is_some() { 0 } else { USUAL_OPENING });
    let boards = game.boards().take(plies + 1).collect::<Vec<_>>();
    let boards = if boards.is_empty() { vec![game.board().clone()] } else { boards };
    let mut hindsight = Hindsight::new(boards, game.moves(), opening, game.outcome());
    let plies = hindsight.plies();
    if plies > 0 {
        hindsight.study(settings, |share| progress((share * plies as f64) as usize, plies)).continue_value()?;
    }
    let mut grades: Vec<Grade> = (0..plies).map(|index| judge(&hindsight, index, settings)).collect();
    let plot = tell(&hindsight, settings.thresholds);
    let turning_point = plot.as_ref().and_then(|plot| plot.turning_point);
    for grade in &mut grades {
        grade.comment = comment(&hindsight, grade, turning_point == Some(grade.ply));
    }
    let decisions = decisions(record, &hindsight, settings);
    // A fifth move that was selected is compared with the other offers, and with no other move.
    for selection in decisions.iter().filter(|decision| decision.action == ActionKind::Select) {
        let best = selection.best.as_ref().and_then(|best| best.parse::<Move>().ok());
        let grade = &mut grades[selection.ply - 1];
        if let Some(best) = best.filter(|&best| best != grade.turn) {
            (grade.best, grade.best_line) = (best, best.point().into_iter().collect());
            grade.line.clone_from(&grade.best_line);
        }
    }
    let players = ByColor::from_fn(|color| Performance::of(color, record.players[color].clone(), &grades, &decisions));
    let mut review =
        Review { engine: Budget::of(game, settings), players, turning_point, story: None, decisions, grades };
    review.story = plot.map(|plot| Story { comment: story_comment(&hindsight, &plot, &review), ..plot.story });
    progress(plies, plies).is_continue().then_some(review)
}

impl Review {
    /// The grades of the moves that are errors.
    pub fn errors(&self) -> impl Iterator<Item = &Grade> {
        self.grades.iter().filter(|grade| grade.label.is_error())
    }
}

impl Budget {
    fn of(game: &Game, Settings { limits, thresholds, weights, .. }: &Settings) -> Budget {
        let (weights, time_ms) = (weights.name(game.rule()), limits.time.map(|time| time.as_millis()));
        Budget { version: crate::VERSION, weights, nodes: limits.nodes, time_ms, thresholds: *thresholds }
    }
}

impl Performance {
    fn of(color: Color, name: Option<String>, grades: &[Grade], decisions: &[Decision]) -> Performance {
        let own = || grades.iter().filter(|grade| grade.color == color);
        let [inaccuracies, mistakes, blunders] =
            Label::ERRORS.map(|label| own().filter(|grade| grade.label == label).count());
        let counted = own().filter(|grade| grade.label >= Label::Best && grade.win_before >= LOST);
        let decided = || decisions.iter().filter(|decision| decision.color == Some(color));
        let accuracy = accuracy(counted.map(Grade::loss).chain(decided().filter_map(Decision::loss)));
        let opening_errors = decided().filter(|decision| decision.label.is_error()).count();
        Performance { name, accuracy, inaccuracies, mistakes, blunders, opening_errors }
    }
}

/// Halfway between the plain and the harmonic mean, so that one blunder is not lost among many easy moves.
fn accuracy(losses: impl Iterator<Item = f64>) -> Option<f64> {
    let each: Vec<f64> = losses.map(|loss| 100.0 * (-loss / ACCURACY_SCALE).exp()).collect();
    let count = each.len() as f64;
    let harmonic = count / each.iter().map(|accuracy| 1.0 / accuracy.max(10.0)).sum::<f64>();
    (!each.is_empty()).then(|| (5.0 * (each.iter().sum::<f64>() / count + harmonic)).round() / 10.0)
}
