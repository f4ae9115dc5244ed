//! The network's arithmetic in 512-bit vectors, which a narrower CPU takes in parts.
//!
//! All of it is inlined into a function built for one CPU level.

use fearless_simd::{Simd, i16x32, i32x16, prelude::*, u16x32};

use super::kernels::{Block, Changes, DOTS, Kernels, LANE_OFFSETS, LANES, Update, WIDEST_GAP, steps_of};
use super::network::{ACTIVATION_MAX, Dense, HALF, INPUTS, LINEAR, Network, WIDTH, WeightRow, scale};
use super::regions::{Energies, Tile, Tiling};
use crate::board::{Color, Direction};
use crate::pattern::{Cell, Star, Window};
use crate::rules::Rule;

const SHORTS: usize = 32;
const VECTORS: usize = WIDTH / SHORTS;
/// The bit of the stone in a line's fifteen, which run from four points behind it to ten ahead.
const STONE: u16 = 1 << 4;

/// For two directions' lanes, the factor that lifts the five bits beyond each lane's point to the top.
const fn lifts(sign: i32) -> [u16; SHORTS] {
    let mut table = [0; SHORTS];
    let mut lane = 0;
    while lane < SHORTS {
        table[lane] = 1 << (6 - sign * steps_of(lane));
        lane += 1;
    }
    table
}

/// For those lanes, the bit of the point itself: in the line as it is for lanes ahead, and reversed for lanes behind.
const fn points(sign: i32) -> [u16; SHORTS] {
    let mut table = [0; SHORTS];
    let mut lane = 0;
    while lane < SHORTS {
        table[lane] = if sign * steps_of(lane) > 0 { STONE << steps_of(lane).abs() } else { 0 };
        lane += 1;
    }
    table
}

const LIFTS: [[u16; SHORTS]; 2] = [lifts(1), lifts(-1)];
const POINTS: [[u16; SHORTS]; 2] = [points(1), points(-1)];
const USED_LANES: u64 = 0x1f1f_1f1f_1f1f_1f1f;

#[derive(Clone, Copy, Debug)]
pub struct Vectors<S>(pub S);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn load(self, numbers: &[i16], vector: usize) -> i16x32<S> {
        i16x32::from_slice(self.0, &numbers[vector * SHORTS..][..SHORTS])
    }

    #[inline(always)]
    fn activation(self, sum: i16x32<S>) -> i16x32<S> {
        sum.max(0).min(ACTIVATION_MAX)
    }

    #[inline(always)]
    fn pooled_share(self, sum: i16x32<S>, vector: usize) -> i16x32<S> {
        let activation = self.activation(sum);
        if vector * SHORTS % HALF < LINEAR {
            return activation;
        }
        let square: u16x32<S> = (activation * activation).bitcast();
        (square >> scale::SQUARE.ilog2()).bitcast()
    }

    /// Adds a change in one vector of a point's share to the point's tile, if those channels are linear.
    #[inline(always)]
    fn add_to_tile(self, tile: &mut Tile, vector: usize, change: i16x32<S>) {
        const { assert!(LINEAR == SHORTS) };
        if (vector * SHORTS).is_multiple_of(HALF) {
            let totals = &mut tile.0[vector * SHORTS / HALF];
            (self.load(totals, 0) + change).store_slice(totals);
        }
    }

    /// Halves the lanes of each by adding them in pairs, and interleaves the two.
    #[inline(always)]
    fn merge(self, even: i32x16<S>, odd: i32x16<S>) -> i32x16<S> {
        even.zip_low(odd) + even.zip_high(odd)
    }

    /// One colour's stones along two directions, each spread over its lanes: as they are, and reversed.
    #[inline(always)]
    fn spread(self, star: &Star, color: Color, pair: usize) -> [u16x32<S>; 2] {
        let (low, high) =
            (star.stones(color, Direction::ALL[2 * pair]), star.stones(color, Direction::ALL[2 * pair + 1]));
        let reversed = (low & 0x7fff | (high & 0x7fff) << 16).reverse_bits() >> 1;
        [self.splat_pair(low >> 6, high >> 6), self.splat_pair(reversed >> 16, reversed)]
    }

    #[inline(always)]
    fn splat_pair(self, low: u32, high: u32) -> u16x32<S> {
        self.0.combine_u16x16(self.0.splat_u16x16(low as u16), self.0.splat_u16x16(high as u16))
    }

    /// [`crate::pattern::Window::half`] for each lane, looking one way.
    #[inline(always)]
    fn halves(self, own: u16x32<S>, enemy: u16x32<S>, way: usize, reach: u32) -> u16x32<S> {
        let lifts = u16x32::from_slice(self.0, &LIFTS[way]);
        let (own, blocked) = ((own * lifts) >> 11, ((enemy * lifts) >> 11) | (1 << reach));
        let in_view = blocked ^ (blocked - 1);
        (own | blocked) & in_view
    }

    /// [`crate::pattern::Window::pattern`] for each lane.
    #[inline(always)]
    fn patterns(self, own: [u16x32<S>; 2], enemy: [u16x32<S>; 2], reach: u32) -> u16x32<S> {
        let (ahead, behind) = (self.halves(own[0], enemy[0], 0, reach), self.halves(own[1], enemy[1], 1, reach));
        let (low, high) = (ahead.min(behind), ahead.max(behind));
        // Windows without stones share one row, which so stays in the cache.
        let has_stones = (low & (low - 1) | high & (high - 1)).simd_ne(0);
        has_stones.select(((high * (high - 1)) >> 1) + low - 1, self.0.splat_u16x32(0))
    }
}

impl<S: Simd> Kernels for Vectors<S> {
    #[inline(always)]
    fn changes(self, star: &Star, mover: Color, rule: Rule) -> Changes {
        let reach = Window::reach(rule).cast_unsigned();
        let mut changes = Changes { old: [[0; LANES]; 2], new: [[0; LANES]; 2], lanes: 0 };
        let black_stone = if mover == Color::Black { STONE } else { 0 };
        let white_stone = STONE - black_stone;
        for pair in 0..2 {
            let (black, white) = (self.spread(star, Color::Black, pair), self.spread(star, Color::White, pair));
            let new_black = [black[0] | black_stone, black[1] | black_stone];
            let new_white = [white[0] | white_stone, white[1] | white_stone];
            let old = [self.patterns(black, white, reach), self.patterns(white, black, reach)];
            let new = [self.patterns(new_black, new_white, reach), self.patterns(new_white, new_black, reach)];
            let first_row = Network::first_row(rule, Direction::ALL[2 * pair]) as u16;
            for side in 0..2 {
                (old[side] + first_row).store_slice(&mut changes.old[side][pair * SHORTS..][..SHORTS]);
                (new[side] + first_row).store_slice(&mut changes.new[side][pair * SHORTS..][..SHORTS]);
            }
            let taken = (black[0] | white[0]) & u16x32::from_slice(self.0, &POINTS[0])
                | (black[1] | white[1]) & u16x32::from_slice(self.0, &POINTS[1]);
            let differs = ((old[0] ^ new[0]) | (old[1] ^ new[1])).simd_ne(0);
            changes.lanes |= (differs & taken.simd_eq(0)).to_bitmask() << (pair * SHORTS);
        }
        changes.lanes &= USED_LANES;
        changes
    }

    #[inline(always)]
    fn update(self, update: Update<'_>) {
        let Update { cell, changes, rows, accumulators, slots, first_free, pooled, tiles, tile_of } = update;
        let taken = &accumulators[usize::from(slots[cell.index()])].0;
        let mut totals = [self.0.splat_i16x32(0); VECTORS];
        for (vector, total) in totals.iter_mut().enumerate() {
            let change = -self.pooled_share(self.load(taken, vector), vector);
            *total = self.load(&pooled.0, vector) + change;
            self.add_to_tile(&mut tiles[usize::from(tile_of[cell.index()])], vector, change);
        }
        let (mut lanes, mut free) = (changes.lanes, first_free);
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            let index = cell.index().wrapping_add_signed(LANE_OFFSETS[lane].into()) % Cell::COUNT;
            let slot = usize::from(std::mem::replace(&mut slots[index], free as u16));
            let tile = &mut tiles[usize::from(tile_of[index])];
            let (old_black, new_black) = (usize::from(changes.old[0][lane]), usize::from(changes.new[0][lane]));
            let (old_white, new_white) = (usize::from(changes.old[1][lane]), usize::from(changes.new[1][lane]));
            for (vector, total) in totals.iter_mut().enumerate() {
                let swapped = (vector + VECTORS / 2) % VECTORS;
                let black = self.load(&rows[0][new_black].0, vector) - self.load(&rows[0][old_black].0, vector);
                let white = self.load(&rows[1][new_white].0, swapped) - self.load(&rows[1][old_white].0, swapped);
                let before = self.load(&accumulators[slot].0, vector);
                let after = before + black + white;
                after.store_slice(&mut accumulators[free].0[vector * SHORTS..][..SHORTS]);
                let change = self.pooled_share(after, vector) - self.pooled_share(before, vector);
                *total += change;
                self.add_to_tile(tile, vector, change);
            }
            free += 1;
        }
        for (vector, total) in totals.iter().enumerate() {
            total.store_slice(&mut pooled.0[vector * SHORTS..][..SHORTS]);
        }
    }

    #[inline(always)]
    fn energies(self, tiles: &[Tile], side: usize) -> [Energies; 2] {
        static OFF_BOARD: [Tile; Tiling::LONGEST_SIDE] = [Tile::ZERO; _];
        let simd = self.0;
        let [mut totals, mut peaks] = [[simd.splat_i32x16(0); 2]; 2];
        let mut add_region = |color: usize, sum: i16x32<S>| {
            let energy = simd.pairwise_dot_product_i16x32(sum, sum);
            (totals[color], peaks[color]) = (totals[color] + energy, peaks[color].max(energy));
        };
        // A separable box filter: two rows are added, and then two neighbours of that sum.
        let mut below = &OFF_BOARD[..side];
        for row in 0..=side {
            let above = tiles.get(row * side..(row + 1) * side).unwrap_or(&OFF_BOARD[..side]);
            let mut left = [simd.splat_i16x32(0); 2];
            for (below, above) in below.iter().zip(above) {
                for (color, left) in left.iter_mut().enumerate() {
                    let right = self.load(&below.0[color], 0) + self.load(&above.0[color], 0);
                    add_region(color, std::mem::replace(left, right) + right);
                }
            }
            add_region(0, left[0]);
            add_region(1, left[1]);
            below = above;
        }
        let (mut energies, [total_shift, peak_shift]) = ([[0; _]; 2], scale::ENERGIES.map(i32::ilog2));
        for (color, energies) in energies.iter_mut().enumerate() {
            simd.saturating_narrow_i32x16(totals[color] >> total_shift, peaks[color] >> peak_shift)
                .store_slice(energies);
        }
        energies
    }

    #[inline(always)]
    fn dense<const I: usize, const O: usize>(self, layer: &Dense<I, O>, inputs: &[i16; I]) -> [i16; O] {
        /// Running sums for each output, so that one multiply-add need not wait for the last.
        const CHAINS: usize = 4;
        const { assert!(O.is_multiple_of(SHORTS) && I.is_multiple_of(SHORTS) && I <= INPUTS) };
        let (simd, mut outputs) = (self.0, [0; O]);
        // In narrower registers so many sums would spill.
        let chains = if S::i16s::LEN == SHORTS { CHAINS } else { CHAINS / 2 };
        let mut pairs = [0; INPUTS / 2];
        for vector in 0..I / SHORTS {
            self.load(inputs, vector).bitcast::<i32x16<S>>().store_slice(&mut pairs[vector * 16..][..16]);
        }
        // Left in memory, each pair is broadcast by its load, where the optimiser would shuffle it out of a register.
        let pairs = std::hint::black_box(&pairs);
        for vector in 0..O / SHORTS {
            let mut sums = [[simd.splat_i32x16(0); 2]; CHAINS];
            for round in 0..I / 2 / chains {
                for (chain, sums) in sums[..chains].iter_mut().enumerate() {
                    let pair = round * chains + chain;
                    let both: i16x32<S> = simd.splat_i32x16(pairs[pair]).bitcast();
                    for (half, sum) in sums.iter_mut().enumerate() {
                        let weights = self.load(layer.weights(), (pair * O / SHORTS + vector) * 2 + half);
                        *sum += simd.pairwise_dot_product_i16x32(both, weights);
                    }
                }
            }
            let mut totals = [simd.splat_i32x16(0); 2];
            for (half, total) in totals.iter_mut().enumerate() {
                let bias = i32x16::from_slice(simd, &layer.bias[(2 * vector + half) * 16..][..16]);
                *total =
                    (bias + sums[0][half] + sums[1][half] + (sums[2][half] + sums[3][half])) >> scale::WEIGHT.ilog2();
            }
            simd.saturating_narrow_i32x16(totals[0], totals[1]).store_slice(&mut outputs[vector * SHORTS..][..SHORTS]);
        }
        outputs
    }

    #[inline(always)]
    fn dot<const N: usize>(self, units: &[i16; N], weights: &[i16]) -> i32 {
        let mut sums = self.0.splat_i32x16(0);
        for vector in 0..N / SHORTS {
            sums += self.0.pairwise_dot_product_i16x32(self.load(units, vector), self.load(weights, vector));
        }
        sums.reduce_sum()
    }

    #[inline(always)]
    fn activated_dots(self, accumulators: [&WeightRow; DOTS], weights: &WeightRow) -> [i32; DOTS] {
        #[cfg(target_arch = "x86_64")]
        if let Some(dots) = super::bytes::activated_dots(self.0, accumulators, weights) {
            return dots;
        }
        let (simd, mut totals) = (self.0, [self.0.splat_i32x16(0); DOTS]);
        for (total, accumulator) in totals.iter_mut().zip(accumulators) {
            for vector in 0..VECTORS {
                let activations = self.activation(self.load(&accumulator.0, vector));
                *total += simd.pairwise_dot_product_i16x32(activations, self.load(&weights.0, vector));
            }
        }
        // A transposed reduction: after two interleavings, every fourth lane belongs to the same point.
        let merged = self.merge(self.merge(totals[0], totals[2]), self.merge(totals[1], totals[3]));
        let (low, high) = simd.split_i32x16(merged);
        let (low, high) = simd.split_i32x8(low + high);
        (low + high).into()
    }

    #[inline(always)]
    fn softmax(self, logits: &[Block]) -> (i32, u32) {
        let (mut tops, mut totals) = (self.0.splat_i32x16(i32::MIN), self.0.splat_i32x16(0));
        for block in logits {
            tops = tops.max(i32x16::from_slice(self.0, block));
        }
        let top = tops.reduce_max();
        for block in logits {
            let gaps = (self.0.splat_i32x16(top) - i32x16::from_slice(self.0, block)).min(WIDEST_GAP);
            totals += (self.0.splat_i32x16(65_536) - ((gaps & 15) << 11)) >> (gaps >> 4);
        }
        (top, totals.reduce_sum().cast_unsigned())
    }

    #[inline(always)]
    fn at_least(self, logits: &Block, least: i32) -> u64 {
        i32x16::from_slice(self.0, logits).simd_ge(least).to_bitmask()
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::eval::kernels::BYTE_WEIGHT_MAX;
    use crate::eval::scalar::Scalar;

    /// What the policy asks of `kernels`.
    #[inline(always)]
    fn answers(
        kernels: impl Kernels,
        sums: &[WeightRow; DOTS],
        weights: &WeightRow,
        logits: &[Block],
    ) -> [i64; DOTS + 3] {
        let ([a, b, c, d], (top, total)) = (kernels.activated_dots(sums.each_ref(), weights), kernels.softmax(logits));
        [a.into(), b.into(), c.into(), d.into(), top.into(), total.into(), kernels.at_least(&logits[0], 0) as i64]
    }

    #[test]
    fn the_policy_is_the_same_in_each_width_even_at_the_limits() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for spread in [20, 300, i16::MAX].repeat(20) {
            let sums: [WeightRow; DOTS] =
                [(); _].map(|()| WeightRow([(); _].map(|()| rng.random_range(-spread..=spread))));
            let weights = WeightRow(
                [(); _].map(|()| rng.random_range(-spread..=spread).clamp(-BYTE_WEIGHT_MAX, BYTE_WEIGHT_MAX)),
            );
            let logits: [Block; 3] = [(); _].map(|()| [(); _].map(|()| rng.random_range(-spread..=spread).into()));
            let wanted = answers(Scalar, &sums, &weights, &logits);
            assert_eq!(dispatch!(Level::new(), simd => answers(Vectors(simd), &sums, &weights, &logits)), wanted);
            #[cfg(target_arch = "x86_64")]
            {
                let avx2 = Level::new().as_avx2().map(|simd| answers(Vectors(simd), &sums, &weights, &logits));
                let sse2 = Level::new().as_sse2().map(|simd| answers(Vectors(simd), &sums, &weights, &logits));
                assert!([avx2, sse2].into_iter().flatten().all(|found| found == wanted));
            }
        }
    }
}
