//! Which moves a node considers, and how surprising the network finds each.

use super::worker::Worker;
use crate::board::Color;
use crate::eval::LOGIT_PER_BIT;
use crate::pattern::{Cell, CellSet, Shape};

const HISTORY_MAX: i32 = 1024;

/// How often each point has lately caused a cut-off, by colour.
#[derive(Debug)]
pub(super) struct History(Box<[[i16; Cell::COUNT]; 2]>);

impl Default for History {
    fn default() -> History {
        History(Box::new([[0; Cell::COUNT]; 2]))
    }
}

impl History {
    #[inline]
    pub fn reward(&mut self, color: Color, cell: Cell, bonus: i32) {
        let entry = &mut self.0[color as usize][cell.index()];
        *entry += (bonus - i32::from(*entry) * bonus.abs() / HISTORY_MAX) as i16;
    }
}

/// 2 to the power of minus `gap` sixteenths, times 65,536, by straight lines between whole bits.
#[inline]
fn likelihood(gap: i32) -> u32 {
    let gap = gap.min(20 * LOGIT_PER_BIT).cast_unsigned();
    (65_536 - gap % 16 * 2048) >> (gap / 16)
}

/// Turns logits into surprises: minus the logarithm of each move's probability.
#[inline]
pub(super) fn to_surprises(moves: &mut [(Cell, i32)]) {
    let top = moves.iter().fold(i32::MIN, |top, &(_, logit)| top.max(logit));
    let total: u32 = moves.iter().map(|&(_, logit)| likelihood(top - logit)).sum();
    let bits = total.max(65_536).ilog2();
    let spread = ((bits - 16) * 16 + (total >> (bits - 4)) % 16).cast_signed();
    moves.iter_mut().for_each(|(_, logit)| *logit = top - *logit + spread);
}

impl Worker<'_> {
    /// Facing an open three, only its defences and own fours; otherwise the points near stones.
    #[inline]
    pub fn sensible_moves(&mut self, threatened: bool) -> CellSet {
        if !threatened {
            return self.position.surroundings();
        }
        let mut cells = self.position.three_defences();
        cells.add_all(self.position.fours(self.position.to_move()));
        cells
    }

    /// Appends `cells` with their surprises to the move stack. The position must be the one last estimated.
    ///
    /// Surprises above `limit` may be too high.
    #[inline]
    pub fn push_moves(&mut self, cells: &CellSet, limit: i32) {
        let first = self.moves.len();
        self.moves.extend(cells.iter().map(|cell| (cell, 0)));
        let moves = &mut self.moves[first..];
        self.memory.evaluator.rank(&self.position, moves);
        let history = &self.memory.history.0[self.position.to_move() as usize];
        for (cell, logit) in moves.iter_mut() {
            *logit += (i32::from(history[cell.index()]) * self.tuning.history_weight) >> HISTORY_MAX.ilog2();
        }
        to_surprises(moves);
        let trusted = self.tuning.forcing_surprise;
        if limit > trusted {
            for (cell, surprise) in moves.iter_mut().filter(|(_, surprise)| *surprise > trusted) {
                if self.position.shapes(*cell, self.position.to_move()).iter().any(|&shape| shape >= Shape::OpenThree) {
                    *surprise = trusted + (*surprise - trusted) / 4;
                }
            }
        }
    }

    /// Sorts the moves from `first` on that are within `limit` to the front, and returns where they end.
    #[inline]
    pub fn sort_within(&mut self, first: usize, limit: i32) -> usize {
        let moves = &mut self.moves[first..];
        let mut kept = 0;
        for index in 0..moves.len() {
            if moves[index].1 <= limit {
                moves.swap(kept, index);
                kept += 1;
            }
        }
        moves[..kept].sort_unstable_by_key(|&(cell, surprise)| surprise << 10 | cell.index() as i32);
        first + kept
    }
}
