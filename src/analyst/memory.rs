//! What outlives an analyst: the built-in solution, and a book that it may be given.

use std::collections::HashMap;
use std::fmt::Debug;
use std::panic::RefUnwindSafe;

use super::value::Rating;
use crate::board::{Color, Move, Point, Size};
use crate::certificate::{BUILT_IN, Builder, ProvenLine, Store, proven_line};
use crate::eval::Weights;
use crate::rules::{Board, Rule};
use crate::solver::{Solution, Solver};

/// The search's findings in one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Study {
    pub weights: String,
    /// The budget of the search that rated the moves.
    pub nodes: u64,
    pub depth: u32,
    /// The best first.
    pub ratings: Vec<Rating>,
    /// `None` if no threat was looked for.
    pub danger: Option<Danger>,
}

/// The opponent's threat, which may be empty, and the moves that are not proven to lose to it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Danger {
    pub threat: Vec<Point>,
    pub holds: Vec<Point>,
    pub unsettled: Vec<Point>,
}

/// A book as the search sees it. One that fails knows nothing, and keeps the error for whoever opened it.
pub trait BookStore: Store + Send + Debug + RefUnwindSafe {
    /// With all that later work has shown of the moves. Only those with a stored proof are proven.
    fn recall(&self, board: &Board) -> Option<Study>;
    /// Keeps the study, unless a deeper one is there.
    fn remember(&self, board: &Board, study: &Study);
    /// The moves that games and libraries have.
    fn played(&self, board: &Board) -> Vec<Point>;
    /// The prover's own account of a win whose proof is stored.
    fn recall_solution(&self, board: &Board) -> Option<Solution>;
    fn remember_solution(&self, board: &Board, solution: &Solution);
}

/// The win that the built-in solution or else the book proves after these moves.
pub fn stored_win(book: Option<&dyn BookStore>, start: &Board, moves: &[Move]) -> Option<ProvenLine> {
    let is_solved = start.rule() == Rule::Freestyle && start.size() == Size::default();
    let built_in = is_solved.then(|| proven_line(&BUILT_IN, start, moves).ok()?).flatten();
    built_in.or_else(|| proven_line(book?, start, moves).ok()?)
}

/// Stores the proof of a win that `solver` has found.
pub fn store_win(book: &dyn BookStore, solver: &mut Solver, weights: &Weights, board: &Board, winner: Color) {
    let mut builder = Builder { store: book, solver, weights, advice: &HashMap::new(), threads: 1, progress: &|_| {} };
    let _ = builder.prove(board, winner, Builder::FOR_KNOWN_WIN);
}
