//! Questions about one position: its best moves, the threat against it, an expected answer, or a dataset's labels.

mod labels;
mod position;
mod rated;
mod suite;

pub use labels::Labeller;
pub use position::{Findings, Question, analyze};
pub use rated::{RatedMove, Search};
pub use suite::Expectation;
