//! The loop over a node's moves, with its pruning and reductions.

use super::node::{Node, NodeInfo};
use super::picker::MovePicker;
use super::score::{DECISIVE, INFINITE, Value, win_at};
use super::table::{Bound, Entry};
use super::tuning::PLY;
use super::worker::Worker;
use crate::eval::{Situation, Surprise, Swing};
use crate::pattern::{Cell, Threat};

/// A move with what decides how deeply it is searched.
#[derive(Clone, Copy, Debug)]
pub(super) struct RankedMove {
    pub cell: Cell,
    pub surprise: Surprise,
    /// 0 for a move that gets the whole window at once.
    pub rank: i32,
    pub is_threatened: bool,
}

/// Four times the base-2 logarithm, roughly.
#[inline]
fn quarter_log(number: i32) -> i32 {
    let bits = number.max(1).ilog2();
    (4 * bits).cast_signed() + (number.max(1) << 2 >> bits) % 4
}

impl Worker<'_> {
    /// Policy pruning: the most surprising move that is still searched.
    #[inline]
    pub fn surprise_limit(&self, node: Node) -> Surprise {
        let widening = if node.is_pv() { self.tuning.prune_pv } else { 0 };
        self.tuning.prune_surprise + self.tuning.prune_slope * node.depth / PLY + widening
    }

    /// Futility pruning: how much narrower that limit is in a position that is calm, or many upsides below alpha.
    #[inline]
    fn futility(&self, node: Node, info: &NodeInfo) -> Surprise {
        let below_alpha = if node.alpha.abs() < DECISIVE { node.alpha - info.static_eval } else { 0 };
        let shortfall = (-info.upside).scale(below_alpha).min(self.tuning.prune_shortfall).max(0);
        shortfall * self.tuning.prune_futile / 256 - info.upside.0 * self.tuning.prune_upside / Swing::PER_BIT
    }

    pub fn search_moves(&mut self, mut node: Node, info: &NodeInfo) -> Value {
        let (tt_move, is_threatened) = (info.tt_move, info.situation == Situation::Threatened);
        let widening = if is_threatened { self.tuning.prune_threatened } else { 0 };
        let limit = self.surprise_limit(node) + widening - self.futility(node, info);
        let mut picker = MovePicker::new(self, tt_move, info.situation, limit);
        let (first_alpha, mut best, mut best_move, mut rank) = (node.alpha, -INFINITE, None, 0);
        while best < node.beta && !self.stopped {
            // A loss is claimed only after every move has been tried.
            let is_lost = best <= -DECISIVE;
            if picker.is_past_limit() && !is_lost {
                break;
            }
            let picked = picker.next(self).or_else(|| is_lost.then(|| picker.next_of_rest(self))?);
            let Some((cell, surprise)) = picked else { break };
            // Once a move has raised alpha, the rest are seldom better.
            let depth = node.depth - if best_move.is_some() { self.tuning.lmr_alpha_raised } else { 0 };
            let value = self.search_move(Node { depth, ..node }, RankedMove { cell, surprise, rank, is_threatened });
            rank += 1;
            best = best.max(value);
            if value > node.alpha {
                best_move = Some(cell);
                node.alpha = value.min(node.beta - 1);
            }
        }
        if let Some(cell) = best_move.filter(|_| best >= node.beta) {
            picker.learn(self, cell, self.tuning.history_base + self.tuning.history_slope * node.depth / PLY);
        }
        picker.finish(self);
        if rank == 0 {
            return if is_threatened { -win_at(node.ply + 4) } else { 0 };
        }
        let bound = match best {
            _ if best >= node.beta => Bound::Lower,
            _ if best > first_alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        let entry = Entry { best: best_move, value: best, depth: node.depth, bound };
        if entry.settles(info.static_eval) && !self.stopped {
            self.table.lessons.correct(info.exchange, best - info.static_eval, node.depth, &self.tuning);
        }
        self.store(node, entry);
        best
    }

    /// Late move reductions, steered by the policy.
    #[inline]
    fn reduction(&self, node: Node, ranked: RankedMove) -> i32 {
        let tuning = &self.tuning;
        // A deep search overrules the policy more often, so surprise counts for less there.
        let extra_depth = (node.depth - 3 * PLY).clamp(0, 16 * PLY);
        let relief = ranked.surprise * extra_depth * tuning.lmr_deep / (64 * 8 * PLY);
        ranked.surprise * tuning.lmr_surprise / 64
            + quarter_log(ranked.rank) * quarter_log(node.depth / PLY) * tuning.lmr_rank / 128
            + if node.is_cut { tuning.lmr_cut } else { 0 }
            - if node.is_pv() { tuning.lmr_pv } else { 0 }
            - if ranked.is_threatened { tuning.lmr_defence } else { 0 }
            - tuning.lmr_grace
            - relief
    }

    /// Principal variation search of one move: a late one first gets a null window and less depth.
    #[inline]
    pub fn search_move(&mut self, node: Node, ranked: RankedMove) -> Value {
        // Fractional extensions: forcing play costs less depth.
        let cost = match self.position.threat(ranked.cell, self.position.to_move()) {
            Threat::None if ranked.is_threatened => self.tuning.defence_cost,
            Threat::None => self.tuning.quiet_cost,
            _ => self.tuning.four_cost,
        };
        let depth = node.depth - cost;
        self.play(ranked.cell);
        let mut value = INFINITE;
        if ranked.rank > 0 {
            let (scout, reduction) = (Node { beta: node.alpha + 1, ..node }, self.reduction(node, ranked));
            if reduction > 0 && depth > 0 {
                value = -self.search(Node { is_cut: true, ..scout.child(depth - reduction) });
            }
            if value > node.alpha && !self.stopped {
                value = -self.search(scout.child(depth));
            }
        }
        if ranked.rank == 0 || (value > node.alpha && node.is_pv() && !self.stopped) {
            value = -self.search(node.child(depth));
        }
        self.position.undo();
        value
    }
}
