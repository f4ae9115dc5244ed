//! A whole game: the unchecked [`Record`] that readers give, and the checked [`Game`] that steps change.

mod action;
mod annotations;
mod cut;
mod object;
mod opening;
mod problem;
mod record;
mod referee;
mod remarks;
mod report;
mod steps;
mod tree;
mod turns;
mod variation;

pub use action::{Action, Choice, Offers};
pub use annotations::{Annotations, Bearing, Mark, Property, Quality};
pub use object::{Object, respaced};
pub use opening::{ActionKind, Likeness, Next, Opening, OpeningRule, OpeningState, RenjuOpening, Seat, Stated};
pub use problem::Problem;
pub use record::{OPENING_PLIES, Origin, Record, Setup, UndoAllowance};
pub use referee::{Ruling, Verdict, first_board, referee};
pub use remarks::remarks;
pub use report::State;
pub use steps::Game;
pub use tree::{NodeId, Tree, Visit};
pub use turns::OpeningTurn;
pub use variation::Continuation;
