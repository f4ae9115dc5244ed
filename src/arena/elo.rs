//! Elo and the sequential probability ratio test. The unit is a pair of games, since one opening ties the two.
//! A game that repeats an earlier one is no new evidence, so its pair counts for one game or for none.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub(super) const Z_95: f64 = 1.959_964;
/// The bound for 5% errors either way: ln(0.95 / 0.05).
const LLR_BOUND: f64 = 2.944_439;

/// Tests whether the first player is `elo1` stronger rather than `elo0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Sprt, Self::Err> {
        match text.split_once(',').map(|(low, high)| (low.trim().parse::<f64>(), high.trim().parse::<f64>())) {
            Some((Ok(elo0), Ok(elo1))) if -1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0 => Ok(Sprt { elo0, elo1 }),
            _ => Err("give two Elo differences from -1000 to 1000, the lower first, such as 0,10"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SprtResult {
    #[serde(flatten)]
    pub test: Sprt,
    pub llr: f64,
    pub bound: f64,
    /// `H1` for `elo1`, `H0` for `elo0`, or nothing yet.
    pub accepted: Option<&'static str>,
}

/// From the first player's side.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standings {
    pub games: u64,
    /// Those that repeat no earlier one. Only they count in the Elo, the pairs and the test.
    pub distinct_games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub score: f64,
    /// `None` where the score is 0 or 1, which no finite difference explains.
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    /// Pairs by their half points, from 0 to 4.
    pub pairs: [u64; 5],
    pub sprt: Option<SprtResult>,
}

/// A game's result for one player. As a number it counts half points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Points {
    Loss,
    Draw,
    Win,
}

/// The results of two players, counted by games and by pairs of games.
#[derive(Clone, Debug, Default)]
pub struct Pentanomial {
    games: [u64; 3],
    /// By their number of distinct games, and then by the half points of those.
    pairs: [[u64; 5]; 3],
    /// The same two numbers for a pair of which one game is played. It is among `pairs` as it stands.
    unpaired: Option<(usize, usize)>,
}

pub(super) fn rounded(value: f64, precision: f64) -> f64 {
    (value * precision).round() / precision + 0.0
}

pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

pub(super) fn elo_of(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| rounded(-400.0 * (1.0 / score - 1.0).log10(), 10.0))
}

impl Pentanomial {
    /// Adds the first player's next game.
    pub fn add(&mut self, points: Points, is_distinct: bool) {
        self.games[points as usize] += 1;
        let first = self.unpaired.take();
        let (games, half_points) = first.unwrap_or_default();
        self.pairs[games][half_points] -= u64::from(first.is_some());
        let (games, half_points) =
            if is_distinct { (games + 1, half_points + points as usize) } else { (games, half_points) };
        self.pairs[games][half_points] += 1;
        self.unpaired = first.is_none().then_some((games, half_points));
    }

    /// Sums a function of each pair's distinct games and their points.
    fn sum(&self, term: impl Fn(f64, f64) -> f64) -> f64 {
        let cells = (1..3).flat_map(|games| (0..5).map(move |half_points| (games, half_points)));
        cells.map(|(games, half)| self.pairs[games][half] as f64 * term(games as f64, half as f64 / 2.0)).sum()
    }

    pub fn distinct_games(&self) -> f64 {
        self.sum(|games, _| games)
    }

    /// In the distinct games.
    pub fn score(&self) -> f64 {
        if self.distinct_games() == 0.0 { 0.5 } else { self.sum(|_, points| points) / self.distinct_games() }
    }

    /// The variance of the first player's points in the distinct games. One imagined pair, spread over all results,
    /// keeps a short or one-sided match from looking certain.
    pub fn variance_of_points(&self) -> f64 {
        let score = self.score();
        let spread = |games: f64, points: f64| (points - games * score).powi(2);
        self.sum(spread) + (0..5).map(|half_points| spread(2.0, f64::from(half_points) / 2.0) / 5.0).sum::<f64>()
    }

    pub fn standings(&self, sprt: Option<Sprt>) -> Standings {
        let ([losses, draws, wins], distinct, score) = (self.games, self.distinct_games(), self.score());
        let (games, variance) = (losses + draws + wins, self.variance_of_points() / distinct.powi(2));
        let margin = Z_95 * variance.sqrt();
        let sprt = sprt.map(|test| {
            let [low, high] = [test.elo0, test.elo1].map(expected_score);
            let llr = (high - low) * (2.0 * score - low - high) / (2.0 * variance);
            let accepted =
                (llr.abs() >= LLR_BOUND && self.unpaired.is_none()).then_some(if llr > 0.0 { "H1" } else { "H0" });
            SprtResult { test, llr: rounded(llr, 100.0), bound: rounded(LLR_BOUND, 100.0), accepted }
        });
        let [elo, elo_low, elo_high] = [score, score - margin, score + margin].map(elo_of);
        let score = if games == 0 { score } else { (wins as f64 + draws as f64 / 2.0) / games as f64 };
        Standings {
            games,
            distinct_games: distinct as u64,
            wins,
            draws,
            losses,
            score: rounded(score, 1e4),
            elo,
            elo_low,
            elo_high,
            pairs: self.pairs[2],
            sprt,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::player::{Rng, seeded_rng};

    fn standings(pattern: &[usize], games: usize) -> Standings {
        let (mut results, points) = (Pentanomial::default(), [Points::Loss, Points::Draw, Points::Win]);
        pattern.iter().cycle().take(games).for_each(|&half_points| results.add(points[half_points], true));
        results.standings("0,10".parse().ok())
    }

    #[test]
    fn three_wins_in_four_are_191_elo() {
        let found = standings(&[2, 2, 2, 0], 400);
        // Pairs score 1 or 1/2, so the standard error is 0.25 / sqrt(200) and the interval 0.715 to 0.785.
        assert_eq!((found.elo, found.pairs), (Some(190.8), [0, 0, 100, 0, 100]));
        assert!((found.elo_low.unwrap() - 160.0).abs() < 1.0 && (found.elo_high.unwrap() - 224.6).abs() < 1.0);
    }

    #[test]
    fn the_test_waits_for_evidence() {
        let accepted = |pattern: &[usize], games: usize| standings(pattern, games).sprt.unwrap().accepted;
        assert_eq!(accepted(&[2], 4), None);
        assert_eq!(accepted(&[2, 2, 2, 0], 400), Some("H1"));
        assert_eq!(accepted(&[2, 2, 0, 0], 400), None);
        assert_eq!(accepted(&[2, 2, 0, 0], 20_000), Some("H0"));
    }

    #[test]
    fn repeats_change_the_counts_and_nothing_else() {
        let mut results = Pentanomial::default();
        [Points::Win, Points::Draw, Points::Loss].into_iter().for_each(|points| results.add(points, true));
        results.add(Points::Win, false);
        let before = results.standings("0,10".parse().ok());
        (0..1000).for_each(|_| results.add(Points::Win, false));
        let after = results.standings("0,10".parse().ok());
        assert_eq!((after.games, after.distinct_games, after.elo), (1004, 3, Some(0.0)));
        assert_eq!(Standings { games: 4, wins: 2, score: before.score, ..after }, before);
    }

    /// Adds a pair from an opening that favours one side, by a player who is `elo` stronger. One game in five is a repeat.
    fn simulate_pair(results: &mut Pentanomial, elo: f64, rng: &mut Rng) {
        let (score, tilt) = (expected_score(elo), rng.random_range(0.0..0.3));
        for score in [score + tilt, score - tilt] {
            let lot = rng.random::<f64>() - score;
            let points = [Points::Win, Points::Draw, Points::Loss][usize::from(lot > -0.05) + usize::from(lot > 0.05)];
            results.add(points, rng.random_bool(0.8));
        }
    }

    #[test]
    fn the_margin_covers_the_truth_95_times_in_100() {
        let rng = &mut seeded_rng(1, 0);
        for (pairs, elo) in [(15, 0.0), (50, 100.0), (200, -40.0)] {
            let covers = |_: &usize| {
                let mut results = Pentanomial::default();
                (0..pairs).for_each(|_| simulate_pair(&mut results, elo, rng));
                let Standings { elo_low, elo_high, .. } = results.standings(None);
                (elo_low.unwrap_or(f64::MIN)..elo_high.unwrap_or(f64::MAX)).contains(&elo)
            };
            let covered = (0..2000).filter(covers).count();
            assert!((1870..=1940).contains(&covered), "{covered} of 2000 with {pairs} pairs");
        }
    }

    #[test]
    fn the_test_errs_5_times_in_100_either_way() {
        let (rng, test) = (&mut seeded_rng(2, 0), "0,40".parse().ok());
        for (elo, wrong) in [(0.0, "H1"), (40.0, "H0")] {
            let errs = |_: &usize| {
                let mut results = Pentanomial::default();
                let next = || {
                    simulate_pair(&mut results, elo, rng);
                    results.standings(test).sprt?.accepted
                };
                std::iter::repeat_with(next).flatten().next() == Some(wrong)
            };
            let errors = (0..2000).filter(errs).count();
            assert!((50..=120).contains(&errors), "{errors} of 2000 at {elo} Elo");
        }
    }
}
