//! What a search made of a position, as a row tells it.

use crate::board::{Move, Point};
use crate::engine::{Analysis, Candidate, Score};

/// In the policy, a move that scores this many units less is e times less likely.
const POLICY_TEMPERATURE: f64 = 30.0;
/// A point that the search ranked below its candidates is at most this likely beside the last of them.
const BELOW_THE_LAST: f64 = 0.7;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub best: Move,
    pub score: Score,
    pub nodes: u64,
    /// The likeliest first.
    pub policy: Vec<(Point, f64)>,
}

fn weighted(analysis: &Analysis, top: usize) -> Vec<(Point, f64)> {
    let rated = analysis.candidates.iter().zip(analysis.distribution(POLICY_TEMPERATURE)).take(top);
    rated.filter_map(|(candidate, weight)| Some((candidate.mv.point()?, weight))).collect()
}

/// Probabilities in whole `parts` of 1, and at least `least` of them. The first takes up the rounding error.
fn apportioned(weights: &[(Point, f64)], parts: f64, least: f64) -> Vec<(Point, f64)> {
    let total: f64 = weights.iter().map(|&(_, weight)| weight).sum();
    let mut shares: Vec<f64> = weights.iter().map(|(_, weight)| (parts * weight / total).floor().max(least)).collect();
    let error = parts - shares.iter().sum::<f64>();
    shares.iter_mut().take(1).for_each(|first| *first += error);
    let rated = weights.iter().zip(shares).filter(|&(_, share)| share > 0.0);
    rated.map(|(&(point, _), share)| (point, share / parts)).collect()
}

impl Finding {
    /// With a policy over the best `top` moves, in thousandths.
    pub fn of(analysis: &Analysis, top: usize) -> Finding {
        let Candidate { mv, score, .. } = *analysis.best();
        Finding { best: mv, score, nodes: analysis.nodes, policy: apportioned(&weighted(analysis, top), 1e3, 0.0) }
    }

    /// With a policy in millionths over every move of `survey`, a shallow search that ranks those past the `top`.
    pub fn over_all(analysis: &Analysis, top: usize, survey: &Analysis) -> Finding {
        let mut weights = weighted(analysis, top);
        let weight_of = |entry: Option<&(Point, f64)>| entry.map_or(1.0, |&(_, weight)| weight);
        let (first, ceiling) = (weight_of(weights.first()), BELOW_THE_LAST * weight_of(weights.last()));
        let rest = |candidate: &Candidate| {
            let point = candidate.mv.point().filter(|&point| weights.iter().all(|&(taken, _)| taken != point))?;
            let gap = f64::from(survey.best().score.units() - candidate.score.units());
            Some((point, (first * (-gap / POLICY_TEMPERATURE).exp()).min(ceiling)))
        };
        let others: Vec<(Point, f64)> = survey.candidates.iter().filter_map(rest).collect();
        weights.extend(others);
        Finding { policy: apportioned(&weights, 1e6, 1.0), ..Finding::of(analysis, top) }
    }
}
