//! The arithmetic that the network needs. The scalar and the vector code both give it, to the same integers.

use super::network::{Dense, Row};
use crate::board::{Color, Direction};
use crate::pattern::{Cell, Star};
use crate::rules::Rule;

/// A lane is one of the points in line with a stone: sixteen for each direction, laid out as in
/// [`crate::pattern::Window::empty_points`].
pub const LANES: usize = 64;

/// Dot products are taken this many at a time, so that they share the sum across a vector.
pub const DOTS: usize = 4;

/// The policy's weights are rounded to this size. They then fit a byte, and a pair of their products fits 16 bits.
pub const BYTE_WEIGHT_MAX: i16 = 64;

/// Logits are handled this many at a time, so that no loop has a scalar remainder.
pub const BLOCK: usize = 16;
pub type Block = [i32; BLOCK];
/// A logit further than this below the top one is no less likely.
pub const WIDEST_GAP: i32 = 20 * 16;

/// How many steps along its direction a lane's point is from the stone; 0 for a lane that is not used.
pub const fn steps_of(lane: usize) -> i32 {
    match (lane % 16) as i32 {
        ahead @ 0..5 => ahead + 1,
        behind @ 8..13 => 7 - behind,
        _ => 0,
    }
}

/// For each lane, how far its cell's index is from the stone's.
pub static LANE_OFFSETS: [i16; LANES] = {
    let mut table = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        table[lane] = (Cell::stride(Direction::ALL[lane / 16]) * steps_of(lane)) as i16;
        lane += 1;
    }
    table
};

/// The rows of the line patterns that a stone changes, for Black and for White.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Changes {
    pub old: [[u16; LANES]; 2],
    pub new: [[u16; LANES]; 2],
    /// A bit for each lane whose point is empty and sees the stone. Other lanes hold nothing of use.
    pub lanes: u64,
}

/// Where each empty cell's accumulator is kept.
pub type Slots = [u16; 24 * 32];

/// What a stone's update reads and writes.
pub struct Update<'a> {
    pub cell: Cell,
    pub changes: &'a Changes,
    /// Black's rows and White's.
    pub rows: [&'a [Row]; 2],
    pub accumulators: &'a mut [Row],
    pub slots: &'a mut Slots,
    pub first_free: usize,
    pub pooled: &'a mut Row,
}

pub trait Kernels: Copy {
    fn changes(self, star: &Star, mover: Color, rule: Rule) -> Changes;

    /// Takes the stone's point out of the pool, and gives each changed point a new accumulator in the next free slot.
    fn update(self, update: Update<'_>);

    /// A layer's outputs, before any activation.
    fn dense<const I: usize, const O: usize>(self, layer: &Dense<I, O>, inputs: &[i16; I]) -> [i16; O];

    fn dot<const N: usize>(self, units: &[i16; N], weights: &[i16]) -> i32;

    /// The dot products of some points' activations with `weights`, which are within [`BYTE_WEIGHT_MAX`].
    fn activated_dots(self, accumulators: [&Row; DOTS], weights: &Row) -> [i32; DOTS];

    /// The top logit, and the sum of 65,536 halved for each 16 that a logit is below it, by straight lines in between.
    fn softmax(self, logits: &[Block]) -> (i32, u32);

    /// A bit for each logit that reaches `least`.
    fn at_least(self, logits: &Block, least: i32) -> u64;
}
