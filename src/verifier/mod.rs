//! Checks a proof tree by the reference rules alone. It searches nothing, and shares no code with the prover.
//!
//! The side to move at the root is the attacker. A defence that the tree leaves out must lose to the five at
//! once, or else to the variation under `pass` at that point, played as it stands. A leaf is a win, or a
//! position that the tree proves elsewhere.

mod defences;
mod flaw;
mod margins;
#[cfg(test)]
mod tests;
mod transpositions;

use std::collections::HashMap;

pub use defences::{Defences, five_points};
use flaw::Fault;
pub use flaw::Flaw;
pub use margins::{Margins, Passes};
use transpositions::{Transpositions, moves_after};

use crate::board::{Color, Move};
use crate::game::{NodeId, Tree};
use crate::rules::Board;

/// The `info` key that marks a record as a proof, and names its kind.
pub const PROOF_KEY: &str = "proof";

/// Checks that the tree below `root`, whose position is `board`, wins for the side to move.
///
/// # Errors
/// The first flaw, in the order of the tree.
pub fn verify(tree: &Tree, root: NodeId, board: &Board) -> Result<(), Flaw> {
    let transpositions = &Transpositions::find(tree, root, board)?;
    Verifier::new(tree, transpositions, board).check(root, board, Passes::NONE).map(drop)
}

/// The same for a whole tree of alternating moves in which every line is played out, as part of a larger proof.
pub fn verify_part(tree: &Tree, board: &Board, passes: Passes) -> Result<Margins, Flaw> {
    Verifier::new(tree, &Transpositions::default(), board).check(Tree::ROOT, board, passes)
}

struct Verifier<'a> {
    tree: &'a Tree,
    transpositions: &'a Transpositions,
    attacker: Color,
    /// The results for the nodes that leaves refer to, so that each is checked once.
    checked: HashMap<NodeId, Result<Margins, Flaw>>,
}

impl<'a> Verifier<'a> {
    fn new(tree: &'a Tree, transpositions: &'a Transpositions, board: &Board) -> Verifier<'a> {
        Verifier { tree, transpositions, attacker: board.to_move(), checked: HashMap::new() }
    }

    /// Checks `node` on `board`, which in a replay has more of the defender's stones than the tree has there.
    fn check(&mut self, node: NodeId, board: &Board, passes: Passes) -> Result<Margins, Flaw> {
        if let Some(outcome) = board.outcome() {
            let is_won = outcome.winner == Some(self.attacker);
            return if is_won { Ok(Margins::default()) } else { Err(Flaw::new(Fault::NotWon(outcome))) };
        }
        if let Some(result) = self.checked.get(&node) {
            return result.clone();
        }
        let moves = moves_after(self.tree, node);
        let result = if moves.is_empty() {
            let twins = self.transpositions.twins_of(node).iter();
            first_success(twins.map(|&twin| self.check(twin, board, passes)))
        } else if board.to_move() == self.attacker {
            first_success(moves.into_iter().map(|(mv, child)| self.check_attack(mv, child, board, passes)))
        } else {
            self.check_defences(&moves, board, passes)
        };
        if self.transpositions.is_twin(node) {
            self.checked.insert(node, result.clone());
        }
        result
    }

    fn check_attack(&mut self, mv: Move, child: NodeId, board: &Board, passes: Passes) -> Result<Margins, Flaw> {
        let point = mv.point().ok_or_else(|| Flaw::new(Fault::AttackerPasses))?;
        let mut next = board.clone();
        next.play(mv).map_err(|illegal| Flaw::new(Fault::Illegal(mv, illegal)))?;
        let mut margins = self.check(child, &next, passes).map_err(|flaw| flaw.after(mv))?;
        margins.add_attack(board, point, passes);
        Ok(margins)
    }

    fn check_defences(&mut self, listed: &[(Move, NodeId)], board: &Board, passes: Passes) -> Result<Margins, Flaw> {
        let mut defences = Defences::new(board, passes);
        for &(mv, child) in listed {
            // In a replay, the defender may have taken this point already.
            let Some(next) = after(board, mv) else { continue };
            defences.answer(mv, self.check(child, &next, passes.after(mv)).map_err(|flaw| flaw.after(mv))?);
        }
        for mv in defences.open() {
            let unanswered = || Flaw::new(Fault::Unanswered(mv));
            let variation = listed.iter().rfind(|(listed, _)| *listed == Move::Pass).map(|&(_, child)| child);
            let (variation, next) = variation.zip(after(board, mv)).ok_or_else(unanswered)?;
            let mut replay = Verifier { checked: HashMap::new(), ..*self };
            defences.answer(mv, replay.check(variation, &next, passes).map_err(|_| unanswered())?);
        }
        Ok(defences.into_margins())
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
