//! The network in floating point: the loss of one position, and its gradient.

use std::f32::consts::LN_2;
use std::ops::AddAssign;

use fearless_simd::{Simd, f32x16, prelude::*};
use serde::Serialize;

use super::features::{Feature, Features, UNSEEN};
use super::floats::{Floats, LANES, add, add_scaled, add_vectors, dot, exp2, load, store, zeros};
use super::layout::{HeadLayout, Layer, NetworkLayout};
use super::regions::Regions;
use super::samples::{Sample, Stone};
use crate::board::{Color, Size};
use crate::eval::{ACTIVATION_MAX, HALF, HIDDEN, INPUTS, LINEAR, POOLED_MAX, Tiling, WIDTH, scale};

type Channels = [f32; WIDTH];

const VECTORS: usize = WIDTH / LANES;
const VECTORS_IN_HALF: usize = HALF / LANES;
const MOST_POINTS: usize = (Size::LARGEST * Size::LARGEST).next_multiple_of(LANES);
const ROW: f32 = scale::ROW as f32;
const SQUARE_STEPS: f32 = ROW * ROW / scale::SQUARE as f32;
const CEILING: f32 = ACTIVATION_MAX as f32 / ROW;
const POOLING: f32 = ROW / scale::UNIT as f32;
const INPUT_CEILING: f32 = POOLED_MAX as f32 / scale::UNIT as f32;
const LOGIT_PER_VALUE: f32 = scale::SCORE as f32 / scale::ODDS as f32;
/// How much the policy's loss counts beside the value's.
const POLICY_WEIGHT: f32 = 0.06;
/// The same for the swings.
const SWING_WEIGHT: f32 = 0.3;
/// The share of searches that move the value further than its upside, and the share for its downside.
const SWING_TAIL: f32 = 0.1;

/// Cross-entropies in nats, and the share of positions whose best move the policy puts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Loss {
    pub value: f64,
    pub policy: f64,
    pub top_move: f64,
}

impl Loss {
    #[cfg(test)]
    pub fn total(self) -> f64 {
        self.value + f64::from(POLICY_WEIGHT) * self.policy
    }

    pub(super) fn mean(self, count: usize) -> Loss {
        let count = count.max(1) as f64;
        Loss { value: self.value / count, policy: self.policy / count, top_move: self.top_move / count }
    }
}

impl AddAssign for Loss {
    fn add_assign(&mut self, more: Loss) {
        (self.value, self.policy, self.top_move) =
            (self.value + more.value, self.policy + more.policy, self.top_move + more.top_move);
    }
}

/// One position's way through the network, kept for the backward pass. Channels are in the mover's order.
#[derive(Debug)]
pub struct Pass {
    features: Features,
    /// Each point's activations.
    points: Floats,
    /// Each point's logit; then the loss's slope along it.
    logits: Floats,
    regions: Box<Regions>,
    inputs: [f32; INPUTS],
    first: [f32; HIDDEN],
    second: [f32; HIDDEN],
    ranking: Channels,
    pub value_logit: f32,
    /// The loss's slope along the upside and the downside.
    swing_slopes: [f32; 2],
    /// Squares are rounded down to this many steps for each unit, as the engine does. The gradient ignores that.
    pub square_steps: f32,
}

#[inline(always)]
fn apply<S: Simd, const I: usize, const O: usize>(
    simd: S,
    layer: Layer<I, O>,
    model: &[f32],
    inputs: &[f32; I],
) -> [f32; O] {
    let rows = model[layer.range()].as_chunks::<O>().0;
    let mut outputs = rows[I];
    for (row, &input) in rows.iter().zip(inputs) {
        add_scaled(simd, &mut outputs, row, input);
    }
    outputs
}

/// Adds a layer's gradient and returns that of its inputs, which is 0 where a rectifier cut them off.
#[inline(always)]
fn backpropagate<S: Simd, const I: usize, const O: usize>(
    simd: S,
    layer: Layer<I, O>,
    (model, gradient): (&[f32], &mut [f32]),
    inputs: &[f32; I],
    slopes: &[f32; O],
) -> [f32; I] {
    let (weights, sums) = (model[layer.range()].as_chunks::<O>().0, gradient[layer.range()].as_chunks_mut::<O>().0);
    add(simd, &mut sums[I], slopes);
    let mut earlier = [0.0; I];
    for index in 0..I {
        add_scaled(simd, &mut sums[index], slopes, inputs[index]);
        earlier[index] = dot(simd, &weights[index], slopes) * f32::from(inputs[index] > 0.0);
    }
    earlier
}

/// Where a feature's row has the mover's half of the channels, and where the other half.
#[inline(always)]
fn halves(layout: &NetworkLayout, feature: Feature, mover: Color) -> [usize; 2] {
    let start = layout.side(feature.color).rows.start + usize::from(feature.row) * WIDTH;
    let swap = usize::from(feature.color != mover) * HALF;
    [start + swap, start + HALF - swap]
}

#[inline(always)]
const fn is_squared(vector: usize) -> bool {
    vector * LANES % HALF >= LINEAR
}

#[inline(always)]
fn rectified<const UNITS: usize>(mut units: [f32; UNITS]) -> [f32; UNITS] {
    units.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { 0.0 });
    units
}

/// Quantile regression: the pinball loss's slope, for a swing in doublings and a search that `moved` the log odds so far.
#[inline(always)]
fn swing_slope(swing: f32, moved: f32) -> f32 {
    let (most, usual) = (scale::SWING_BITS as f32, scale::SWING as f32 / scale::ODDS as f32);
    let is_exceeded = swing < -most || (swing < most && moved > usual * swing.exp2());
    SWING_WEIGHT * (SWING_TAIL - f32::from(is_exceeded))
}

impl Pass {
    pub fn new() -> Pass {
        Pass {
            features: Features::new(),
            points: zeros(MOST_POINTS * WIDTH),
            logits: zeros(MOST_POINTS),
            regions: Box::new(Regions::new()),
            inputs: [0.0; _],
            first: [0.0; _],
            second: [0.0; _],
            ranking: [0.0; _],
            value_logit: 0.0,
            swing_slopes: [0.0; 2],
            square_steps: SQUARE_STEPS,
        }
    }

    #[inline(always)]
    pub fn forward<S: Simd>(
        &mut self,
        simd: S,
        layout: &NetworkLayout,
        model: &[f32],
        sample: &Sample,
        stones: &[Stone],
    ) -> Loss {
        self.features.read(sample.rule, sample.size, stones);
        self.regions.begin(Tiling::of(sample.size));
        let (steps, half_step) = (self.square_steps, 0.5 / self.square_steps);
        let (bias, mut pooled) = (&model[layout.bias.clone()][..HALF], [f32x16::splat(simd, 0.0); VECTORS]);
        // A point at a time, so that its accumulator stays in registers.
        for (point, sight) in self.points.as_chunks_mut::<WIDTH>().0.iter_mut().zip(self.features.sights()) {
            let mut sums = [f32x16::splat(simd, 0.0); VECTORS];
            for &feature in sight.features() {
                let [own, other] = halves(layout, feature, sample.mover);
                let (own, other) = (&model[own..][..HALF], &model[other..][..HALF]);
                for vector in 0..VECTORS_IN_HALF {
                    sums[vector] += load(simd, own, vector);
                    sums[VECTORS_IN_HALF + vector] += load(simd, other, vector);
                }
            }
            let tile = &mut self.regions.tiles[usize::from(sight.tile)];
            for (vector, total) in pooled.iter_mut().enumerate() {
                let (half, in_half) = (vector / VECTORS_IN_HALF, vector % VECTORS_IN_HALF);
                let activation = (sums[vector] + load(simd, bias, in_half)).max(0.0).min(CEILING);
                store(activation, point, vector);
                if is_squared(vector) {
                    *total += (activation * activation * steps).floor() * half_step;
                } else {
                    *total += activation;
                    store(load(simd, &tile[half], in_half) + activation, &mut tile[half], in_half);
                }
            }
        }
        for (vector, &total) in pooled.iter().enumerate() {
            store((total * POOLING).min(INPUT_CEILING), &mut self.inputs, vector);
        }
        let energies = self.regions.forward(simd);
        for (input, energy) in self.inputs[WIDTH..].iter_mut().zip(energies.as_flattened()) {
            *input = energy.min(INPUT_CEILING);
        }
        let head = layout.head(sample);
        self.first = rectified(apply(simd, head.first, model, &self.inputs));
        self.second = rectified(apply(simd, head.second, model, &self.first));
        self.ranking = apply(simd, head.policy, model, &self.second);
        self.value_logit = self.output(simd, head.value, model) * LOGIT_PER_VALUE;
        for (way, sign) in [1.0, -1.0].into_iter().enumerate() {
            let swing = self.output(simd, head.swings[way], model);
            let moved = sample.searched.map(|searched| sign * (searched - self.value_logit));
            self.swing_slopes[way] = moved.map_or(0.0, |moved| swing_slope(swing, moved));
        }
        let logit = f64::from(self.value_logit);
        let value = logit.max(0.0) - logit * f64::from(sample.value) + (-logit.abs()).exp().ln_1p();
        Loss { value, ..self.policy_loss(simd, sample) }
    }

    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, layer: Layer<HIDDEN, 1>, model: &[f32]) -> f32 {
        let weights = &model[layer.range()];
        dot(simd, &self.second, weights) + weights[HIDDEN]
    }

    /// A softmax over all empty points, in which one that sees no stone has the logit 0.
    #[inline(always)]
    fn policy_loss<S: Simd>(&mut self, simd: S, sample: &Sample) -> Loss {
        let seen = self.features.slots;
        let logits = &mut self.logits[..seen.next_multiple_of(LANES)];
        logits[seen..].fill(f32::MIN);
        let mut top = 0.0_f32;
        for (logit, point) in logits[..seen].iter_mut().zip(self.points.as_chunks::<WIDTH>().0) {
            *logit = dot(simd, point, &self.ranking);
            top = if *logit > top { *logit } else { top };
        }
        let targets = sample.policy.map(|(index, share)| {
            let slot = Some(self.features.slot_of[usize::from(index)]).filter(|&slot| slot != UNSEEN).map(usize::from);
            (slot, slot.map_or(0.0, |slot| logits[slot]), f32::from(share) / f32::from(u16::MAX))
        });
        let mut totals = f32x16::splat(simd, 0.0);
        for vector in 0..logits.len() / LANES {
            // The floor keeps the gradients out of the slow subnormal range.
            let odds = exp2((load(simd, logits, vector) - top).max(-40.0));
            store(odds, logits, vector);
            totals += odds;
        }
        let unseen = sample.size.area() - usize::from(sample.stone_count) - seen;
        let total = totals.reduce_sum() + unseen as f32 * (-top).exp2();
        let (weight, certainty) = (targets.iter().map(|&(_, _, share)| share).sum::<f32>(), top + total.log2());
        logits.iter_mut().for_each(|odds| *odds *= weight / total);
        let mut bits = 0.0;
        for (slot, logit, share) in targets {
            bits += share * (certainty - logit);
            slot.into_iter().for_each(|slot| logits[slot] -= share);
        }
        Loss { value: 0.0, policy: f64::from(bits * LN_2), top_move: f64::from(targets[0].1 == top) }
    }

    /// Adds the gradient of the last forward pass's total loss.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &mut self,
        simd: S,
        layout: &NetworkLayout,
        model: &[f32],
        sample: &Sample,
        gradient: &mut [f32],
    ) {
        let (seen, mut ranking_slopes) = (self.features.slots, [0.0; WIDTH]);
        for (slope, point) in self.logits[..seen].iter_mut().zip(self.points.as_chunks::<WIDTH>().0) {
            *slope *= POLICY_WEIGHT * LN_2;
            add_scaled(simd, &mut ranking_slopes, point, *slope);
        }
        let input_slopes = self.backward_head(simd, layout.head(sample), (model, gradient), sample, &ranking_slopes);
        self.regions.backward(simd, input_slopes[WIDTH..].as_chunks().0);
        let pooled_slopes: Channels = std::array::from_fn(|channel| input_slopes[channel] * POOLING);
        let (zero, mut bias_slopes) = (f32x16::splat(simd, 0.0), [f32x16::splat(simd, 0.0); VECTORS_IN_HALF]);
        let points = self.points.as_chunks::<WIDTH>().0.iter().zip(&self.logits[..]);
        for ((point, &logit_slope), sight) in points.zip(self.features.sights()) {
            let (tile_slopes, mut slopes) = (&self.regions.tiles[usize::from(sight.tile)], [zero; VECTORS]);
            for (vector, slope) in slopes.iter_mut().enumerate() {
                let (half, in_half) = (vector / VECTORS_IN_HALF, vector % VECTORS_IN_HALF);
                let (activation, pooled_slopes) = (load(simd, point, vector), load(simd, &pooled_slopes, vector));
                let through_pools = match is_squared(vector) {
                    true => pooled_slopes * activation,
                    false => pooled_slopes + load(simd, &tile_slopes[half], in_half),
                };
                let is_live = activation.simd_gt(0.0) & activation.simd_lt(CEILING);
                *slope = is_live.select(through_pools + load(simd, &self.ranking, vector) * logit_slope, zero);
                bias_slopes[in_half] += *slope;
            }
            for &feature in sight.features() {
                let [own, other] = halves(layout, feature, sample.mover);
                add_vectors(simd, &mut gradient[own..][..HALF], &slopes[..VECTORS_IN_HALF]);
                add_vectors(simd, &mut gradient[other..][..HALF], &slopes[VECTORS_IN_HALF..]);
            }
        }
        add_vectors(simd, &mut gradient[layout.bias.clone()], &bias_slopes);
    }

    #[inline(always)]
    fn backward_head<S: Simd>(
        &self,
        simd: S,
        head: HeadLayout,
        (model, gradient): (&[f32], &mut [f32]),
        sample: &Sample,
        ranking_slopes: &Channels,
    ) -> [f32; INPUTS] {
        let value_slope = (1.0 / (1.0 + (-self.value_logit).exp()) - sample.value) * LOGIT_PER_VALUE;
        let mut slopes = backpropagate(simd, head.policy, (model, gradient), &self.second, ranking_slopes);
        let ([upside, downside], [up_slope, down_slope]) = (head.swings, self.swing_slopes);
        for (layer, slope) in [(head.value, value_slope), (upside, up_slope), (downside, down_slope)] {
            let (sums, weights) = (&mut gradient[layer.range()], &model[layer.range()]);
            add_scaled(simd, &mut sums[..HIDDEN], &self.second, slope);
            sums[HIDDEN] += slope;
            for unit in 0..HIDDEN {
                slopes[unit] += slope * weights[unit] * f32::from(self.second[unit] > 0.0);
            }
        }
        let slopes = backpropagate(simd, head.second, (model, gradient), &self.first, &slopes);
        let mut slopes = backpropagate(simd, head.first, (model, gradient), &self.inputs, &slopes);
        for (slope, &input) in slopes.iter_mut().zip(&self.inputs) {
            *slope *= f32::from(input < INPUT_CEILING);
        }
        slopes
    }
}
