//! The nouns of the game: colours, points, moves and a grid of stones. No rules live here.

mod color;
mod grid;
mod notation;
mod point;
mod size;
mod symmetry;

pub use color::{ByColor, Color};
pub use grid::Grid;
pub use notation::{BadPoint, narrow, parse_moves, printable, spaced};
pub use point::{Direction, Move, Point};
pub use size::{BadSize, Size};
pub use symmetry::{Symmetry, mix};
