//! A sound prover of forced wins. The network only orders its work, and never decides a result.

mod fours;
mod prover;
#[cfg(test)]
mod tests;
mod threats;
mod work;

pub use prover::{Solution, Status, WinKind, prove, solve};
