//! The engine against itself, written as a dataset that can be repeated, shared out and resumed.

mod ending;
mod generator;
mod guest;
mod manifest;
mod opening;
mod recipe;
mod run;
mod share;
mod tally;
mod weakness;

pub use guest::{Failure, Guest, Seated};
pub use manifest::Manifest;
pub use recipe::Recipe;
pub use run::{Content, Run, RunSettings};
pub use share::Shard;
pub use tally::Summary;
pub use weakness::Weakness;
