//! The fast, incremental form of the rules: what a stone would make on each empty point.

mod cell;
mod fours;
mod lines;
mod position;
mod shape;
mod tactics;
#[cfg(test)]
pub(crate) mod tests;
mod threats;
mod window;

pub use cell::{Cell, CellSet};
pub use fours::{Host, QuickVcf, Vcf};
pub use lines::{Lines, Star, halves_of};
pub use position::{Position, Turn};
pub use shape::{Shape, ShapeTable};
pub use threats::Threat;
pub use window::Window;
