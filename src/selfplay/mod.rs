//! The engine against itself, written as a dataset that can be repeated, shared out and resumed.

mod ending;
mod generator;
mod manifest;
mod opening;
mod recipe;
mod run;
mod share;
mod start;
mod tally;
mod weakness;

pub use manifest::Manifest;
pub use recipe::Recipe;
pub use run::{Content, Run, RunSettings};
pub use share::Shard;
pub use start::Start;
pub use tally::Summary;
pub use weakness::Weakness;
