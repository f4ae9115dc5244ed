//! The network's arithmetic in vectors. All of it is inlined into a function built for one CPU level.

use fearless_simd::{Simd, i16x16, i32x8, prelude::*};

use super::network::{ACTIVATION_MAX, Dense, HALF, Kernels, Row, Swap, WIDTH, scale};

const LANES: usize = 16;
const VECTORS: usize = WIDTH / LANES;

#[derive(Clone, Copy, Debug)]
pub struct Vectors<S>(pub S);

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn load(self, numbers: &[i16], vector: usize) -> i16x16<S> {
        i16x16::from_slice(self.0, &numbers[vector * LANES..][..LANES])
    }

    #[inline(always)]
    fn activation(self, sum: i16x16<S>) -> i16x16<S> {
        self.0.min_i16x16(self.0.max_i16x16(sum, self.0.splat_i16x16(0)), self.0.splat_i16x16(ACTIVATION_MAX))
    }
}

impl<S: Simd> Kernels for Vectors<S> {
    #[inline(always)]
    fn swap_rows<const WHITE: bool>(
        self,
        rows: &[Row],
        swaps: &[Swap],
        sums: &mut [Row],
        first_free: usize,
        pooled: &mut Row,
    ) {
        let mut totals = [self.0.splat_i16x16(0); VECTORS];
        for (vector, total) in totals.iter_mut().enumerate() {
            *total = self.load(&pooled.0, vector);
        }
        for (slot, swap) in (first_free..).zip(swaps) {
            let (old, new) = (&rows[usize::from(swap.old)].0, &rows[usize::from(swap.new)].0);
            for (vector, total) in totals.iter_mut().enumerate() {
                let source = if WHITE { (vector + HALF / LANES) % VECTORS } else { vector };
                let before = self.load(&sums[usize::from(swap.slot)].0, vector);
                let after = before + (self.load(new, source) - self.load(old, source));
                after.store_slice(&mut sums[slot].0[vector * LANES..][..LANES]);
                *total += self.activation(after) - self.activation(before);
            }
        }
        for (vector, total) in totals.iter().enumerate() {
            total.store_slice(&mut pooled.0[vector * LANES..][..LANES]);
        }
    }

    #[inline(always)]
    fn dense<const I: usize, const O: usize>(self, layer: &Dense<I, O>, inputs: &[i16; I]) -> [i16; O] {
        const { assert!(O.is_multiple_of(LANES) && O <= WIDTH) };
        let simd = self.0;
        let mut sums = [simd.splat_i32x8(0); WIDTH / 8];
        for (vector, sum) in sums[..O / 8].iter_mut().enumerate() {
            *sum = i32x8::from_slice(simd, &layer.bias[vector * 8..][..8]);
        }
        for (pair, weights) in inputs.as_chunks::<2>().0.iter().zip(&layer.weights[..I / 2]) {
            let ([a, b], [c, d]) = (pair[0].to_ne_bytes(), pair[1].to_ne_bytes());
            let both: i16x16<S> = simd.splat_i32x8(i32::from_ne_bytes([a, b, c, d])).bitcast();
            for (vector, sum) in sums[..O / 8].iter_mut().enumerate() {
                *sum += simd.pairwise_dot_product_i16x16(both, self.load(weights.as_flattened(), vector));
            }
        }
        let (mut outputs, shift) = ([0; O], scale::WEIGHT.ilog2());
        for vector in 0..O / LANES {
            let (low, high) = (simd.shr_i32x8(sums[2 * vector], shift), simd.shr_i32x8(sums[2 * vector + 1], shift));
            simd.saturating_narrow_i32x8(low, high).store_slice(&mut outputs[vector * LANES..][..LANES]);
        }
        outputs
    }

    #[inline(always)]
    fn activated_dot(self, sum: &Row, weights: &Row) -> i32 {
        let mut total = self.0.splat_i32x8(0);
        for vector in 0..VECTORS {
            let activations = self.activation(self.load(&sum.0, vector));
            total += self.0.pairwise_dot_product_i16x16(activations, self.load(&weights.0, vector));
        }
        self.0.reduce_sum_i32x8(total)
    }
}
