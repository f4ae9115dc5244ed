//! The network's arithmetic, one number at a time: the reference for the vector code.

use super::kernels::{Block, Changes, DOTS, Kernels, LANE_OFFSETS, LANES, Update, WIDEST_GAP, steps_of};
use super::network::{ACTIVATION_MAX, Dense, HALF, LINEAR, Network, WeightRow, scale};
use super::regions::{Energies, Tile, regions};
use crate::board::{Color, Direction};
use crate::pattern::{Star, Window};
use crate::rules::Rule;

#[derive(Clone, Copy, Debug)]
pub struct Scalar;

#[inline(always)]
fn activation(sum: i16) -> i16 {
    sum.clamp(0, ACTIVATION_MAX)
}

fn narrowed(number: i32) -> i16 {
    number.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// What a point adds to the pool.
#[inline(always)]
pub fn pooled_share(accumulator: &WeightRow) -> WeightRow {
    let mut share = WeightRow(accumulator.0.map(activation));
    for half in share.0.as_chunks_mut::<HALF>().0 {
        for value in &mut half[LINEAR..] {
            *value = (value.cast_unsigned().wrapping_pow(2) / scale::SQUARE as u16).cast_signed();
        }
    }
    share
}

/// Adds a point's share, or a change in it, to the whole board's pool and to its tile.
#[inline(always)]
pub fn pool(share: &WeightRow, pooled: &mut WeightRow, tile: &mut Tile) {
    pooled.0.iter_mut().zip(share.0).for_each(|(total, share)| *total = total.wrapping_add(share));
    for (totals, half) in tile.0.iter_mut().zip(share.0.as_chunks::<HALF>().0) {
        totals.iter_mut().zip(half).for_each(|(total, share)| *total += share);
    }
}

/// The window from the bit `point` of a line.
fn window(own: u32, enemy: u32, point: u32, reach: u32) -> Window {
    let ahead = [own, enemy].map(|stones: u32| (stones >> (point + 1)) as u16 % 32);
    let behind = [own, enemy].map(|stones: u32| (stones << (32 - point)).reverse_bits() as u16 % 32);
    let [ahead, behind] = [ahead, behind].map(|[own, enemy]| Window::half(own, enemy, reach, false));
    Window::from_halves(ahead.into(), behind.into())
}

impl Kernels for Scalar {
    fn changes(self, star: &Star, mover: Color, rule: Rule) -> Changes {
        let reach = Window::reach(rule).cast_unsigned();
        let mut changes = Changes { old: [[0; LANES]; 2], new: [[0; LANES]; 2], lanes: 0 };
        for lane in (0..LANES).filter(|&lane| steps_of(lane) != 0) {
            let old = Color::BOTH.map(|color| star.stones(color, Direction::ALL[lane / 16]));
            let mut new = old;
            new[mover as usize] |= 1 << Star::CENTRE;
            let point = Star::CENTRE.wrapping_add_signed(steps_of(lane));
            for (own, enemy) in [(0, 1), (1, 0)] {
                let [old, new] = [old, new].map(|stones: [u32; 2]| window(stones[own], stones[enemy], point, reach));
                let row =
                    |window: Window| (Network::first_row(rule, Direction::ALL[lane / 16]) + window.pattern()) as u16;
                (changes.old[own][lane], changes.new[own][lane]) = (row(old), row(new));
                changes.lanes |= u64::from(old != new) << lane;
            }
            changes.lanes &= !(u64::from((old[0] | old[1]) >> point & 1) << lane);
        }
        changes
    }

    fn update(self, update: Update<'_>) {
        let Update { cell, changes, rows, accumulators, slots, first_free, pooled, tiles, tile_of } = update;
        let taken = pooled_share(&accumulators[usize::from(slots[cell.index()])]);
        pool(&WeightRow(taken.0.map(|share| -share)), pooled, &mut tiles[usize::from(tile_of[cell.index()])]);
        for (free, lane) in (first_free..).zip((0..LANES).filter(|lane| changes.lanes >> lane & 1 == 1)) {
            let index = cell.index().wrapping_add_signed(LANE_OFFSETS[lane].into());
            let before = accumulators[usize::from(std::mem::replace(&mut slots[index], free as u16))];
            let mut after = before;
            for (side, color) in Color::BOTH.into_iter().enumerate() {
                let row = |patterns: &[[u16; LANES]; 2]| rows[side][usize::from(patterns[side][lane])].seen_by(color);
                for ((sum, old), new) in after.0.iter_mut().zip(row(&changes.old).0).zip(row(&changes.new).0) {
                    *sum = sum.wrapping_add(new.wrapping_sub(old));
                }
            }
            let (old, new) = (pooled_share(&before).0, pooled_share(&after).0);
            let change = WeightRow(std::array::from_fn(|channel| new[channel] - old[channel]));
            pool(&change, pooled, &mut tiles[usize::from(tile_of[index])]);
            accumulators[free] = after;
        }
    }

    fn energies(self, tiles: &[Tile], side: usize) -> [Energies; 2] {
        [0, 1].map(|color| {
            let [mut totals, mut peaks] = [[0_i32; LINEAR / 2]; 2];
            for region in regions(side) {
                let sum = |channel| region.clone().map(|tile| i32::from(tiles[tile].0[color][channel])).sum::<i32>();
                for (pair, (total, peak)) in totals.iter_mut().zip(&mut peaks).enumerate() {
                    let energy = sum(2 * pair).pow(2) + sum(2 * pair + 1).pow(2);
                    (*total, *peak) = (total.wrapping_add(energy), energy.max(*peak));
                }
            }
            std::array::from_fn(|input| {
                let (kind, pair) = (input / totals.len(), input % totals.len());
                narrowed([totals, peaks][kind][pair] >> scale::ENERGIES[kind].ilog2())
            })
        })
    }

    fn dense<const I: usize, const O: usize>(self, layer: &Dense<I, O>, inputs: &[i16; I]) -> [i16; O] {
        std::array::from_fn(|output| {
            let products = (0..I).map(|input| i32::from(inputs[input]) * i32::from(layer.weight(input, output)));
            narrowed(products.fold(layer.bias[output], i32::wrapping_add) >> scale::WEIGHT.ilog2())
        })
    }

    fn dot<const N: usize>(self, units: &[i16; N], weights: &[i16]) -> i32 {
        units.iter().zip(weights).map(|(&unit, &weight)| i32::from(unit) * i32::from(weight)).fold(0, i32::wrapping_add)
    }

    fn activated_dots(self, sums: [&WeightRow; DOTS], weights: &WeightRow) -> [i32; DOTS] {
        let product = |(&sum, weight): (&i16, i16)| i32::from(activation(sum)) * i32::from(weight);
        sums.map(|sum| sum.0.iter().zip(weights.0).map(product).sum())
    }

    fn softmax(self, logits: &[Block]) -> (i32, u32) {
        let top = logits.as_flattened().iter().copied().max().unwrap_or(i32::MIN);
        let gaps = logits.as_flattened().iter().map(|logit| (top - logit).min(WIDEST_GAP).cast_unsigned());
        (top, gaps.map(|gap| (65_536 - gap % 16 * 2048) >> (gap / 16)).sum())
    }

    fn at_least(self, logits: &Block, least: i32) -> u64 {
        logits.iter().rev().fold(0, |bits, &logit| bits << 1 | u64::from(logit >= least))
    }
}
