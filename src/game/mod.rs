//! A whole game: the unchecked [`Record`] that readers give, and the checked [`Game`] that steps change.

mod note;
mod object;
mod opening;
mod record;
mod referee;
mod report;
mod steps;

pub use note::{Note, Property, push_move, push_property};
pub use object::{Object, respaced};
pub use opening::{ActionKind, Choice, Chosen, Next, Opening, OpeningRule, Seat};
pub use record::{OPENING_PLIES, Origin, Record, Setup, UndoAllowance};
pub use referee::{Problem, Ruling, Verdict, referee};
pub use report::State;
pub use steps::{Action, Game};
