//! Positions in which a player has erred more than once, however the board was turned or the moves were ordered.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::board::{Color, Move};
use crate::game::ActionKind;
use crate::rules::Board;

/// Past this many positions a player, the latest in its game among those seen least often makes way.
const MOST_POSITIONS: usize = 1000;
const MOST_OCCURRENCES: usize = 5;
const MOST_REPORTED: usize = 20;

/// One time that the error was made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Occurrence {
    pub file: String,
    pub game: usize,
    pub ply: usize,
    /// A move or a decision.
    pub played: String,
    pub best: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Repeat {
    /// The moves that led to the position the first time.
    pub after: Vec<Move>,
    pub times: u64,
    /// The first few.
    pub occurrences: Vec<Occurrence>,
}

impl fmt::Display for Repeat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} times {}", self.times, if self.after.is_empty() { "in the first position" } else { "after" })?;
        self.after.iter().try_for_each(|mv| write!(f, " {mv}"))
    }
}

/// What makes two errors the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Situation {
    stones: u64,
    setting: (&'static str, usize),
    is_black_to_move: bool,
    /// The kind of decision, or `None` for a move.
    task: Option<u8>,
}

impl Situation {
    pub fn new(board: &Board, decision: Option<ActionKind>) -> Situation {
        let (stones, setting) = (board.grid().symmetric_hash(), (board.rule().name(), board.size().side()));
        Situation {
            stones,
            setting,
            is_black_to_move: board.to_move() == Color::Black,
            task: decision.map(|kind| kind as u8),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Repeats(BTreeMap<Situation, Repeat>);

impl Repeats {
    pub fn add(&mut self, situation: Situation, after: &[Move], occurrence: Occurrence) {
        let new = || Repeat { after: after.to_vec(), times: 0, occurrences: Vec::new() };
        let repeat = self.0.entry(situation).or_insert_with(new);
        repeat.times += 1;
        if repeat.occurrences.len() < MOST_OCCURRENCES {
            repeat.occurrences.push(occurrence);
        }
        if self.0.len() > MOST_POSITIONS {
            let least_likely =
                self.0.iter().min_by_key(|(_, repeat)| (repeat.times, std::cmp::Reverse(repeat.after.len())));
            least_likely.map(|(&situation, _)| situation).and_then(|situation| self.0.remove(&situation));
        }
    }

    /// The most frequent first.
    pub fn repeated(&self) -> Vec<&Repeat> {
        let mut found: Vec<&Repeat> = self.0.values().filter(|repeat| repeat.times > 1).collect();
        found.sort_by_key(|repeat| (std::cmp::Reverse(repeat.times), repeat.after.len()));
        found.truncate(MOST_REPORTED);
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_outlasts_any_number_of_single_errors() {
        let mut repeats = Repeats::default();
        for (game, stones) in [7, 7].into_iter().chain(100..5000).chain([7]).enumerate() {
            let situation = Situation { stones, setting: ("renju", 15), is_black_to_move: true, task: None };
            repeats.add(
                situation,
                &[],
                Occurrence { file: String::new(), game, ply: 1, played: String::new(), best: None },
            );
        }
        assert_eq!(repeats.0.len(), MOST_POSITIONS);
        assert_eq!(repeats.repeated().iter().map(|repeat| repeat.times).collect::<Vec<u64>>(), [3]);
    }
}
