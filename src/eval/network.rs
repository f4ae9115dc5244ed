//! The quantised network's parameters. `docs/engine.md` describes the design.

use super::situation::Situation;
use crate::board::{Color, Direction};
use crate::pattern::Window;
use crate::rules::Rule;

/// Channels for each point. The first half is about one colour and the second about the other.
pub const WIDTH: usize = 128;
pub const HALF: usize = WIDTH / 2;
/// In each half, this many channels are pooled as they are. The others are squared first (SCReLU), so that one strong
/// point counts for more than several weak ones.
pub const LINEAR: usize = 32;
/// The head's inputs: the pooled channels, and then each colour's regional energies.
pub const INPUTS: usize = WIDTH + 2 * LINEAR;
/// The units in each of the head's two layers.
pub const HIDDEN: usize = 32;
/// Straight lines and diagonals have rows of their own, since they cross their neighbours differently.
pub const ORIENTATIONS: usize = 2;
/// The points that are a knight's move from a stone, as columns and rows. No line reaches them, yet they are near.
pub const KNIGHT_MOVES: [(i32, i32); 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
pub const ACTIVATION_MAX: i16 = 255;
pub const POOLED_MAX: i16 = 16_383;

/// The integer that stands for 1.0 in each kind of number.
pub mod scale {
    pub const ROW: i32 = 64;
    /// What a squared activation is divided by, which makes it half the square.
    pub const SQUARE: i32 = 2 * ROW;
    /// The head's inputs and hidden units. A pooled sum therefore enters the head divided by 8.
    pub const UNIT: i32 = 512;
    /// What the total and the peak of an energy are divided by, to enter the head.
    pub const ENERGIES: [i32; 2] = [512, 128];
    pub const WEIGHT: i32 = 1024;
    /// The value head's output.
    pub const SCORE: i32 = 200;
    /// A score of this much is odds of e to 1, as fitted to self-play results.
    pub const ODDS: i32 = 340;
    /// The upside or downside, as a score, that an output of 0 stands for. Each 1.0 doubles it.
    pub const SWING: i32 = 256;
    /// The most doublings and halvings of that.
    pub const SWING_BITS: i32 = 3;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct WeightRow(pub [i16; WIDTH]);

impl WeightRow {
    pub const ZERO: WeightRow = WeightRow([0; WIDTH]);

    /// The row as `color` sees it: White's halves are swapped.
    #[inline(always)]
    pub fn seen_by(&self, color: Color) -> WeightRow {
        let mut seen = *self;
        if color == Color::White {
            seen.0[..HALF].copy_from_slice(&self.0[HALF..]);
            seen.0[HALF..].copy_from_slice(&self.0[..HALF]);
        }
        seen
    }
}

/// A fully connected layer, with `I` inputs and `O` outputs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Dense<const I: usize, const O: usize> {
    weights: [[i16; O]; I],
    pub bias: [i32; O],
}

impl<const I: usize, const O: usize> Default for Dense<I, O> {
    fn default() -> Self {
        Dense { weights: [[0; O]; I], bias: [0; O] }
    }
}

impl<const I: usize, const O: usize> Dense<I, O> {
    /// By pair of inputs, then by output, then the two of the pair: the order that a vector multiply-add wants.
    #[inline(always)]
    pub(super) fn weights(&self) -> &[i16] {
        self.weights.as_flattened()
    }

    pub(super) fn weights_mut(&mut self) -> &mut [i16] {
        self.weights.as_flattened_mut()
    }

    pub fn weight(&self, input: usize, output: usize) -> i16 {
        self.weights()[(input / 2 * O + output) * 2 + input % 2]
    }

    pub fn set_weight(&mut self, input: usize, output: usize, weight: i16) {
        self.weights_mut()[(input / 2 * O + output) * 2 + input % 2] = weight;
    }
}

/// Turns the pooled channels into a value, and into the weights that rank this position's points.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub first: Dense<INPUTS, HIDDEN>,
    pub second: Dense<HIDDEN, HIDDEN>,
    pub value: Dense<HIDDEN, 1>,
    /// How far a search may raise the value, and how far it may lower it.
    pub swings: [Dense<HIDDEN, 1>; 2],
    pub policy: Dense<HIDDEN, WIDTH>,
}

/// What belongs to one colour: its rows, and the heads for its turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Side {
    /// One for each orientation and line pattern, and a last for a stone that is a knight's move away.
    pub rows: Vec<WeightRow>,
    /// By [`Situation`].
    pub heads: [Head; Situation::ALL.len()],
}

impl Side {
    /// A window without stones adds nothing. All such windows share an orientation's first row.
    pub fn clear_stoneless_rows(&mut self, rule: Rule) {
        self.rows.chunks_exact_mut(Window::pattern_count(rule)).for_each(|rows| rows[0] = WeightRow::ZERO);
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// The rule that it was fitted to.
    pub rule: Rule,
    /// Never positive, so a point that sees no stone adds nothing and board size does not matter.
    pub bias: [i16; HALF],
    /// One for both colours, or Black's and White's for Renju.
    pub sides: Vec<Side>,
}

impl Network {
    pub fn zeroed(rule: Rule) -> Network {
        let side = Side { rows: vec![WeightRow::ZERO; Network::row_count(rule)], heads: Default::default() };
        Network { rule, bias: [0; HALF], sides: vec![side; Network::side_count(rule)] }
    }

    pub fn row_count(rule: Rule) -> usize {
        Network::knight_row(rule) + 1
    }

    #[inline(always)]
    pub fn knight_row(rule: Rule) -> usize {
        ORIENTATIONS * Window::pattern_count(rule)
    }

    /// Where the rows for lines along `direction` start.
    #[inline(always)]
    pub fn first_row(rule: Rule, direction: Direction) -> usize {
        direction as usize / 2 * Window::pattern_count(rule)
    }

    pub fn side_count(rule: Rule) -> usize {
        if rule == Rule::Renju { 2 } else { 1 }
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> &Side {
        &self.sides[(color as usize).min(self.sides.len() - 1)]
    }

    #[inline(always)]
    pub fn head(&self, mover: Color, situation: Situation) -> &Head {
        &self.side(mover).heads[situation as usize]
    }

    /// Adds `score` to Black's values and takes it from White's. Colours that share a side cannot differ, and stay level.
    pub fn favour_black(&mut self, score: i32) {
        let [black, white] = &mut self.sides[..] else { return };
        for (side, score) in [(black, score), (white, -score)] {
            for Head { value, .. } in &mut side.heads {
                value.bias[0] = value.bias[0].saturating_add(score * (scale::UNIT * scale::WEIGHT / scale::SCORE));
            }
        }
    }

    /// This network laid out for another rule, whose windows may be longer or shorter.
    pub fn adapted(self, rule: Rule) -> Network {
        if rule == self.rule {
            return self;
        }
        let mut adapted = Network { bias: self.bias, ..Network::zeroed(rule) };
        let shorten = Window::reach(self.rule) < Window::reach(rule);
        for (side, color) in adapted.sides.iter_mut().zip(Color::BOTH) {
            let source = self.side(color);
            side.heads = source.heads.clone();
            side.rows[Network::knight_row(rule)] = source.rows[Network::knight_row(self.rule)];
            for window in Window::all(Window::reach(rule), false) {
                let known = if shorten { window.shortened() } else { window };
                for direction in [Direction::Across, Direction::Rising] {
                    side.rows[Network::first_row(rule, direction) + window.pattern()] =
                        source.rows[Network::first_row(self.rule, direction) + known.pattern()];
                }
            }
        }
        adapted
    }
}
