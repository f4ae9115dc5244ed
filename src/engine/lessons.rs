//! What searches learn about a move in its neighbourhood, which holds in every line where that exchange recurs.
//!
//! Neighbourhood history says how often the move cuts off, and correction history how far the network misjudges the
//! position after it. Wider keys, such as a region's stones, do harm: a node shares them with its own leaves, so their
//! entries feed on themselves.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use super::Tuning;
use super::history::{HISTORY_MAX, MOST_BONUS, with_gravity};
use super::prefetch::prefetch;
use super::score::Value;
use super::tuning::PLY;
use crate::pattern::{Cell, Position, Turn};

const CORRECTION_MAX: i32 = 4096;
/// No search counts for more than one of this depth.
const TRUSTED_DEPTH: i32 = 12 * PLY;

/// A history and a correction. They lie together since a node reads the first of a move, and its child the second.
pub(super) type Lesson = [AtomicI16; 2];

/// A position's keys: that of the last move, and that of the last two.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exchange([u64; 2]);

impl Exchange {
    #[inline]
    pub fn of(position: &Position) -> Exchange {
        let key = |turn: &Turn| Some(turn.star?.neighbourhood(turn.mover));
        let [last, before] =
            [0, 1].map(|back: usize| position.turns().iter().nth_back(back).and_then(key).unwrap_or(0));
        Exchange([last, last.rotate_left(32) ^ before])
    }
}

/// Keys that collide share a lesson, since checking keys plays no better. A lost update does no harm either.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lessons<'a> {
    pub all: &'a [Lesson],
    /// Threads share the corrections. Each has histories of its own, so that they order their moves differently.
    pub thread: u32,
}

#[inline]
fn nudge(entry: &AtomicI16, bonus: i32, limit: i32) {
    entry.store(with_gravity(entry.load(Relaxed), bonus, limit), Relaxed);
}

impl Lessons<'_> {
    #[inline]
    fn at(&self, key: u64) -> &Lesson {
        &self.all[(((key >> 32) * self.all.len() as u64) >> 32) as usize]
    }

    #[inline(always)]
    fn history_of(&self, position: &Position, cell: Cell) -> &AtomicI16 {
        &self.at(position.neighbourhood(cell) ^ u64::from(self.thread).reverse_bits())[0]
    }

    #[inline]
    pub fn history(&self, position: &Position, cell: Cell) -> i32 {
        self.history_of(position, cell).load(Relaxed).into()
    }

    /// A neighbourhood is far more particular than a cell, so it learns twice as fast.
    #[inline]
    pub fn reward(&self, position: &Position, cell: Cell, bonus: i32) {
        nudge(self.history_of(position, cell), (2 * bonus).clamp(-MOST_BONUS, MOST_BONUS), HISTORY_MAX);
    }

    #[inline]
    fn corrections(&self, Exchange(keys): Exchange) -> [&AtomicI16; 2] {
        keys.map(|key: u64| &self.at(key)[1])
    }

    /// Starts the loads that [`Lessons::correction`] will need.
    #[inline]
    pub fn prefetch(&self, exchange: Exchange) {
        self.corrections(exchange).into_iter().for_each(|entry| prefetch(entry, |entry| entry.load(Relaxed)));
    }

    /// What to add to the network's value.
    #[inline]
    pub fn correction(&self, exchange: Exchange, tuning: &Tuning) -> Value {
        let [of_move, of_pair] = self.corrections(exchange).map(|entry| i32::from(entry.load(Relaxed)));
        (of_move * tuning.correction_move + of_pair * tuning.correction_pair) / CORRECTION_MAX
    }

    /// A search to `depth` found a value that is `error` above the corrected eval.
    #[inline]
    pub fn correct(&self, exchange: Exchange, error: Value, depth: i32, tuning: &Tuning) {
        let error = error.min(tuning.correction_error).max(-tuning.correction_error);
        let bonus =
            (error * (depth + PLY).min(TRUSTED_DEPTH) / (3 * PLY)).clamp(-CORRECTION_MAX / 2, CORRECTION_MAX / 2);
        self.corrections(exchange).into_iter().for_each(|entry| nudge(entry, bonus, CORRECTION_MAX));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::engine::table::TableMemory;
    use crate::rules::{Board, Rule};

    fn position(moves: &str) -> Position {
        let mut position = Position::new(&Board::new(Size::default(), Rule::Freestyle));
        moves.split(' ').for_each(|name| position.play(Cell::of(name.parse().unwrap())));
        position
    }

    #[test]
    fn what_an_exchange_taught_holds_among_distant_stones_and_not_among_near_ones() {
        let (mut memory, tuning) = (TableMemory::new(0), Tuning::default());
        let (lessons, exchange) = (memory.current().lessons, |moves: &str| Exchange::of(&position(moves)));
        (0..100).for_each(|_| lessons.correct(exchange("a1 o15 h8 i9"), -30_000, 20 * PLY, &tuning));
        let (of_move, of_pair) = (tuning.correction_move, tuning.correction_pair);
        let lines = ["c2 m13 h8 i9", "h8 o15 a1 i9", "a1 i12 h8 i9", "h8 o15 i9"];
        let found = lines.map(|moves| lessons.correction(exchange(moves), &tuning));
        assert!((found[0] + of_move + of_pair).abs() <= 1 && (found[1] + of_move).abs() <= 1, "{found:?}");
        assert_eq!(found[2..], [0, 0]);
    }

    #[test]
    fn a_cut_off_counts_for_its_thread_wherever_the_move_has_the_same_neighbourhood() {
        let (mut memory, cell) = (TableMemory::new(0), Cell::of("i8".parse().unwrap()));
        let lessons = memory.current().lessons;
        lessons.reward(&position("h8 a1"), cell, 100);
        let found = ["h8 o15", "h8 l8", "h8 a1 o15"].map(|moves| lessons.history(&position(moves), cell));
        assert_eq!(found, [200, 0, 0]);
        assert_eq!(Lessons { thread: 1, ..lessons }.history(&position("h8 a1"), cell), 0);
        memory.clear();
        assert_eq!(memory.current().lessons.history(&position("h8 a1"), cell), 0);
    }
}
