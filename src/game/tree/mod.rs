//! A game as a tree: each node holds one action and its annotations.

mod edit;
mod grading;
mod nodes;
mod walk;

pub use nodes::{NodeId, Tree};
pub use walk::Visit;
