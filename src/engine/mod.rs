//! The search: alpha-beta, guided and pruned by the network. It finds good moves but proves nothing.

mod driver;
mod history;
mod lessons;
mod locality;
mod moves;
mod node;
mod picker;
mod prefetch;
mod request;
mod root;
mod score;
mod table;
mod tuning;
mod vcf;
mod worker;

pub use driver::Engine;
pub use request::{Advice, Adviser, Analysis, Candidate, Limits, Observer, Request};
pub use score::Score;
pub use tuning::Tuning;
