//! The search's use of the quick search of fours.

use super::score::{Value, win_at};
use super::table::{Bound, Entry};
use super::tuning::PLY;
use super::worker::Worker;
use crate::pattern::{Cell, Host, Position, QuickVcf, Vcf};

impl Host for Worker<'_> {
    #[inline]
    fn position(&mut self) -> &mut Position {
        &mut self.position
    }

    #[inline]
    fn play(&mut self, cell: Cell) {
        Worker::play(self, cell);
    }

    #[inline]
    fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Stored, so that the next search need not find it again.
    fn note(&mut self, vcf: Vcf) {
        let entry = Entry { best: Some(vcf.first), value: win_at(vcf.plies), depth: 0, bound: Bound::Lower };
        self.table.store(self.position.hash(), 0, entry);
    }
}

impl Worker<'_> {
    /// A win by fours for the side to move, who faces no four: its first move and its value.
    #[inline]
    pub fn vcf(&mut self, ply: usize) -> Option<(Cell, Value)> {
        self.win_by(QuickVcf { tries: self.tuning.leaf_tries, is_wide: false }, ply)
    }

    /// The same with more kinds of four, and with as many tries as a node of this depth can afford.
    pub fn wide_vcf(&mut self, ply: usize, depth: i32) -> Option<(Cell, Value)> {
        let tries = (depth / PLY).saturating_pow(2).saturating_mul(self.tuning.wide_tries);
        self.win_by(QuickVcf { tries, is_wide: true }, ply)
    }

    #[inline]
    fn win_by(&mut self, search: QuickVcf, ply: usize) -> Option<(Cell, Value)> {
        search.find(self, self.tuning.leaf_fours).map(|vcf| (vcf.first, win_at(ply + vcf.plies)))
    }
}
