//! One game with all that a dataset says about it.

use std::fmt;

use super::Finding;
use crate::board::{Color, Move, Point, mix};
use crate::game::Record;
use crate::named::named;
use crate::pattern::{Cell, Position};
use crate::rules::{Board, Outcome};

/// A game's number in the whole run, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId(pub u64);

/// A hash of a position that is equal under all symmetries. It never changes between versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct PositionId(
    /// The hash, which the CSV writes in 16 hexadecimal digits after a letter.
    pub u64,
);

impl PositionId {
    pub(crate) fn of(board: &Board) -> PositionId {
        let setting = (board.size().side() as u64) << 16
            | u64::from(board.rule().stored_code()) << 8
            | u64::from(board.to_move() == Color::White);
        PositionId(mix(board.grid().symmetric_hash() ^ mix(setting | 1 << 32)))
    }
}

impl fmt::Display for PositionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

named! {
    /// How a move came to be played.
    #[non_exhaustive]
    pub enum Source {
        /// The player's own choice, which at full strength is the search's best move.
        Search = "search",
        /// A five, or the only way to stop one. Nothing was searched.
        Forced = "forced",
        /// Another move than the player's choice, drawn to explore, or a move of the level `random`.
        Random = "random",
        /// A move of a recorded game.
        Record = "record",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub mv: Move,
    pub source: Source,
    pub finding: Option<Finding>,
    /// Of the position before the move.
    pub position: PositionId,
    pub forbidden: Vec<Point>,
}

impl Step {
    /// `mv` played on `board`.
    pub fn new(board: &Board, mv: Move, source: Source, finding: Option<Finding>) -> Step {
        let mut forbidden = Vec::new();
        if board.rule().has_fouls(board.to_move()) {
            let mut position = Position::new(board);
            forbidden.extend(board.grid().free_points().filter(|&point| !position.is_legal(Cell::of(point))));
        }
        Step { mv, source, finding, position: PositionId::of(board), forbidden }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    pub id: GameId,
    /// The moves before the first step. They get no rows.
    pub opening: Vec<Move>,
    pub opening_id: PositionId,
    /// The board after the opening.
    pub start: Board,
    pub steps: Vec<Step>,
    pub outcome: Option<Outcome>,
    /// In self-play, the record of the opening, with the decisions of its rule.
    pub preamble: Option<Record>,
}

impl Episode {
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.opening.iter().copied().chain(self.steps.iter().map(|step| step.mv))
    }

    pub fn plies(&self) -> usize {
        self.opening.len() + self.steps.len()
    }
}
