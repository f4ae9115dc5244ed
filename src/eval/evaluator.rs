//! Runs the network on a position, catching up with its moves only when asked for a value.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::estimate::Estimate;
use super::kernels::{BYTE_WEIGHT_MAX, DOTS, KNIGHT_LANES, Kernels, LANES, NO_SLOT, Slots, Update, slot_in_lane};
use super::network::{HALF, HIDDEN, INPUTS, LINEAR, Network, POOLED_MAX, WIDTH, WeightRow, scale};
use super::policy::{LOGIT_PER_BIT, Policy, Surprise};
use super::regions::{Tile, Tiling};
use super::scalar::{Scalar, pool, pooled_share};
use super::simd::Vectors;
use super::situation::Situation;
use crate::board::{Color, Direction, Size};
use crate::pattern::{Cell, CellSet, Position, Turn};

/// What a dot product with the policy's weights is shifted by, to give a logit.
const LOGIT_SHIFT: u32 = (scale::ROW * scale::UNIT / LOGIT_PER_BIT).ilog2();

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
#[repr(C)]
struct Frame {
    pooled: WeightRow,
    slots: Slots,
    /// The last hidden layer and the head that it is in, once the position has been valued.
    hidden: Option<([i16; HIDDEN], Situation)>,
    slots_used: usize,
    serial: u64,
}

impl Frame {
    const EMPTY: Frame = Frame { pooled: WeightRow::ZERO, slots: [NO_SLOT; _], hidden: None, slots_used: 0, serial: 0 };
}

/// Accumulators are never overwritten: a move takes new slots, so taking it back only returns to an earlier frame.
#[derive(Clone, Debug)]
pub struct Evaluator {
    network: Arc<Network>,
    level: Option<Level>,
    accumulators: Vec<WeightRow>,
    /// Those past `depth` are kept to be written over.
    frames: Vec<Frame>,
    depth: usize,
    tiling: Tiling,
    tile_of: [u8; Cell::COUNT],
    /// Those of each frame in turn.
    tiles: Vec<Tile>,
    policy: Policy,
}

impl Evaluator {
    pub fn new(network: Arc<Network>, instructions: Instructions) -> Evaluator {
        let level = (instructions == Instructions::Vector).then(Level::new);
        Evaluator {
            network,
            level,
            accumulators: Vec::new(),
            frames: vec![Frame::EMPTY],
            depth: 0,
            tiling: Tiling::of(Size::default()),
            tile_of: [0; _],
            tiles: Vec::new(),
            policy: Policy::default(),
        }
    }

    /// Starts from `position`, which has no turns played on it yet.
    pub fn reset(&mut self, position: &Position) {
        match self.level {
            Some(level) => dispatch!(level, _simd => self.refresh(position)),
            None => self.refresh(position),
        }
    }

    #[inline(always)]
    fn refresh(&mut self, position: &Position) {
        let (mut root, bias) =
            (Frame::EMPTY, WeightRow(std::array::from_fn(|channel| self.network.bias[channel % HALF])));
        self.accumulators.resize(self.accumulators.len().max(position.size().area()), WeightRow::ZERO);
        self.tiling = Tiling::of(position.size());
        self.tiles.resize(self.tiles.len().max(self.tiling.count()), Tile::ZERO);
        self.tiles[..self.tiling.count()].fill(Tile::ZERO);
        for cell in position.free().iter() {
            let mut sum = bias;
            for color in Color::BOTH {
                for direction in Direction::ALL {
                    let rows = &self.network.side(color).rows[Network::first_row(self.network.rule, direction)..];
                    add_row(&mut sum, &rows[position.window(cell, color, direction).pattern()], color);
                }
            }
            (root.slots[cell.index()], self.accumulators[root.slots_used]) = (root.slots_used as u16, sum);
            root.slots_used += 1;
        }
        for (stone, color) in position.stones() {
            let row = &self.network.side(color).rows[Network::knight_row(self.network.rule)];
            for lane in KNIGHT_LANES {
                if let Some(slot) = slot_in_lane(&root.slots, stone, lane) {
                    add_row(&mut self.accumulators[slot], row, color);
                }
            }
        }
        for (cell, sum) in position.free().iter().zip(&self.accumulators) {
            let tile = self.tiling.tile(cell.point());
            self.tile_of[cell.index()] = tile as u8;
            pool(&pooled_share(sum), &mut root.pooled, &mut self.tiles[tile]);
        }
        (self.frames[0], self.depth) = (root, 0);
    }

    pub fn estimate(&mut self, position: &mut Position) -> Estimate {
        match self.level {
            Some(level) => dispatch!(level, simd => self.estimate_with(Vectors(simd), position)),
            None => self.estimate_with(Scalar, position),
        }
    }

    /// The score for the side to move.
    pub fn value(&mut self, position: &mut Position) -> i32 {
        self.estimate(position).value
    }

    /// Sets each move's logit.
    pub fn rank(&mut self, position: &mut Position, moves: &mut [(Cell, i32)]) {
        self.policy.cells.iter_mut().zip(&*moves).for_each(|(index, (cell, _))| *index = cell.index() as u16);
        self.policy.count = moves.len();
        match self.level {
            Some(level) => dispatch!(level, simd => self.rank_with(Vectors(simd), position, None, |_| 0)),
            None => self.rank_with(Scalar, position, None, |_| 0),
        }
        moves.iter_mut().zip(&self.policy.logits).for_each(|(ranked, &logit)| ranked.1 = logit);
    }

    /// Those of `moves` that are no more surprising than `limit`. `bias` is added to a logit, by [`Cell::index`].
    #[inline]
    pub fn policy(
        &mut self,
        position: &mut Position,
        situation: Situation,
        moves: &CellSet,
        bias: impl Fn(usize) -> i32,
        limit: Surprise,
    ) -> &Policy {
        match self.level {
            Some(level) => {
                dispatch!(level, simd => self.policy_with(Vectors(simd), position, situation, moves, bias, limit))
            }
            None => self.policy_with(Scalar, position, situation, moves, bias, limit),
        }
        &self.policy
    }

    /// Catches up with the position, and runs the head as far as its last hidden layer. A `known` situation spares
    /// the search for a threat.
    #[inline(always)]
    fn hidden(
        &mut self,
        kernels: impl Kernels,
        position: &mut Position,
        known: Option<Situation>,
    ) -> ([i16; HIDDEN], Situation) {
        let turns = position.turns();
        self.depth = self.depth.min(turns.len());
        while self.depth > 0 && self.frames[self.depth].serial != turns[self.depth - 1].serial {
            self.depth -= 1;
        }
        for turn in &turns[self.depth..] {
            self.advance(kernels, turn);
        }
        let frame = &mut self.frames[self.depth];
        if let Some(hidden) = frame.hidden {
            return hidden;
        }
        let (mover, count, mut inputs) = (position.to_move(), self.tiling.count(), [0; INPUTS]);
        let energies = kernels.energies(&self.tiles[self.depth * count..][..count], self.tiling.side);
        inputs[..WIDTH].copy_from_slice(&frame.pooled.seen_by(mover).0);
        inputs[WIDTH..][..LINEAR].copy_from_slice(&energies[mover as usize]);
        inputs[WIDTH + LINEAR..].copy_from_slice(&energies[!mover as usize]);
        for input in &mut inputs {
            *input = input.cast_unsigned().min(POOLED_MAX.cast_unsigned()).cast_signed();
        }
        let situation = known.unwrap_or_else(|| Situation::of(position));
        let head = self.network.head(mover, situation);
        let first = rectified(kernels.dense(&head.first, &inputs));
        *frame.hidden.insert((rectified(kernels.dense(&head.second, &first)), situation))
    }

    #[inline(always)]
    fn estimate_with(&mut self, kernels: impl Kernels, position: &mut Position) -> Estimate {
        let (hidden, situation) = self.hidden(kernels, position, None);
        Estimate::read(kernels, self.network.head(position.to_move(), situation), &hidden, situation)
    }

    /// Sets the logits of the policy's list.
    #[inline(always)]
    fn rank_with(
        &mut self,
        kernels: impl Kernels,
        position: &mut Position,
        known: Option<Situation>,
        bias: impl Fn(usize) -> i32,
    ) {
        let ((hidden, situation), mover) = (self.hidden(kernels, position, known), position.to_move());
        let mut weights = WeightRow(kernels.dense(&self.network.head(mover, situation).policy, &hidden)).seen_by(mover);
        let exponent = round_to_bytes(&mut weights);
        let (slots, Policy { cells, logits, count, .. }) = (&self.frames[self.depth].slots, &mut self.policy);
        let first = cells[0];
        cells[*count..][..DOTS].fill(first);
        let groups = cells.as_chunks::<DOTS>().0.iter().zip(logits.as_chunks_mut::<DOTS>().0);
        for (cells, logits) in groups.take(count.div_ceil(DOTS)) {
            let index = |point: usize| usize::from(cells[point]) % Cell::COUNT;
            let row = |point: usize| &self.accumulators[usize::from(slots[index(point)])];
            let dots = kernels.activated_dots([row(0), row(1), row(2), row(3)], &weights);
            for point in 0..DOTS {
                logits[point] = bias(index(point)) + (dots[point] >> (LOGIT_SHIFT - exponent));
            }
        }
    }

    #[inline(always)]
    fn policy_with(
        &mut self,
        kernels: impl Kernels,
        position: &mut Position,
        situation: Situation,
        moves: &CellSet,
        bias: impl Fn(usize) -> i32,
        limit: Surprise,
    ) {
        self.policy.list(moves);
        self.rank_with(kernels, position, Some(situation), bias);
        self.policy.keep_within(kernels, limit);
    }

    #[inline(always)]
    fn advance(&mut self, kernels: impl Kernels, turn: &Turn) {
        self.depth += 1;
        if self.frames.len() == self.depth {
            self.frames.push(Frame::EMPTY);
        }
        let [before, frame] = &mut self.frames[self.depth - 1..=self.depth] else { return };
        frame.slots = before.slots;
        frame.pooled = before.pooled;
        (frame.slots_used, frame.serial, frame.hidden) = (before.slots_used, turn.serial, None);
        let count = self.tiling.count();
        self.tiles.resize(self.tiles.len().max((self.depth + 1) * count), Tile::ZERO);
        let (tiles_before, tiles) = self.tiles[(self.depth - 1) * count..][..2 * count].split_at_mut(count);
        tiles.copy_from_slice(tiles_before);
        let Some(star) = &turn.star else { return };
        if self.accumulators.len() < frame.slots_used + LANES {
            self.accumulators.resize(frame.slots_used + LANES, WeightRow::ZERO);
        }
        let mut changes = kernels.changes(star, turn.mover, self.network.rule);
        changes.add_knight_moves(star.cell, turn.mover, Network::knight_row(self.network.rule), &frame.slots);
        kernels.update(Update {
            cell: star.cell,
            changes: &changes,
            rows: [&self.network.side(Color::Black).rows, &self.network.side(Color::White).rows],
            accumulators: &mut self.accumulators,
            slots: &mut frame.slots,
            first_free: frame.slots_used,
            pooled: &mut frame.pooled,
            tiles,
            tile_of: &self.tile_of,
        });
        frame.slots[star.cell.index()] = NO_SLOT;
        frame.slots_used += changes.lanes.count_ones() as usize;
    }
}

#[inline(always)]
fn add_row(sum: &mut WeightRow, row: &WeightRow, color: Color) {
    sum.0.iter_mut().zip(row.seen_by(color).0).for_each(|(sum, more)| *sum = sum.wrapping_add(more));
}

/// Block floating point: divides the weights by the least power of 2 that makes bytes of them, and returns its exponent.
#[inline(always)]
fn round_to_bytes(weights: &mut WeightRow) -> u32 {
    let mut bits: i16 = 0;
    for &weight in &weights.0 {
        bits |= weight ^ weight >> 15;
    }
    let exponent = i16::BITS - (bits / BYTE_WEIGHT_MAX).leading_zeros();
    for weight in &mut weights.0 {
        *weight = weight.saturating_add(1 << exponent >> 1) >> exponent;
    }
    exponent
}

#[inline(always)]
fn rectified<const UNITS: usize>(mut units: [i16; UNITS]) -> [i16; UNITS] {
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

    fn outputs(evaluator: &mut Evaluator, position: &mut Position) -> (Estimate, Vec<(Cell, i32)>) {
        let mut moves: Vec<(Cell, i32)> = position.free().iter().map(|cell| (cell, 0)).collect();
        let estimate = evaluator.estimate(position);
        evaluator.rank(position, &mut moves);
        (estimate, moves)
    }

    #[test]
    fn favouring_black_moves_renju_values_for_both_colours_and_no_others() {
        for (rule, gain) in [(Rule::Renju, -35), (Rule::Freestyle, 0)] {
            let plain = Weights::default().network(rule);
            let mut favouring = Network::clone(&plain);
            favouring.favour_black(-35);
            let mut evaluators = [plain, favouring.into()].map(|network| Evaluator::new(network, Instructions::Vector));
            walk(rule, 1, |board, _| {
                let mut position = Position::new(board);
                let [before, after] = evaluators.each_mut().map(|evaluator| {
                    evaluator.reset(&position);
                    evaluator.value(&mut position)
                });
                let wanted = if position.to_move() == Color::Black { gain } else { -gain };
                assert!((after - before - wanted).abs() <= 1, "{rule}: {before} and {after}");
            });
        }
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
                    let (mut fresh, mut scalar) =
                        (Position::new(board), Evaluator::new(network.clone(), Instructions::Scalar));
                    scalar.reset(&fresh);
                    assert_eq!(outputs(running, position), outputs(&mut scalar, &mut fresh), "{rule} {seed}");
                }
            });
        }
    }
}
