//! The network's arithmetic, one number at a time: the reference for the vector code.

use super::network::{ACTIVATION_MAX, Dense, HALF, Kernels, Row, Swap, WIDTH, scale};

#[derive(Clone, Copy, Debug)]
pub struct Scalar;

#[inline(always)]
pub fn activation(sum: i16) -> i16 {
    sum.clamp(0, ACTIVATION_MAX)
}

impl Kernels for Scalar {
    fn swap_rows<const WHITE: bool>(
        self,
        rows: &[Row],
        swaps: &[Swap],
        sums: &mut [Row],
        first_free: usize,
        pooled: &mut Row,
    ) {
        for (slot, swap) in (first_free..).zip(swaps) {
            for channel in 0..WIDTH {
                let source = if WHITE { (channel + HALF) % WIDTH } else { channel };
                let step = rows[usize::from(swap.new)].0[source].wrapping_sub(rows[usize::from(swap.old)].0[source]);
                let before = sums[usize::from(swap.slot)].0[channel];
                let after = before.wrapping_add(step);
                sums[slot].0[channel] = after;
                pooled.0[channel] = pooled.0[channel].wrapping_add(activation(after) - activation(before));
            }
        }
    }

    fn dense<const I: usize, const O: usize>(self, layer: &Dense<I, O>, inputs: &[i16; I]) -> [i16; O] {
        std::array::from_fn(|output| {
            let products = (0..I).map(|input| i32::from(inputs[input]) * i32::from(layer.weight(input, output)));
            let sum = products.fold(layer.bias[output], i32::wrapping_add) >> scale::WEIGHT.ilog2();
            sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16
        })
    }

    fn activated_dot(self, sum: &Row, weights: &Row) -> i32 {
        sum.0.iter().zip(weights.0).map(|(&sum, weight)| i32::from(activation(sum)) * i32::from(weight)).sum()
    }
}
