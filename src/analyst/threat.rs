//! What the opponent threatens, and which moves hold against it.

use super::effort::Effort;
use super::knowledge::Analyst;
use super::ranking::Care;
use super::tree::NodeId;
use crate::board::Point;
use crate::rules::Board;
use crate::solver::{Status, WinKind};

/// A move that is not refuted holds only if the search leaves it this much.
pub const REAL_CHANCE: f64 = 0.15;
/// More defences than this would leave too little work for each.
const MOST_DEFENCES: usize = 12;

/// The win that the opponent would have if the mover passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Threat {
    /// The position after the pass.
    pub passed: NodeId,
    pub line: Vec<Point>,
    /// Every legal move that is not among these is proven to lose.
    pub unrefuted: Vec<Point>,
}

impl Analyst {
    /// Looks for a threat, and puts each move that might disturb it to the prover.
    pub fn threat(&mut self, node: NodeId, effort: Effort) -> Option<Threat> {
        let (board, attacker) = (self.board(node).clone(), !self.mover(node));
        // A pass after a pass would draw, so the position is set up.
        let passed = self.root(Board::set_up(board.grid().clone(), board.rule(), attacker));
        (self.prove(passed, attacker, WinKind::Vct, effort / 4) == Status::Win).then_some(())?;
        self.shorten(passed, effort / 8);
        let zone = self.solver.zone(&board, WinKind::Vct, effort.of_proof(self.budget));
        let mut threat =
            Threat { passed, line: self.line(passed), unrefuted: zone.unwrap_or(board.legal_points().collect()) };
        // Most fall at once, which leaves more for the others.
        for share in [effort / 8, effort / 2] {
            self.drop_refuted(node, &mut threat.unrefuted, share);
        }
        Some(threat)
    }

    /// Shares `effort` among the defences that still stand.
    fn drop_refuted(&mut self, node: NodeId, defences: &mut Vec<Point>, effort: Effort) {
        let (attacker, share) = (!self.mover(node), effort / defences.len().max(4));
        defences.retain(|&point| {
            let child = self.after(node, point);
            self.prove(child, attacker, WinKind::Vct, share);
            !self.value(child).is_win()
        });
    }

    /// Rates the best defences.
    pub fn weigh_defences(&mut self, node: NodeId, threat: &Threat, care: Care) {
        if !threat.unrefuted.is_empty() {
            self.rank(node, &threat.unrefuted, MOST_DEFENCES, care);
        }
    }

    /// The defences that keep a real chance and withstand the prover's `effort`, which they share. The best come first.
    pub fn holds(&mut self, node: NodeId, threat: &mut Threat, effort: Effort) -> Vec<Point> {
        let ranked = self.ranked(node).into_iter().filter(|(_, value)| value.chance() >= REAL_CHANCE);
        let hopeful = ranked.filter_map(|(mv, _)| mv.point()).filter(|point| threat.unrefuted.contains(point));
        let mut held: Vec<Point> = hopeful.take(MOST_DEFENCES).collect();
        self.drop_refuted(node, &mut held, effort);
        threat.unrefuted.retain(|&point| !self.rating(node, point).is_some_and(|rating| rating.value.is_loss()));
        held
    }
}
