//! Plain shape tables in the form of a network: the player that the first generation learns from.

use super::network::{HALF, Head, Network, scale};
use crate::board::Color;
use crate::pattern::{Shape, ShapeTable, Window};
use crate::rules::Rule;

/// Channel 0 adds up a point's shapes; channel 1 counts only what exceeds one good shape.
const CHANNEL_BIASES: [i16; 2] = [0, -44];

fn worth(shape: Shape) -> i16 {
    match shape {
        Shape::Dead | Shape::One | Shape::Foul => 0,
        Shape::Two => 4,
        Shape::OpenTwo => 12,
        Shape::Three => 16,
        Shape::OpenThree => 40,
        Shape::Four => 36,
        Shape::OpenFour => 90,
        Shape::Five => 160,
    }
}

pub fn network(rule: Rule) -> Network {
    let mut network = Network::zeroed(rule);
    network.bias[..2].copy_from_slice(&CHANNEL_BIASES);
    for (side, color) in network.sides.iter_mut().zip(Color::BOTH) {
        let shapes = ShapeTable::of(rule, color);
        for window in Window::all(Window::reach(rule), false).filter(|window| window.has_stones()) {
            for rows in side.rows.chunks_exact_mut(Window::pattern_count(rule)) {
                rows[window.pattern()].0[..2].fill(worth(shapes.get(window)));
            }
        }
        // Each channel of the mover and of the opponent: its weight in the value and in the policy.
        let channels = [(0, 1.6, 6.0), (1, 4.0, -1.0), (HALF, -1.3, 5.0), (HALF + 1, -1.5, -1.0)];
        let mut head = Head::default();
        for (unit, (channel, value, policy)) in channels.into_iter().enumerate() {
            head.first.set_weight(channel, unit, scale::WEIGHT as i16);
            head.second.set_weight(unit, unit, scale::WEIGHT as i16);
            head.value.set_weight(unit, 0, (value * f64::from(scale::WEIGHT)) as i16);
            head.policy.bias[channel] = (policy * f64::from(scale::WEIGHT * scale::UNIT)) as i32;
        }
        side.heads.fill(head);
    }
    network
}
