//! The questions that the prover answers: a VCF first, then the kind asked for, then ever shorter wins.

use super::budget::Budget;
use super::dfpn::{Searcher, Shared};
use super::driver::Driver;
use super::extract::ProofGraph;
use super::horizon::{Horizon, Plies};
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

/// Looks for a win for the side to move, on one thread. With no `kind`, a VCF is reported in preference to a VCT.
pub fn solve(board: &Board, kind: Option<WinKind>, limits: Limits, weights: &Weights) -> Solution {
    let query = Query { kind, shortening_nodes: BRIEF_SHORTENING_NODES, ..Query::new(limits) };
    solve_with(board, &query, weights, &mut |_| {}).0
}

/// Looks for a VCT that `attacker` has begun with the last move, so that the defender is to move.
pub fn prove(board: &Board, attacker: Color, limits: Limits, weights: &Weights) -> Solution {
    let query = Query { kind: Some(WinKind::Vct), shortening_nodes: BRIEF_SHORTENING_NODES, ..Query::new(limits) };
    answer(&share(board, attacker, &query, weights), &query, &mut |_| {}).0
}

/// Looks for the shortest win for the side to move, and tells `observer` a few times a second how far it is.
pub fn solve_with(
    board: &Board,
    query: &Query,
    weights: &Weights,
    observer: &mut dyn FnMut(&Progress),
) -> (Solution, Option<Proof>) {
    answer(&share(board, board.to_move(), query, weights), query, observer)
}

/// Asks whether the legal move `first` wins for the side to move, as [`solve_with`] asks whether any does.
pub fn solve_move(
    board: &Board,
    first: Point,
    query: &Query,
    weights: &Weights,
    observer: &mut dyn FnMut(&Progress),
) -> (Solution, Option<Proof>) {
    let mut after = board.clone();
    if after.play(first.into()).is_err() || after.outcome().is_some() {
        let is_five = after.outcome().is_some_and(|outcome| outcome.winner == Some(board.to_move()));
        let kind = query.kind.unwrap_or(WinKind::Vcf);
        let proof = is_five.then(|| Proof::new(after, board.to_move(), kind, ProofGraph::default()));
        let proof = proof.map(|proof| proof.preceded_by(board, first));
        return (Solution::of(kind, proof.as_ref(), Status::None, 0), proof);
    }
    let (solution, proof) = answer(&share(&after, board.to_move(), query, weights), query, observer);
    let proof = proof.map(|proof| proof.preceded_by(board, first));
    (Solution::of(solution.kind, proof.as_ref(), solution.status, solution.nodes), proof)
}

/// The opponent's win if the mover passed, and the moves that hold against it. Each move gets `limits` anew.
pub fn threat(board: &Board, kind: WinKind, limits: Limits, weights: &Weights) -> Option<Threat> {
    let (attacker, horizon) = (!board.to_move(), Horizon::of(kind));
    let shared = share(board, attacker, &Query { kind: Some(kind), ..Query::new(limits) }, weights);
    let driver = &mut Driver::new(Searcher::new(&shared), 1, None);
    let is_lost_after = |cell: Option<Cell>, driver: &mut Driver<'_>| {
        driver.searcher.make(cell);
        shared.budget.renew();
        let mut value = driver.run_stage(horizon, None).filter(|value| value.is_proven());
        let is_lost = value.is_some();
        while let Some(won) = value.filter(|won| cell.is_none() && won.plies > 3) {
            shared.budget.cap_stage(BRIEF_SHORTENING_NODES);
            value = driver.run_stage(horizon.within_plies(won.plies - 2), None).filter(|value| value.is_proven());
        }
        driver.searcher.unmake();
        is_lost
    };
    if board.outcome().is_some() || !is_lost_after(None, driver) {
        return None;
    }
    let mut graph = ProofGraph::default();
    let zone = shared.budget.lifted(|| driver.searcher.zone_of_pass(horizon, &mut graph))?;
    let holds = |point: &Point| {
        let mut after = board.clone();
        zone.contains(Cell::of(*point))
            && after.play((*point).into()).is_ok()
            && (after.outcome().is_some() || !is_lost_after(Some(Cell::of(*point)), driver))
    };
    let holds = board.grid().free_points().filter(holds).collect();
    let passed = Board::set_up(board.grid().clone(), board.rule(), attacker);
    Some(Threat { line: Proof::new(passed, attacker, kind, graph).line(), holds, nodes: shared.budget.nodes() })
}

fn share<'a>(board: &'a Board, attacker: Color, query: &Query, weights: &'a Weights) -> Shared<'a> {
    let for_engines = if query.kind == Some(WinKind::Any) { query.memory / ENGINE_MEMORY_PARTS } else { 0 };
    let engine_bytes = (for_engines / query.threads).min(query.limits.table_bytes(1));
    let (table, budget) = (Table::new(query.memory - for_engines), Budget::new(query.limits, query.stop.clone()));
    Shared { board, attacker, weights, table, budget, engine_bytes }
}

fn answer(shared: &Shared<'_>, query: &Query, observer: &mut dyn FnMut(&Progress)) -> (Solution, Option<Proof>) {
    let mut driver = Driver::new(Searcher::new(shared), query.threads, Some(observer));
    let (kind, value) = first_win(&mut driver, query.kind);
    let won = value.filter(|value| value.is_proven());
    won.into_iter().for_each(|value| shorten(&mut driver, Horizon::of(kind), value.plies, query.shortening_nodes));
    let nodes = shared.budget.nodes();
    let proof = won.and_then(|_| take_proof(&mut driver.searcher, kind, query.most_work_for_whole));
    let otherwise = if value == Some(Value::DISPROVEN) { Status::None } else { Status::Unknown };
    (Solution::of(kind, proof.as_ref(), otherwise, nodes), proof)
}

fn first_win(driver: &mut Driver<'_>, kind: Option<WinKind>) -> (WinKind, Option<Value>) {
    let Shared { budget, board, attacker, .. } = driver.searcher.shared;
    let widest = kind.unwrap_or(WinKind::Vct);
    if board.outcome().is_some() || (board.just_passed() && board.to_move() != *attacker) {
        return (widest, Some(Value::DISPROVEN));
    }
    if widest != WinKind::Vcf {
        budget.begin_stage(VCF_PARTS);
        if let Some(value) = driver.run_stage(Horizon::of(WinKind::Vcf), None).filter(|value| value.is_proven()) {
            return (kind.unwrap_or(WinKind::Vcf), Some(value));
        }
    }
    budget.begin_stage(1);
    (widest, driver.run_stage(Horizon::of(widest), None))
}

/// Asks for a win two plies shorter, again and again. Each one found replaces the last in the table.
fn shorten(driver: &mut Driver<'_>, horizon: Horizon, mut plies: Plies, most_nodes: u64) {
    let budget = &driver.searcher.shared.budget;
    while plies > 3 {
        budget.begin_stage(SHORTENING_PARTS);
        budget.cap_stage(most_nodes);
        match driver.run_stage(horizon.within_plies(plies - 2), Some(plies.into())) {
            Some(value) if value.is_proven() => plies = value.plies,
            _ => return,
        }
    }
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
