//! Puzzles from graded games: a win that was there, or a threat that was not answered.

mod answers;
mod choice;
mod puzzle;

pub(super) use choice::puzzles;
pub use puzzle::{Puzzle, Question};
