pub mod board;
pub mod dataset;
pub mod engine;
pub mod error;
pub mod eval;
pub mod formats;
pub mod game;
pub mod gomocup;
pub mod solver;
pub mod store;
pub mod parallel;
pub mod pattern;
pub mod player;
mod resume;
pub mod rules;
pub mod train;
pub mod selfplay;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
