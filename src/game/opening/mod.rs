//! Opening rules. Each is a table of steps, and one machine follows them all.

mod alike;
mod machine;
mod names;
mod refusal;
mod rule;
mod state;
mod stated;
mod table;
#[cfg(test)]
mod tests;

pub use alike::{Likeness, likeness};
pub use names::RenjuOpening;
pub use rule::OpeningRule;
pub use state::{ActionKind, Next, Opening, OpeningState, Seat};
pub use stated::Stated;
