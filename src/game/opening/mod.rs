//! Opening rules. Each is a table of steps, and one machine follows them all.

mod alike;
mod machine;
mod names;
mod refusal;
mod rule;
mod state;
mod stated;
mod table;

pub use alike::{Likeness, likeness};
pub use names::RenjuOpening;
pub use rule::OpeningRule;
pub use state::{ActionKind, Next, OpeningState, Seat};
pub use stated::Stated;

/// The opening rule of one game. Its decisions are nodes of the game's tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub rule: OpeningRule,
    /// The players' names, the opener's first.
    pub seats: Option<[String; 2]>,
}

impl Opening {
    pub fn new(rule: OpeningRule) -> Opening {
        Opening { rule, seats: None }
    }

    pub fn seat_name(&self, seat: Seat) -> Option<&str> {
        self.seats.as_ref().map(|seats| seats[seat as usize].as_str()).filter(|name| !name.is_empty())
    }
}
