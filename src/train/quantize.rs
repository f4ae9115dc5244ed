//! Between a finished floating-point model and the engine's integers.

use super::layout::{Layer, NetworkLayout};
use crate::eval::{Dense, Network, WIDTH, scale};

const ROW: f32 = scale::ROW as f32;
const WEIGHT: f32 = scale::WEIGHT as f32;
const BIAS: f32 = (scale::WEIGHT * scale::UNIT) as f32;

/// Rounds the bias and the rows as the engine will, so that training makes up for it. The bias is never positive.
#[inline(always)]
pub fn round_rows(layout: &NetworkLayout, model: &mut [f32]) {
    model[layout.bias.clone()].iter_mut().for_each(|bias| *bias = bias.min(0.0));
    for range in layout.sides.iter().map(|side| &side.rows).chain([&layout.bias]) {
        model[range.clone()].iter_mut().for_each(|value| *value = (*value * ROW).round_ties_even() / ROW);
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

pub fn to_network(layout: &NetworkLayout, model: &[f32]) -> Network {
    let mut network = Network::zeroed(layout.rule);
    network.bias = std::array::from_fn(|channel| (model[layout.bias.start + channel] * ROW).round() as i16);
    for (side, place) in network.sides.iter_mut().zip(&layout.sides) {
        for (row, values) in side.rows.iter_mut().zip(model[place.rows.clone()].as_chunks::<WIDTH>().0) {
            row.0 = values.map(|value| (value * ROW).round() as i16);
        }
        side.clear_stoneless_rows(layout.rule);
        for (head, place) in side.heads.iter_mut().zip(place.heads) {
            store(place.first, model, &mut head.first);
            store(place.second, model, &mut head.second);
            store(place.value, model, &mut head.value);
            place.swings.into_iter().zip(&mut head.swings).for_each(|(layer, swing)| store(layer, model, swing));
            store(place.policy, model, &mut head.policy);
        }
    }
    network
}

pub fn from_network(layout: &NetworkLayout, network: &Network, model: &mut [f32]) {
    model[layout.bias.clone()].copy_from_slice(&network.bias.map(|bias| f32::from(bias) / ROW));
    for (side, place) in network.sides.iter().zip(&layout.sides) {
        for (row, values) in side.rows.iter().zip(model[place.rows.clone()].as_chunks_mut::<WIDTH>().0) {
            *values = row.0.map(|value| f32::from(value) / ROW);
        }
        for (head, place) in side.heads.iter().zip(place.heads) {
            fetch(place.first, model, &head.first);
            fetch(place.second, model, &head.second);
            fetch(place.value, model, &head.value);
            place.swings.into_iter().zip(&head.swings).for_each(|(layer, swing)| fetch(layer, model, swing));
            fetch(place.policy, model, &head.policy);
        }
    }
}
