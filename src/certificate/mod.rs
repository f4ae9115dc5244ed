//! Proofs that are stored by position: building them, checking them, playing from them, and the one that is built in.
//! `docs/solution.md` describes the method.

mod build;
mod built_in;
mod check;
mod choice;
mod cursor;
mod guide;
mod pack;
mod step;
#[cfg(test)]
mod tests;

pub use build::{Builder, Store};
pub use built_in::BUILT_IN;
pub use check::{Checker, reachable};
pub use guide::{ProvenLine, proven_line};
pub use pack::{Packs, pack};
pub use step::{Step, Steps};
