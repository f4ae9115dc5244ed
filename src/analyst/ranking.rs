//! The best moves of a position, each put to the prover before it is told to anyone.

use super::effort::Effort;
use super::knowledge::Analyst;
use super::tree::NodeId;
use super::value::{Rating, Value};
use crate::board::{Move, Point};
use crate::solver::{Status, WinKind};

/// How often the search may name new leaders after the prover has refuted some.
const MOST_ROUNDS: usize = 4;
/// A side with this much chance may well have a win that needs quiet moves.
const NEARLY_WON: f64 = 0.97;

/// The work that an answer deserves.
#[derive(Clone, Copy, Debug)]
pub struct Care {
    pub search: Effort,
    /// Shared by the moves that are put to the prover.
    pub proof: Effort,
}

impl Analyst {
    /// Finds the best `top` moves among `only`, or among all if that is empty.
    pub fn rank(&mut self, node: NodeId, only: &[Point], top: usize, care: Care) {
        self.search(node, only, top, care.search);
        let share = care.proof / self.leaders(node, only, top).len();
        for _ in 0..MOST_ROUNDS {
            let mut is_upset = false;
            for (mv, estimate) in self.leaders(node, only, top) {
                is_upset |= self.verify(node, mv, estimate, share).is_loss() && estimate.score().win_in().is_none();
            }
            if !is_upset {
                break;
            }
            self.search(node, only, top, care.search / MOST_ROUNDS);
        }
    }

    /// The best moves so far, with their lines.
    pub fn best(&self, node: NodeId, only: &[Point], top: usize) -> Vec<Rating> {
        self.leaders(node, only, top).into_iter().filter_map(|(mv, _)| self.rating(node, mv)).collect()
    }

    pub fn leaders(&self, node: NodeId, only: &[Point], top: usize) -> Vec<(Move, Value)> {
        let is_asked = |mv: Move| only.is_empty() || mv.point().is_some_and(|point| only.contains(&point));
        self.ranked(node).into_iter().filter(|&(mv, _)| is_asked(mv)).take(top).collect()
    }

    /// Tries to prove that a move wins or loses, as its `estimate` suggests. Returns the proven value, or else that one.
    pub fn verify(&mut self, node: NodeId, mv: Move, estimate: Value, effort: Effort) -> Value {
        let (mover, chance, child) = (self.mover(node), estimate.chance(), self.after(node, mv));
        let (favourite, its_chance) = if chance > 0.5 { (mover, chance) } else { (!mover, 1.0 - chance) };
        let attempts = [
            (favourite, WinKind::Vct, true),
            (favourite, WinKind::Any, its_chance >= NEARLY_WON),
            (!favourite, WinKind::Vct, favourite == mover),
        ];
        let mut due = attempts.into_iter().filter(|&(_, _, is_due)| is_due);
        if due.any(|(attacker, kind, _)| self.prove(child, attacker, kind, effort) == Status::Win) {
            self.shorten(child, effort / 2);
        }
        Some(self.value(child).one_ply_earlier()).filter(|value| value.is_proven()).unwrap_or(estimate)
    }
}
