//! Elo and the sequential probability ratio test. The unit is a pair of games, since one opening ties the two.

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    pairs: [u64; 5],
    unpaired: Option<usize>,
}

pub(super) fn rounded(value: f64, precision: f64) -> f64 {
    (value * precision).round() / precision + 0.0
}

fn elo_of(score: f64) -> Option<f64> {
    (0.0 < score && score < 1.0).then(|| rounded(-400.0 * (1.0 / score - 1.0).log10(), 10.0))
}

impl Pentanomial {
    /// Adds the first player's next game.
    pub fn add(&mut self, points: Points) {
        let half_points = points as usize;
        self.games[half_points] += 1;
        match self.unpaired.take() {
            Some(first) => self.pairs[first + half_points] += 1,
            None => self.unpaired = Some(half_points),
        }
    }

    pub fn games(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn score(&self) -> f64 {
        let [_, draws, wins] = self.games;
        if self.games() == 0 { 0.5 } else { (wins as f64 + draws as f64 / 2.0) / self.games() as f64 }
    }

    fn pair_count(&self) -> f64 {
        self.pairs.iter().sum::<u64>() as f64
    }

    /// Of a pair's score. One imagined pair, spread over all results, keeps a short or one-sided match from looking
    /// certain.
    fn variance(&self) -> f64 {
        let spread = |points: usize| (self.pairs[points] as f64 + 0.2) * (points as f64 / 4.0 - self.score()).powi(2);
        (0..5).map(spread).sum::<f64>() / (self.pair_count() + 1.0)
    }

    /// The variance of the first player's points in all the games.
    pub fn variance_of_points(&self) -> f64 {
        2.0 * self.games() as f64 * self.variance()
    }

    pub fn standings(&self, sprt: Option<Sprt>) -> Standings {
        let ([losses, draws, wins], games, score) = (self.games, self.games(), self.score());
        let (count, variance) = (self.pair_count(), self.variance());
        let margin = Z_95 * (variance / count).sqrt();
        let sprt = sprt.map(|test| {
            let [low, high] = [test.elo0, test.elo1].map(|elo| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)));
            let llr = count * (high - low) * (2.0 * score - low - high) / (2.0 * variance);
            let accepted =
                (llr.abs() >= LLR_BOUND && self.unpaired.is_none()).then_some(if llr > 0.0 { "H1" } else { "H0" });
            SprtResult { test, llr: rounded(llr, 100.0), bound: rounded(LLR_BOUND, 100.0), accepted }
        });
        let [elo, elo_low, elo_high] = [score, score - margin, score + margin].map(elo_of);
        Standings {
            games,
            wins,
            draws,
            losses,
            score: rounded(score, 1e4),
            elo,
            elo_low,
            elo_high,
            pairs: self.pairs,
            sprt,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn standings(pattern: &[usize], games: usize) -> Standings {
        let (mut results, points) = (Pentanomial::default(), [Points::Loss, Points::Draw, Points::Win]);
        pattern.iter().cycle().take(games).for_each(|&half_points| results.add(points[half_points]));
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
}
