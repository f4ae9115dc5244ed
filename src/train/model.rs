//! The network in floating point: the loss of one position, and its gradient.

use std::f32::consts::LN_2;
use std::ops::AddAssign;

use serde::Serialize;

use super::features::{Features, UNSEEN};
use super::layout::{HeadLayout, Layer, Layout, add};
use super::samples::{Sample, Stone};
use crate::eval::{ACTIVATION_MAX, HALF, HIDDEN, POOLED_MAX, WIDTH, scale};

type Channels = [f32; WIDTH];

const CEILING: f32 = ACTIVATION_MAX as f32 / scale::ROW as f32;
const POOLING: f32 = scale::ROW as f32 / scale::UNIT as f32;
const INPUT_CEILING: f32 = POOLED_MAX as f32 / scale::UNIT as f32;
const LOGIT_PER_VALUE: f32 = scale::SCORE as f32 / scale::ODDS as f32;
/// How much the policy's loss counts beside the value's.
const POLICY_WEIGHT: f32 = 0.12;

/// Cross-entropies in nats, and the share of positions whose best move the policy puts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Loss {
    pub value: f64,
    pub policy: f64,
    pub top_move: f64,
}

impl Loss {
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

/// One position's way through the network, kept for the way back. Channels are in the mover's order.
#[derive(Debug)]
pub struct Pass {
    features: Features,
    /// Each point's activations; on the way back, the gradient of its sum.
    points: Vec<Channels>,
    /// Each point's logit; then the loss's slope along it.
    logits: Vec<f32>,
    inputs: Channels,
    first: [f32; HIDDEN],
    second: [f32; HIDDEN],
    ranking: Channels,
    pub value_logit: f32,
}

#[inline(always)]
fn dot(left: &[f32], right: &[f32]) -> f32 {
    // Eight running sums, so that the compiler may use vectors without reordering additions.
    let mut lanes = [0.0; 8];
    for (left, right) in left.chunks(8).zip(right.chunks(8)) {
        lanes.iter_mut().zip(left).zip(right).for_each(|((lane, left), right)| *lane += left * right);
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

#[inline(always)]
fn apply<const I: usize, const O: usize>(layer: Layer<I, O>, model: &[f32], inputs: &[f32; I]) -> [f32; O] {
    let rows = model[layer.range()].as_chunks::<O>().0;
    let mut outputs = rows[I];
    for (row, input) in rows.iter().zip(inputs) {
        outputs.iter_mut().zip(row).for_each(|(output, weight)| *output += weight * input);
    }
    outputs
}

/// Adds a layer's gradient and returns that of its inputs, which is 0 where a rectifier cut them off.
#[inline(always)]
fn retrace<const I: usize, const O: usize>(
    layer: Layer<I, O>,
    model: &[f32],
    gradient: &mut [f32],
    inputs: &[f32; I],
    slopes: &[f32; O],
) -> [f32; I] {
    let (weights, sums) = (model[layer.range()].as_chunks::<O>().0, gradient[layer.range()].as_chunks_mut::<O>().0);
    add(&mut sums[I], slopes);
    let mut earlier = [0.0; I];
    for index in (0..I).filter(|&index| inputs[index] > 0.0) {
        sums[index].iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope * inputs[index]);
        earlier[index] = dot(&weights[index], slopes);
    }
    earlier
}

#[inline(always)]
fn add_channels(sum: &mut Channels, more: &Channels, swapped: bool) {
    let (mut total, more) = (*sum, *more);
    if swapped {
        add(&mut total[..HALF], &more[HALF..]);
        add(&mut total[HALF..], &more[..HALF]);
    } else {
        add(&mut total, &more);
    }
    *sum = total;
}

#[inline(always)]
fn rectified(mut units: [f32; HIDDEN]) -> [f32; HIDDEN] {
    units.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { 0.0 });
    units
}

impl Pass {
    pub fn new(layout: &Layout) -> Pass {
        let (features, points, logits) = (Features::new(layout.rule), Vec::new(), Vec::new());
        Pass {
            features,
            points,
            logits,
            inputs: [0.0; _],
            first: [0.0; _],
            second: [0.0; _],
            ranking: [0.0; _],
            value_logit: 0.0,
        }
    }

    #[inline(always)]
    pub fn forward(&mut self, layout: &Layout, model: &[f32], sample: &Sample, stones: &[Stone]) -> Loss {
        self.features.read(sample.size, stones);
        self.points.clear();
        self.points.resize(self.features.slots, std::array::from_fn(|channel| model[channel % HALF]));
        for (color, swapped) in [(sample.mover, false), (!sample.mover, true)] {
            let rows = model[layout.rows(color)].as_chunks::<WIDTH>().0;
            for feature in &self.features.by_color[color] {
                add_channels(&mut self.points[usize::from(feature.slot)], &rows[usize::from(feature.pattern)], swapped);
            }
        }
        let mut pooled = [0.0; WIDTH];
        for point in &mut self.points {
            for (sum, total) in point.iter_mut().zip(&mut pooled) {
                *sum = sum.clamp(0.0, CEILING);
                *total += *sum;
            }
        }
        self.inputs = pooled.map(|total| (total * POOLING).min(INPUT_CEILING));
        let head = layout.heads[layout.side(sample.mover)];
        self.first = rectified(apply(head.first, model, &self.inputs));
        self.second = rectified(apply(head.second, model, &self.first));
        self.ranking = apply(head.policy, model, &self.second);
        self.value_logit = apply(head.value, model, &self.second)[0] * LOGIT_PER_VALUE;
        let logit = f64::from(self.value_logit);
        let value = logit.max(0.0) - logit * f64::from(sample.value) + (-logit.abs()).exp().ln_1p();
        Loss { value, ..self.policy_loss(sample) }
    }

    /// A softmax over all empty points, in which one that sees no stone has the logit 0.
    #[inline(always)]
    fn policy_loss(&mut self, sample: &Sample) -> Loss {
        self.logits.resize(self.points.len(), 0.0);
        let mut top = 0.0_f32;
        for (logit, point) in self.logits.iter_mut().zip(&self.points) {
            *logit = dot(point, &self.ranking);
            top = top.max(*logit);
        }
        let targets = sample.policy.map(|(index, share)| {
            let slot = Some(self.features.slot_of[usize::from(index)]).filter(|&slot| slot != UNSEEN).map(usize::from);
            (slot, slot.map_or(0.0, |slot| self.logits[slot]), f32::from(share) / f32::from(u16::MAX))
        });
        let unseen = sample.size.area() - usize::from(sample.stone_count) - self.points.len();
        let mut total = unseen as f32 * (-top).exp2();
        for logit in &mut self.logits {
            // The floor keeps the gradients out of the slow subnormal range.
            *logit = (*logit - top).max(-40.0).exp2();
            total += *logit;
        }
        let weight: f32 = targets.iter().map(|&(_, _, share)| share).sum();
        self.logits.iter_mut().for_each(|odds| *odds *= weight / total);
        let mut bits = 0.0;
        for (slot, logit, share) in targets {
            bits += share * (top + total.log2() - logit);
            slot.into_iter().for_each(|slot| self.logits[slot] -= share);
        }
        Loss { value: 0.0, policy: f64::from(bits * LN_2), top_move: f64::from(targets[0].1 == top) }
    }

    /// Adds the gradient of the last forward pass's total loss.
    #[inline(always)]
    pub fn backward(&mut self, layout: &Layout, model: &[f32], sample: &Sample, gradient: &mut [f32]) {
        let mut ranking_slopes = [0.0; WIDTH];
        for (slope, point) in self.logits.iter_mut().zip(&self.points) {
            *slope *= POLICY_WEIGHT * LN_2;
            ranking_slopes.iter_mut().zip(point).for_each(|(sum, activation)| *sum += *slope * activation);
        }
        let pooled_slopes =
            self.retrace_head(layout.heads[layout.side(sample.mover)], model, sample, gradient, &ranking_slopes);
        let (ranking, mut bias_slopes) = (self.ranking, [0.0; WIDTH]);
        for (point, &slope) in self.points.iter_mut().zip(&self.logits) {
            for channel in 0..WIDTH {
                let is_live = (point[channel] > 0.0) & (point[channel] < CEILING);
                point[channel] = if is_live { pooled_slopes[channel] + slope * ranking[channel] } else { 0.0 };
                bias_slopes[channel] += point[channel];
            }
        }
        bias_slopes.chunks(HALF).for_each(|half| add(&mut gradient[..HALF], half));
        for (color, swapped) in [(sample.mover, false), (!sample.mover, true)] {
            let rows = gradient[layout.rows(color)].as_chunks_mut::<WIDTH>().0;
            for feature in &self.features.by_color[color] {
                add_channels(&mut rows[usize::from(feature.pattern)], &self.points[usize::from(feature.slot)], swapped);
            }
        }
    }

    #[inline(always)]
    fn retrace_head(
        &self,
        head: HeadLayout,
        model: &[f32],
        sample: &Sample,
        gradient: &mut [f32],
        ranking_slopes: &Channels,
    ) -> Channels {
        let value_slope = (1.0 / (1.0 + (-self.value_logit).exp()) - sample.value) * LOGIT_PER_VALUE;
        let mut slopes = retrace(head.value, model, gradient, &self.second, &[value_slope]);
        add(&mut slopes, &retrace(head.policy, model, gradient, &self.second, ranking_slopes));
        let slopes = retrace(head.second, model, gradient, &self.first, &slopes);
        let slopes = retrace(head.first, model, gradient, &self.inputs, &slopes);
        std::array::from_fn(
            |channel| if self.inputs[channel] < INPUT_CEILING { slopes[channel] * POOLING } else { 0.0 },
        )
    }
}
