//! The move picker: which moves a node considers, in what order, and how surprising the policy finds each.

use super::history::HISTORY_MAX;
use super::worker::Worker;
use crate::eval::{Situation, Surprise};
use crate::pattern::{Cell, CellSet, Shape};

/// A limit that lets every move through.
pub(super) const UNLIMITED: Surprise = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// The TT move often cuts off before the network has to rank anything.
    TtMove,
    Rank,
    /// The moves within the limit, the likeliest first.
    Likely,
    /// Those beyond the limit.
    Rest,
}

/// Yields a node's legal moves. Its list lives on top of the worker's stack of moves.
#[derive(Debug)]
pub(super) struct MovePicker {
    stage: Stage,
    tt_move: Option<Cell>,
    situation: Situation,
    limit: Surprise,
    first: usize,
    next: usize,
}

impl MovePicker {
    #[inline]
    pub fn new(worker: &Worker<'_>, tt_move: Option<Cell>, situation: Situation, limit: Surprise) -> MovePicker {
        let first = worker.moves.len();
        MovePicker { stage: Stage::TtMove, tt_move, situation, limit, first, next: first }
    }

    /// The next move within the limit.
    #[inline]
    pub fn next(&mut self, worker: &mut Worker<'_>) -> Option<(Cell, Surprise)> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::Rank;
            if let Some(cell) = self.tt_move.filter(|&cell| worker.position.is_legal(cell)) {
                return Some((cell, 0));
            }
        }
        if self.stage == Stage::Rank {
            let cells = worker.sensible_moves(self.situation);
            worker.push_moves(self.situation, &cells, self.limit);
            worker.moves[self.first..].iter().for_each(|&(cell, _)| worker.prefetch(cell));
            worker.sort_moves(self.first);
            self.stage = Stage::Likely;
        }
        loop {
            let &(cell, surprise) = worker.moves.get(self.next)?;
            self.next += 1;
            if Some(cell) != self.tt_move && !worker.position.is_foul(cell, worker.position.to_move()) {
                return Some((cell, surprise));
            }
        }
    }

    /// The next move beyond the limit, once there is none within it.
    pub fn next_of_rest(&mut self, worker: &mut Worker<'_>) -> Option<(Cell, Surprise)> {
        if std::mem::replace(&mut self.stage, Stage::Rest) == Stage::Rest {
            return None;
        }
        let tried: CellSet = worker.moves[self.first..].iter().map(|&(cell, _)| cell).collect();
        let cells = worker.sensible_moves(self.situation);
        worker.push_moves(self.situation, &cells, UNLIMITED);
        worker.moves.extract_if(self.next.., |&mut (cell, _)| tried.contains(cell)).for_each(drop);
        worker.sort_moves(self.next);
        self.next(worker)
    }

    /// Whether the moves now come from beyond the limit.
    #[inline]
    pub fn is_past_limit(&self) -> bool {
        self.stage == Stage::Rest
    }

    /// Rewards the move that cut off, and blames those that were tried before it.
    #[inline]
    pub fn learn(&self, worker: &mut Worker<'_>, best: Cell, bonus: i32) {
        let Worker { position, memory, moves, table, .. } = worker;
        let mut reward = |cell: Cell, bonus: i32| {
            memory.history.reward(position, cell, bonus);
            table.lessons.reward(position, cell, bonus);
        };
        for &(tried, _) in moves[self.first..self.next].iter().filter(|&&(tried, _)| tried != best) {
            reward(tried, -bonus);
        }
        reward(best, bonus);
    }

    #[inline]
    pub fn finish(self, worker: &mut Worker<'_>) {
        worker.moves.truncate(self.first);
    }
}

impl Worker<'_> {
    /// Facing an open three, only its defences and own fours; otherwise the points near stones.
    #[inline]
    pub fn sensible_moves(&mut self, situation: Situation) -> CellSet {
        if situation != Situation::Threatened {
            return self.position.surroundings();
        }
        let mut cells = self.position.three_defences();
        cells.add_all(self.position.fours(self.position.to_move()));
        cells
    }

    /// Appends those of `cells` whose surprise is within `limit` to the stack of moves.
    #[inline]
    pub fn push_moves(&mut self, situation: Situation, cells: &CellSet, limit: Surprise) {
        let Worker { position, memory, moves, tuning, locality, table, .. } = self;
        let [butterfly, continuation] = memory.history.of_moves(position);
        let follow_ups = locality.of_moves(position);
        let (butterfly_weight, continuation_weight) = (tuning.history_weight, tuning.continuation_weight);
        let bias = move |index: usize| {
            let history =
                i32::from(butterfly[index]) * butterfly_weight + i32::from(continuation[index]) * continuation_weight;
            (history >> HISTORY_MAX.ilog2()) + i32::from(follow_ups[index])
        };
        // The policy is blind to some traps, so a very surprising threat is not taken at its word.
        let trusted = tuning.forcing_surprise;
        // The neighbourhood history costs too much to ask of every move, so only those near the limit get it.
        let near_limit = limit + tuning.neighbourhood_reach;
        let threat_limit = near_limit.max(trusted + 4 * (limit - trusted));
        let first = moves.len();
        for (cell, mut surprise) in memory.evaluator.policy(position, situation, cells, bias, threat_limit).moves() {
            let is_threat = || position.shapes(cell, position.to_move()).iter().any(|&shape| shape >= Shape::OpenThree);
            if surprise > trusted && is_threat() {
                surprise = trusted + (surprise - trusted) / 4;
            }
            if surprise <= near_limit {
                moves.push((cell, surprise));
            }
        }
        // No branch waits for a history here, so their cache misses overlap.
        for (cell, surprise) in &mut moves[first..] {
            let gain = table.lessons.history(position, *cell) * tuning.neighbourhood_weight / HISTORY_MAX;
            *surprise = (*surprise - gain).max(0);
        }
        moves.extract_if(first.., |&mut (_, surprise)| surprise > limit).for_each(drop);
    }

    /// Sorts the stack of moves from `first` on, the lowest key first.
    #[inline]
    pub fn sort_moves(&mut self, first: usize) {
        self.moves[first..].sort_unstable_by_key(|&(cell, key)| key << 10 | cell.index() as i32);
    }
}
