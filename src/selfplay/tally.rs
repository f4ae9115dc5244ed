//! The figures of a run, gathered in bounded memory.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use crate::board::{Color, mix};
use crate::dataset::{PositionId, Split};
use crate::rules::Reason;

/// Beyond this many, positions are sampled by their hash.
const MOST_POSITIONS: usize = 100_000;

/// What the figures need to know of one game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facts {
    pub rows: u64,
    pub plies: usize,
    pub winner: Option<Color>,
    pub reason: Reason,
    pub split: Split,
    pub positions: Vec<PositionId>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wins {
    pub black: u64,
    pub white: u64,
    pub draw: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lengths {
    pub min: usize,
    pub median: usize,
    pub mean: f64,
    pub max: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Positions {
    /// The share of positions that an earlier game had reached too.
    pub duplicate_share: f64,
    pub in_several_splits: u64,
    /// Whether the two come from a sample.
    pub estimated: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub games: u64,
    pub rows: u64,
    pub rows_by_split: BTreeMap<Split, u64>,
    pub wins: Wins,
    pub end_reasons: BTreeMap<String, u64>,
    pub plies: Lengths,
    pub positions: Positions,
}

#[derive(Debug, Default)]
pub struct Tally {
    counts: Summary,
    games_by_length: BTreeMap<usize, u64>,
    /// How often each sampled position came, and a bit for each split that it came in.
    sample: HashMap<PositionId, (u32, u8)>,
    /// One position in 2 to this power is sampled.
    thinning: u32,
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.counts.games
    }

    pub fn rows(&self) -> u64 {
        self.counts.rows
    }

    pub fn add(&mut self, facts: &Facts) {
        let counts = &mut self.counts;
        (counts.games, counts.rows) = (counts.games + 1, counts.rows + facts.rows);
        *counts.rows_by_split.entry(facts.split).or_default() += facts.rows;
        *counts.end_reasons.entry(facts.reason.name().to_owned()).or_default() += 1;
        *match facts.winner {
            Some(Color::Black) => &mut counts.wins.black,
            Some(Color::White) => &mut counts.wins.white,
            None => &mut counts.wins.draw,
        } += 1;
        *self.games_by_length.entry(facts.plies).or_default() += 1;
        let is_sampled = |position: PositionId, thinning: u32| mix(position.0).trailing_zeros() >= thinning;
        for &position in facts.positions.iter().filter(|&&position| is_sampled(position, self.thinning)) {
            let (count, splits) = self.sample.entry(position).or_default();
            (*count, *splits) = (count.saturating_add(1), *splits | 1 << facts.split as u8);
        }
        if self.sample.len() > MOST_POSITIONS {
            self.thinning += 1;
            self.sample.retain(|&position, _| is_sampled(position, self.thinning));
            // The slots of removed entries would otherwise make the map grow once more.
            self.sample.shrink_to_fit();
        }
    }

    pub fn summary(&self) -> Summary {
        let (lengths, games, mut below) = (&self.games_by_length, self.counts.games, 0);
        let median = lengths.iter().find(|&(_, count)| {
            below += count;
            2 * below >= games
        });
        let total: u64 = lengths.iter().map(|(&plies, count)| plies as u64 * count).sum();
        let [min, median, max] = [lengths.first_key_value(), median, lengths.last_key_value()]
            .map(|entry| entry.map_or(0, |(&plies, _)| plies));
        let seen: u64 = self.sample.values().map(|&(count, _)| u64::from(count)).sum();
        let shared = self.sample.values().filter(|(_, splits)| splits.count_ones() > 1).count() as u64;
        let ratio =
            |part: u64, whole: u64, precision: f64| (part as f64 / whole.max(1) as f64 * precision).round() / precision;
        let duplicate_share = ratio(seen - self.sample.len() as u64, seen, 1e6);
        let rows_in = |split: Split| (split, self.counts.rows_by_split.get(&split).copied().unwrap_or(0));
        Summary {
            rows_by_split: [Split::Train, Split::Val, Split::Test].map(rows_in).into(),
            plies: Lengths { min, median, mean: ratio(total, games, 10.0), max },
            positions: Positions {
                duplicate_share,
                in_several_splits: shared << self.thinning,
                estimated: self.thinning > 0,
            },
            ..self.counts.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_split_without_games_has_its_count() {
        let mut tally = Tally::default();
        let (reason, split) = (Reason::MoveLimit, Split::Val);
        tally.add(&Facts { rows: 18, plies: 26, winner: None, reason, split, positions: Vec::new() });
        assert_eq!(tally.summary().rows_by_split, [(Split::Train, 0), (Split::Val, 18), (Split::Test, 0)].into());
    }

    #[test]
    fn a_sample_estimates_duplicates_in_bounded_memory() {
        let mut tally = Tally::default();
        for game in 0..5_000_u64 {
            // The last 1,000 games repeat the first 1,000 in another split.
            let positions = (0..100).map(|ply| PositionId(game % 4_000 * 100 + ply)).collect();
            let split = if game < 4_000 { Split::Train } else { Split::Test };
            tally.add(&Facts { rows: 100, plies: 100, winner: None, reason: Reason::MoveLimit, split, positions });
            assert!(tally.sample.len() <= MOST_POSITIONS);
        }
        let Positions { duplicate_share, in_several_splits, estimated } = tally.summary().positions;
        assert!(estimated && (duplicate_share - 0.2).abs() < 0.01 && in_several_splits.abs_diff(100_000) < 5_000);
    }
}
