//! Holds the prover to a brute force that knows only the plain rules, and its proofs to the verifier.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::vcf::{Effort, VcfSearch};
use super::{Proof, Query, Solution, Status, WinKind, prove, solve, solve_with, threat};
use crate::board::{Color, Grid, Move, Point, Size, parse_moves};
use crate::engine::Limits;
use crate::eval::Weights;
use crate::game::Tree;
use crate::pattern::Position;
use crate::pattern::tests::quiet_move;
use crate::player::chance;
use crate::rules::{Board, Rule, five_through};
use crate::verifier::verify;

/// Tries every legal move of both sides, straight from the definitions.
#[derive(Default)]
struct BruteForce(HashMap<(String, &'static str), bool>);

fn has_five(board: &Board, color: Color) -> bool {
    board.grid().free_points().any(|point| five_through(board.grid(), board.rule(), point, color).is_some())
}

fn after(board: &Board, turn: impl Into<Move>) -> Board {
    let mut next = board.clone();
    next.play(turn.into()).unwrap();
    next
}

impl BruteForce {
    fn wins(&mut self, board: &Board, kind: WinKind) -> bool {
        let (attacker, key) = (board.to_move(), (board.grid().text(), kind.name()));
        if board.outcome().is_some() {
            return false;
        }
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let wins = has_five(board, attacker)
            || (kind == WinKind::Vct && self.wins(board, WinKind::Vcf))
            || board.legal_points().map(|point| after(board, point)).any(|next| {
                let passed = Board::set_up(next.grid().clone(), next.rule(), attacker);
                let threatens = match kind {
                    WinKind::Vcf => has_five(&next, attacker),
                    WinKind::Vct => has_five(&next, attacker) || self.wins(&passed, WinKind::Vcf),
                    WinKind::Any => self.wins(&passed, WinKind::Any),
                };
                threatens && next.legal_points().all(|reply| self.wins(&after(&next, reply), kind))
            });
        self.0.insert(key, wins);
        wins
    }
}

/// Whether fours win within so many plies, where a foul block counts as if the five followed.
fn has_vcf_within(board: &Board, plies: usize) -> bool {
    let attacker = board.to_move();
    let wins_after = |next: Board| {
        let loses = |reply: Point| has_vcf_within(&after(&next, reply), plies - 2);
        has_five(&next, attacker) && next.legal_points().all(loses)
    };
    board.outcome().is_none()
        && (has_five(board, attacker)
            || (plies >= 3 && board.legal_points().any(|point| wins_after(after(board, point)))))
}

/// Random stones, with no five to be made, until `free` points are left.
fn crowded(rule: Rule, side: usize, free: usize, seed: u64) -> Option<Board> {
    let (mut board, mut chance) = (Board::new(Size::new(side).unwrap(), rule), chance(seed, 0));
    for _ in 0..2000 {
        let mut next = board.clone();
        let turn: Move = quiet_move(&board, &mut chance, 0.15)?;
        next.play(turn).unwrap();
        if !Color::BOTH.iter().any(|&color| has_five(&next, color)) {
            board = next;
        }
        if board.grid().stone_count() + free == side * side {
            return Some(board);
        }
    }
    None
}

pub fn set_up(rule: Rule, black: &str, white: &str, to_move: Color) -> Board {
    set_up_on(Size::default(), rule, black, white, to_move)
}

pub fn set_up_on(size: Size, rule: Rule, black: &str, white: &str, to_move: Color) -> Board {
    let mut grid = Grid::new(size);
    for (points, color) in [(black, Color::Black), (white, Color::White)] {
        parse_moves(points).unwrap().into_iter().filter_map(Move::point).for_each(|point| grid.set(point, Some(color)));
    }
    Board::set_up(grid, rule, to_move)
}

pub fn query(kind: WinKind, nodes: u64) -> Query {
    Query {
        kind: Some(kind),
        shortening_nodes: 2000,
        most_work_for_whole: u32::MAX,
        ..Query::new(Limits::nodes(nodes))
    }
}

/// Solves, and holds a win to the verifier and its line to the proof's main line.
#[track_caller]
pub fn checked(board: &Board, query: &Query, weights: &Weights) -> (Solution, Option<Proof>) {
    let context = format!("{} {} to move {}", board.rule(), board.to_move(), board.grid().text());
    let (solution, proof) = solve_with(board, query, weights, &mut |_| {});
    assert_eq!(proof.is_some(), solution.status == Status::Win, "{context}");
    if let Some(game) = proof.as_ref().map(|proof| proof.to_game().unwrap()) {
        assert_eq!(verify(&game.record().tree, Tree::ROOT, board), Ok(()), "{context}");
        assert_eq!(game.moves(), solution.line.iter().map(|&point| point.into()).collect::<Vec<Move>>(), "{context}");
        assert_eq!(game.outcome().and_then(|outcome| outcome.winner), Some(board.to_move()), "{context}");
    }
    (solution, proof)
}

pub fn boards(side: usize, free: usize, seeds: u64) -> impl Iterator<Item = Board> {
    let cases = Rule::ALL.into_iter().flat_map(move |rule| (0..seeds).map(move |seed| (rule, seed)));
    cases.filter_map(move |(rule, seed)| crowded(rule, side, free + seed as usize % 4, seed))
}

/// Returns how many positions were wins and how many were not.
fn compare(kind: WinKind, boards: impl Iterator<Item = Board>) -> (usize, usize) {
    let (mut wins, mut others) = (0, 0);
    for board in boards {
        let wanted = if BruteForce::default().wins(&board, kind) { Status::Win } else { Status::None };
        let status = checked(&board, &query(kind, 5_000_000), &Weights::default()).0.status;
        assert_eq!(status, wanted, "{} {} to move {}", board.rule(), board.to_move(), board.grid().text());
        *if wanted == Status::Win { &mut wins } else { &mut others } += 1;
    }
    (wins, others)
}

#[test]
fn vcf_agrees_with_brute_force() {
    let (wins, others) = compare(WinKind::Vcf, boards(9, 40, 50));
    assert!(wins > 50 && others > 50, "{wins} wins, {others} others");
}

#[test]
fn vct_agrees_with_brute_force() {
    let (wins, others) = compare(WinKind::Vct, boards(7, 13, 120));
    assert!(wins > 30 && others > 50, "{wins} wins, {others} others");
}

#[test]
fn any_win_agrees_with_brute_force() {
    let (wins, others) = compare(WinKind::Any, boards(7, 8, 80));
    assert!(wins > 10 && others > 50, "{wins} wins, {others} others");
}

#[test]
fn the_shortest_vcf_is_reported() {
    let mut long_wins = 0;
    for board in boards(9, 44, 40) {
        let query = Query { shortening_nodes: u64::MAX, ..query(WinKind::Vcf, 5_000_000) };
        let plies = checked(&board, &query, &Weights::default()).0.line.len() | 1;
        assert!(plies < 5 || !has_vcf_within(&board, plies - 2), "{} {}", board.rule(), board.grid().text());
        long_wins += usize::from(plies >= 5);
    }
    assert!(long_wins > 20, "{long_wins} long wins");
}

#[test]
fn a_spent_budget_proves_nothing() {
    for (seed, nodes) in (0..40).flat_map(|seed| [1, 5, 20, 80].map(|nodes| (seed, nodes))) {
        let Some(board) = crowded(Rule::Freestyle, 9, 55, seed) else { continue };
        let status = |nodes: u64| solve(&board, None, Limits::nodes(nodes), &Weights::default()).status;
        let hasty = status(nodes);
        assert!(hasty == Status::Unknown || hasty == status(1_000_000), "seed {seed}, {nodes} nodes");
    }
}

#[test]
fn threads_and_a_tiny_table_change_no_verdict() {
    let mut hard_ones = 0;
    for board in boards(9, 52, 50) {
        let usual = checked(&board, &query(WinKind::Vct, 30_000), &Weights::default()).0;
        if usual.status == Status::Unknown || usual.nodes < 3000 {
            continue;
        }
        hard_ones += 1;
        for (threads, memory) in [(3, Query::USUAL_MEMORY), (1, 100_000), (2, 100_000)] {
            let query = Query { threads, memory, ..query(WinKind::Vct, 100_000_000) };
            assert_eq!(checked(&board, &query, &Weights::default()).0.status, usual.status);
        }
    }
    assert!(hard_ones >= 10, "{hard_ones} hard ones");
}

#[test]
fn a_node_limit_repeats_and_a_stop_flag_ends_the_search() {
    let board = set_up(Rule::Freestyle, "h8 i9", "h9 g7", Color::Black);
    let run = |query: &Query| solve_with(&board, query, &Weights::default(), &mut |_| {}).0;
    assert_eq!(run(&query(WinKind::Any, 50_000)), run(&query(WinKind::Any, 50_000)));
    let stopped = run(&Query { stop: Some(Arc::new(AtomicBool::new(true))), ..query(WinKind::Any, u64::MAX) });
    assert_eq!((stopped.status, stopped.nodes), (Status::Unknown, 0));
}

#[test]
fn a_long_win_gives_its_main_line_without_the_rest() {
    let mut partial = 0;
    for board in boards(10, 70, 5).chain([set_up(Rule::Freestyle, "h8 i8 h9 i10", "a1 a3 a5 o15", Color::Black)]) {
        let query = Query { most_work_for_whole: 0, ..query(WinKind::Vct, 20_000) };
        let (solution, Some(proof)) = solve_with(&board, &query, &Weights::default(), &mut |_| {}) else { continue };
        let mut end = board.clone();
        solution.line.iter().for_each(|&point| end.play_allowing_foul(point.into()).unwrap());
        assert_eq!(end.outcome().unwrap().winner, Some(board.to_move()));
        assert_eq!(proof.to_game().is_err(), proof.is_partial(), "a part of a proof is never written");
        partial += usize::from(proof.is_partial());
    }
    assert!(partial > 0, "{partial} partial proofs");
}

/// It takes long enough for the engine to be asked, and for the garbage collector to run.
#[test]
fn an_opening_is_proved_with_quiet_moves_in_little_memory() {
    let board = set_up(Rule::Freestyle, "h8 i9 i10 j7 k10", "h9 g7 i8 j8 l9", Color::Black);
    let (query, mut most_bytes) = (Query { memory: 8 << 20, ..query(WinKind::Any, 100_000_000) }, 0);
    let (solution, proof) =
        solve_with(&board, &query, &Weights::default(), &mut |so_far| most_bytes = so_far.bytes.max(most_bytes));
    assert_eq!(solution.status, Status::Win);
    assert!(most_bytes <= query.memory, "{most_bytes} bytes");
    assert_eq!(proof.unwrap().to_game().unwrap().verify_proof(), Ok(()));
}

/// The fours on e5 and e8 each make only a two with e7, and together a three.
#[test]
fn a_thorough_look_follows_fours_that_promise_little() {
    let board = set_up(Rule::Freestyle, "b5 c5 d5 b8 c8 d8 e7", "a5 a8 d6 d7", Color::Black);
    let look = |effort: Effort| VcfSearch::default().find(&mut Position::new(&board), 99, effort);
    assert_eq!((look(Effort::quick(40)), look(Effort::thorough(40))), (None, Some(7)));
}

/// White's closed three wins only because Black's block on h8 would be a double-three.
#[test]
fn a_foul_trap_ends_the_line() {
    let board = set_up(Rule::Renju, "f8 g8 h6 h7 c13", "d12 e11 f10 o1", Color::White);
    let solution = checked(&board, &query(WinKind::Vcf, 100), &Weights::Tables).0;
    assert_eq!(solution.line, ["g9", "h8"].map(|point| point.parse::<Point>().unwrap()));
}

#[test]
fn short_wins_are_found_whatever_the_policy() {
    let mut wins = 0;
    for board in boards(10, 70, 25) {
        let ask = |weights: Weights, nodes: u64| solve(&board, Some(WinKind::Vct), Limits::nodes(nodes), &weights);
        if (5..=7).contains(&ask(Weights::default(), 20_000).line.len()) {
            assert_eq!(ask(Weights::Tables, 100_000).status, Status::Win, "{}", board.grid().text());
            wins += 1;
        }
    }
    assert!(wins > 20, "{wins} wins");
}

#[test]
fn a_move_is_proved_to_win_with_the_defender_to_move() {
    let status = |black: &str| {
        let board = set_up(Rule::Freestyle, black, "a1 a3 o1 o3", Color::White);
        prove(&board, Color::Black, Limits::nodes(10_000), &Weights::default()).status
    };
    assert_eq!(status("f8 g8 h8 h7 h6"), Status::Win);
    assert_eq!(status("c3 h8 m13 c13"), Status::None);
}

#[test]
fn the_moves_that_hold_are_those_that_no_win_follows() {
    let (limits, weights, mut threats) = (Limits::nodes(1_000_000), Weights::default(), 0);
    for board in boards(7, 13, 40) {
        let Some(threat) = threat(&board, WinKind::Vct, limits, &weights) else { continue };
        let holds = |&point: &Point| solve(&after(&board, point), None, limits, &weights).status == Status::None;
        assert_eq!(threat.holds, board.legal_points().filter(holds).collect::<Vec<Point>>(), "{}", board.grid().text());
        threats += 1;
    }
    assert!(threats > 20, "{threats} threats");
}
