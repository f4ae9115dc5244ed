//! The policy's answer for one position: a softmax over its moves, in integers.

use crate::board::Size;
use crate::pattern::Cell;

/// A move whose logit is this much higher is twice as likely.
pub const LOGIT_PER_BIT: i32 = 16;
/// Moves are handled this many at a time, so that no loop has a scalar remainder.
pub(super) const BLOCK: usize = 16;
const MOST_MOVES: usize = (Size::LARGEST * Size::LARGEST).next_multiple_of(BLOCK) + BLOCK;
/// The logit of the padding, which is too unlikely to count.
const IMPOSSIBLE: i32 = -(1 << 20);

/// Minus the logarithm of a move's probability, in sixteenths of a bit.
pub type Surprise = i32;

/// Cells and logits lie in separate arrays, which lets the softmax run in vectors.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub struct Policy {
    pub(super) logits: [i32; MOST_MOVES],
    pub(super) cells: [Cell; MOST_MOVES],
    pub(super) count: usize,
    /// The logit at which a move would have all the probability: the softmax's log-sum-exp.
    certainty: i32,
}

/// 2 to the power of minus `gap` sixteenths, times 65,536, by straight lines between whole bits.
#[inline(always)]
fn likelihood(gap: i32) -> u32 {
    let gap = gap.min(20 * LOGIT_PER_BIT).cast_unsigned();
    (65_536 - gap % 16 * 2048) >> (gap / 16 % 32)
}

impl Default for Policy {
    fn default() -> Policy {
        Policy { logits: [0; _], cells: [Cell::at(1); _], count: 0, certainty: 0 }
    }
}

impl Policy {
    /// Lists the moves with their first logits, and pads the last block with the first move.
    #[inline(always)]
    pub(super) fn list(&mut self, moves: impl Iterator<Item = (Cell, i32)>) {
        let mut count = 0;
        for (cell, logit) in moves {
            (self.cells[count], self.logits[count]) = (cell, logit);
            count += 1;
        }
        self.count = count;
        let first = self.cells[0];
        self.cells[self.count..][..BLOCK].fill(first);
        self.logits[self.count..][..BLOCK].fill(IMPOSSIBLE);
    }

    #[inline(always)]
    fn blocks(&self) -> &[[i32; BLOCK]] {
        &self.logits.as_chunks::<BLOCK>().0[..self.count.div_ceil(BLOCK)]
    }

    #[inline(always)]
    pub(super) fn normalise(&mut self) {
        let (mut tops, mut totals) = ([IMPOSSIBLE; BLOCK], [0; BLOCK]);
        for block in self.blocks() {
            tops = std::array::from_fn(|lane| tops[lane].max(block[lane]));
        }
        let top = tops.into_iter().fold(IMPOSSIBLE, i32::max);
        for block in self.blocks() {
            totals = std::array::from_fn(|lane| totals[lane] + likelihood(top - block[lane]));
        }
        let total = totals.into_iter().sum::<u32>().max(65_536);
        self.certainty = top + ((total.ilog2() - 16) * 16 + (total >> (total.ilog2() - 4)) % 16).cast_signed();
    }

    /// Drops the moves that are more surprising than `limit`, without a branch for each.
    #[inline(always)]
    pub(super) fn keep_within(&mut self, limit: Surprise) {
        let (least, mut kept) = (self.certainty - limit, 0);
        for index in 0..self.count.min(MOST_MOVES) {
            let logit = self.logits[index];
            (self.cells[kept], self.logits[kept]) = (self.cells[index], logit);
            kept += usize::from(logit >= least);
        }
        self.count = kept;
    }

    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = (Cell, Surprise)> {
        self.cells[..self.count].iter().zip(&self.logits).map(|(&cell, logit)| (cell, self.certainty - logit))
    }
}
