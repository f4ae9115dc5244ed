//! One game with all that a dataset says about it.

use std::fmt;

use crate::board::{Color, Move, Point, mix};
use crate::engine::Score;
use crate::rules::{Board, Outcome};

/// A game's number in the whole run, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameId(pub u64);

/// A hash of a position that is equal under all symmetries. It never changes between versions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct PositionId(pub u64);

impl PositionId {
    pub fn of(board: &Board) -> PositionId {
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

/// How a move came to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Search,
    Forced,
    Random,
    Record,
}

impl Source {
    pub const fn name(self) -> &'static str {
        match self {
            Source::Search => "search",
            Source::Forced => "forced",
            Source::Random => "random",
            Source::Record => "record",
        }
    }
}

/// What the search made of the position before a move.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub best: Move,
    pub score: Score,
    pub nodes: u64,
    pub policy: Vec<(Point, f64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub turn: Move,
    pub source: Source,
    pub finding: Option<Finding>,
    /// Of the position before the move.
    pub position: PositionId,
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
}

impl Episode {
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.opening.iter().copied().chain(self.steps.iter().map(|step| step.turn))
    }

    pub fn plies(&self) -> usize {
        self.opening.len() + self.steps.len()
    }
}
