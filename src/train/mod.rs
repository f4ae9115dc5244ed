//! Fits the network to self-play rows, in floating point on the CPU.

mod adam;
mod checkpoint;
mod features;
mod floats;
mod layout;
mod load;
mod model;
mod quantize;
mod regions;
mod row;
mod samples;
mod soap;
mod targets;
#[cfg(test)]
mod tests;
mod trainer;

pub use load::Loader;
pub use model::Loss;
pub use samples::Corpus;
pub use trainer::{Epoch, Plan, Trainer};
