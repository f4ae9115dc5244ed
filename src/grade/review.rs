//! Grading a whole game, and what its grades add up to.

use std::ops::ControlFlow;

use serde::Serialize;

use super::decision::{Decision, decisions};
use super::explain::{comment, story_comment};
use super::hindsight::Hindsight;
use super::judge::{Finding, findings, judge};
use super::mark::{Grade, Label, Thresholds};
use super::plan::ALLOWANCE;
use super::settings::Settings;
use super::story::{Story, tell};
use crate::analyst::Analyst;
use crate::board::{ByColor, Color, Move, Point};
use crate::game::{ActionKind, Game};

/// Where a record does not say, this many first moves are taken as the opening.
const USUAL_OPENING: usize = 3;
/// How many of a position's best moves go into a book.
const REMEMBERED_MOVES: usize = 3;
/// With less chance than this a position is lost, and no move in it counts for accuracy.
const LOST: f64 = 0.05;
/// A move that loses this much chance is e times less accurate.
const ACCURACY_SCALE: f64 = 0.22;

/// What a game was graded with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Conditions {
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
    pub(crate) engine: Conditions,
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
    grade_first(game.moves().len(), game, settings, progress).map(|(review, _)| review)
}

/// The same for a game of which only the first `plies` are legal. What was learned comes with the review.
pub(super) fn grade_first(
    plies: usize,
    game: &Game,
    settings: &Settings,
    mut progress: impl FnMut(usize, usize) -> ControlFlow<()>,
) -> Option<(Review, Hindsight)> {
    let (record, thresholds) = (game.record(), settings.thresholds);
    let opening = record.opening_plies().unwrap_or(if record.setup.is_some() { 0 } else { USUAL_OPENING });
    let (mut analyst, mut boards) =
        (Analyst::new(settings.limits, ALLOWANCE / 2, &settings.weights, None), game.boards());
    (analyst.is_parallel, analyst.book) = (settings.threads > 1, settings.book.clone());
    let first = boards.next().unwrap_or_else(|| game.board().clone());
    let rest = game.moves().iter().copied().zip(boards).take(plies);
    let bound = game.opening_state().map_or(0, |state| if state.is_over() { state.plies() } else { usize::MAX });
    let mut hindsight = Hindsight::new(analyst, first, rest, opening, bound, game.outcome());
    hindsight.has_swap = record.opening.as_ref().is_some_and(|opening| opening.rule.swaps());
    let plies = hindsight.plies();
    if plies > 0 {
        let allowed: Vec<Vec<Point>> = (0..hindsight.opening).map(|ply| game.cut(ply).opening_points()).collect();
        let progress = |share: f64| progress((share * plies as f64) as usize, plies);
        hindsight.study(&allowed, thresholds, progress).continue_value()?;
    }
    let decisions = decisions(record, &mut hindsight, thresholds);
    hindsight.shorten_wins(thresholds);
    let findings: Vec<Vec<Finding>> = (0..plies).map(|index| findings(&mut hindsight, index)).collect();
    let mut grades: Vec<Grade> =
        (0..plies).map(|index| judge(&hindsight, index, &findings[index], thresholds)).collect();
    // From the end backwards, so that each proof finds those below it stored.
    for &node in hindsight.nodes[hindsight.opening..].iter().rev() {
        hindsight.analyst.remember(node, REMEMBERED_MOVES, None, None);
    }
    let plot = tell(&hindsight, thresholds);
    let turning_point = plot.as_ref().and_then(|plot| plot.turning_point);
    for grade in &mut grades {
        grade.comment = comment(&hindsight, grade, turning_point == Some(grade.ply));
    }
    // Under a swap the strongest stone is not the best one, and a fifth move is compared with the other offers.
    for turn in record.opening_turns().iter().filter(|turn| turn.action.point().is_some() && turn.ply < plies) {
        let (grade, is_selection) =
            (&mut grades[turn.ply], |decision: &&Decision| decision.action == ActionKind::Select);
        let selection = decisions.iter().find(is_selection).filter(|selection| selection.ply == grade.ply);
        grade.best =
            selection.and_then(|selection| selection.best.as_ref()?.parse::<Move>().ok()).unwrap_or(grade.turn);
        grade.best_line = Vec::from_iter(grade.best.point());
        grade.line.clone_from(&grade.best_line);
    }
    let players = ByColor::from_fn(|color| Performance::of(color, record.players[color].clone(), &grades, &decisions));
    let story = plot.map(|plot| Story { comment: story_comment(&hindsight, &plot, &decisions), ..plot.story });
    let review = Review { engine: Conditions::of(game, settings), players, turning_point, story, decisions, grades };
    progress(plies, plies).is_continue().then_some((review, hindsight))
}

impl Review {
    /// The grades of the moves that are errors.
    pub fn errors(&self) -> impl Iterator<Item = &Grade> {
        self.grades.iter().filter(|grade| grade.label.is_error())
    }
}

impl Conditions {
    fn of(game: &Game, Settings { limits, thresholds, weights, .. }: &Settings) -> Conditions {
        let (weights, time_ms) = (weights.name(game.rule()), limits.time.map(|time| time.as_millis()));
        Conditions { version: crate::VERSION, weights, nodes: limits.nodes, time_ms, thresholds: *thresholds }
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
