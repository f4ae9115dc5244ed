//! The documented interface to the three jobs. Its options are set by methods, so that more can be added.

mod budget;
mod grader;
mod play;
mod reading;
mod searcher;

pub use budget::{Budget, Stop};
pub use grader::Grader;
pub use reading::{Games, ReadOptions};
pub use searcher::{Reply, Searcher};
