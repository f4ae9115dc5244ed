//! Amounts of work, as multiples of the budget that the user gave.

use std::ops::{Div, Mul, Sub};

use crate::engine::Limits;

/// Even the smallest budget leaves the prover enough for a short win.
const LEAST_PROOF_NODES: u64 = 1000;
/// The prover knows no depth, so under that limit alone its budget is this.
const PROOF_NODES_UNDER_DEPTH: u64 = 25_000;

/// So many times the budget.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Effort(pub f64);

impl Effort {
    pub const NONE: Effort = Effort(0.0);
    /// Stands for an answer that no further work would change.
    pub const FINAL: Effort = Effort(f64::INFINITY);

    pub(super) fn of_search(self, budget: Limits) -> Limits {
        Limits {
            nodes: budget.nodes.map(|nodes| ((nodes as f64 * self.0) as u64).max(1)),
            depth: budget.depth.map(|depth| depth.saturating_add(self.0.log2() as u32)),
            time: budget.time.map(|time| time.saturating_mul((self.0 * 1024.0).ceil() as u32) / 1024),
            ..Limits::default()
        }
    }

    pub(super) fn of_proof(self, budget: Limits) -> Limits {
        let nodes = budget.nodes.or(budget.time.is_none().then_some(PROOF_NODES_UNDER_DEPTH));
        let limits = self.of_search(Limits { nodes, depth: None, ..budget });
        Limits { nodes: limits.nodes.map(|nodes| nodes.max(LEAST_PROOF_NODES)), ..limits }
    }
}

impl Mul<f64> for Effort {
    type Output = Effort;

    fn mul(self, factor: f64) -> Effort {
        Effort(self.0 * factor)
    }
}

/// One of so many equal shares.
impl Div<usize> for Effort {
    type Output = Effort;

    fn div(self, shares: usize) -> Effort {
        Effort(self.0 / shares.max(1) as f64)
    }
}

impl Sub for Effort {
    type Output = Effort;

    fn sub(self, other: Effort) -> Effort {
        Effort(self.0 - other.0)
    }
}
