//! The questions that the prover answers: a VCF first, then the kind asked for, then ever shorter wins.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::budget::Budget;
use super::dfpn::{Searcher, Shared};
use super::driver::Driver;
use super::extract::ProofGraph;
use super::horizon::Horizon;
use super::node::Value;
use super::table::Table;
use super::{Progress, Proof, Query, Solution, Status, Threat, WinKind};
use crate::board::{Color, Point};
use crate::engine::Limits;
use crate::eval::Weights;
use crate::pattern::Cell;
use crate::rules::Board;

/// Proving that there is no VCF can take very long, so it gets one part in this many of the budget.
const VCF_PARTS: u64 = 8;
/// A try at a shorter win that fails uses all that it gets: one part in this many of the budget.
const SHORTENING_PARTS: u64 = 4;
/// The same in nodes, for callers that ask many small questions.
const BRIEF_SHORTENING_NODES: u64 = 4000;
/// The engines that propose quiet moves get one part in this many of the memory.
const ENGINE_MEMORY_PARTS: usize = 16;

/// The prover. What it learns about either side's attacks stays in its table, and serves the next question.
pub struct Solver {
    weights: Weights,
    table: Table,
    engine_bytes: usize,
    /// With more than one, an answer can differ from run to run.
    pub threads: usize,
    /// Set from another thread to get the answer now.
    pub stop: Option<Arc<AtomicBool>>,
}

impl Solver {
    pub const USUAL_MEMORY: usize = 512 << 20;
    pub const LEAST_MEMORY: usize = 1 << 20;

    /// It starts empty, and grows to at most `memory` bytes.
    pub fn new(weights: Weights, memory: usize) -> Solver {
        let engine_bytes = memory / ENGINE_MEMORY_PARTS;
        Solver { weights, table: Table::new(memory - engine_bytes), engine_bytes, threads: 1, stop: None }
    }

    /// Whether `attacker`, to move or not, wins by `kind`. A win is reported as the narrowest kind that its proof is.
    pub fn ask(&mut self, board: &Board, attacker: Color, kind: WinKind, limits: Limits) -> Solution {
        let query = Query { kind: Some(kind), limits, shortening_nodes: 0, most_work_for_whole: 0 };
        self.solve(board, attacker, &query, &mut |_| {}).0
    }

    /// The same, with tries at the shortest win of that kind.
    pub fn shorten(&mut self, board: &Board, attacker: Color, kind: WinKind, limits: Limits) -> Solution {
        self.solve(board, attacker, &Query { kind: Some(kind), ..Query::new(limits) }, &mut |_| {}).0
    }

    /// The legal points that might disturb the win by `kind` that follows the mover's pass. Every other one loses to
    /// that win. `None` if no such win is found.
    pub fn zone(&mut self, board: &Board, kind: WinKind, limits: Limits) -> Option<Vec<Point>> {
        let attacker = !board.to_move();
        let passed = Board::set_up(board.grid().clone(), board.rule(), attacker);
        if board.outcome().is_some() || self.ask(&passed, attacker, kind, limits).status != Status::Win {
            return None;
        }
        let shared = self.share(board, attacker, limits);
        let zone = shared
            .budget
            .lifted(|| Searcher::new(&shared).zone_of_pass(Horizon::of(kind), &mut ProofGraph::default()))?;
        Some(board.legal_points().filter(|&point| zone.contains(Cell::of(point))).collect())
    }

    /// Answers any question, and tells `observer` a few times a second how far it is.
    pub fn solve(
        &mut self,
        board: &Board,
        attacker: Color,
        query: &Query,
        observer: &mut dyn FnMut(&Progress),
    ) -> (Solution, Option<Proof>) {
        let (threads, widest) = (self.threads, query.kind.unwrap_or(WinKind::Vct));
        if board.outcome().is_some_and(|outcome| outcome.winner == Some(attacker)) {
            let proof = Proof::new(board.clone(), attacker, WinKind::Vcf, ProofGraph::default());
            return answered(Some(proof), Status::None, widest, 0);
        }
        // After the attacker's pass, the defender draws by passing too.
        if board.outcome().is_some() || (board.just_passed() && board.to_move() != attacker) {
            return answered(None, Status::None, widest, 0);
        }
        let shared = &self.share(board, attacker, query.limits);
        let mut driver = Driver::new(Searcher::new(shared), threads, Some(observer));
        let value = first_win(&mut driver, query.kind);
        let won = value.filter(|value| value.is_proven());
        let won = won
            .map(|won| shorten(&mut driver, Horizon::of(query.kind.unwrap_or(won.kind)), won, query.shortening_nodes));
        let nodes = shared.budget.nodes();
        let proof = won.and_then(|won| take_proof(&mut driver.searcher, won.kind, query.most_work_for_whole));
        answered(proof, if value == Some(Value::DISPROVEN) { Status::None } else { Status::Unknown }, widest, nodes)
    }

    /// Asks whether the legal move `first` wins for the side to move, as [`Solver::solve`] asks whether any does.
    pub fn solve_move(
        &mut self,
        board: &Board,
        first: Point,
        query: &Query,
        observer: &mut dyn FnMut(&Progress),
    ) -> (Solution, Option<Proof>) {
        let mut after = board.clone();
        if after.play(first.into()).is_err() {
            return answered(None, Status::None, query.kind.unwrap_or(WinKind::Vct), 0);
        }
        let (solution, proof) = self.solve(&after, board.to_move(), query, observer);
        answered(proof.map(|proof| proof.preceded_by(board, first)), solution.status, solution.kind, solution.nodes)
    }

    fn share<'a>(&'a mut self, board: &'a Board, attacker: Color, limits: Limits) -> Shared<'a> {
        self.table.set_attacker(attacker);
        let engine_bytes = (self.engine_bytes / self.threads).min(limits.table_bytes(1));
        let budget = Budget::new(limits, self.stop.clone());
        Shared { board, attacker, weights: &self.weights, table: &self.table, budget, engine_bytes }
    }
}

/// A win if there is a proof, and `otherwise` about `kind` if there is none.
fn answered(proof: Option<Proof>, otherwise: Status, kind: WinKind, nodes: u64) -> (Solution, Option<Proof>) {
    let (status, kind) = proof.as_ref().map_or((otherwise, kind), |proof| (Status::Win, proof.kind()));
    (Solution { status, kind, line: proof.as_ref().map(Proof::line).unwrap_or_default(), nodes }, proof)
}

pub fn solve(board: &Board, kind: Option<WinKind>, limits: Limits, weights: &Weights) -> Solution {
    let query = Query { kind, shortening_nodes: BRIEF_SHORTENING_NODES, ..Query::new(limits) };
    Solver::new(weights.clone(), Solver::USUAL_MEMORY).solve(board, board.to_move(), &query, &mut |_| {}).0
}

pub fn prove(board: &Board, attacker: Color, limits: Limits, weights: &Weights) -> Solution {
    let query = Query { kind: Some(WinKind::Vct), shortening_nodes: BRIEF_SHORTENING_NODES, ..Query::new(limits) };
    Solver::new(weights.clone(), Solver::USUAL_MEMORY).solve(board, attacker, &query, &mut |_| {}).0
}

pub fn threat(board: &Board, kind: WinKind, limits: Limits, weights: &Weights) -> Option<Threat> {
    let (mut solver, attacker) = (Solver::new(weights.clone(), Solver::USUAL_MEMORY), !board.to_move());
    let passed = Board::set_up(board.grid().clone(), board.rule(), attacker);
    let Solution { line, mut nodes, .. } =
        Some(solver.shorten(&passed, attacker, kind, limits)).filter(|won| won.status == Status::Win)?;
    let mut holds = solver.zone(board, kind, limits)?;
    holds.retain(|&point| {
        let mut after = board.clone();
        let solution = after.play(point.into()).map(|()| solver.ask(&after, attacker, kind, limits));
        solution.inspect(|solution| nodes += solution.nodes).is_ok_and(|solution| solution.status != Status::Win)
    });
    Some(Threat { line, holds, nodes })
}

/// A win that the table knows, or else a VCF, or else one of the kind asked for.
fn first_win(driver: &mut Driver<'_>, kind: Option<WinKind>) -> Option<Value> {
    let (budget, widest) = (&driver.searcher.shared.budget, kind.unwrap_or(WinKind::Vct));
    if let Some(known) = driver.searcher.known_win(Horizon::of(kind.unwrap_or(WinKind::Vcf))) {
        return Some(known);
    }
    if widest != WinKind::Vcf {
        budget.begin_stage(VCF_PARTS);
        if let Some(value) = driver.run_stage(Horizon::of(WinKind::Vcf), None).filter(|value| value.is_proven()) {
            return Some(value);
        }
    }
    budget.begin_stage(1);
    driver.run_stage(Horizon::of(widest), None)
}

/// Asks for a win two plies shorter, again and again. Each one found replaces the last in the table.
fn shorten(driver: &mut Driver<'_>, horizon: Horizon, mut won: Value, most_nodes: u64) -> Value {
    let budget = &driver.searcher.shared.budget;
    while won.plies > 3 {
        budget.begin_stage(SHORTENING_PARTS);
        budget.cap_stage(most_nodes);
        match driver.run_stage(horizon.within_plies(won.plies - 2), Some(won.plies.into())) {
            Some(value) if value.is_proven() => won = value,
            _ => break,
        }
    }
    won
}

/// The proof of a win that has been found. Of one that is too large to hold, only the main line is taken.
fn take_proof(searcher: &mut Searcher<'_>, kind: WinKind, most_work_for_whole: u32) -> Option<Proof> {
    let shared = searcher.shared;
    let extract = |most_work: u32| {
        let mut graph = ProofGraph::default();
        searcher.extract_line(Horizon::of(kind), most_work, &mut graph).map(|_| graph)
    };
    let graph =
        shared.budget.lifted(|| [most_work_for_whole, Query::USUAL_WORK_FOR_WHOLE].into_iter().find_map(extract))?;
    Some(Proof::new(shared.board.clone(), shared.attacker, kind, graph))
}
