//! The questions that the prover answers: a VCF first, then the kind asked for, then ever shorter wins.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::driver::Driver;
use super::graph::{ProofGraph, Shortfall};
use super::horizon::Horizon;
use super::limit::WorkLimit;
use super::node::Value;
use super::oracle::Oracle;
use super::progress::Progress;
use super::proof::Proof;
use super::query::{Query, Solution, Status, WinKind};
use super::searcher::{Searcher, Shared};
use super::table::{Method, Table, Win};
use crate::board::{Color, Point};
use crate::engine::Limits;
use crate::eval::Weights;
use crate::pattern::{Cell, Position};
use crate::rules::Board;

/// Proving that there is no VCF can take very long, so it gets one part in this many of the budget.
const VCF_PARTS: u64 = 8;
/// The engines that propose quiet moves get one part in this many of the memory.
const ENGINE_MEMORY_PARTS: usize = 16;

/// A proof outside the table gets one part in this many: when it is wanted whole, and when only its line or zone is.
const WHOLE_PROOF_MEMORY_PARTS: usize = 2;
const LINE_MEMORY_PARTS: usize = 8;

/// A win comes with its proof, which is whole if the query wants that and the limits allow.
pub type Answer = (Solution, Option<Proof>);

/// The prover. What it learns about either side's attacks stays in its table, and serves the next question.
pub struct Solver {
    weights: Weights,
    table: Table,
    /// The most bytes that the table, the engines and a proof take together.
    pub memory: usize,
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
        Solver { weights, table: Table::default(), memory, threads: 1, stop: None }
    }

    /// Whether `attacker`, to move or not, wins by `kind`. A win is reported as the narrowest kind that its proof is.
    pub fn ask(&mut self, board: &Board, attacker: Color, kind: WinKind, limits: Limits) -> Solution {
        self.solve(board, attacker, &Query::first_win(Some(kind), limits), &mut |_| {}).0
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
        let shared = self.share(board, attacker, &Query::new(limits));
        let mut graph = ProofGraph::new(shared.proof_bytes);
        let zone =
            shared.limit.gather(false, || Searcher::new(&shared).zone_of_pass(Horizon::of(kind), &mut graph)).ok()?;
        Some(board.legal_points().filter(|&point| zone.contains(Cell::of(point))).collect())
    }

    /// Answers any question, and tells `observer` a few times a second how far it is.
    pub fn solve(
        &mut self,
        board: &Board,
        attacker: Color,
        query: &Query,
        observer: &mut dyn FnMut(&Progress),
    ) -> Answer {
        let (threads, widest) = (self.threads, query.kind.unwrap_or(WinKind::Vct));
        let shared = &self.share(board, attacker, query);
        let no_win = |status: Status| (Solution::without_line(status, widest, shared.limit.nodes()), None);
        let win = |graph: ProofGraph, whole: Result<(), Shortfall>, shortest: bool| {
            let proof = Proof::new(board.clone(), attacker, graph, whole.map(|()| shared.proof_bytes));
            let solution = Solution::without_line(Status::Win, proof.kind(), shared.limit.nodes());
            (Solution { line: proof.line(), shortest, ..solution }, Some(proof))
        };
        if board.outcome().is_some_and(|outcome| outcome.winner == Some(attacker)) {
            return win(ProofGraph::new(0), Ok(()), true);
        }
        // After the attacker's pass, the defender draws by passing too.
        if board.outcome().is_some() || (board.just_passed() && board.to_move() != attacker) {
            return no_win(Status::None);
        }
        let mut driver = Driver::new(Searcher::new(shared), threads, observer);
        let won = match first_win(&mut driver, query.kind) {
            Some(won) if won.is_proven() => won,
            Some(_) => return no_win(Status::None),
            None => return no_win(Status::Unknown),
        };
        let Some((graph, whole)) = gather(&mut driver.searcher, won, query) else { return no_win(Status::Unknown) };
        // With no whole proof to keep short, the line is all that is left to improve.
        let query = &Query { wants_proof: whole.is_ok(), ..query.clone() };
        let (graph, shortest) = driver.shorten(Horizon::of(query.kind.unwrap_or(won.kind)), graph, query);
        win(graph, whole, shortest)
    }

    /// Asks whether the move `first` wins for the side to move, as [`Solver::solve`] asks whether any does.
    pub fn solve_move(
        &mut self,
        board: &Board,
        first: Point,
        query: &Query,
        observer: &mut dyn FnMut(&Progress),
    ) -> Answer {
        let mut after = board.clone();
        if after.play(first.into()).is_err() {
            return (Solution::without_line(Status::None, query.kind.unwrap_or(WinKind::Vct), 0), None);
        }
        let (solution, proof) = self.solve(&after, board.to_move(), query, observer);
        let proof = proof.map(|proof| proof.preceded_by(board, first));
        // What wins after the move also wins before it.
        let (position, attack) = (Position::new(board), Cell::of(first));
        let earlier = |win: &Win| Win { method: Method::Attack(attack), plies: win.plies + 1, ..*win };
        if let Some(win) = self.table.with_win(position.hash_after(attack), Horizon::of(solution.kind), earlier) {
            self.table.insert_win(position.hash(), win);
        }
        (Solution { line: proof.as_ref().map(Proof::line).unwrap_or_default(), ..solution }, proof)
    }

    /// The prover as several threads can ask it about `attacker`'s wins below `board`.
    pub fn oracle<'a>(&'a mut self, board: &'a Board, attacker: Color) -> Oracle<'a> {
        Oracle(self.share(board, attacker, &Query::new(Limits::default())))
    }

    fn share<'a>(&'a mut self, board: &'a Board, attacker: Color, query: &Query) -> Shared<'a> {
        let for_engines = self.memory / ENGINE_MEMORY_PARTS;
        let for_proof = self.memory / if query.wants_proof { WHOLE_PROOF_MEMORY_PARTS } else { LINE_MEMORY_PARTS };
        self.table.begin_question(attacker, self.memory - for_engines - for_proof);
        Shared {
            board,
            attacker,
            weights: &self.weights,
            table: &self.table,
            limit: WorkLimit::new(query.limits, self.stop.clone()),
            engine_bytes: (for_engines / self.threads).min(query.limits.table_bytes(1)),
            proof_bytes: for_proof.max(Solver::LEAST_MEMORY),
        }
    }
}

/// A win that the table knows, or else a VCF, or else one of the kind asked for.
fn first_win(driver: &mut Driver<'_>, kind: Option<WinKind>) -> Option<Value> {
    let (limit, widest) = (&driver.searcher.shared.limit, kind.unwrap_or(WinKind::Vct));
    if let Some(known) = driver.searcher.known_win(Horizon::of(kind.unwrap_or(WinKind::Vcf))) {
        return Some(known);
    }
    if widest != WinKind::Vcf {
        limit.begin_stage(VCF_PARTS, u64::MAX);
        if let Some(value) = driver.run_stage(Horizon::of(WinKind::Vcf)).filter(|value| value.is_proven()) {
            return Some(value);
        }
    }
    limit.begin_stage(1, u64::MAX);
    driver.run_stage(Horizon::of(widest))
}

/// The proof of a win that has been found, and whether it is whole. Its main line is had whatever the limits.
fn gather(searcher: &mut Searcher<'_>, won: Value, query: &Query) -> Option<(ProofGraph, Result<(), Shortfall>)> {
    let shared = searcher.shared;
    let mut extract = |most_work: u64| {
        shared.limit.gather(most_work > 0, || {
            let mut graph = ProofGraph::new(shared.proof_bytes);
            let extracted = searcher.extract_line(Horizon::of(won.kind), most_work, &mut graph);
            searcher.charge_nodes();
            extracted.map(|_| graph)
        })
    };
    match extract(query.most_work_for_whole()) {
        Ok(graph) => Some((graph, if query.wants_proof { Ok(()) } else { Err(Shortfall::Time) })),
        Err(shortfall) => Some((extract(0).ok()?, Err(shortfall))),
    }
}
