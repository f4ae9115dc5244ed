//! What every move is held to, and how much work grading may take.

use super::Thresholds;
use crate::engine::Limits;
use crate::eval::Weights;

/// An amount of work, in quarters of the budget.
pub(super) type Effort = u32;
pub(super) const BUDGET: Effort = 4;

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
}

impl Settings {
    /// The default budget.
    pub const USUAL_NODES: u64 = 25_000;

    pub(super) fn search_limits(&self, effort: Effort) -> Limits {
        let Limits { nodes, depth, time, .. } = self.limits;
        Limits {
            nodes: nodes.map(|nodes| (nodes.saturating_mul(effort.into()) / u64::from(BUDGET)).max(1)),
            depth: depth.map(|depth| depth.saturating_add((effort / BUDGET).max(1).ilog2())),
            time: time.map(|time| time.saturating_mul(effort) / BUDGET),
            ..Limits::default()
        }
    }

    /// The prover knows no depth, so under that limit alone it gets the usual nodes.
    pub(super) fn prover_limits(&self, effort: Effort) -> Limits {
        match self.search_limits(effort) {
            Limits { nodes: None, time: None, .. } => Settings::default().search_limits(effort),
            limits => Limits { depth: None, ..limits },
        }
    }

    /// What a search or a proof really took of the `effort` that it was allowed.
    pub(super) fn spent(&self, nodes: u64, effort: Effort) -> f64 {
        self.limits.nodes.map_or(effort.into(), |budget| f64::from(BUDGET) * nodes as f64 / budget.max(1) as f64)
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            limits: Limits::nodes(Settings::USUAL_NODES),
            thresholds: Thresholds::USUAL,
            weights: Weights::BuiltIn,
            threads: crate::parallel::all_cores(),
        }
    }
}
