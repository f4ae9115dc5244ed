//! A proof as a game tree, which any record format with variations can hold.

use std::ops::ControlFlow;

use super::Proof;
use crate::board::ByColor;
use crate::error::{Error, ErrorCode};
use crate::game::{Game, NodeId, Record, Setup, Tree};
use crate::rules::Board;
use crate::verifier::PROOF_KEY;

/// A record with no moves that is set up as `board` stands.
pub fn record_at(board: &Board) -> Record {
    let stones = ByColor::from_fn(|color| {
        board.grid().stones().filter(|&(_, stone)| stone == color).map(|(point, _)| point).collect()
    });
    Record { setup: Some(Setup::new(stones, Some(board.to_move()))), ..Record::new(board.size(), board.rule()) }
}

impl Proof {
    /// A game that is set up in the position, with the toughest defence as its main line.
    ///
    /// # Errors
    /// If the proof has more nodes than a file may.
    pub fn to_game(&self) -> Result<Game, Error> {
        let board = self.board();
        let mut record = record_at(board);
        record.inform(PROOF_KEY, self.kind().name());
        let (tree, mut path): (&mut Tree, Vec<NodeId>) = (&mut record.tree, vec![Tree::ROOT]);
        self.unfold(&mut |depth, turn| {
            path.truncate(depth + 1);
            path.push(tree.add(path[depth], turn));
            if tree.node_count() > Tree::MOST_NODES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if tree.node_count() > Tree::MOST_NODES || self.is_partial() {
            let millions = Tree::MOST_NODES / 1_000_000;
            return Err(ErrorCode::TooLarge.because(format!(
                "the win is proven, but its proof has over {millions} million moves, which no file may; start later in the line"
            )));
        }
        let comment = format!(
            "{} has a {}. The main line is the toughest defence. A defence that is left out loses to the five at once, \
             or to the variation under the pass.",
            board.to_move(),
            self.kind().abbreviation()
        );
        tree.annotations_mut(Tree::ROOT).comment = Some(comment);
        Game::from_record(record)
    }
}
