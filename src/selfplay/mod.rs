//! The engine against itself, written as a dataset that can be repeated, shared out and resumed.

mod recipe;
mod table;

pub use recipe::Recipe;
pub use table::Table;
