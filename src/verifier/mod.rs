//! Checks a proof tree by the reference rules alone. It searches nothing, and shares no code with the prover.
//!
//! The side to move at the root is the attacker. A defence that the tree leaves out must lose to the five at
//! once, or else to the variation under `pass` at that point, played as it stands. A leaf is a win, or a
//! position that the tree proves elsewhere.

mod flaw;
mod margins;
#[cfg(test)]
mod tests;
mod transpositions;

use std::collections::HashMap;

use flaw::Fault;
pub use flaw::Flaw;
use margins::Margins;
use transpositions::{Transpositions, moves_after};

use crate::board::{Color, Move, Point};
use crate::game::{NodeId, Tree};
use crate::rules::{Board, five_through};

/// The `info` key that marks a record as a proof, and names its kind.
pub const PROOF_KEY: &str = "proof";

/// Checks that the tree below `root`, whose position is `board`, wins for the side to move.
///
/// # Errors
/// The first flaw, in the order of the tree.
pub fn verify(tree: &Tree, root: NodeId, board: &Board) -> Result<(), Flaw> {
    let transpositions = &Transpositions::find(tree, root, board)?;
    let (attacker, checked) = (board.to_move(), HashMap::new());
    Verifier { tree, transpositions, attacker, checked }.check(root, board, false).map(drop)
}

struct Verifier<'a> {
    tree: &'a Tree,
    transpositions: &'a Transpositions,
    attacker: Color,
    /// The results for the nodes that leaves refer to, so that each is checked once.
    checked: HashMap<NodeId, Result<Margins, Flaw>>,
}

impl Verifier<'_> {
    /// Checks `node` on `board`, which in a replay has more of the defender's stones than the tree has there.
    /// Margins are worked out only `under_pass`, where they are needed.
    fn check(&mut self, node: NodeId, board: &Board, under_pass: bool) -> Result<Margins, Flaw> {
        if let Some(outcome) = board.outcome() {
            let is_won = outcome.winner == Some(self.attacker);
            return if is_won { Ok(Margins::default()) } else { Err(Flaw::new(Fault::NotWon(outcome))) };
        }
        if let Some(result) = self.checked.get(&node) {
            return result.clone();
        }
        let result = if moves_after(self.tree, node).is_empty() {
            let twins = self.transpositions.twins_of(node).iter();
            first_success(twins.map(|&twin| self.check(twin, board, under_pass)))
        } else if board.to_move() == self.attacker {
            let attacks = moves_after(self.tree, node).into_iter();
            first_success(attacks.map(|(mv, child)| self.check_attack(mv, child, board, under_pass)))
        } else {
            self.check_defences(node, board, under_pass)
        };
        if self.transpositions.is_twin(node) {
            self.checked.insert(node, result.clone());
        }
        result
    }

    fn check_attack(&mut self, mv: Move, child: NodeId, board: &Board, under_pass: bool) -> Result<Margins, Flaw> {
        let point = mv.point().ok_or_else(|| Flaw::new(Fault::AttackerPasses))?;
        let mut next = board.clone();
        next.play(mv).map_err(|illegal| Flaw::new(Fault::Illegal(mv, illegal)))?;
        let mut margins = self.check(child, &next, under_pass).map_err(|flaw| flaw.after(mv))?;
        if under_pass {
            margins.add_attack(board, point);
        }
        Ok(margins)
    }

    fn check_defences(&mut self, node: NodeId, board: &Board, under_pass: bool) -> Result<Margins, Flaw> {
        let (listed, fives) = (moves_after(self.tree, node), five_points(board, self.attacker));
        let (mut margins, mut pass) = (Margins::default(), None);
        for &(mv, child) in &listed {
            // In a replay, the defender may have taken this point already.
            let Some(next) = after(board, mv) else { continue };
            let below = self.check(child, &next, under_pass || mv == Move::Pass).map_err(|flaw| flaw.after(mv))?;
            match mv {
                Move::Pass => pass = Some((child, below)),
                Move::Place(point) if board.foul(point).is_some() => margins.add_foul(board),
                Move::Place(_) => margins.add(&below),
            }
        }
        if pass.is_none() && fives.is_empty() {
            return Err(Flaw::new(Fault::Unanswered(Move::Pass)));
        }
        for point in board.grid().free_points().filter(|&point| listed.iter().all(|&(mv, _)| mv != point.into())) {
            let unanswered = || Flaw::new(Fault::Unanswered(point.into()));
            if five_through(board.grid(), board.rule(), point, !self.attacker).is_some() {
                return Err(unanswered());
            }
            if leaves_five(board, point, &fives) || pass.as_ref().is_some_and(|(_, below)| below.survive(board, point))
            {
                continue;
            }
            if board.foul(point).is_some() {
                margins.add_foul(board);
                continue;
            }
            let (variation, next) =
                pass.as_ref().map(|&(child, _)| child).zip(after(board, point.into())).ok_or_else(unanswered)?;
            let mut replay = Verifier { checked: HashMap::new(), ..*self };
            margins.add(&replay.check(variation, &next, under_pass).map_err(|_| unanswered())?);
        }
        if under_pass {
            margins.add_defenders_turn(board, &fives);
            pass.iter().for_each(|(_, below)| margins.add_after_pass(below));
        }
        Ok(margins)
    }
}

/// The first success, or else the first flaw. With nothing to try, the line has stopped short.
fn first_success(mut results: impl Iterator<Item = Result<Margins, Flaw>>) -> Result<Margins, Flaw> {
    let first = results.next().unwrap_or_else(|| Err(Flaw::new(Fault::Unfinished)));
    first.or_else(|flaw| results.find_map(Result::ok).ok_or(flaw))
}

/// The board after a defence, which loses at once if it is a foul.
fn after(board: &Board, defence: Move) -> Option<Board> {
    let mut next = board.clone();
    next.play_allowing_foul(defence).ok().map(|()| next)
}

/// The points where `color` would make five.
pub fn five_points(board: &Board, color: Color) -> Vec<Point> {
    let grid = board.grid();
    grid.free_points().filter(|&point| five_through(grid, board.rule(), point, color).is_some()).collect()
}

/// Whether one of the attacker's `fives` can still be made after the defender's stone on `defence`.
fn leaves_five(board: &Board, defence: Point, fives: &[Point]) -> bool {
    fives.iter().any(|&five| {
        let mut grid = board.grid().clone();
        grid.set(defence, Some(board.to_move()));
        five != defence && five_through(&grid, board.rule(), five, !board.to_move()).is_some()
    })
}
