//! The network that values a position and ranks its moves.

#[cfg(target_arch = "x86_64")]
mod bytes;
mod estimate;
mod evaluator;
mod file;
mod kernels;
mod network;
mod policy;
mod regions;
mod scalar;
mod simd;
mod situation;
mod tables;
mod weights;

pub use estimate::{Estimate, Swing};
pub use evaluator::{Evaluator, Instructions};
pub use file::{BadWeights, short_checksum, weights_file};
pub use network::{
    ACTIVATION_MAX, Dense, HALF, HIDDEN, INPUTS, KNIGHT_MOVES, LINEAR, Network, ORIENTATIONS, POOLED_MAX, WIDTH, scale,
};
pub use policy::{LOGIT_PER_BIT, Surprise};
pub(crate) use regions::{Tiling, regions};
pub use situation::Situation;
pub use weights::Weights;
