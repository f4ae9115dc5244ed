//! The rules, written plainly. Everything faster is tested against this module.

mod board;
mod five;
mod forbidden;
mod key;
mod outcome;
mod rule;

pub use board::{Board, Illegal};
pub use five::five_through;
pub use forbidden::{Foul, foul_at};
pub use key::{Key, PointCode};
pub use outcome::{Outcome, Reason};
pub use rule::{BadRule, Rule};
