//! SGF. What its standard properties cannot hold goes into the private property `GX`, as JSON.

mod overlay;
mod read;
mod scan;
mod terms;
mod tree;
mod write;

pub use read::{foreign_properties, next};
pub use scan::{is_one_tree, starts_here};
pub use write::to_sgf;
