//! The one source of what `check`, `analyze`, puzzles and hints tell a player: the search and the prover over a tree
//! of positions, with each value typed as proven or estimated.

mod decisions;
mod effort;
mod knowledge;
mod proofs;
mod ranking;
mod searches;
mod threat;
mod tree;
mod value;

pub use decisions::BEFORE_OFFERS;
pub use effort::Effort;
pub use knowledge::Analyst;
pub use ranking::Care;
pub use threat::REAL_CHANCE;
pub use tree::{NodeId, Win};
pub use value::{Rating, Value};
