//! What one proof works on: the position, what is known so far, and the budget.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::time::Instant;

use super::fours::Known;
use super::threats::Branch;
use crate::board::Color;
use crate::engine::Limits;
use crate::eval::{Evaluator, Instructions, Weights};
use crate::pattern::{Cell, Position};
use crate::rules::Board;

/// With these two limits a proof stays under about 400 MB.
const MOST_KNOWN: usize = 7_000_000;
const MOST_BRANCHES: usize = 12_000_000;
const NODES_BETWEEN_CHECKS: u64 = 1024;

/// The keys are hashes already.
#[derive(Default)]
pub struct AsIs(u64);

impl Hasher for AsIs {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.first_chunk().map_or(0, |&bytes| u64::from_ne_bytes(bytes));
    }
}

pub type ByPosition<T> = HashMap<u64, T, BuildHasherDefault<AsIs>>;

pub struct Work {
    pub position: Position,
    pub attacker: Color,
    pub evaluator: Evaluator,
    /// Wins by fours, and failures to find one.
    pub known: ByPosition<Known>,
    pub branches: ByPosition<Vec<Branch>>,
    pub branch_count: usize,
    /// By the defender's cell.
    pub answers: Vec<Option<Cell>>,
    /// Whether every attack is tried. Only then does a failure prove anything.
    pub is_thorough: bool,
    pub is_spent: bool,
    pub nodes: u64,
    pub limits: Limits,
    started: Instant,
}

impl Work {
    pub fn new(board: &Board, attacker: Color, limits: Limits, weights: &Weights) -> Work {
        let (started, position) = (Instant::now(), Position::new(board));
        let mut evaluator = Evaluator::new(weights.network(board.rule()), Instructions::default());
        evaluator.reset(&position);
        let (known, branches) = (ByPosition::default(), ByPosition::default());
        Work {
            position,
            attacker,
            evaluator,
            known,
            branches,
            branch_count: 0,
            answers: vec![None; Cell::COUNT],
            is_thorough: false,
            is_spent: false,
            nodes: 0,
            limits,
            started,
        }
    }

    #[inline]
    pub fn play(&mut self, cell: Cell) {
        self.position.play(cell);
        self.nodes += 1;
        self.is_spent |= self.limits.nodes.is_some_and(|most| self.nodes >= most);
        if self.nodes.is_multiple_of(NODES_BETWEEN_CHECKS) {
            self.is_spent |= self.limits.time.is_some_and(|time| self.started.elapsed() >= time)
                || self.known.len() > MOST_KNOWN
                || self.branch_count > MOST_BRANCHES;
        }
    }

    /// The legal ways for the side to move to stop every five.
    pub fn legal_blocks(&mut self) -> [Option<Cell>; 3] {
        self.position.blocks().map(|block| block.filter(|&cell| self.position.is_legal(cell)))
    }
}
