//! The engine as its callers see it: a table and threads that outlive one search.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::history::History;
use super::table::{Entry, TableMemory};
use super::worker::{Memory, Shared, Worker};
use super::{Adviser, Analysis, Request, Score, Tuning};
use crate::board::Point;
use crate::eval::{Evaluator, Instructions, Weights};
use crate::pattern::{Cell, Position};
use crate::rules::{Board, Rule};

#[derive(Debug)]
pub struct Engine {
    pub tuning: Tuning,
    pub instructions: Instructions,
    weights: Weights,
    table: TableMemory,
    rule: Rule,
    memories: Vec<Memory>,
}

impl Engine {
    pub fn new(weights: Weights, table_bytes: usize) -> Engine {
        let (tuning, instructions, table) = (Tuning::default(), Instructions::default(), TableMemory::new(table_bytes));
        Engine { tuning, instructions, weights, table, rule: Rule::default(), memories: Vec::new() }
    }

    /// Forgets earlier searches, so that the next gives what a new engine would.
    pub fn clear(&mut self) {
        self.table.clear();
        self.memories.iter_mut().for_each(|memory| memory.history = History::default());
    }

    fn prepare(&mut self, rule: Rule, threads: usize) {
        if std::mem::replace(&mut self.rule, rule) != rule {
            self.memories.clear();
        }
        while self.memories.len() < threads {
            let evaluator = Evaluator::new(self.weights.network(rule), self.instructions);
            self.memories.push(Memory { evaluator, history: History::default() });
        }
    }

    /// Searches a game that is not over.
    pub fn search(&mut self, board: &Board, request: &Request) -> Analysis {
        self.search_advised(board, request, None)
    }

    /// The same, dropping each best move that `adviser` refutes.
    pub fn search_advised(&mut self, board: &Board, request: &Request, adviser: Option<Adviser<'_>>) -> Analysis {
        let (started, threads) = (Instant::now(), request.threads.max(1));
        self.prepare(board.rule(), threads);
        let (finished, nodes) = (AtomicBool::new(false), AtomicU64::new(0));
        let shared =
            &Shared { table: self.table.begin_search(), request, tuning: self.tuning, started, finished, nodes };
        let (main, helpers) = self.memories[..threads].split_at_mut(1);
        let mut worker = Worker::new(shared, 0, board, &mut main[0]);
        let ranking = std::thread::scope(|scope| {
            let help = |(thread, memory)| {
                let search = move || Worker::new(shared, thread, board, memory).deepen(None);
                // A helper that the system will not start is not missed.
                std::thread::Builder::new().spawn_scoped(scope, search).ok()
            };
            let running: Vec<_> = (1..).zip(helpers).filter_map(help).collect();
            let own = worker.deepen(adviser);
            shared.finished.store(true, Relaxed);
            own.or_better_of(running.into_iter().filter_map(|helper| helper.join().ok()))
        });
        let nodes = shared.nodes.load(Relaxed);
        Analysis { candidates: worker.candidates(&ranking), depth: ranking.depth, nodes, time: started.elapsed() }
    }

    /// Stores a proven result, which later searches then need not find.
    pub fn learn(&mut self, board: &Board, Score(value): Score, best: Option<Point>) {
        self.table.current().store(Position::new(board).hash(), 0, Entry::proven(value, best.map(Cell::of)));
    }

    /// The network's score for the mover after each of the empty `points`, without search.
    pub fn shallow_scores(&mut self, board: &Board, points: &[Point]) -> Vec<Score> {
        self.prepare(board.rule(), 1);
        let (evaluator, mut position) = (&mut self.memories[0].evaluator, Position::new(board));
        evaluator.reset(&position);
        let after = |&point: &Point| {
            position.play(Cell::of(point));
            let value = evaluator.value(&mut position);
            position.undo();
            Score(-value)
        };
        points.iter().map(after).collect()
    }
}
