//! The prover beside the search, since the policy can hide a win whose first move looks bad. It looks for our win
//! first, and then, as the search deepens, for the opponent's after the best move so far.

use std::time::{Duration, Instant};

use super::mover::lead_with;
use super::{Decision, Player};
use crate::board::Point;
use crate::engine::{Advice, Analysis, Candidate, Limits, Request, Score};
use crate::rules::Board;
use crate::solver::{Query, Solution, Solver, WinKind};

/// The look for our own win gets one part in this many of the budget.
const PARTS: u32 = 16;
/// The looks for a refutation get one part in this many of the work so far, and wait until that is worth a start.
const REFUTING_PARTS: u32 = 32;
const LEAST_NODES: u64 = 500;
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

/// Tries to refute each best move of one search. The prover's table carries a try over to the next.
struct Refuter<'a> {
    solver: Solver,
    board: &'a Board,
    limits: Limits,
    /// The search's nodes and time when the last try began.
    last_try: (u64, Duration),
}

impl Refuter<'_> {
    fn advise(&mut self, so_far: &Analysis) -> Advice {
        let nodes = (so_far.nodes - self.last_try.0) / u64::from(REFUTING_PARTS);
        let nodes = self.limits.nodes.map_or(nodes, |most| nodes.min(most.saturating_sub(so_far.nodes)));
        let time = (so_far.time - self.last_try.1) / REFUTING_PARTS;
        let time = self.limits.time.map(|most| time.min(most.saturating_sub(so_far.time)));
        let (best, mut after) = (so_far.best(), self.board.clone());
        if nodes < LEAST_NODES || best.score.win_in().is_some() || after.play(best.mv).is_err() {
            return Advice::default();
        }
        self.last_try = (so_far.nodes, so_far.time);
        let limits = Limits { time, ..Limits::nodes(nodes.min(MOST_NODES)) };
        let Solution { nodes, line, .. } = self.solver.ask(&after, after.to_move(), WinKind::Vct, limits);
        Advice { nodes, refutation: line }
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
        let mut refuter = Refuter { solver, board, limits: rest.limits, last_try: Default::default() };
        let mut analysis = self.engine.search_advised(board, &rest, Some(&mut |so_far| refuter.advise(so_far)));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::engine::Engine;
    use crate::eval::Weights;
    use crate::rules::Rule;

    fn board(moves: &str) -> Board {
        let mut board = Board::new(Size::default(), Rule::Freestyle);
        moves.split(' ').for_each(|name| board.play(name.parse::<Point>().unwrap().into()).unwrap());
        board
    }

    #[test]
    fn a_best_move_that_loses_is_refuted_within_a_share_of_the_work_so_far() {
        let board = &board("h8 a1 i8 a3 h9 a5 i10");
        let solver = Solver::new(Weights::BuiltIn, PROVER_BYTES);
        let mut refuter = Refuter { solver, board, limits: Limits::default(), last_try: Default::default() };
        let best = Candidate { mv: "o15".parse::<Point>().unwrap().into(), score: Score::LEVEL, line: Vec::new() };
        let mut after = |nodes: u64| {
            refuter.advise(&Analysis { candidates: vec![best.clone()], depth: 9, nodes, time: Duration::ZERO })
        };
        assert_eq!(after(10_000).nodes, 0);
        let Advice { nodes, refutation } = after(320_000);
        assert!((1..=10_000).contains(&nodes) && refutation.len() >= 7, "{nodes} {refutation:?}");
        assert_eq!(after(330_000).nodes, 0);
    }

    #[test]
    fn the_search_gives_up_a_refuted_move_and_counts_the_advice() {
        let (board, request) = (board("d4 f2 f3 c4 e1 d6 g4 c5"), Request::new(Limits::nodes(20_000)));
        let engine = || Engine::new(Weights::BuiltIn, 1 << 20);
        let unadvised = engine().search(&board, &request);
        let (mut refutation, refuted) =
            (["o15", "o14", "o13"].map(|name| name.parse().unwrap()).to_vec(), unadvised.best().mv);
        let mut adviser = |so_far: &Analysis| match so_far.best().mv == refuted {
            true => Advice { nodes: 0, refutation: std::mem::take(&mut refutation) },
            false => Advice::default(),
        };
        assert_ne!(engine().search_advised(&board, &request, Some(&mut adviser)).best().mv, refuted);
        let mut too_late = |_: &Analysis| Advice { nodes: 20_000, refutation: vec![Point::new(14, 14)] };
        assert_eq!(engine().search_advised(&board, &request, Some(&mut too_late)).best().score.win_in(), Some(-2));
        let mut spendthrift = |_: &Analysis| Advice { nodes: 5_000, refutation: Vec::new() };
        assert_eq!(engine().search_advised(&board, &request, Some(&mut spendthrift)).depth, 4);
    }
}
