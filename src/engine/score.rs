//! Scores, and the winning chances that they stand for.

use std::ops::Neg;

use serde::Serialize;

use crate::eval::scale;

/// A score inside the search, where plain arithmetic is wanted.
pub(super) type Value = i32;

pub(super) const WIN: Value = 30_000;
pub(super) const INFINITE: Value = WIN + 1;
/// Values from here up are wins at a known distance.
pub(super) const DECISIVE: Value = WIN - 1000;
pub(super) const LARGEST_ESTIMATE: Value = 3000;

/// The value of making five with the move that is `plies` from the root.
pub(super) const fn win_at(plies: usize) -> Value {
    WIN - plies as Value
}

/// How good a position is for the side to move. 0 is even, and 340 is odds of e to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Score(pub(super) Value);

impl Score {
    pub const LEVEL: Score = Score(0);

    /// The score of the move that leads to a position with this one.
    pub const fn one_ply_earlier(self) -> Score {
        Score(if self.win_in().is_some() { self.0.signum() - self.0 } else { -self.0 })
    }

    pub const fn win_in_plies(plies: usize) -> Score {
        Score(win_at(plies))
    }

    /// The inverse of [`Score::units`].
    pub fn of_units(units: i32) -> Score {
        Score(units.clamp(-WIN, WIN))
    }

    /// The score in the engine's own units.
    pub const fn units(self) -> i32 {
        self.0
    }

    /// The expected result from 0 to 1, a draw counting half, to four decimals.
    pub fn win_prob(self) -> f64 {
        let chance = (1e4 / (1.0 + (-f64::from(self.0) / f64::from(scale::ODDS)).exp())).round() / 1e4;
        if self.win_in().is_some() { chance } else { chance.clamp(0.0001, 0.9999) }
    }

    /// Plies to the five if the search sees one: negative for a loss.
    pub const fn win_in(self) -> Option<i32> {
        if self.0.abs() >= DECISIVE { Some((WIN - self.0.abs()) * self.0.signum()) } else { None }
    }
}

impl Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}
