//! A position on the way through a certificate, which turns it again at every step.

use crate::board::{Move, Symmetry};
use crate::rules::{Board, Illegal, Key};

#[derive(Clone, Debug)]
pub struct Cursor {
    pub board: Board,
    /// Turns the points of `board` to those of the board that the way began on.
    pub frame: Symmetry,
    /// The moves so far, on that first board.
    pub line: Vec<Move>,
}

impl Cursor {
    pub fn new(board: Board) -> Cursor {
        Cursor { board, frame: Symmetry::IDENTITY, line: Vec::new() }
    }

    /// A move on `board` as it is played on the first board.
    pub fn outward(&self, mv: Move) -> Move {
        self.frame.mv(self.board.size(), mv)
    }

    pub fn inward(&self, mv: Move) -> Move {
        self.frame.inverse().mv(self.board.size(), mv)
    }

    /// A foul is played, and loses.
    pub fn after(&self, mv: impl Into<Move>) -> Result<Cursor, Illegal> {
        let (mv, mut next) = (mv.into(), self.clone());
        next.board.play_allowing_foul(mv)?;
        next.line.push(self.outward(mv));
        Ok(next)
    }

    /// The key, the canonical image, and the symmetry that led to it.
    pub fn canonical(&self) -> (Key, Cursor, Symmetry) {
        let (key, turn) = Key::of(&self.board);
        let board = Board::set_up(turn.grid(self.board.grid()), self.board.rule(), self.board.to_move());
        (key, Cursor { board, frame: turn.inverse().then(self.frame), line: self.line.clone() }, turn)
    }
}
