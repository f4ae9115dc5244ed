//! The tree as it is written: its moves are legal, and its open leaves refer to positions elsewhere.

use std::collections::{HashMap, HashSet};

use super::flaw::{Fault, Flaw};
use crate::board::{Color, Move};
use crate::game::{NodeId, Tree, Visit};
use crate::rules::Board;

/// The stones in full, since a proof should not rest on a hash.
type Key = (Vec<u32>, Color);

#[derive(Default)]
pub struct Transpositions {
    /// For each leaf where the game is not over, the nodes that go on from the same position.
    twins: HashMap<NodeId, Vec<NodeId>>,
    all_twins: HashSet<NodeId>,
}

impl Transpositions {
    pub fn find(tree: &Tree, root: NodeId, board: &Board) -> Result<Transpositions, Flaw> {
        let key = |board: &Board| -> Key { (board.grid().rows(), board.to_move()) };
        let mut leaves: HashMap<Key, Vec<NodeId>> = HashMap::new();
        visit_positions(tree, root, board, &mut |node, board, is_leaf| {
            if is_leaf && board.outcome().is_none() {
                leaves.entry(key(board)).or_default().push(node);
            }
        })?;
        let mut found = Transpositions::default();
        if leaves.is_empty() {
            return Ok(found);
        }
        visit_positions(tree, root, board, &mut |node, board, is_leaf| {
            for &leaf in (!is_leaf).then(|| leaves.get(&key(board))).flatten().into_iter().flatten() {
                found.twins.entry(leaf).or_default().push(node);
                found.all_twins.insert(node);
            }
        })?;
        Ok(found)
    }

    pub fn twins_of(&self, leaf: NodeId) -> &[NodeId] {
        self.twins.get(&leaf).map_or(&[], Vec::as_slice)
    }

    pub fn is_twin(&self, node: NodeId) -> bool {
        self.all_twins.contains(&node)
    }
}

/// The moves that can follow `node`, seen through nodes that hold only a comment or an opening's decision.
pub fn moves_after(tree: &Tree, node: NodeId) -> Vec<(Move, NodeId)> {
    let (mut moves, mut walk) = (Vec::new(), tree.walk(node));
    while let Some(visit) = walk.next() {
        if let Visit::Enter(child) = visit
            && let Some(mv) = tree.mv(child).filter(|_| child != node)
        {
            moves.push((mv, child));
            walk.skip_children();
        }
    }
    moves
}

/// Calls `visit` with each node, its position, and whether it is a leaf.
fn visit_positions(
    tree: &Tree,
    node: NodeId,
    board: &Board,
    visit: &mut impl FnMut(NodeId, &Board, bool),
) -> Result<(), Flaw> {
    let moves = moves_after(tree, node);
    visit(node, board, moves.is_empty());
    for (mv, child) in moves {
        if tree.is_out_of_turn(child) {
            return Err(Flaw::new(Fault::OutOfTurn(mv)));
        }
        let mut next = board.clone();
        next.play_allowing_foul(mv).map_err(|illegal| Flaw::new(Fault::Illegal(mv, illegal)))?;
        visit_positions(tree, child, &next, visit).map_err(|flaw| flaw.after(mv))?;
    }
    Ok(())
}
