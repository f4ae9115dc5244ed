//! The arithmetic that the network needs. The scalar and the vector code both give it, to the same integers.

use super::network::{Dense, KNIGHT_MOVES, WeightRow};
use super::regions::{Energies, Tile};
use crate::board::{Color, Direction};
use crate::pattern::{Cell, Star};
use crate::rules::Rule;

/// A lane is one of the points in line with a stone: sixteen for each direction, laid out as in
/// [`crate::pattern::Window::empty_points`]. Of those that this leaves spare, [`KNIGHT_LANES`] serve the knight's moves.
pub const LANES: usize = 64;
pub const KNIGHT_LANES: [usize; KNIGHT_MOVES.len()] = [5, 6, 21, 22, 37, 38, 53, 54];

/// Dot products are taken this many at a time, so that they share the sum across a vector.
pub const DOTS: usize = 4;

/// The policy's weights are rounded to this size. They then fit a byte, and a pair of their products fits 16 bits.
pub const BYTE_WEIGHT_MAX: i16 = 64;

/// Logits are handled this many at a time, so that no loop has a scalar remainder.
pub const BLOCK: usize = 16;
pub type Block = [i32; BLOCK];
/// A logit further than this below the top one is no less likely.
pub const WIDEST_GAP: i32 = 20 * 16;

/// How many steps along its direction a lane's point is from the stone; 0 for a lane that is not in line.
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
    let mut knight = 0;
    while knight < KNIGHT_MOVES.len() {
        let (columns, rows) = KNIGHT_MOVES[knight];
        table[KNIGHT_LANES[knight]] =
            (Cell::stride(Direction::Across) * columns + Cell::stride(Direction::Up) * rows) as i16;
        knight += 1;
    }
    table
};

/// The rows that a stone changes, for Black and for White.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Changes {
    pub old: [[u16; LANES]; 2],
    pub new: [[u16; LANES]; 2],
    /// A bit for each lane whose point is empty and sees the stone. Other lanes hold nothing of use.
    pub lanes: u64,
}

impl Changes {
    /// Gives `row` to each empty point that is a knight's move from the stone.
    #[inline(always)]
    pub fn add_knight_moves(&mut self, stone: Cell, color: Color, row: usize, slots: &Slots) {
        for lane in KNIGHT_LANES {
            self.lanes |= u64::from(slot_in_lane(slots, stone, lane).is_some()) << lane;
            (self.old[0][lane], self.old[1][lane]) = (0, 0);
            (self.new[color as usize][lane], self.new[!color as usize][lane]) = (row as u16, 0);
        }
    }
}

/// Where each empty cell's accumulator is kept.
pub type Slots = [u16; 24 * 32];
/// The slot of a stone, or of a cell off the board.
pub const NO_SLOT: u16 = u16::MAX;

/// The slot of the point in one of a stone's lanes, if that is on the board and empty.
#[inline(always)]
pub fn slot_in_lane(slots: &Slots, stone: Cell, lane: usize) -> Option<usize> {
    let slot = *slots.get(stone.index().wrapping_add_signed(LANE_OFFSETS[lane].into()))?;
    (slot != NO_SLOT).then_some(slot.into())
}

/// What a stone's update reads and writes.
pub struct Update<'a> {
    pub cell: Cell,
    pub changes: &'a Changes,
    /// Black's rows and White's.
    pub rows: [&'a [WeightRow]; 2],
    pub accumulators: &'a mut [WeightRow],
    pub slots: &'a mut Slots,
    pub first_free: usize,
    pub pooled: &'a mut WeightRow,
    pub tiles: &'a mut [Tile],
    /// Each cell's place in `tiles`.
    pub tile_of: &'a [u8; Cell::COUNT],
}

pub trait Kernels: Copy {
    fn changes(self, star: &Star, mover: Color, rule: Rule) -> Changes;

    /// Takes the stone's point out of the pools, and gives each changed point a new accumulator in the next free slot.
    fn update(self, update: Update<'_>);

    /// Black's energies and White's, from a square of tiles with this `side`.
    fn energies(self, tiles: &[Tile], side: usize) -> [Energies; 2];

    /// A layer's outputs, before any activation.
    fn dense<const I: usize, const O: usize>(self, layer: &Dense<I, O>, inputs: &[i16; I]) -> [i16; O];

    fn dot<const N: usize>(self, units: &[i16; N], weights: &[i16]) -> i32;

    /// The dot products of some points' activations with `weights`, which are within [`BYTE_WEIGHT_MAX`].
    fn activated_dots(self, accumulators: [&WeightRow; DOTS], weights: &WeightRow) -> [i32; DOTS];

    /// The top logit, and the sum of 65,536 halved for each 16 that a logit is below it, by straight lines in between.
    fn softmax(self, logits: &[Block]) -> (i32, u32);

    /// A bit for each logit that reaches `least`.
    fn at_least(self, logits: &Block, least: i32) -> u64;
}
