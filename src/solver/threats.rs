//! Wins by continuous threats (VCT), by a depth-first proof-number search.
//!
//! A node's cost estimates the work left to prove it: the least of the attacker's branches, or the sum
//! of the defender's. The network sets the cost of a branch that has not been entered.

use super::fours::{ANY_DEPTH, Plies};
use super::work::Work;
use crate::eval::{LOGIT_PER_BIT, scale};
use crate::pattern::{Cell, CellSet, Shape};

pub type Cost = u32;
pub const PROVEN: Cost = 0;
pub const REFUTED: Cost = Cost::MAX;
const UNIT_COST: f32 = 8.0;
const DEAREST_GUESS: f32 = 1e6;

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub cell: Cell,
    /// Once proven, the plies that follow this move.
    pub plies: Plies,
    pub cost: Cost,
}

/// A node's cost, and its plies to the five once it is proven.
pub type Standing = (Cost, Plies);

fn guess(cell: Cell, cost: f32) -> Branch {
    Branch { cell, plies: 0, cost: cost.clamp(1.0, DEAREST_GUESS) as Cost }
}

/// 2 to the power of `exponent`, by straight lines between whole numbers, so that every platform agrees.
fn doubled(exponent: f32) -> f32 {
    let exponent = exponent.clamp(-20.0, 20.0);
    (1.0 + exponent - exponent.floor()) * 2_f32.powi(exponent.floor() as i32)
}

impl Work {
    /// Works on the position until it is settled or its cost passes `limit`.
    pub fn press(&mut self, limit: Cost) -> Standing {
        let (hash, attacks) = (self.position.hash(), self.position.to_move() == self.attacker);
        if let Some((_, plies)) = self.known_four().filter(|_| attacks) {
            return (PROVEN, plies);
        }
        let stored = self.branches.remove(&hash);
        let is_new = stored.is_none();
        let Some(mut branches) = stored.or_else(|| if attacks { Some(self.attacks()) } else { self.defences() }) else {
            return (REFUTED, 0);
        };
        self.branch_count += if is_new { branches.len() + 8 } else { 0 };
        let standing =
            if attacks { self.press_any(&mut branches, limit) } else { self.press_all(&mut branches, limit) };
        self.branches.insert(hash, branches);
        standing
    }

    fn enter(&mut self, branch: &mut Branch, limit: Cost) {
        self.play(branch.cell);
        (branch.cost, branch.plies) = self.press(limit);
        self.position.undo();
    }

    fn press_any(&mut self, branches: &mut Vec<Branch>, limit: Cost) -> Standing {
        loop {
            branches.retain(|branch| branch.cost != REFUTED);
            branches.sort_by_key(|branch| branch.cost);
            let runner_up = branches.get(1).map_or(limit, |branch| branch.cost);
            let Some(best) = branches.first_mut() else { return (REFUTED, 0) };
            if best.cost == PROVEN || best.cost > limit || self.is_spent {
                return (best.cost, best.plies + 1);
            }
            // Some slack saves switching between branches of like cost.
            self.enter(best, limit.min(runner_up.saturating_add(runner_up / 2)));
        }
    }

    fn press_all(&mut self, branches: &mut [Branch], limit: Cost) -> Standing {
        loop {
            let total =
                branches.iter().fold(0, |total: Cost, branch| total.saturating_add(branch.cost)).min(REFUTED - 1);
            let Some(hardest) = branches.iter_mut().max_by_key(|branch| (branch.cost, branch.plies)) else {
                return (PROVEN, 2);
            };
            if hardest.cost == REFUTED {
                return (REFUTED, 0);
            }
            if total == PROVEN || total > limit || self.is_spent {
                return (total, hardest.plies + 1);
            }
            self.enter(hardest, limit - (total - hardest.cost));
        }
    }

    /// The cost of a position with the attacker to move, as the network sees it.
    fn difficulty(&mut self) -> f32 {
        let lead = self.evaluator.value(&self.position) as f32 / scale::SCORE as f32;
        UNIT_COST * (1.0 + doubled(3.5 - 0.8 * lead))
    }

    fn attacks(&mut self) -> Vec<Branch> {
        let attacker = self.attacker;
        let mut cells = self.position.free().clone();
        if !self.position.fives(!attacker).is_empty() {
            cells = self.position.blocks().into_iter().flatten().collect();
        } else if !self.is_thorough && self.position.winning_four(!attacker).is_some() {
            cells = self.position.three_defences();
            cells.add_all(self.position.fours(attacker));
        } else if !self.is_thorough {
            let builds =
                |&cell: &Cell| self.position.shapes(cell, attacker).iter().any(|&shape| shape >= Shape::OpenTwo);
            cells = cells.iter().filter(builds).collect();
        }
        let mut moves: Vec<(Cell, i32)> =
            cells.iter().filter(|&cell| self.position.is_legal(cell)).map(|cell| (cell, 0)).collect();
        let base = self.difficulty();
        self.evaluator.rank(&self.position, &mut moves);
        let top = moves.iter().map(|&(_, logit)| logit).max().unwrap_or(0);
        moves
            .into_iter()
            .map(|(cell, logit)| guess(cell, base * doubled(0.5 * (top - logit) as f32 / LOGIT_PER_BIT as f32)))
            .collect()
    }

    /// Every reply that might matter, or `None` if the attacker's last move threatened nothing.
    fn defences(&mut self) -> Option<Vec<Branch>> {
        if !self.position.fives(!self.attacker).is_empty() {
            return None;
        }
        let cells = self.replies()?;
        let mut branches = Vec::new();
        for cell in cells.iter() {
            if self.position.is_legal(cell) {
                self.play(cell);
                branches.push(match self.win_by_fours(ANY_DEPTH) {
                    Some(plies) => Branch { cell, plies, cost: PROVEN },
                    None => guess(cell, self.difficulty()),
                });
                self.position.undo();
            }
        }
        Some(branches)
    }

    /// The defender's replies, fouls included. Any other move loses to the threat as it stands.
    pub fn replies(&mut self) -> Option<CellSet> {
        if !self.position.fives(self.attacker).is_empty() {
            return Some(self.position.blocks().into_iter().flatten().collect());
        }
        let mut cells = CellSet::default();
        self.position.pass();
        let threat = self.win_by_fours(ANY_DEPTH).map(|_| self.add_disturbances(&mut cells));
        self.position.undo();
        threat.map(|()| cells)
    }
}
