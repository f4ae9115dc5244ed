//! How a game ended.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::board::Color;
use crate::named::named;

named! {
    /// Why a game ended.
    #[derive(Deserialize)]
    #[serde(rename_all = "kebab-case")]
    #[non_exhaustive]
    pub enum Reason {
        /// Five in a row.
        Five = "five",
        /// No empty point is left.
        FullBoard = "full-board",
        /// Two passes in a row.
        Passes = "passes",
        /// Black played a point that Renju forbids.
        Foul = "foul",
        /// The loser resigned.
        Resign = "resign",
        /// The loser ran out of time.
        Time = "time",
        /// The loser tried an illegal move.
        IllegalMove = "illegal-move",
        /// The players agreed on the result.
        Agreement = "agreement",
        /// The game reached a limit on its length.
        MoveLimit = "move-limit",
        /// A referee decided.
        Adjudicated = "adjudicated",
        /// The record does not say.
        Unknown = "unknown",
    }
}

impl Reason {
    /// Whether the moves alone show this ending.
    pub(crate) const fn is_on_board(self) -> bool {
        matches!(self, Reason::Five | Reason::FullBoard | Reason::Passes | Reason::Foul)
    }
}

/// The result of a finished game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// Why the game ended.
    pub reason: Reason,
}

impl Outcome {
    pub(crate) const fn win(winner: Color, reason: Reason) -> Outcome {
        Outcome { winner: Some(winner), reason }
    }

    pub(crate) const fn draw(reason: Reason) -> Outcome {
        Outcome { winner: None, reason }
    }

    /// 1, 0 or -1 for a win, a draw or a loss of `color`.
    pub(crate) fn sign(self, color: Color) -> i8 {
        self.winner.map_or(0, |winner| if winner == color { 1 } else { -1 })
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins")?,
            None => f.write_str("Draw")?,
        }
        f.write_str(match self.reason {
            Reason::Five => " by five in a row",
            Reason::FullBoard => " by a full board",
            Reason::Passes => " by two passes",
            Reason::Foul => " by Black's foul",
            Reason::Resign => " by resignation",
            Reason::Time => " on time",
            Reason::IllegalMove => " by an illegal move",
            Reason::Agreement => " by agreement",
            Reason::MoveLimit => " at the move limit",
            Reason::Adjudicated => " by adjudication",
            Reason::Unknown => "",
        })
    }
}
