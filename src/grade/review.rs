//! What the grades of a whole game add up to.

use serde::Serialize;

use super::{Grade, Label, Standard, Thresholds};
use crate::board::{ByColor, Color};
use crate::game::Game;

/// With less chance than this a position is lost, and no move in it counts for accuracy.
const LOST: f64 = 0.05;
/// A move that loses this much chance is e times less accurate.
const ACCURACY_SCALE: f64 = 0.22;
/// A side that ends with less than this lost on the board, and one that stays under it has not recovered.
const LOSING: f64 = 0.3;
const RECOVERY: f64 = 0.15;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Budget {
    pub version: &'static str,
    pub weights: String,
    pub nodes: Option<u64>,
    pub time_ms: Option<u128>,
    pub thresholds: Thresholds,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Performance {
    pub name: Option<String>,
    /// `None` if no move counts.
    pub accuracy: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Review {
    pub engine: Budget,
    pub players: ByColor<Performance>,
    pub turning_point: Option<usize>,
    pub grades: Vec<Grade>,
}

impl Review {
    pub(super) fn of(game: &Game, grades: Vec<Grade>, standard: &Standard) -> Review {
        let Standard { limits, thresholds, weights } = standard;
        let (weights, time_ms) = (weights.name(game.rule()), limits.time.map(|time| time.as_millis()));
        let performance = |color: Color| {
            let own: Vec<&Grade> = grades.iter().filter(|grade| grade.color == color).collect();
            let [inaccuracies, mistakes, blunders] = [Label::Inaccuracy, Label::Mistake, Label::Blunder]
                .map(|label| own.iter().filter(|grade| grade.label == label).count());
            Performance {
                name: game.record().players[color].clone(),
                accuracy: accuracy(&own),
                inaccuracies,
                mistakes,
                blunders,
            }
        };
        Review {
            engine: Budget { version: crate::VERSION, weights, nodes: limits.nodes, time_ms, thresholds: *thresholds },
            players: ByColor::from_fn(performance),
            turning_point: turning_point(game, &grades),
            grades,
        }
    }
}

/// Halfway between the plain and the harmonic mean, so that one blunder is not lost among many easy moves.
fn accuracy(grades: &[&Grade]) -> Option<f64> {
    let counted = grades.iter().filter(|grade| grade.label >= Label::Best && grade.win_before >= LOST);
    let each: Vec<f64> = counted.map(|grade| 100.0 * (-grade.loss() / ACCURACY_SCALE).exp()).collect();
    let count = each.len() as f64;
    let harmonic = count / each.iter().map(|accuracy| 1.0 / accuracy.max(10.0)).sum::<f64>();
    (!each.is_empty()).then(|| (5.0 * (each.iter().sum::<f64>() / count + harmonic)).round() / 10.0)
}

/// The loser's costliest move among those from which they never recovered.
fn turning_point(game: &Game, grades: &[Grade]) -> Option<usize> {
    let last = grades.last()?;
    let loser = match game.outcome() {
        Some(outcome) => !outcome.winner?,
        None if last.win_after == 0.0 => last.color,
        None => Some(!last.color).filter(|_| last.win_after == 1.0)?,
    };
    let chance_at_end = if last.color == loser { last.win_after } else { 1.0 - last.win_after };
    let (mut later_best, mut costliest): (f64, Option<&Grade>) = (chance_at_end, None);
    for grade in grades
        .iter()
        .rev()
        .filter(|grade| chance_at_end < LOSING && grade.color == loser && grade.label != Label::Opening)
    {
        let never_recovered = grade.win_after < 0.5 && later_best <= (grade.win_after + RECOVERY).max(LOSING);
        if never_recovered && grade.loss() > costliest.map_or(0.0, Grade::loss) {
            costliest = Some(grade);
        }
        later_best = later_best.max(grade.win_before);
    }
    // The search may see the loss only a move later, and so find no cost in the move that brought it.
    let had_chances = |grade: &&Grade| grade.color == loser && grade.label >= Label::Best && grade.win_before >= LOSING;
    let last_chance = grades.iter().rfind(had_chances).filter(|_| chance_at_end < LOSING);
    costliest.or(last_chance).map(|grade| grade.ply)
}
