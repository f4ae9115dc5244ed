//! Asks the prover for a short win beside the search, since the policy can hide one whose first move looks bad.

use std::time::{Duration, Instant};

use super::mover::lead_with;
use super::{Decision, Player};
use crate::board::Point;
use crate::engine::{Analysis, Candidate, Limits, Request, Score};
use crate::rules::Board;
use crate::solver::{Query, Solution, Solver};

/// The prover gets one part in this many of the budget.
const PARTS: u32 = 16;
const MOST_NODES: u64 = 200_000;
/// Self-play asks at every move, so it tries only briefly for a shorter win.
const SHORTENING_NODES: u64 = 4000;
/// Small enough to fit in what a tournament allows beside the engine's table.
const PROVER_BYTES: usize = 8 << 20;
/// A search smaller than either of these gains more from keeping its whole budget.
const SMALL_NODES: u64 = 100_000;
const SMALL_TIME: Duration = Duration::from_millis(400);

fn prover_share(limits: Limits) -> Option<Limits> {
    let time = limits.usual_time.or(limits.time);
    let is_small = limits.depth.is_some()
        || limits.nodes.is_some_and(|nodes| nodes < SMALL_NODES)
        || time.is_some_and(|time| time < SMALL_TIME);
    let nodes = limits.nodes.map_or(MOST_NODES, |nodes| MOST_NODES.min(nodes / u64::from(PARTS)));
    (!is_small).then(|| Limits { time: time.map(|time| time / PARTS), ..Limits::nodes(nodes) })
}

/// Counts the prover's work, and puts its win first if it is faster than the search's and begins on a point of `only`.
fn adopt(analysis: &mut Analysis, solution: Solution, only: &[Point]) {
    analysis.nodes += solution.nodes;
    let score = Score::win_in_plies(solution.line.len());
    let first = solution.line.first().filter(|first| only.is_empty() || only.contains(first));
    if let Some(&first) = first.filter(|_| score > analysis.best().score) {
        lead_with(analysis, Candidate { mv: first.into(), score, line: solution.line });
    }
}

impl Player {
    /// Searches a game that is not over. The prover's work counts against the request's limits.
    pub fn search(&mut self, board: &Board, request: &Request) -> Analysis {
        let Some(share) = prover_share(request.limits).filter(|_| self.settings.asks_prover()) else {
            return self.engine.search(board, request);
        };
        let started = Instant::now();
        let mut solver = Solver::new(self.settings.weights.clone(), PROVER_BYTES);
        solver.stop = request.stop.clone();
        let (solution, _) = solver.solve(board, board.to_move(), &Query::new(share), &mut |_| {});
        let mut rest = request.clone();
        rest.limits.nodes = rest.limits.nodes.map(|nodes| nodes.saturating_sub(solution.nodes));
        rest.limits.time = rest.limits.time.map(|time| time.saturating_sub(started.elapsed()));
        let mut analysis = self.engine.search(board, &rest);
        analysis.time = started.elapsed();
        adopt(&mut analysis, solution, &request.only);
        analysis
    }

    /// Gives the prover `nodes` of its own in a position that the search left undecided, and plays any win that it finds.
    pub(crate) fn correct(&self, board: &Board, decision: &mut Decision, nodes: u64) {
        if nodes > 0 && self.settings.level.is_full_strength() && decision.chosen.score.win_in().is_none() {
            let query = Query { shortening_nodes: SHORTENING_NODES, ..Query::new(Limits::nodes(nodes)) };
            let mut solver = Solver::new(self.settings.weights.clone(), Solver::USUAL_MEMORY);
            adopt(&mut decision.analysis, solver.solve(board, board.to_move(), &query, &mut |_| {}).0, &[]);
            decision.chosen = decision.analysis.best().clone();
        }
    }
}
