//! The levels of play, and what each asks of the engine.

use std::str::FromStr;
use std::time::Duration;

use crate::engine::Limits;
use crate::named::named;

named! {
    /// How well the computer plays, weakest first.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Level {
        /// Any legal point.
        Random = "random",
        /// The point that touches the longest runs of stones.
        Count = "count",
        /// The point that makes and denies the best shapes.
        Pattern = "pattern",
        /// Looks one move ahead, and often takes a lesser one.
        Easy = "easy",
        /// Looks two moves ahead.
        Medium = "medium",
        /// Sees most combinations.
        Hard = "hard",
        /// Full strength on a fixed number of nodes, so it always gives the same move.
        #[default]
        Full = "full",
        /// Full strength for three seconds.
        Max = "max",
    }
}

/// A name that is not one of the levels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a level; use random, count, pattern, easy, medium, hard, full or max")]
pub struct BadLevel(String);

/// How a level falls short of full strength.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    /// How many of the best moves it chooses among.
    pub choices: usize,
    /// A move that scores this many units less is chosen e times less often.
    pub temperature: f64,
    /// The most fours in a row that it sees beyond its depth.
    pub fours: Option<i32>,
}

impl Level {
    /// Whether it plays the best move that its search finds.
    pub(crate) const fn is_full_strength(self) -> bool {
        matches!(self, Level::Full | Level::Max)
    }

    /// The limits that hold when the caller sets none.
    pub(crate) fn limits(self) -> Limits {
        match self {
            Level::Random | Level::Count | Level::Pattern | Level::Easy => {
                Limits { depth: Some(1), ..Limits::nodes(2_000) }
            }
            Level::Medium => Limits { depth: Some(2), ..Limits::nodes(5_000) },
            Level::Hard => Limits { depth: Some(5), ..Limits::nodes(5_000) },
            Level::Full => Limits::nodes(500_000),
            Level::Max => Limits { time: Some(Duration::from_secs(3)), ..Limits::default() },
        }
    }

    /// `None` for the levels that play as well as they can.
    pub(super) fn style(self) -> Option<Style> {
        match self {
            Level::Easy => Some(Style { choices: 14, temperature: 180.0, fours: Some(0) }),
            Level::Medium => Some(Style { choices: 4, temperature: 65.0, fours: Some(1) }),
            Level::Hard => Some(Style { choices: 3, temperature: 55.0, fours: None }),
            _ => None,
        }
    }
}

impl FromStr for Level {
    type Err = BadLevel;

    fn from_str(text: &str) -> Result<Level, BadLevel> {
        let name = text.trim().to_ascii_lowercase();
        let named = Level::ALL.into_iter().find(|level| level.name() == name);
        named.ok_or_else(|| BadLevel(text.chars().take(24).collect()))
    }
}
