//! Holds the prover to a brute force that knows only the plain rules, and its proofs to the verifier.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::vcf::{Effort, VcfSearch, without_idle_fours};
use super::{Proof, Query, Solution, Solver, Status, WinKind};
use crate::board::{Color, Grid, Move, Point, Size, parse_moves};
use crate::engine::Limits;
use crate::eval::Weights;
use crate::game::Tree;
use crate::pattern::tests::quiet_move;
use crate::pattern::{Cell, Position};
use crate::player::seeded_rng;
use crate::rules::{Board, Rule, five_through};
use crate::verifier::verify;

/// Tries every legal move of both sides, straight from the definitions.
#[derive(Default)]
struct BruteForce(HashMap<(String, &'static str, usize), bool>);

const ANY_LENGTH: usize = usize::MAX;

fn has_five(board: &Board, color: Color) -> bool {
    board.grid().free_points().any(|point| five_through(board.grid(), board.rule(), point, color).is_some())
}

fn after(board: &Board, mv: impl Into<Move>) -> Board {
    let mut next = board.clone();
    next.play(mv.into()).unwrap();
    next
}

impl BruteForce {
    fn wins(&mut self, board: &Board, kind: WinKind) -> bool {
        self.wins_within(board, kind, ANY_LENGTH)
    }

    /// A foul block counts as if the five followed.
    fn wins_within(&mut self, board: &Board, kind: WinKind, plies: usize) -> bool {
        let key = (board.grid().text(), kind.name(), plies);
        if board.outcome().is_some() {
            return false;
        }
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let wins = has_five(board, board.to_move())
            || (kind == WinKind::Vct && self.wins_within(board, WinKind::Vcf, plies))
            || (plies >= 3 && board.legal_points().any(|point| self.wins_with(board, point, kind, plies)));
        self.0.insert(key, wins);
        wins
    }

    fn wins_with(&mut self, board: &Board, point: Point, kind: WinKind, plies: usize) -> bool {
        let (attacker, next) = (board.to_move(), after(board, point));
        let (passed, plies) = (
            Board::set_up(next.grid().clone(), next.rule(), attacker),
            if plies == ANY_LENGTH { plies } else { plies - 2 },
        );
        let threatens = match kind {
            _ if next.outcome().is_some() => return !next.winning_line().is_empty(),
            WinKind::Vcf => has_five(&next, attacker),
            WinKind::Vct => self.wins_within(&passed, WinKind::Vcf, plies),
            WinKind::Any => self.wins_within(&passed, WinKind::Any, plies),
        };
        threatens && next.legal_points().all(|reply| self.wins_within(&after(&next, reply), kind, plies))
    }
}

/// Random stones, with no five to be made, until `free` points are left.
fn crowded(rule: Rule, side: usize, free: usize, seed: u64) -> Option<Board> {
    let (mut board, mut rng) = (Board::new(Size::new(side).unwrap(), rule), seeded_rng(seed, 0));
    for _ in 0..2000 {
        let mut next = board.clone();
        let mv: Move = quiet_move(&board, &mut rng, 0.15)?;
        next.play(mv).unwrap();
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
    Query { kind: Some(kind), shortening_nodes: 2000, wants_proof: true, ..Query::new(Limits::nodes(nodes)) }
}

pub fn solver() -> Solver {
    Solver::new(Weights::default(), Solver::USUAL_MEMORY)
}

/// Solves, and holds a win to the verifier and its line to the proof's main line.
#[track_caller]
pub fn checked(solver: &mut Solver, board: &Board, query: &Query) -> (Solution, Option<Proof>) {
    let context = format!("{} {} to move {}", board.rule(), board.to_move(), board.grid().text());
    let (solution, proof) = solver.solve(board, board.to_move(), query, &mut |_| {});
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
        let status = checked(&mut solver(), &board, &query(kind, 5_000_000)).0.status;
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
        let plies = checked(&mut solver(), &board, &query).0.line.len() | 1;
        assert!(
            plies < 5 || !BruteForce::default().wins_within(&board, WinKind::Vcf, plies - 2),
            "{} {}",
            board.rule(),
            board.grid().text()
        );
        long_wins += usize::from(plies >= 5);
    }
    assert!(long_wins > 20, "{long_wins} long wins");
}

#[test]
fn a_spent_budget_proves_nothing() {
    for (seed, nodes) in (0..40).flat_map(|seed| [1, 5, 20, 80].map(|nodes| (seed, nodes))) {
        let Some(board) = crowded(Rule::Freestyle, 9, 55, seed) else { continue };
        let status = |nodes: u64| solver().ask(&board, board.to_move(), WinKind::Vct, Limits::nodes(nodes)).status;
        let hasty = status(nodes);
        assert!(hasty == Status::Unknown || hasty == status(1_000_000), "seed {seed}, {nodes} nodes");
    }
}

#[test]
fn threads_and_a_tiny_table_change_no_verdict() {
    let mut hard_ones = 0;
    for board in boards(9, 52, 50) {
        let usual = checked(&mut solver(), &board, &query(WinKind::Vct, 30_000)).0;
        if usual.status == Status::Unknown || usual.nodes < 3000 {
            continue;
        }
        hard_ones += 1;
        for (threads, memory) in [(3, Solver::USUAL_MEMORY), (1, 220_000), (2, 220_000)] {
            // Beside the proof, that leaves the table under 100,000 bytes.
            let mut solver = Solver::new(Weights::default(), memory);
            solver.threads = threads;
            assert_eq!(checked(&mut solver, &board, &query(WinKind::Vct, 100_000_000)).0.status, usual.status);
        }
    }
    assert!(hard_ones >= 10, "{hard_ones} hard ones");
}

#[test]
fn a_node_limit_repeats_and_a_stop_flag_ends_the_search() {
    let board = set_up(Rule::Freestyle, "h8 i9", "h9 g7", Color::Black);
    let run = |mut solver: Solver, nodes: u64| solver.shorten(&board, Color::Black, WinKind::Any, Limits::nodes(nodes));
    assert_eq!(run(solver(), 50_000), run(solver(), 50_000));
    let mut stopped = solver();
    stopped.stop = Some(Arc::new(AtomicBool::new(true)));
    let stopped = run(stopped, u64::MAX);
    assert_eq!((stopped.status, stopped.nodes), (Status::Unknown, 0));
}

#[test]
fn shortest_and_complete_agree_with_brute_force() {
    let (mut long_wins, mut cooked) = (0, 0);
    for (kind, board) in
        boards(7, 13, 120).map(|board| (WinKind::Vct, board)).chain(boards(7, 8, 80).map(|board| (WinKind::Any, board)))
    {
        let (query, context) = (
            Query { shortening_nodes: u64::MAX, ..query(kind, 5_000_000) },
            format!("{} {}", board.rule(), board.grid().text()),
        );
        let solution = solver().solve_all(&board, &query, &mut |_| {}).0;
        let mut brute_force = BruteForce::default();
        let wanted: Vec<Point> =
            board.legal_points().filter(|&point| brute_force.wins_with(&board, point, kind, ANY_LENGTH)).collect();
        let winning = solution.winning.unwrap();
        let found = board.legal_points().filter(|&point| winning.iter().any(|each| each.point == point));
        assert_eq!((found.collect::<Vec<Point>>(), solution.complete), (wanted, Some(true)), "{context}");
        assert_eq!(solution.shortest, solution.status == Status::Win, "{context}");
        let plies = solution.line.len() | 1;
        assert!(plies < 3 || !brute_force.wins_within(&board, kind, plies - 2), "{context}");
        long_wins += usize::from(plies >= 5);
        cooked += usize::from(winning.len() > 1);
    }
    assert!(long_wins > 10 && cooked > 10, "{long_wins} long wins, {cooked} with several keys");
}

/// A search of the likely attacks alone finds no win here in under 23 plies.
#[test]
fn shortening_finds_a_win_whose_threats_are_hidden() {
    let mut board = Board::new(Size::default(), Rule::Renju);
    let moves = "h8 h7 j6 i7 k7 i5 j8 i9 i8 k8 i6 k6 g10 h9 j9 j7 f7 f8 e8 f9 e9 e10 g8 g6 j11 i11 k12 j12 l13 i10 m12";
    moves.split(' ').for_each(|name| board.play(name.parse::<Point>().unwrap().into()).unwrap());
    let solution = solver().shorten(&board, Color::White, WinKind::Vct, Limits::nodes(4_000_000));
    assert_eq!(solution.line.len() | 1, 21, "{solution:?}");
}

#[test]
fn a_spent_budget_proves_no_win_the_shortest_or_the_only_one() {
    let board = set_up(Rule::Freestyle, "h8 i8 h9 i10", "a1 a3 a5 o15", Color::Black);
    let query = Query { shortening_nodes: u64::MAX, ..query(WinKind::Vct, 1000) };
    let solution = solver().solve_all(&board, &query, &mut |_| {}).0;
    assert_eq!((solution.status, solution.shortest, solution.complete), (Status::Win, false, Some(false)));
}

/// The four on e2 has nothing to do with the double four on h8.
#[test]
fn an_idle_four_is_taken_out() {
    let mut position = Position::new(&set_up(Rule::Freestyle, "b2 c2 d2 e8 f8 g8 h5 h6 h7", "a2 d8 h4", Color::Black));
    let [idle, key] = ["e2", "h8"].map(|point| Cell::of(point.parse().unwrap()));
    assert_eq!(without_idle_fours(&mut position, &[idle, key], 5), Some((vec![key], 3)));
    assert_eq!(without_idle_fours(&mut position, &[key], 3), None);
}

/// It takes long enough for the engine to be asked, and for the garbage collector to run. The proof's size depends on
/// the engine's proposals, and is too large in about a third of this position's mirror images.
#[test]
fn an_opening_is_proved_with_quiet_moves_in_little_memory() {
    let board = set_up(Rule::Freestyle, "h8 i9 i10 j7 k10", "h9 g7 i8 j8 l9", Color::Black);
    let (query, mut most_bytes) = (query(WinKind::Any, 100_000_000), 0);
    let mut solver = Solver::new(Weights::default(), 16 << 20);
    let (solution, proof) =
        solver.solve(&board, Color::Black, &query, &mut |so_far| most_bytes = so_far.bytes.max(most_bytes));
    assert_eq!(solution.status, Status::Win);
    assert!(most_bytes <= 8 << 20, "the table leaves half of the memory to the proof, but took {most_bytes} bytes");
    assert_eq!(proof.unwrap().to_game().unwrap().verify_proof(), Ok(()));
}

#[test]
fn a_proof_that_does_not_fit_gives_its_main_line_and_no_file() {
    let board = set_up(Rule::Freestyle, "h8 i9 i10 j7 k10", "h9 g7 i8 j8 l9", Color::Black);
    let (mut solver, limits) = (solver(), Limits::nodes(100_000_000));
    assert_eq!(solver.ask(&board, Color::Black, WinKind::Any, limits).status, Status::Win);
    for (time, memory, lacking) in
        [(Some(Duration::ZERO), solver.memory, "too little time"), (None, Solver::LEAST_MEMORY, "too little memory")]
    {
        let query = Query { wants_proof: true, ..Query::first_win(Some(WinKind::Any), Limits { time, ..limits }) };
        solver.memory = memory;
        let (solution, proof) = solver.solve(&board, Color::Black, &query, &mut |_| {});
        assert_eq!(winner_after(&board, &solution.line), Some(Color::Black));
        let error = proof.unwrap().to_game().map(drop).unwrap_err().to_string();
        assert!(error.contains(lacking), "{error}");
    }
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
    let solution = checked(&mut solver(), &board, &query(WinKind::Vcf, 100)).0;
    assert_eq!(solution.line, ["g9", "h8"].map(|point| point.parse::<Point>().unwrap()));
}

#[test]
fn short_wins_are_found_whatever_the_policy() {
    let mut wins = 0;
    for board in boards(10, 70, 25) {
        let ask = |weights: Weights, nodes: u64| {
            Solver::new(weights, Solver::USUAL_MEMORY).shorten(
                &board,
                board.to_move(),
                WinKind::Vct,
                Limits::nodes(nodes),
            )
        };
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
        solver().ask(&board, Color::Black, WinKind::Vct, Limits::nodes(10_000)).status
    };
    assert_eq!(status("f8 g8 h8 h7 h6"), Status::Win);
    assert_eq!(status("c3 h8 m13 c13"), Status::None);
}

/// One solver is asked about both sides and every kind, the widest first, along a line of play.
#[test]
fn what_the_table_knows_answers_only_the_questions_that_it_fits() {
    let (limits, mut by_kind) = (Limits::nodes(5_000_000), [0; 3]);
    for mut board in boards(7, 8, 80) {
        let (mut solver, mut brute_force) = (solver(), [BruteForce::default(), BruteForce::default()]);
        while let Some(point) = board.clone().legal_points().next() {
            for attacker in Color::BOTH {
                let board = Board::set_up(board.grid().clone(), board.rule(), attacker);
                for kind in [WinKind::Any, WinKind::Vct, WinKind::Vcf] {
                    let solution = solver.ask(&board, attacker, kind, limits);
                    let wins = brute_force[attacker as usize].wins(&board, solution.kind);
                    assert_eq!(
                        solution.status,
                        if wins { Status::Win } else { Status::None },
                        "{}",
                        board.grid().text()
                    );
                    assert!(solution.kind == kind || (wins && solution.kind < kind));
                    assert_eq!(winner_after(&board, &solution.line), wins.then_some(attacker));
                    by_kind[solution.kind as usize] += usize::from(wins);
                }
            }
            board = after(&board, point);
        }
    }
    assert!(by_kind[0] > 100 && by_kind[1] > 0, "{by_kind:?}");
}

fn winner_after(board: &Board, line: &[Point]) -> Option<Color> {
    let mut end = board.clone();
    line.iter().for_each(|&point| end.play_allowing_foul(point.into()).unwrap());
    end.outcome()?.winner
}

#[test]
fn every_move_outside_a_zone_loses() {
    let mut zones = 0;
    for board in boards(7, 13, 40) {
        let Some(zone) = solver().zone(&board, WinKind::Vct, Limits::nodes(1_000_000)) else { continue };
        let mut brute_force = BruteForce::default();
        for point in board.legal_points().filter(|point| !zone.contains(point)) {
            assert!(brute_force.wins(&after(&board, point), WinKind::Vct), "{point} {}", board.grid().text());
        }
        zones += 1;
    }
    assert!(zones > 20, "{zones} zones");
}
