//! Why a tree is no proof.

use std::fmt;

use crate::board::{Move, spaced};
use crate::rules::{Illegal, Outcome};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The tree leaves this defence out, and neither a five nor the variation under `pass` beats it.
    Unanswered(Move),
    /// The line stops before the game is won, in a position that is not proved elsewhere.
    Unfinished,
    /// The line ends in a draw, or the defender wins.
    NotWon(Outcome),
    Illegal(Move, Illegal),
    OutOfTurn(Move),
    /// The defender would pass too, and draw.
    AttackerPasses,
}

/// Why a tree is no proof. `Display` names the place and the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// The moves from the root to the position where the fault is.
    pub line: Vec<Move>,
    pub(super) fault: Fault,
}

impl Flaw {
    /// The defence that is not answered, if that is the fault.
    pub fn defence(&self) -> Option<Move> {
        if let Fault::Unanswered(defence) = self.fault { Some(defence) } else { None }
    }

    pub(super) fn new(fault: Fault) -> Flaw {
        Flaw { line: Vec::new(), fault }
    }

    /// The same flaw, seen from the position before `mv`.
    pub(super) fn after(mut self, mv: Move) -> Flaw {
        self.line.insert(0, mv);
        self
    }
}

impl std::error::Error for Flaw {}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match spaced(&self.line).as_str() {
            "" => f.write_str("at the start, ")?,
            line => write!(f, "after {line}, ")?,
        }
        match self.fault {
            Fault::Unanswered(Move::Pass) => {
                f.write_str("the defence pass is not answered, and so neither is any other that the tree leaves out")
            }
            Fault::Unanswered(defence) => write!(f, "the defence {defence} is not answered"),
            Fault::Unfinished => f.write_str("the line stops before the win, in a position not proved elsewhere"),
            Fault::NotWon(outcome) => write!(f, "the attack has failed: {outcome}"),
            Fault::Illegal(_, Illegal::Forbidden(point, foul)) => write!(f, "the attack {point} is forbidden ({foul})"),
            Fault::Illegal(mv, Illegal::Occupied(..)) => write!(f, "{mv} is played on an occupied point"),
            Fault::Illegal(mv, Illegal::OffBoard(..)) => write!(f, "{mv} is played off the board"),
            Fault::Illegal(mv, Illegal::GameOver(_)) => write!(f, "{mv} is played when the game is over"),
            Fault::OutOfTurn(mv) => write!(f, "{mv} is played out of turn"),
            Fault::AttackerPasses => f.write_str("the attacker passes, which lets the defender draw by passing too"),
        }
    }
}
