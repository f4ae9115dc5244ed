//! What every move is held to, and how much work grading may take.

use std::sync::Arc;

use super::Thresholds;
use crate::analyst::BookStore;
use crate::engine::Limits;
use crate::eval::Weights;

/// How a game is graded.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The budget for a position. Quiet play gets less, and where the chances change, a multiple of it is spent.
    pub limits: Limits,
    /// What each kind of error loses.
    pub thresholds: Thresholds,
    /// The network that the engine uses.
    pub weights: Weights,
    /// The grades do not depend on it.
    pub threads: usize,
    pub book: Option<Arc<dyn BookStore>>,
}

impl Settings {
    /// The default budget.
    pub const USUAL_NODES: u64 = 25_000;
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            limits: Limits::nodes(Settings::USUAL_NODES),
            thresholds: Thresholds::USUAL,
            weights: Weights::BuiltIn,
            threads: crate::parallel::all_cores(),
            book: None,
        }
    }
}
