//! The engine against itself, written as a dataset that can be repeated, shared out and resumed.

mod ending;
mod manifest;
mod recipe;
mod run;
mod share;
mod sink;
mod start;
mod table;
mod tally;
mod weakness;

pub use manifest::Manifest;
pub use recipe::Recipe;
pub use run::{Content, Order, Run};
pub use share::Shard;
pub use sink::{Sink, stored_seed};
pub use start::Start;
pub use weakness::Weakness;

pub use crate::resume::Existing;
pub use tally::Summary;
