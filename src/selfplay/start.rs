//! How the games of a run begin.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::board::Size;
use crate::error::{Error, ErrorCode};
use crate::game::{Game, OpeningRule};
use crate::rules::Rule;

/// More random stones than this hold a forced win, however they are laid.
const MOST_STONES: usize = 30;

/// How a game of self-play begins. The stones that are laid get no rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// Random stones around any point, laid again until neither side is clearly ahead: this many, or five to eight.
    Scattered(Option<usize>),
    /// The same around a first stone in the centre.
    Centre(Option<usize>),
    /// The empty board, so that there are rows from ply 0.
    Empty,
    /// The engine opens for both players under this rule.
    Rule(OpeningRule),
}

impl Default for Start {
    fn default() -> Start {
        Start::Scattered(None)
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Start::Scattered(_) => f.write_str("scattered")?,
            Start::Centre(_) => f.write_str("centre")?,
            Start::Empty => f.write_str("empty")?,
            Start::Rule(rule) => write!(f, "{rule}")?,
        }
        self.stones().map_or(Ok(()), |stones| write!(f, ":{stones}"))
    }
}

impl Serialize for Start {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Start {
    pub(super) fn stones(self) -> Option<usize> {
        if let Start::Scattered(stones) | Start::Centre(stones) = self { stones } else { None }
    }

    pub(super) fn check(self, size: Size, rule: Rule) -> Result<(), Error> {
        let most = (size.area() / 5).min(MOST_STONES);
        match self {
            Start::Rule(opening) => Game::begin(size, rule, Some(opening), [None, None], None).map(drop),
            _ if self.stones() > Some(most) => {
                Err(ErrorCode::Usage.because(format!("a {size}x{size} game can start with at most {most} stones")))
            }
            _ => Ok(()),
        }
    }
}
