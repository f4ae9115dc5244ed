//! A sound prover of forced wins, by proof-number search. The network only orders its work, and never decides
//! a result. `docs/proofs.md` describes the method.

mod attacks;
mod defences;
mod dfpn;
mod driver;
mod extract;
mod first_moves;
mod graph;
mod horizon;
mod limit;
mod node;
mod oracle;
mod progress;
mod proof;
mod proposal;
mod prover;
mod query;
mod record;
mod searcher;
mod short;
mod shortening;
mod simulation;
mod table;
#[cfg(test)]
pub(crate) mod tests;
mod tuning;
mod vcf;
mod zone;

#[cfg(feature = "cli")]
pub use graph::Shortfall;
pub use oracle::Oracle;
pub use progress::{PathStep, Progress};
pub use proof::Proof;
pub use prover::Solver;
pub use query::{Query, Solution, Status, WinKind, WinningMove};
pub use record::record_at;
pub use short::short_win;
