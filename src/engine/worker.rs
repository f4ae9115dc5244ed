//! One search thread's state, and its count of nodes against the limits.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::history::History;
use super::locality::Locality;
use super::score::{LARGEST_ESTIMATE, Value};
use super::table::Table;
use super::{Request, Tuning};
use crate::eval::{Estimate, Evaluator};
use crate::pattern::{Cell, Position};
use crate::rules::Board;

pub(super) const MOST_PLIES: usize = 160;
const NODES_BETWEEN_CHECKS: u64 = 512;

/// What all threads of one search see.
pub(super) struct Shared<'a> {
    pub table: Table<'a>,
    pub request: &'a Request,
    pub tuning: Tuning,
    pub started: Instant,
    pub finished: AtomicBool,
    pub nodes: AtomicU64,
}

/// What a thread keeps from one search to the next.
#[derive(Debug)]
pub(super) struct Memory {
    pub evaluator: Evaluator,
    pub history: History,
}

pub(super) struct Worker<'a> {
    pub shared: &'a Shared<'a>,
    /// 0 for the thread that asked for the search. The others are its helpers.
    pub thread: u32,
    pub table: Table<'a>,
    pub tuning: Tuning,
    pub locality: Locality,
    pub position: Position,
    pub memory: &'a mut Memory,
    /// The move lists of all open nodes, end to end.
    pub moves: Vec<(Cell, i32)>,
    /// By ply, along the line being searched.
    pub static_evals: [Value; MOST_PLIES],
    pub stopped: bool,
    uncounted: u64,
    allowance: u64,
}

impl<'a> Worker<'a> {
    pub fn new(shared: &'a Shared<'a>, thread: u32, board: &Board, memory: &'a mut Memory) -> Worker<'a> {
        let (position, tuning, mut table) = (Position::new(board), shared.tuning, shared.table);
        memory.evaluator.reset(&position);
        table.lessons.thread = thread;
        let moves = Vec::with_capacity(1024);
        Worker {
            shared,
            thread,
            table,
            tuning,
            locality: Locality::new(&tuning),
            position,
            memory,
            moves,
            static_evals: [0; _],
            stopped: false,
            uncounted: 0,
            allowance: 1,
        }
    }

    #[inline]
    pub fn play(&mut self, cell: Cell) {
        self.position.play(cell);
        self.uncounted += 1;
        if self.uncounted >= self.allowance {
            self.check_limits();
        }
    }

    /// Starts to load the table's entry for the next node that probes it after `cell`: past the block, for a four.
    #[inline]
    pub fn prefetch(&self, cell: Cell) {
        let (position, mover) = (&self.position, self.position.to_move());
        let block = position.fours(mover).contains(cell).then(|| position.answer_to_four(cell, mover)).flatten();
        self.table.prefetch(block.map_or(position.hash_after(cell), |block| position.hash_after_both(cell, block)));
    }

    /// The network's estimate, which the table often holds from the iteration before.
    #[inline]
    pub fn estimate(&mut self) -> Estimate {
        self.table.estimate_or(self.position.hash(), || {
            let estimate = self.memory.evaluator.estimate(&mut self.position);
            Estimate { value: estimate.value.clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE), ..estimate }
        })
    }

    /// Runs a small search after the limits are spent, outside the count.
    pub fn uncounted<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        (self.stopped, self.allowance) = (false, u64::MAX);
        search(self)
    }

    #[cold]
    pub fn check_limits(&mut self) {
        let Shared { request, started, finished, nodes, .. } = self.shared;
        let total = nodes.fetch_add(self.uncounted, Relaxed) + self.uncounted;
        let left = request.limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(total));
        (self.uncounted, self.allowance) = (0, left.min(NODES_BETWEEN_CHECKS));
        self.stopped |= left == 0
            || finished.load(Relaxed)
            || request.stop.as_ref().is_some_and(|stop| stop.load(Relaxed))
            || request.limits.time.is_some_and(|time| started.elapsed() >= time);
    }
}
