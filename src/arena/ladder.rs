//! A player's rating from games against the numbered levels, by Bayes's rule on a grid. Level 1 is rated 0.

use serde::Serialize;

use super::elo::{Pentanomial, Z_95, expected_score, rounded};
use crate::player::{LADDER, Ladder};

/// How far beyond the first and the last level a rating is looked for.
const OVERHANG: f64 = 800.0;
const GRID: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Placing {
    pub rating: f64,
    /// Half of the 95% interval.
    pub margin: f64,
    /// The nearest.
    pub level: usize,
}

pub fn rating_of(level: usize) -> f64 {
    LADDER.step * (level - 1) as f64
}

impl Placing {
    /// `results` are the player's against each level in turn.
    pub fn of<'a>(results: impl Iterator<Item = &'a Pentanomial>) -> Placing {
        let met: Vec<(f64, f64, f64)> = (1..)
            .zip(results)
            .filter(|(_, results)| results.distinct_games() > 0.0)
            .map(|(level, results)| (rating_of(level), results.distinct_games(), results.score()))
            .collect();
        let log_likelihood = |rating: f64| -> f64 {
            let against = |&(opponent, games, score): &(f64, f64, f64)| {
                games
                    * (score * expected_score(rating - opponent).ln()
                        + (1.0 - score) * expected_score(opponent - rating).ln())
            };
            met.iter().map(against).sum()
        };
        let points = ((rating_of(Ladder::RUNGS) + 2.0 * OVERHANG) / GRID) as u32;
        let grid: Vec<(f64, f64)> = (0..=points)
            .map(|point| f64::from(point) * GRID - OVERHANG)
            .map(|rating| (rating, log_likelihood(rating)))
            .collect();
        let top = grid.iter().map(|point| point.1).fold(f64::MIN, f64::max);
        let moment = |power: i32| grid.iter().map(|(rating, log)| rating.powi(power) * (log - top).exp()).sum::<f64>();
        let (mean, square) = (moment(1) / moment(0), moment(2) / moment(0));
        let level = ((mean / LADDER.step).round().max(0.0) as usize + 1).min(Ladder::RUNGS);
        Placing {
            rating: rounded(mean, 1.0),
            margin: rounded(Z_95 * (square - mean * mean).max(0.0).sqrt(), 1.0),
            level,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::arena::Points;

    #[test]
    fn the_margin_covers_the_true_rating_95_times_in_100() {
        let (mut rng, truth) = (crate::player::seeded_rng(1, 0), rating_of(7) + 30.0);
        let covers = |_: &usize| {
            let mut results = vec![Pentanomial::default(); Ladder::RUNGS];
            for level in [6, 7, 8, 9].into_iter().cycle().take(60) {
                let wins = rng.random_bool(expected_score(truth - rating_of(level)));
                results[level - 1].add(if wins { Points::Win } else { Points::Loss }, true);
            }
            let placing = Placing::of(results.iter());
            (placing.rating - truth).abs() <= placing.margin
        };
        let covered = (0..600).filter(covers).count();
        assert!((555..=585).contains(&covered), "{covered} of 600");
    }
}
