//! The defender's turn in a proof: which of its moves need an answer of their own.

use super::margins::{Margins, Passes};
use crate::board::{Color, Move, Point};
use crate::rules::{Board, five_through};

pub struct Defences<'a> {
    board: &'a Board,
    passes: Passes,
    /// The attacker's.
    fives: Vec<Point>,
    answered: Vec<Point>,
    /// The margins of the variation under `pass`, once that is answered.
    pass: Option<Margins>,
    margins: Margins,
}

impl<'a> Defences<'a> {
    pub fn new(board: &'a Board, passes: Passes) -> Defences<'a> {
        let fives = five_points(board, !board.to_move());
        Defences { board, passes, fives, answered: Vec::new(), pass: None, margins: Margins::default() }
    }

    /// Takes note that `mv` loses, to a variation with the margins `below`.
    pub fn answer(&mut self, mv: Move, below: Margins) {
        self.answered.extend(mv.point());
        match mv {
            Move::Pass => self.pass = Some(below),
            Move::Place(point) if self.board.foul(point).is_some() => self.margins.add_foul(self.board),
            Move::Place(_) => self.margins.add(&below),
        }
    }

    /// The moves without an answer that lose neither to a five, nor to the variation under `pass`, nor as a foul. Until
    /// the pass itself is answered, it stands for all.
    pub fn open(&mut self) -> Vec<Move> {
        let (board, mut open) = (self.board, Vec::new());
        if self.pass.is_none() && self.fives.is_empty() {
            return vec![Move::Pass];
        }
        let own_fives = five_points(board, board.to_move());
        // Outside caro, a stone stops a five only on its point.
        let suspects: Vec<Point> = match self.fives.is_empty() || board.rule().is_caro() {
            true => board.grid().free_points().collect(),
            false => in_reading_order(board, [&self.fives[..], &own_fives].concat()),
        };
        for point in suspects {
            let is_harmless =
                self.leaves_five(point) || self.pass.as_ref().is_some_and(|below| below.survive(board, point));
            if (is_harmless && !own_fives.contains(&point)) || self.answered.contains(&point) {
                continue;
            }
            match board.foul(point) {
                Some(_) => self.margins.add_foul(board),
                None => open.push(point.into()),
            }
        }
        open
    }

    /// Whether the attacker can still make five after the defender's stone on `defence`.
    fn leaves_five(&self, defence: Point) -> bool {
        let board = self.board;
        let stays_open = |five: Point| {
            let mut grid = board.grid().clone();
            grid.set(defence, Some(board.to_move()));
            five_through(&grid, board.rule(), five, !board.to_move()).is_some()
        };
        self.fives.iter().any(|&five| five != defence && (!board.rule().is_caro() || stays_open(five)))
    }

    /// Once no move is open.
    pub fn into_margins(mut self) -> Margins {
        if self.passes != Passes::NONE {
            self.margins.add_defenders_turn(self.board, &self.fives, self.passes);
            self.pass.iter().for_each(|below| self.margins.add_after_pass(below));
        }
        self.margins
    }
}

fn in_reading_order(board: &Board, mut points: Vec<Point>) -> Vec<Point> {
    points.sort_unstable_by_key(|&point| board.size().index(point));
    points.dedup();
    points
}

/// The points where `color` would make five.
pub fn five_points(board: &Board, color: Color) -> Vec<Point> {
    let (grid, mut points) = (board.grid(), Vec::new());
    let makes_five = |&point: &Point| grid.is_free(point) && five_through(grid, board.rule(), point, color).is_some();
    grid.for_open_rows(color, 4, |row, _| points.extend(row.into_iter().filter(makes_five)));
    in_reading_order(board, points)
}
