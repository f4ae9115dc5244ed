//! Training positions, packed so that a row costs about 50 bytes.

use crate::board::{Color, Size, mix};
use crate::eval::Situation;
use crate::rules::Rule;

/// A stone's index in the board's text, times two, plus one for White.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stone(pub u16);

impl Stone {
    pub fn new(index: usize, color: Color) -> Stone {
        Stone((2 * index) as u16 + color as u16)
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0 / 2)
    }

    #[inline]
    pub fn color(self) -> Color {
        Color::BOTH[usize::from(self.0 % 2)]
    }
}

/// The most moves of a policy that are kept.
pub const POLICY_MOVES: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Where its stones start in the corpus. The positions of one game share them.
    pub first_stone: u32,
    pub stone_count: u16,
    pub rule: Rule,
    pub size: Size,
    pub mover: Color,
    pub situation: Situation,
    /// The mover's expected result, from 0 to 1.
    pub value: f32,
    /// The log odds that the row's own search gave, which are infinite where it saw the end.
    pub searched: Option<f32>,
    /// Board indices with their shares in 65,535ths, which may add up to less than all.
    pub policy: [(u16, u16); POLICY_MOVES],
}

#[derive(Debug, Default)]
pub struct Corpus {
    /// The rules that the rows were played under, in the order of [`Rule::ALL`].
    pub rules: Vec<Rule>,
    pub(super) stones: Vec<Stone>,
    pub(super) training: Vec<Sample>,
    pub(super) validation: Vec<Sample>,
}

impl Corpus {
    pub fn training_rows(&self) -> usize {
        self.training.len()
    }

    pub fn validation_rows(&self) -> usize {
        self.validation.len()
    }

    #[inline]
    pub(super) fn stones_of(&self, sample: &Sample) -> &[Stone] {
        &self.stones[sample.first_stone as usize..][..usize::from(sample.stone_count)]
    }

    /// Tells one corpus from another when a run is resumed.
    pub(super) fn fingerprint(&self) -> u64 {
        let of_stones = self.stones.iter().fold(0, |hash, stone| mix(hash ^ u64::from(stone.0)));
        self.training.iter().fold(of_stones, |hash, sample| mix(hash ^ u64::from(sample.value.to_bits())))
    }
}
