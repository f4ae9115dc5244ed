//! Holds the prover to a brute force that knows only the plain rules.

use std::collections::HashMap;

use super::{Status, WinKind, solve};
use crate::board::{Color, Move, Point, Size};
use crate::engine::Limits;
use crate::eval::Weights;
use crate::pattern::tests::quiet_move;
use crate::player::chance;
use crate::rules::{Board, Rule, five_through};

/// Tries every legal move of both sides, straight from the definitions.
#[derive(Default)]
struct BruteForce(HashMap<(String, bool), bool>);

fn has_five(board: &Board, color: Color) -> bool {
    board.grid().free_points().any(|point| five_through(board.grid(), board.rule(), point, color).is_some())
}

fn after(board: &Board, point: Point) -> Board {
    let mut next = board.clone();
    next.play(point.into()).unwrap();
    next
}

impl BruteForce {
    fn wins(&mut self, board: &Board, kind: WinKind) -> bool {
        let (attacker, key) = (board.to_move(), (board.grid().text(), kind == WinKind::Vct));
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
                let threatens = has_five(&next, attacker) || (kind == WinKind::Vct && self.wins(&passed, WinKind::Vcf));
                threatens && next.legal_points().all(|reply| self.wins(&after(&next, reply), kind))
            });
        self.0.insert(key, wins);
        wins
    }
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

/// Returns how many positions were wins and how many were not.
fn compare(kind: WinKind, side: usize, free: usize, seeds: u64) -> (usize, usize) {
    let (mut wins, mut others) = (0, 0);
    for (rule, seed) in Rule::ALL.into_iter().flat_map(|rule| (0..seeds).map(move |seed| (rule, seed))) {
        let Some(mut board) = crowded(rule, side, free + seed as usize % 4, seed) else { continue };
        let (attacker, context) =
            (board.to_move(), format!("{rule} {} to move {}", board.to_move(), board.grid().text()));
        let solution = solve(&board, Some(kind), Limits::nodes(5_000_000), &Weights::default());
        let wanted = if BruteForce::default().wins(&board, kind) { Status::Win } else { Status::None };
        assert_eq!(solution.status, wanted, "{context}");
        solution.line.iter().for_each(|&point| board.play_allowing_foul(point.into()).unwrap());
        assert_eq!(
            board.outcome().and_then(|outcome| outcome.winner),
            (wanted == Status::Win).then_some(attacker),
            "{context}"
        );
        *if wanted == Status::Win { &mut wins } else { &mut others } += 1;
    }
    (wins, others)
}

#[test]
fn vcf_agrees_with_brute_force() {
    let (wins, others) = compare(WinKind::Vcf, 9, 40, 50);
    assert!(wins > 50 && others > 50, "{wins} wins, {others} others");
}

#[test]
fn vct_agrees_with_brute_force() {
    let (wins, others) = compare(WinKind::Vct, 7, 13, 120);
    assert!(wins > 30 && others > 50, "{wins} wins, {others} others");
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
