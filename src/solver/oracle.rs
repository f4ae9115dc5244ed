//! The prover as a source of winning moves, for whoever builds a proof of their own.

use super::driver::Driver;
use super::horizon::Horizon;
use super::limit::WorkLimit;
use super::searcher::{Searcher, Shared};
use crate::board::{Move, Point};
use crate::engine::Limits;
use crate::pattern::Cell;

pub struct Oracle<'a>(pub(super) Shared<'a>);

/// A winning move, and the nodes that it took to prove.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    pub attack: Point,
    pub work: u64,
}

impl Oracle<'_> {
    /// The attacker's winning move after `line`, if the table has it or `nodes` find it. Coming by the line lets the
    /// search try the proofs that follow the defender's passes along it.
    pub fn advise(&self, line: &[Move], nodes: u64) -> Option<Advice> {
        let shared = Shared { limit: WorkLimit::new(Limits::nodes(nodes), self.0.limit.stop()), ..self.0 };
        let mut searcher = Searcher::new(&shared);
        line.iter().for_each(|mv| searcher.make(mv.point().map(Cell::of)));
        let (hash, five) = (searcher.position.hash(), searcher.position.fives(shared.attacker).first());
        if searcher.known_win(Horizon::WIDEST).is_none() {
            Driver::new(searcher, 1, &mut |_| {}).run_stage(Horizon::WIDEST)?;
        }
        shared.table.with_win(hash, Horizon::WIDEST, |win| {
            Some(Advice { attack: five.or(win.method.first_move())?.point(), work: win.work.into() })
        })?
    }
}
