//! Where each parameter lives in one flat vector, and how a model is made from them.
//!
//! A weight is the sum of a frozen base, its own part, and parts that it shares. Every rule and colour shares its heads,
//! and a row shares with all patterns of its shape, and with those that also have its four nearest points each way.
//! So a rare pattern learns from common ones, and each rule from the games of the others.

use std::collections::HashMap;
use std::ops::Range;

use fearless_simd::Simd;

use super::floats::{LANES, add};
use super::samples::Sample;
use crate::board::Color;
use crate::eval::{HALF, HIDDEN, INPUTS, Network, ORIENTATIONS, Situation, WIDTH};
use crate::pattern::{Shape, ShapeTable, Window};
use crate::rules::Rule;

/// A layer's weights, by input and then output, followed by its biases.
#[derive(Clone, Copy, Debug)]
pub struct Layer<const I: usize, const O: usize>(usize);

impl<const I: usize, const O: usize> Layer<I, O> {
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.0..self.0 + (I + 1) * O
    }
}

#[derive(Clone, Copy, Debug)]
pub struct HeadLayout {
    pub first: Layer<INPUTS, HIDDEN>,
    pub second: Layer<HIDDEN, HIDDEN>,
    pub policy: Layer<HIDDEN, WIDTH>,
    pub value: Layer<HIDDEN, 1>,
    pub swings: [Layer<HIDDEN, 1>; 2],
}

impl HeadLayout {
    fn at(start: usize) -> HeadLayout {
        let first = Layer(start);
        let second = Layer(first.range().end);
        let policy = Layer(second.range().end);
        let value = Layer(policy.range().end);
        let upside = Layer(value.range().end);
        HeadLayout { first, second, policy, value, swings: [upside, Layer(upside.range().end)] }
    }

    pub fn range(self) -> Range<usize> {
        self.first.0..self.swings[1].range().end.next_multiple_of(LANES)
    }
}

#[derive(Clone, Debug)]
pub struct SideLayout {
    /// By [`Situation`].
    pub heads: [HeadLayout; Situation::ALL.len()],
    pub rows: Range<usize>,
}

/// The weights of one rule's network.
#[derive(Clone, Debug)]
pub struct NetworkLayout {
    pub rule: Rule,
    pub bias: Range<usize>,
    pub sides: Vec<SideLayout>,
}

impl NetworkLayout {
    #[inline(always)]
    pub fn side(&self, color: Color) -> &SideLayout {
        &self.sides[(color as usize).min(self.sides.len() - 1)]
    }

    #[inline(always)]
    pub fn head(&self, sample: &Sample) -> HeadLayout {
        self.side(sample.mover).heads[sample.situation as usize]
    }

    pub fn range(&self) -> Range<usize> {
        self.bias.start..self.side(Color::White).rows.end
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Bias,
    /// The head of one situation, or of all.
    Head(Option<Situation>),
    Shape(u8),
    /// A shape with a pattern of four points each way.
    Near(u8, usize),
    /// A shape in one orientation.
    Oriented(u8, usize),
    Knight,
}

/// A stretch of the model that includes a shared part.
#[derive(Clone, Debug)]
struct Link {
    own: Range<usize>,
    shared: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub networks: Vec<NetworkLayout>,
    /// The length of a model. The parameters start with its weights' own parts, and the shared ones follow.
    pub model_length: usize,
    pub length: usize,
    /// The shared parts, in the order that they lie in.
    pub parts: Vec<(Part, Range<usize>)>,
    links: Vec<Link>,
}

impl Layout {
    pub fn new(rules: &[Rule]) -> Layout {
        let (mut layout, mut wanted) = (Layout::default(), Vec::<(Part, Range<usize>)>::new());
        for &rule in rules {
            let mut network = NetworkLayout { rule, bias: layout.reserve(HALF), sides: Vec::new() };
            wanted.push((Part::Bias, network.bias.clone()));
            for color in Color::BOTH.into_iter().take(Network::side_count(rule)) {
                let heads = Situation::ALL.map(|situation| {
                    let head = HeadLayout::at(layout.length);
                    let own = layout.reserve(head.range().len());
                    wanted.extend([(Part::Head(None), own.clone()), (Part::Head(Some(situation)), own)]);
                    head
                });
                let rows = layout.reserve(Network::row_count(rule) * WIDTH);
                for (row, part) in row_parts(rule, color) {
                    wanted.push((part, rows.start + row * WIDTH..rows.start + (row + 1) * WIDTH));
                }
                network.sides.push(SideLayout { heads, rows });
            }
            layout.networks.push(network);
        }
        layout.model_length = layout.length;
        let mut starts: HashMap<Part, usize> = HashMap::new();
        for (part, own) in wanted {
            let shared = *starts.entry(part).or_insert_with(|| {
                let range = layout.reserve(own.len());
                layout.parts.push((part, range.clone()));
                range.start
            });
            layout.links.push(Link { own, shared });
        }
        layout
    }

    fn reserve(&mut self, length: usize) -> Range<usize> {
        self.length += length;
        self.length - length..self.length
    }

    /// The heads that all sides share, first that of all situations. The shared rows follow the last.
    pub fn shared_heads(&self) -> impl Iterator<Item = HeadLayout> {
        let heads = self.parts.iter().filter(|(part, _)| matches!(part, Part::Head(_)));
        heads.map(|(_, range)| HeadLayout::at(range.start))
    }

    /// Adds the parts up into a model.
    #[inline(always)]
    pub fn assemble<S: Simd>(&self, simd: S, parameters: &[f32], base: &[f32], model: &mut [f32]) {
        model.iter_mut().zip(parameters).zip(base).for_each(|((weight, own), base)| *weight = own + base);
        for link in &self.links {
            add(simd, &mut model[link.own.clone()], &parameters[link.shared..]);
        }
    }

    /// Extends a model's gradient, which fills the start of `gradient`, to the shared parts.
    #[inline(always)]
    pub fn share_out<S: Simd>(&self, simd: S, gradient: &mut [f32]) {
        let (own, shared) = gradient.split_at_mut(self.model_length);
        shared.fill(0.0);
        for link in &self.links {
            add(simd, &mut shared[link.shared - self.model_length..][..link.own.len()], &own[link.own.clone()]);
        }
    }
}

/// Each row that stands for a stone, with each part that it shares.
fn row_parts(rule: Rule, color: Color) -> Vec<(usize, Part)> {
    let (mut parts, mut is_done) =
        (vec![(Network::knight_row(rule), Part::Knight)], vec![false; Window::pattern_count(rule)]);
    for window in Window::all(Window::reach(rule), false).filter(|window| window.has_stones()) {
        if !std::mem::replace(&mut is_done[window.pattern()], true) {
            let shape: Shape = ShapeTable::of(rule, color).get(window);
            for orientation in 0..ORIENTATIONS {
                let row = orientation * Window::pattern_count(rule) + window.pattern();
                parts.push((row, Part::Shape(shape as u8)));
                parts.push((row, Part::Near(shape as u8, window.shortened().pattern())));
                parts.push((row, Part::Oriented(shape as u8, orientation)));
            }
        }
    }
    parts
}
