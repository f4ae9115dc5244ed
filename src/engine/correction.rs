//! Correction history: where the network misjudges a local exchange, it does so in every line that holds it.
//!
//! An entry belongs to the last move or the last two, each in its neighbourhood. Wider keys, such as a
//! region's stones, do harm: a node shares them with its own leaves, so their entries feed on themselves.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use super::Tuning;
use super::history::with_gravity;
use super::score::Value;
use super::tuning::PLY;
use crate::pattern::{Position, Turn};

const ENTRIES: usize = 1 << 16;
const ENTRY_MAX: i32 = 4096;
/// No search counts for more than one of this depth.
const TRUSTED_DEPTH: i32 = 12 * PLY;

/// A position's entries: that of the last move, and that of the last two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exchange([u16; 2]);

impl Exchange {
    #[inline]
    pub fn of(position: &Position) -> Exchange {
        let key = |turn: &Turn| Some(turn.star?.neighbourhood(turn.mover));
        let [last, before] =
            [0, 1].map(|back: usize| position.turns().iter().nth_back(back).and_then(key).unwrap_or(0));
        Exchange([last as u16, (last >> 16 ^ before >> 32) as u16])
    }
}

/// All threads share it. A lost update does no harm.
#[derive(Debug)]
pub(super) struct Corrections(Box<[AtomicI16]>);

impl Default for Corrections {
    fn default() -> Corrections {
        Corrections(std::iter::repeat_with(AtomicI16::default).take(ENTRIES).collect())
    }
}

impl Corrections {
    /// What to add to the network's value.
    #[inline]
    pub fn of(&self, Exchange(entries): Exchange, tuning: &Tuning) -> Value {
        let [of_move, of_pair] = entries.map(|index: u16| i32::from(self.0[usize::from(index)].load(Relaxed)));
        (of_move * tuning.correction_move + of_pair * tuning.correction_pair) / ENTRY_MAX
    }

    /// A search to `depth` found a value that is `error` above the corrected eval.
    #[inline]
    pub fn learn(&self, Exchange(entries): Exchange, error: Value, depth: i32, tuning: &Tuning) {
        let error = error.min(tuning.correction_error).max(-tuning.correction_error);
        let bonus = (error * (depth + PLY).min(TRUSTED_DEPTH) / (3 * PLY)).clamp(-ENTRY_MAX / 2, ENTRY_MAX / 2);
        for entry in entries.map(|index: u16| &self.0[usize::from(index)]) {
            entry.store(with_gravity(entry.load(Relaxed), bonus, ENTRY_MAX), Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::pattern::Cell;
    use crate::rules::{Board, Rule};

    fn exchange(moves: &str) -> Exchange {
        let mut position = Position::new(&Board::new(Size::default(), Rule::Freestyle));
        moves.split(' ').for_each(|name| position.play(Cell::of(name.parse().unwrap())));
        Exchange::of(&position)
    }

    #[test]
    fn what_an_exchange_taught_holds_among_distant_stones_and_not_among_near_ones() {
        let (corrections, tuning) = (Corrections::default(), Tuning::default());
        (0..100).for_each(|_| corrections.learn(exchange("a1 o15 h8 i9"), -30_000, 20 * PLY, &tuning));
        let (of_move, of_pair) = (tuning.correction_move, tuning.correction_pair);
        let lines = ["c2 m13 h8 i9", "h8 o15 a1 i9", "a1 i12 h8 i9", "h8 o15 i9"];
        let found = lines.map(|moves| corrections.of(exchange(moves), &tuning));
        assert!((found[0] + of_move + of_pair).abs() <= 1 && (found[1] + of_move).abs() <= 1, "{found:?}");
        assert_eq!(found[2..], [0, 0]);
    }
}
