//! The network that values a position and ranks its moves.

mod evaluator;
mod file;
mod kernels;
mod network;
mod scalar;
mod simd;
mod tables;
mod weights;

pub use evaluator::{Evaluator, Instructions, LOGIT_PER_BIT};
pub use file::BadWeights;
pub use network::{ACTIVATION_MAX, Dense, HALF, HIDDEN, Head, Network, POOLED_MAX, Row, Side, WIDTH, scale};
pub use weights::Weights;
