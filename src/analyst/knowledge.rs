//! The analyst, and what it can tell without further work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::effort::Effort;
use super::memory::BookStore;
use super::tree::{NodeId, Tree, Win};
use super::value::{Rating, Value};
use crate::board::{Color, Move, Point};
use crate::engine::{Engine, Limits};
use crate::eval::Weights;
use crate::rules::Board;
use crate::solver::Solver;

const PROVER_BYTES: usize = 256 << 20;

/// Lives for one game or one position. A budget of nodes always gives the same answers.
pub struct Analyst {
    pub(super) tree: Tree,
    /// Two lines are compared by one engine each, so running them side by side changes nothing but the time.
    pub(super) engines: [Engine; 2],
    pub is_parallel: bool,
    pub(super) solver: Solver,
    pub(super) weights: Weights,
    /// Whether stored proofs count. This and the book are set before the first position is asked about.
    pub is_free_play: bool,
    pub book: Option<Arc<dyn BookStore>>,
    /// A root, and the start and the moves of the game that reached it.
    pub(super) past: Option<(NodeId, Board, Vec<Move>)>,
    pub(super) budget: Limits,
    pub(super) stop: Option<Arc<AtomicBool>>,
    spent: Effort,
    /// How often the search or the prover has been put to work.
    pub questions: usize,
    /// The positions whose fifth moves have been ranked, and how many of them.
    pub(super) fifths: Vec<(NodeId, usize)>,
    /// The depth of the last search, and the nodes of all.
    pub depth: u32,
    pub nodes: u64,
}

impl Analyst {
    /// `deepest` is the effort of the largest search to come, for which the hash table is sized.
    pub fn new(budget: Limits, deepest: Effort, weights: &Weights, stop: Option<Arc<AtomicBool>>) -> Analyst {
        Analyst {
            tree: Tree::default(),
            engines: std::array::from_fn(|_| Engine::new(weights.clone(), deepest.of_search(budget).table_bytes(1))),
            is_parallel: false,
            solver: Solver::new(weights.clone(), PROVER_BYTES),
            weights: weights.clone(),
            is_free_play: true,
            book: None,
            past: None,
            budget,
            stop,
            spent: Effort::NONE,
            questions: 0,
            fifths: Vec::new(),
            depth: 0,
            nodes: 0,
        }
    }

    pub fn board(&self, node: NodeId) -> &Board {
        &self.tree[node].board
    }

    pub fn mover(&self, node: NodeId) -> Color {
        self.board(node).to_move()
    }

    /// Level, for a position of which nothing is known.
    pub fn value(&self, node: NodeId) -> Value {
        self.tree[node].value.unwrap_or(Value::LEVEL)
    }

    pub(super) fn value_for(&self, color: Color, node: NodeId) -> Value {
        if color == self.mover(node) { self.value(node) } else { -self.value(node) }
    }

    /// Every move that has a value so far, the best first.
    pub fn ranked(&self, node: NodeId) -> Vec<(Move, Value)> {
        self.tree.ranked(node)
    }

    pub fn rating(&self, node: NodeId, mv: impl Into<Move>) -> Option<Rating> {
        self.tree.rating(node, mv.into())
    }

    /// The best play from a position.
    pub fn line(&self, node: NodeId) -> Vec<Point> {
        self.tree.line(node)
    }

    /// The prover's win in a position, for either side.
    pub fn win(&self, node: NodeId) -> Option<&Win> {
        self.tree[node].win.as_ref()
    }

    pub fn spent(&self) -> Effort {
        self.spent
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed))
    }

    /// Counts the nodes that some work took. Without a limit of nodes, it counts for all that it was `allowed`.
    pub(super) fn charge(&mut self, nodes: u64, allowed: Effort) {
        self.questions += 1;
        self.spent.0 += self.budget.nodes.map_or(allowed.0, |budget| nodes as f64 / budget as f64);
    }
}
