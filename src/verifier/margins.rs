//! Which replays of a variation under `pass` are sure to succeed, and so can be skipped.
//!
//! Replaying it for every omitted defence takes 200 times as long for each pass along a line. But more of
//! the defender's stones can spoil a variation that has been checked in only four ways: they take a point
//! that the attacker needs, close a caro five, change what is a foul, or make four in five points so that
//! the defender has a five to play. Each way needs some n stones on certain points, and gives those points
//! a margin of at most n. One stone on a point whose margin is above 1 therefore changes nothing.
//!
//! An overline needs no margin. The defender's stones make none for the attacker, and one of the defender's own
//! only takes a five away from the defender, or is a foul.

use crate::board::{Color, Direction, Move, Point, Size, Symmetry};
use crate::rules::Board;

/// The margin of a point that plays no part.
const SAFE: u8 = u8::MAX;

/// The defender's passes on the way to a position. Each stands for a stone, so no larger margin matters there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Passes(u8);

impl Passes {
    pub const NONE: Passes = Passes(0);

    pub fn after(self, defence: Move) -> Passes {
        Passes(self.0.saturating_add((defence == Move::Pass).into()))
    }
}

/// By the index of a point. It is empty while every point is safe.
#[derive(Clone, Debug, Default)]
pub struct Margins(Vec<u8>);

impl Margins {
    /// Whether the variation is sure to win with one more of the defender's stones on `point`.
    pub fn survive(&self, board: &Board, point: Point) -> bool {
        self.0.get(board.size().index(point)).is_none_or(|&margin| margin > 1)
    }

    /// The margins of the same variation on a board that `symmetry` maps to this one's.
    pub fn before(&self, size: Size, symmetry: Symmetry) -> Margins {
        let margin = |point: Point| self.0.get(size.index(symmetry.point(size, point))).copied();
        Margins(size.points().map_while(margin).collect())
    }

    fn lower(&mut self, board: &Board, point: Point, stones: u8) {
        self.0.resize(board.size().area(), SAFE);
        if board.size().contains(point) {
            let margin = &mut self.0[board.size().index(point)];
            *margin = stones.min(*margin);
        }
    }

    fn lower_all(&mut self, others: impl ExactSizeIterator<Item = u8>) {
        self.0.resize(self.0.len().max(others.len()), SAFE);
        self.0.iter_mut().zip(others).for_each(|(margin, other)| *margin = other.min(*margin));
    }

    pub fn add(&mut self, other: &Margins) {
        self.lower_all(other.0.iter().copied());
    }

    /// The defence that a pass stands for is one of the stones needed.
    pub fn add_after_pass(&mut self, other: &Margins) {
        self.lower_all(other.0.iter().map(|&margin| margin.max(2) - 1));
    }

    /// A foul can hinge on a stone far away, so nothing is skipped.
    pub fn add_foul(&mut self, board: &Board) {
        self.0 = vec![1; board.size().area()];
    }

    /// For the attacker's move on `point`.
    pub fn add_attack(&mut self, board: &Board, point: Point, passes: Passes) {
        if passes == Passes::NONE {
            return;
        }
        self.lower(board, point, 1);
        self.add_ends_of_fives(board, point, board.to_move());
        // White's stones cannot add to Black's lines, but they can turn a false three into a true one.
        let threes = Direction::ALL.into_iter().filter(|&direction| looks_like_three(board, point, direction));
        if board.rule().has_fouls(board.to_move()) && threes.count() >= 2 {
            self.add_foul(board);
        }
    }

    /// In caro, the points beyond both ends of every five or more that `attacker` would make on `point`.
    fn add_ends_of_fives(&mut self, board: &Board, point: Point, attacker: Color) {
        for direction in Direction::ALL.into_iter().filter(|_| board.rule().is_caro()) {
            let [behind, ahead] = [-1, 1].map(|sign| board.grid().run(point, attacker, direction, sign));
            if behind + ahead >= 4 {
                [-behind - 1, ahead + 1]
                    .into_iter()
                    .for_each(|steps| self.lower(board, point.step(direction, steps), 1));
            }
        }
    }

    /// For a position with the defender to move, where the attacker threatens `fives`.
    pub fn add_defenders_turn(&mut self, board: &Board, fives: &[Point], passes: Passes) {
        let defender = board.to_move();
        for &five in fives {
            self.lower(board, five, 1);
            self.add_ends_of_fives(board, five, !defender);
        }
        board.grid().for_open_rows(defender, 4_u8.saturating_sub(passes.0).into(), |row, held| {
            row.into_iter().for_each(|point| self.lower(board, point, 4 - held.min(3) as u8));
        });
    }
}

/// Whether a black stone on `point` is one of three in four points with a free point at each end.
fn looks_like_three(board: &Board, point: Point, direction: Direction) -> bool {
    let grid = board.grid();
    (-3..=0).any(|first: i32| {
        let count = |stone: Option<Color>| {
            (first..first + 4).filter(|&steps| grid.at(point.step(direction, steps)) == stone).count()
        };
        let has_room = [first - 1, first + 4].iter().all(|&steps| grid.is_free(point.step(direction, steps)));
        has_room && count(Some(Color::Black)) == 2 && count(None) == 2
    })
}
