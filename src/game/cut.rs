//! Earlier positions of a game, and the game cut short at either end.

use super::referee::first_board;
use super::{Bearing, Game, OPENING_PLIES, Record, Setup, Tree, referee};
use crate::board::{ByColor, Color};
use crate::rules::Board;

impl Game {
    /// The board before the first move, and after each move.
    pub(crate) fn boards(&self) -> impl Iterator<Item = Board> + '_ {
        let mut moves = self.moves().iter();
        std::iter::successors(first_board(&self.record, self.rule()).ok(), move |board| {
            let (mut board, &mv) = (board.clone(), moves.next()?);
            board.play_allowing_foul(mv).ok()?;
            if moves.len() > 0 {
                board.let_foul_lapse();
            }
            Some(board)
        })
    }

    /// The game as it stood after `ply` moves and the decisions that follow them.
    pub(crate) fn cut(&self, ply: usize) -> Game {
        let (mut game, tree) = (self.clone(), &self.record.tree);
        if let Some(node) = tree.node_at(ply + 1) {
            let had_colors = game.record.seat_of(Color::Black).is_some();
            game.record.tree.remove(node);
            game.settle(had_colors);
        }
        game
    }

    /// The same game with its first `ply` moves turned into a set-up.
    pub(crate) fn tail(&self, ply: usize) -> Game {
        let start = self.boards().nth(ply).zip(self.record.tree.node_at(ply)).filter(|_| ply > 0);
        let Some((start, node)) = start else { return self.clone() };
        let (setup, tree) = (Some(Setup::of(start.grid(), Some(start.to_move()))), self.record.tree.subtree(node));
        let mut record = Record { setup, tree, opening: None, ..self.record.clone() };
        record.info.remove(OPENING_PLIES);
        record.unknown.remove("opening");
        let ruling = referee(&record, false);
        Game::from_ruling(record, ruling)
    }

    /// Shortens the main line by `count` actions, and reopens the game.
    pub(super) fn take_back(&mut self, count: usize) {
        let had_colors = self.record.seat_of(Color::Black).is_some();
        (0..count).for_each(|_| self.record.tree.take_back());
        self.settle(had_colors);
    }

    /// Brings the rest of the game into line with a shorter main line.
    fn settle(&mut self, had_colors: bool) {
        self.board = self.boards().last().unwrap_or_else(|| self.board.clone());
        let record = &mut self.record;
        record.result = self.board.outcome();
        record.unknown.remove("result");
        let has_seats = record.opening.as_ref().is_some_and(|opening| opening.seats.is_some());
        if has_seats && had_colors && record.seat_of(Color::Black).is_none() {
            record.players = ByColor::default();
        }
        // Another program's own wording of the old result goes with it.
        if record.tree.annotations(Tree::ROOT).foreign.iter().any(|property| property.bearing == Bearing::Result) {
            record.tree.annotations_mut(Tree::ROOT).foreign.retain(|property| property.bearing != Bearing::Result);
        }
    }
}
