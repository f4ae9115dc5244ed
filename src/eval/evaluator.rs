//! Runs the network on a position, catching up with its moves only when asked for a value.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::network::{HALF, HIDDEN, Kernels, Network, POOLED_MAX, Row, Swap, scale};
use super::scalar::{Scalar, activation};
use super::simd::Vectors;
use crate::board::{Color, Direction};
use crate::pattern::{Cell, Position, Turn};

/// A move whose logit is this much higher is twice as likely.
pub const LOGIT_PER_BIT: i32 = 16;

/// Which arithmetic runs the network. The results are identical.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Instructions {
    /// The widest vectors that this CPU has.
    #[default]
    Vector,
    Scalar,
}

/// The state after one turn.
#[derive(Clone, Debug)]
struct Frame {
    serial: u64,
    slots_used: usize,
    pooled: Row,
}

/// Sums are never overwritten: a move takes new slots, so taking it back only restores slot numbers.
#[derive(Clone, Debug)]
pub struct Evaluator {
    network: Arc<Network>,
    level: Option<Level>,
    sums: Vec<Row>,
    /// For each slot, its cell and the slot that the cell had before.
    replaced: Vec<(u16, u16)>,
    slot_of: Box<[u16; Cell::COUNT]>,
    frames: Vec<Frame>,
    hidden: [i16; HIDDEN],
}

impl Evaluator {
    pub fn new(network: Arc<Network>, instructions: Instructions) -> Evaluator {
        let level = (instructions == Instructions::Vector).then(Level::new);
        let (sums, replaced, frames) = (Vec::new(), Vec::new(), Vec::new());
        Evaluator { network, level, sums, replaced, slot_of: Box::new([0; Cell::COUNT]), frames, hidden: [0; HIDDEN] }
    }

    /// Starts from `position`, which has no turns played on it yet.
    pub fn reset(&mut self, position: &Position) {
        let mut pooled = Row::ZERO;
        self.sums.clear();
        for cell in position.free().iter() {
            let mut sum = Row(std::array::from_fn(|channel| self.network.bias[channel % HALF]));
            for (color, direction) in Color::BOTH.into_iter().flat_map(|color| Direction::ALL.map(|way| (color, way))) {
                let pattern = position.window(cell, color, direction).pattern();
                if pattern != 0 {
                    let row = self.network.side(color).rows[pattern].seen_by(color);
                    sum.0.iter_mut().zip(row.0).for_each(|(sum, more)| *sum = sum.wrapping_add(more));
                }
            }
            pooled.0.iter_mut().zip(sum.0).for_each(|(total, sum)| *total = total.wrapping_add(activation(sum)));
            self.slot_of[cell.index()] = self.sums.len() as u16;
            self.sums.push(sum);
        }
        self.frames.clear();
        self.frames.push(Frame { serial: 0, slots_used: self.sums.len(), pooled });
    }

    /// The score for the side to move.
    #[inline]
    pub fn value(&mut self, position: &Position) -> i32 {
        match self.level {
            Some(level) => dispatch!(level, simd => self.value_with(Vectors(simd), position)),
            None => self.value_with(Scalar, position),
        }
    }

    /// Sets each move's logit. `position` must be the one last given to [`Evaluator::value`].
    #[inline]
    pub fn rank(&self, position: &Position, moves: &mut [(Cell, i32)]) {
        match self.level {
            Some(level) => dispatch!(level, simd => self.rank_with(Vectors(simd), position.to_move(), moves)),
            None => self.rank_with(Scalar, position.to_move(), moves),
        }
    }

    #[inline(always)]
    fn value_with(&mut self, kernels: impl Kernels, position: &Position) -> i32 {
        let turns = position.turns();
        self.retreat(turns);
        for turn in &turns[self.frames.len() - 1..] {
            self.advance(kernels, turn);
        }
        let head = &self.network.side(position.to_move()).head;
        let mut inputs = self.frames[turns.len()].pooled.seen_by(position.to_move()).0;
        for input in &mut inputs {
            *input = input.cast_unsigned().min(POOLED_MAX.cast_unsigned()).cast_signed();
        }
        let first = rectified(kernels.dense(&head.first, &inputs));
        self.hidden = rectified(kernels.dense(&head.second, &first));
        let mut logit = head.value.bias[0];
        for (&unit, &weight) in self.hidden.iter().zip(head.value.weights.as_flattened().as_flattened()) {
            logit = logit.wrapping_add(i32::from(unit) * i32::from(weight));
        }
        logit / (scale::UNIT * scale::WEIGHT / scale::SCORE)
    }

    #[inline(always)]
    fn rank_with(&self, kernels: impl Kernels, mover: Color, moves: &mut [(Cell, i32)]) {
        let weights = Row(kernels.dense(&self.network.side(mover).head.policy, &self.hidden)).seen_by(mover);
        for (cell, logit) in moves {
            let dot = kernels.activated_dot(&self.sums[usize::from(self.slot_of[cell.index()])], &weights);
            *logit = dot >> (scale::ROW * scale::UNIT / LOGIT_PER_BIT).ilog2();
        }
    }

    /// Drops the frames of turns that have been taken back.
    #[inline(always)]
    fn retreat(&mut self, turns: &[Turn]) {
        let top = self.frames[self.frames.len() - 1].slots_used;
        let mut depth = turns.len().min(self.frames.len() - 1);
        while depth > 0 && self.frames[depth].serial != turns[depth - 1].serial {
            depth -= 1;
        }
        self.frames.truncate(depth + 1);
        for slot in (self.frames[depth].slots_used..top).rev() {
            let (cell, before) = self.replaced[slot];
            self.slot_of[usize::from(cell) % Cell::COUNT] = before;
        }
    }

    #[inline(always)]
    fn advance(&mut self, kernels: impl Kernels, turn: &Turn) {
        let mut frame = Frame { serial: turn.serial, ..self.frames[self.frames.len() - 1] };
        if let Some(cell) = turn.cell {
            let room = frame.slots_used + 2 * Turn::MOST_CHANGES + 1;
            if self.sums.len() < room {
                self.sums.resize(room, Row::ZERO);
                self.replaced.resize(room, (0, 0));
            }
            let taken = &self.sums[usize::from(self.slot_of[cell.index()])];
            for (total, &sum) in frame.pooled.0.iter_mut().zip(&taken.0) {
                *total = total.wrapping_sub(activation(sum));
            }
            self.apply::<false>(kernels, turn, &mut frame);
            self.apply::<true>(kernels, turn, &mut frame);
        }
        self.frames.push(frame);
    }

    #[inline(always)]
    fn apply<const WHITE: bool>(&mut self, kernels: impl Kernels, turn: &Turn, frame: &mut Frame) {
        let color = if WHITE { Color::White } else { Color::Black };
        let (mut swaps, mut count) = ([Swap::default(); Turn::MOST_CHANGES], 0);
        // Most windows of the other colour hold no stone; they are skipped without a branch.
        for change in turn.changes(color) {
            let (cell, next) = (change.lane.cell_index(), frame.slots_used + count);
            let swap =
                Swap { slot: self.slot_of[cell], old: change.old.pattern() as u16, new: change.new.pattern() as u16 };
            swaps[count] = swap;
            self.replaced[next] = (cell as u16, swap.slot);
            self.slot_of[cell] = std::hint::select_unpredictable(swap.old == swap.new, swap.slot, next as u16);
            count += usize::from(swap.old != swap.new);
        }
        let rows = &self.network.side(color).rows;
        kernels.swap_rows::<WHITE>(rows, &swaps[..count], &mut self.sums, frame.slots_used, &mut frame.pooled);
        frame.slots_used += count;
    }
}

#[inline(always)]
fn rectified(mut units: [i16; HIDDEN]) -> [i16; HIDDEN] {
    for unit in &mut units {
        *unit = (*unit).max(0);
    }
    units
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Weights;
    use crate::pattern::tests::walk;
    use crate::rules::{Board, Rule};

    fn outputs(evaluator: &mut Evaluator, position: &Position) -> (i32, Vec<(Cell, i32)>) {
        let mut moves: Vec<(Cell, i32)> = position.free().iter().map(|cell| (cell, 0)).collect();
        let value = evaluator.value(position);
        evaluator.rank(position, &mut moves);
        (value, moves)
    }

    #[test]
    fn incremental_vectors_equal_fresh_scalars() {
        for (rule, seed) in Rule::ALL.into_iter().flat_map(|rule| (0..6).map(move |seed| (rule, seed))) {
            let network = Weights::default().network(rule);
            let mut running: Option<Evaluator> = None;
            let mut visits = 0;
            walk(rule, seed, |board, position| {
                let running = running.get_or_insert_with(|| {
                    let mut evaluator = Evaluator::new(network.clone(), Instructions::Vector);
                    evaluator.reset(&Position::new(&Board::new(board.size(), rule)));
                    evaluator
                });
                visits += 1;
                if visits % 3 == 0 {
                    let (fresh, mut scalar) =
                        (Position::new(board), Evaluator::new(network.clone(), Instructions::Scalar));
                    scalar.reset(&fresh);
                    assert_eq!(outputs(running, position), outputs(&mut scalar, &fresh), "{rule} {seed}");
                }
            });
        }
    }
}
