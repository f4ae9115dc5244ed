//! A proof as a game tree, which any record format with variations can hold.

use super::graph::Shortfall;
use super::proof::{Proof, growing};
use crate::board::ByColor;
use crate::error::{Error, ErrorCode, Remedy};
use crate::game::{Game, Record, Setup, Tree};
use crate::rules::Board;
use crate::verifier::PROOF_KEY;

/// What one move takes on its way to a file: its node of the tree, its position's key, and its text.
const BYTES_PER_MOVE: usize = 80;

impl From<Shortfall> for Error {
    fn from(shortfall: Shortfall) -> Error {
        let (lacking, remedy) = match shortfall {
            Shortfall::Time => ("time", Remedy::AllowTime),
            Shortfall::Memory => ("memory", Remedy::AllowMemory),
        };
        ErrorCode::TooLarge
            .because(format!("the win is proven, but there is too little {lacking} to write its whole proof"))
            .suggest(remedy)
    }
}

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
    /// If the whole proof did not fit in the time or the memory allowed, or has more nodes than a file may.
    pub fn to_game(&self) -> Result<Game, Error> {
        let (board, most_nodes) = (self.board(), Tree::MOST_NODES.min(self.tree_bytes? / BYTES_PER_MOVE));
        let mut record = record_at(board);
        record.inform(PROOF_KEY, self.kind().name());
        let tree = &mut record.tree;
        self.unfold(&mut growing(tree, most_nodes));
        if tree.node_count() > Tree::MOST_NODES {
            let millions = Tree::MOST_NODES / 1_000_000;
            return Err(ErrorCode::TooLarge.because(format!(
                "the win is proven, but its proof has over {millions} million moves, which no file may; start later in the line"
            )));
        }
        if tree.node_count() > most_nodes {
            return Err(Shortfall::Memory.into());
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
