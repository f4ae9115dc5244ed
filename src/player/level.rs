//! The levels of play, and what each asks of the engine.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::skill::{LADDER, Ladder, Skill};

/// How well the computer plays. The named levels come weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Any legal point.
    Random,
    /// The point that touches the longest runs of stones.
    Count,
    /// The point that makes and denies the best shapes.
    Pattern,
    /// Looks one move ahead, and often takes a lesser one.
    Easy,
    /// Looks two moves ahead.
    Medium,
    /// Sees most combinations.
    Hard,
    /// Full strength on a fixed number of nodes, so it always gives the same move.
    #[default]
    Full,
    /// Full strength for three seconds.
    Max,
    /// One of twenty even steps from a first game to full strength, from [`Level::numbered`].
    Numbered(Rung),
}

/// A level's number, from 1 to 20.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rung(u8);

/// A name that is not one of the levels.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a level; use 1 to 20, random, count, pattern, easy, medium, hard, full or max")]
pub struct BadLevel(String);

const NUMBERS: [&str; Ladder::RUNGS] =
    ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15", "16", "17", "18", "19", "20"];

impl Level {
    pub(crate) const NAMED: [Level; 8] =
        [Level::Random, Level::Count, Level::Pattern, Level::Easy, Level::Medium, Level::Hard, Level::Full, Level::Max];

    /// The level with this number, if it is from 1 to 20.
    pub fn numbered(number: usize) -> Option<Level> {
        (1..=Ladder::RUNGS).contains(&number).then_some(Level::Numbered(Rung(number as u8)))
    }

    /// The name used in files, flags and reports.
    pub const fn name(self) -> &'static str {
        match self {
            Level::Random => "random",
            Level::Count => "count",
            Level::Pattern => "pattern",
            Level::Easy => "easy",
            Level::Medium => "medium",
            Level::Hard => "hard",
            Level::Full => "full",
            Level::Max => "max",
            Level::Numbered(Rung(number)) => NUMBERS[number as usize - 1],
        }
    }

    /// Its number, or the one that is nearest to it in strength.
    pub fn number(self) -> usize {
        match self {
            Level::Numbered(Rung(number)) => number.into(),
            named => LADDER.named.get(named.name()).map_or(Ladder::RUNGS, |&number| number.into()),
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = Level> {
        Level::NAMED.into_iter().chain((1..).map_while(Level::numbered))
    }

    /// Whether it always plays the best move that its search finds.
    pub(crate) const fn is_full_strength(self) -> bool {
        matches!(self, Level::Full | Level::Max)
    }

    pub(super) fn skill(self) -> Option<Skill> {
        matches!(self, Level::Numbered(_)).then(|| LADDER.skills[self.number() - 1])
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl FromStr for Level {
    type Err = BadLevel;

    fn from_str(text: &str) -> Result<Level, BadLevel> {
        let name = crate::board::narrow(text).trim().to_ascii_lowercase();
        Level::all().find(|level| level.name() == name).ok_or_else(|| BadLevel(text.chars().take(24).collect()))
    }
}
