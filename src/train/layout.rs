//! Where each parameter lives in one flat vector, and how the pattern rows are made from them.
//!
//! A row is the sum of a frozen base, its own part, and parts that it shares with every pattern of the
//! same shape and of the same four nearest points. Sharing lets a rare pattern learn from common ones.

use std::ops::Range;

use crate::board::Color;
use crate::eval::{HALF, HIDDEN, Network, WIDTH};
use crate::pattern::{Shape, ShapeTable, Window};
use crate::rules::Rule;

/// A layer's weights, by input and then output, followed by its biases.
#[derive(Clone, Copy, Debug)]
pub struct Layer<const INPUTS: usize, const OUTPUTS: usize>(usize);

impl<const INPUTS: usize, const OUTPUTS: usize> Layer<INPUTS, OUTPUTS> {
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.0..self.0 + (INPUTS + 1) * OUTPUTS
    }
}

#[derive(Clone, Copy, Debug)]
pub struct HeadLayout {
    pub first: Layer<WIDTH, HIDDEN>,
    pub second: Layer<HIDDEN, HIDDEN>,
    pub value: Layer<HIDDEN, 1>,
    pub policy: Layer<HIDDEN, WIDTH>,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub rule: Rule,
    pub patterns: usize,
    /// The first [`HALF`] parameters are the bias, and the heads follow.
    pub heads: Vec<HeadLayout>,
    /// Where the row parts start. The patterns' own parts come first, in the order of the rows.
    pub parts_start: usize,
    /// For each row, the shared parts that it includes, by their number among all parts.
    pub shared: Vec<Vec<usize>>,
    pub shape_parts: Range<usize>,
}

impl Layout {
    pub fn new(rule: Rule) -> Layout {
        let (patterns, sides) = (Window::pattern_count(rule), Network::side_count(rule));
        let (mut heads, mut end) = (Vec::new(), HALF);
        for _ in 0..sides {
            let first = Layer(end);
            let second = Layer(first.range().end);
            let value = Layer(second.range().end);
            let policy = Layer(value.range().end);
            end = policy.range().end;
            heads.push(HeadLayout { first, second, value, policy });
        }
        let short_patterns = if rule == Rule::Freestyle { 0 } else { Window::pattern_count(Rule::Freestyle) };
        let first_shape = sides * (patterns + short_patterns);
        let mut shared = vec![Vec::new(); sides * patterns];
        for (side, color) in Color::BOTH.into_iter().enumerate().take(sides) {
            for window in Window::all(Window::reach(rule), false).filter(|window| window.has_stones()) {
                let mut parts =
                    vec![first_shape + side * Shape::COUNT + ShapeTable::of(rule, color).get(window) as usize];
                if short_patterns > 0 && window.shortened().has_stones() {
                    parts.push(sides * patterns + side * short_patterns + window.shortened().pattern());
                }
                shared[side * patterns + window.pattern()] = parts;
            }
        }
        Layout {
            rule,
            patterns,
            heads,
            parts_start: end,
            shared,
            shape_parts: first_shape..first_shape + sides * Shape::COUNT,
        }
    }

    /// The number of parameters.
    pub fn total(&self) -> usize {
        self.part(self.shape_parts.end).start
    }

    /// The number of values in a model that is ready to run: the bias, the heads and the finished rows.
    pub fn finished(&self) -> usize {
        self.part(self.shared.len()).start
    }

    #[inline(always)]
    pub fn part(&self, number: usize) -> Range<usize> {
        self.parts_start + number * WIDTH..self.parts_start + (number + 1) * WIDTH
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> usize {
        (color as usize).min(self.heads.len() - 1)
    }

    /// The rows of `color` in a finished model.
    #[inline(always)]
    pub fn rows(&self, color: Color) -> Range<usize> {
        self.part(self.side(color) * self.patterns).start..self.part((self.side(color) + 1) * self.patterns).start
    }

    /// Adds the parts up into a finished model.
    #[inline(always)]
    pub fn assemble(&self, parameters: &[f32], base: &[f32], model: &mut [f32]) {
        model.iter_mut().zip(parameters).zip(base).for_each(|((value, own), base)| *value = own + base);
        for (row, parts) in self.shared.iter().enumerate() {
            for &part in parts {
                add(&mut model[self.part(row)], &parameters[self.part(part)]);
            }
        }
    }

    /// Extends a finished model's gradient, which fills the start of `gradient`, to the shared parts.
    #[inline(always)]
    pub fn share_out(&self, gradient: &mut [f32]) {
        let (own, shared) = gradient.split_at_mut(self.finished());
        shared.fill(0.0);
        for (row, parts) in self.shared.iter().enumerate() {
            for &part in parts {
                add(&mut shared[(part - self.shared.len()) * WIDTH..][..WIDTH], &own[self.part(row)]);
            }
        }
    }
}

#[inline(always)]
pub fn add(sums: &mut [f32], more: &[f32]) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}
