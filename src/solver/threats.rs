//! Wins by continuous threats (VCT), by a depth-first proof-number search.
//!
//! A node's cost estimates the work left to prove it: the least of the attacker's branches, or the sum
//! of the defender's. The network sets the cost of a branch that has not been entered, and how much an
//! attack is doubted. Costs only steer the search: a proof rests on the rules alone.

use super::fours::{ANY_DEPTH, Plies};
use super::work::Work;
use crate::eval::{LOGIT_PER_BIT, scale};
use crate::pattern::{Cell, CellSet, Shape};

pub type Cost = f32;
pub const PROVEN: Cost = 0.0;
pub const REFUTED: Cost = Cost::INFINITY;
/// No open question costs more, so that no limit is ever passed for good.
pub const DEAREST: Cost = 1e30;
/// What a node spent on an attack adds to its cost, so that no barren line holds the search for ever.
const WAGE: Cost = 0.01;
/// An attack is kept until it costs this many times the next, which saves switching between equals.
const SLACK: f32 = 1.5;
/// The network is blind to some traps, so surprise beyond this many bits counts a quarter.
const TRUSTED_SURPRISE: f32 = 9.0;

/// Each further attack multiplies the cost by this, and each four that the defender puts in by that.
const STEP_DOUBT: f32 = 1.15;
const COUNTER_DOUBT: f32 = 1.3;

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    pub cell: Cell,
    /// Once proven, the plies that follow this move.
    pub plies: Plies,
    pub cost: Cost,
    /// An unlikely attack's cost is always multiplied by this.
    doubt: f32,
    /// The cost that the nodes spent here have added.
    toil: f32,
}

/// A node's cost, and its plies to the five once it is proven.
pub type Standing = (Cost, Plies);

fn guess(cell: Cell, cost: Cost, doubt: f32) -> Branch {
    Branch { cell, plies: 0, cost, doubt, toil: 0.0 }
}

/// 2 to the power of `exponent`, by straight lines between whole numbers, so that every platform agrees.
fn doubled(exponent: f32) -> f32 {
    // A float's bits are its exponent and then its fraction.
    f32::from_bits(((exponent.clamp(-20.0, 20.0) + 127.0) * (1 << 23) as f32) as u32)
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

    fn enter(&mut self, branch: &mut Branch, limit: Cost, wage: f32) {
        let nodes_before = self.nodes;
        self.play(branch.cell);
        let allowed = if limit >= DEAREST { limit } else { limit / branch.doubt - branch.toil };
        let (cost, plies) = self.press(allowed);
        self.position.undo();
        branch.toil += wage * (self.nodes - nodes_before) as f32;
        branch.plies = plies;
        branch.cost = match cost {
            PROVEN | REFUTED => cost,
            // Rounding must not leave a branch within the limit that it has just passed.
            _ => ((cost + branch.toil) * branch.doubt).max(limit * 1.001).min(DEAREST),
        };
    }

    fn press_any(&mut self, branches: &mut [Branch], limit: Cost) -> Standing {
        loop {
            let Some((best, others)) = branches.split_first_mut() else { return (REFUTED, 0) };
            let mut runner_up = REFUTED;
            for other in others {
                if other.cost < best.cost {
                    std::mem::swap(best, other);
                }
                runner_up = runner_up.min(other.cost);
            }
            if best.cost == PROVEN {
                *self.answer() = Some(best.cell);
            }
            if best.cost == PROVEN || best.cost > limit || self.is_spent {
                return (best.cost, best.plies + 1);
            }
            self.enter(best, limit.min(SLACK * runner_up), WAGE);
        }
    }

    fn press_all(&mut self, branches: &mut [Branch], limit: Cost) -> Standing {
        loop {
            let sum = branches.iter().map(|branch| branch.cost).sum::<Cost>();
            let order = |one: &&mut Branch, other: &&mut Branch| {
                one.cost.total_cmp(&other.cost).then(one.plies.cmp(&other.plies))
            };
            let Some(hardest) = branches.iter_mut().max_by(order) else { return (PROVEN, 2) };
            if hardest.cost == REFUTED {
                return (REFUTED, 0);
            }
            let (total, others) = (sum.min(DEAREST), sum - hardest.cost);
            if total == PROVEN || total > limit || self.is_spent {
                return (total, hardest.plies + 1);
            }
            self.enter(hardest, (limit - others).max(hardest.cost), 0.0);
        }
    }

    /// The attack that last won after the same defence. It often does so again in a like position.
    fn answer(&mut self) -> &mut Option<Cell> {
        let defence = self.position.turns().last().and_then(|turn| turn.cell);
        &mut self.answers[defence.map_or(0, Cell::index)]
    }

    /// The cost of a position with the attacker to move, as the network sees it.
    fn difficulty(&mut self) -> Cost {
        let lead = self.evaluator.value(&self.position) as f32 / scale::SCORE as f32;
        1.0 + doubled(2.0 - lead / 4.0)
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
        let answer = *self.answer();
        let branch = |(cell, logit): (Cell, i32)| {
            if Some(cell) == answer {
                return guess(cell, base / 2.0, 1.0);
            }
            let surprise = (top - logit) as f32 / LOGIT_PER_BIT as f32;
            let surprise = surprise.min(TRUSTED_SURPRISE + (surprise - TRUSTED_SURPRISE) / 4.0);
            guess(cell, 2.0 * base * doubled(0.9 * surprise), STEP_DOUBT * doubled(0.4 * surprise))
        };
        moves.into_iter().map(branch).collect()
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
                let is_counter =
                    self.position.fours(!self.attacker).contains(cell) && self.position.fives(self.attacker).is_empty();
                let doubt = if is_counter { COUNTER_DOUBT } else { 1.0 };
                self.play(cell);
                branches.push(match self.win_by_fours(ANY_DEPTH) {
                    Some(plies) => Branch { plies, ..guess(cell, PROVEN, 1.0) },
                    None => guess(cell, doubt * self.difficulty(), doubt),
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
