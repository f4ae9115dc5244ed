//! The policy's answer for one position: a softmax over its moves, in integers.

use super::kernels::{BLOCK, Block, Kernels};
use crate::board::Size;
use crate::pattern::{Cell, CellSet};

/// A move whose logit is this much higher is twice as likely.
pub const LOGIT_PER_BIT: i32 = 16;
const MOST_MOVES: usize = (Size::LARGEST * Size::LARGEST).next_multiple_of(BLOCK) + BLOCK;
/// The logit of the padding, which is too unlikely to count.
const IMPOSSIBLE: i32 = -(1 << 20);

/// Minus the logarithm of a move's probability, in sixteenths of a bit.
pub type Surprise = i32;

/// For each byte, the places of its bits that are set.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut bits, mut count) = (byte, 0);
        while bits != 0 {
            table[byte][count] = bits.trailing_zeros() as u16;
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// Cells and logits lie in separate arrays, which lets the softmax run in vectors.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Policy {
    pub(super) logits: [i32; MOST_MOVES],
    /// By [`Cell::index`]. Those past `count` are padding.
    pub(super) cells: [u16; MOST_MOVES],
    pub(super) count: usize,
    /// The logit at which a move would have all the probability: the softmax's log-sum-exp.
    certainty: i32,
}

impl Default for Policy {
    fn default() -> Policy {
        Policy { logits: [0; _], cells: [0; _], count: 0, certainty: 0 }
    }
}

impl Policy {
    /// Lists `cells` a byte at a time, since a branch for each would often be mispredicted.
    #[inline(always)]
    pub(super) fn list(&mut self, cells: &CellSet) {
        let mut count = 0;
        for (first, bits) in cells.rows() {
            for column in (0..Size::LARGEST).step_by(8) {
                let (byte, mut places) = ((bits >> column) as u8, [(first + column) as u16; 8]);
                places.iter_mut().zip(&SET_BITS[usize::from(byte)]).for_each(|(place, bit)| *place += bit);
                self.cells[count..][..8].copy_from_slice(&places);
                count += byte.count_ones() as usize;
            }
        }
        self.count = count;
    }

    /// Takes the softmax, and drops the moves that are more surprising than `limit`.
    #[inline(always)]
    pub(super) fn keep_within(&mut self, kernels: impl Kernels, limit: Surprise) {
        self.logits[self.count..][..BLOCK].fill(IMPOSSIBLE);
        let blocks: &[Block] = &self.logits.as_chunks().0[..self.count.div_ceil(BLOCK)];
        let (top, total) = kernels.softmax(blocks);
        let total = total.max(1 << 16);
        self.certainty = top + ((total.ilog2() - 16) * 16 + (total >> (total.ilog2() - 4)) % 16).cast_signed();
        let (least, mut kept) = (self.certainty.saturating_sub(limit).max(IMPOSSIBLE + 1), 0);
        for first in (0..self.count).step_by(u64::BITS as usize) {
            let blocks: &[Block] = self.logits[first..self.count.next_multiple_of(BLOCK)].as_chunks().0;
            let mut likely: u64 = 0;
            for (number, block) in blocks.iter().take(u64::BITS as usize / BLOCK).enumerate() {
                likely |= kernels.at_least(block, least) << (number * BLOCK);
            }
            while likely != 0 {
                let index = first + likely.trailing_zeros() as usize;
                (self.cells[kept], self.logits[kept]) = (self.cells[index], self.logits[index]);
                (likely, kept) = (likely & (likely - 1), kept + 1);
            }
        }
        self.count = kept;
    }

    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = (Cell, Surprise)> {
        let moves = self.cells[..self.count].iter().zip(&self.logits);
        moves.map(|(&index, logit)| (Cell::at(index.into()), self.certainty - logit))
    }
}
