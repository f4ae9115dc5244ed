//! The engine against itself, written as a dataset that can be repeated, shared out and resumed.

mod journal;
mod manifest;
mod recipe;
mod run;
mod share;
mod sink;
mod table;
mod tally;

pub use manifest::Manifest;
pub use recipe::Recipe;
pub use run::{Content, Order, Run};
pub use share::Shard;
pub use sink::{Existing, Sink, stored_seed};
pub use tally::Summary;
