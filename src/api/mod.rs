//! The documented interface to the three jobs. Its options are set by methods, so that more can be added.

mod budget;
mod grader;
mod play;
mod prover;
mod reading;
mod searcher;

pub use budget::{Budget, Stop};
pub use grader::Grader;
pub use prover::Prover;
pub use reading::{Games, ReadOptions};
pub use searcher::{Reply, Searcher};
