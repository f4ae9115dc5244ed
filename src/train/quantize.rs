//! Between a finished floating-point model and the engine's integers.

use super::layout::{Layer, Layout};
use crate::board::Color;
use crate::eval::{Dense, HALF, Network, WIDTH, scale};

const ROW: f32 = scale::ROW as f32;
const WEIGHT: f32 = scale::WEIGHT as f32;
const BIAS: f32 = (scale::WEIGHT * scale::UNIT) as f32;
/// Parameters are kept within this, so that no integer can overflow.
pub const LARGEST_PARAMETER: f32 = 12.0;

/// Rounds the bias and the rows as the engine will, so that training makes up for it.
#[inline(always)]
pub fn round_rows(layout: &Layout, model: &mut [f32]) {
    let (heads, rows) = model.split_at_mut(layout.parts_start);
    for part in [&mut heads[..HALF], rows] {
        part.iter_mut().for_each(|value| *value = (*value * ROW).round_ties_even() / ROW);
    }
}

fn store<const I: usize, const O: usize>(layer: Layer<I, O>, model: &[f32], dense: &mut Dense<I, O>) {
    for (index, &value) in model[layer.range()].iter().enumerate() {
        match (index / O, index % O) {
            (input, output) if input < I => dense.set_weight(input, output, (value * WEIGHT).round() as i16),
            // The engine rounds sums down, which half a unit makes up for.
            (_, output) => dense.bias[output] = (value * BIAS + WEIGHT / 2.0).round() as i32,
        }
    }
}

fn fetch<const I: usize, const O: usize>(layer: Layer<I, O>, model: &mut [f32], dense: &Dense<I, O>) {
    for (index, value) in model[layer.range()].iter_mut().enumerate() {
        *value = match (index / O, index % O) {
            (input, output) if input < I => f32::from(dense.weight(input, output)) / WEIGHT,
            (_, output) => (dense.bias[output] as f32 - WEIGHT / 2.0) / BIAS,
        };
    }
}

pub fn to_network(layout: &Layout, model: &[f32]) -> Network {
    let mut network = Network::zeroed(layout.rule);
    network.bias = std::array::from_fn(|channel| (model[channel] * ROW).round() as i16);
    for ((side, head), color) in network.sides.iter_mut().zip(&layout.heads).zip(Color::BOTH) {
        for (row, values) in side.rows.iter_mut().zip(model[layout.rows(color)].as_chunks::<WIDTH>().0).skip(1) {
            row.0 = values.map(|value| (value * ROW).round() as i16);
        }
        side.clear_stoneless_rows(layout.rule);
        store(head.first, model, &mut side.head.first);
        store(head.second, model, &mut side.head.second);
        store(head.value, model, &mut side.head.value);
        store(head.policy, model, &mut side.head.policy);
    }
    network
}

pub fn from_network(layout: &Layout, network: &Network) -> Vec<f32> {
    let mut model = vec![0.0; layout.finished()];
    model[..HALF].copy_from_slice(&network.bias.map(|bias| f32::from(bias) / ROW));
    for ((side, head), color) in network.sides.iter().zip(&layout.heads).zip(Color::BOTH) {
        for (row, values) in side.rows.iter().zip(model[layout.rows(color)].as_chunks_mut::<WIDTH>().0) {
            *values = row.0.map(|value| f32::from(value) / ROW);
        }
        fetch(head.first, &mut model, &side.head.first);
        fetch(head.second, &mut model, &side.head.second);
        fetch(head.value, &mut model, &side.head.value);
        fetch(head.policy, &mut model, &side.head.policy);
    }
    model
}
