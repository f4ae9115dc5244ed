//! One node of the principal variation search, up to the point where its moves are tried.

use super::lessons::Exchange;
use super::score::{DECISIVE, Value, win_at};
use super::table::{Bound, Entry};
use super::tuning::PLY;
use super::worker::{MOST_PLIES, Worker};
use crate::eval::{Estimate, Situation, Swing};
use crate::pattern::Cell;

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub alpha: Value,
    pub beta: Value,
    pub depth: i32,
    pub ply: usize,
    /// Whether a cut-off is expected here.
    pub is_cut: bool,
}

impl Node {
    #[inline]
    pub fn is_pv(self) -> bool {
        self.beta - self.alpha > 1
    }

    #[inline]
    pub fn child(self, depth: i32) -> Node {
        let is_cut = !self.is_pv() && !self.is_cut;
        Node { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, is_cut }
    }
}

/// What is known of a node before any move is tried.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeInfo {
    pub tt_move: Option<Cell>,
    pub static_eval: Value,
    /// The static eval, or the table's value where that is known to be nearer the truth.
    pub eval: Value,
    pub exchange: Exchange,
    pub upside: Swing,
    pub downside: Swing,
    pub situation: Situation,
    /// Whether the static eval has risen since this side last moved.
    pub is_improving: bool,
}

impl Worker<'_> {
    pub fn search(&mut self, mut node: Node) -> Value {
        let (mover, ply) = (self.position.to_move(), node.ply);
        if !self.position.fives(mover).is_empty() {
            return win_at(ply + 1);
        }
        if ply >= MOST_PLIES || self.position.free().is_empty() {
            return 0;
        }
        if !self.position.fives(!mover).is_empty() {
            return self.block(node);
        }
        if self.position.winning_four(mover).is_some() {
            return win_at(ply + 3);
        }
        // Mate-distance pruning: nothing from here can be faster than a result already in hand.
        let (fastest_win, fastest_loss) = (win_at(ply + 3), -win_at(ply + 4));
        if node.alpha >= fastest_win || node.beta <= fastest_loss {
            return node.alpha.clamp(fastest_loss, fastest_win);
        }
        let exchange = Exchange::of(&self.position);
        self.table.lessons.prefetch(exchange);
        let entry = self.table.probe(self.position.hash(), ply);
        if let Some(entry) = entry {
            let is_final = entry.is_final();
            let is_enough = match node.is_pv() {
                // Standing pat would overwrite a known result with an estimate.
                true => is_final && node.depth <= 0,
                false => (entry.depth >= self.depth_given(node, entry.best) || is_final) && entry.settles(node.beta),
            };
            if is_enough {
                return entry.value;
            }
        }
        if let Some(cell) = entry.and_then(|entry| entry.best).filter(|_| node.depth > 0) {
            self.prefetch(cell);
        }
        let info = self.node_info(ply, entry, exchange);
        if node.depth <= 0 {
            return self.leaf(node, &info);
        }
        let is_below_beta = info.eval < node.beta;
        if is_below_beta
            && self.is_due_wide_vcf(node, entry)
            && let Some(win) = self.wide_vcf(ply, node.depth)
            && let Some(value) = self.cut_off_with(node, win)
        {
            return value;
        }
        if let Some(value) = self.prune(node, &info) {
            return value;
        }
        // A node that has never been a leaf, or that stood pat as one, has not had its fours tried.
        if is_below_beta
            && entry.is_none_or(|entry| entry.depth <= 0 && entry.bound == Bound::Lower)
            && let Some(win) = self.vcf(ply)
            && let Some(value) = self.cut_off_with(node, win)
        {
            return value;
        }
        node.depth = self.depth_given(node, info.tt_move);
        self.search_moves(node, &info)
    }

    /// Internal iterative reduction: a node without a TT move is seldom important.
    #[inline]
    fn depth_given(&self, node: Node, tt_move: Option<Cell>) -> i32 {
        node.depth - if tt_move.is_none() && node.depth >= 3 * PLY { self.tuning.iir_depth } else { 0 }
    }

    /// A deep node tries the wide search of fours once, and again whenever its depth has doubled.
    #[inline]
    fn is_due_wide_vcf(&self, node: Node, entry: Option<Entry>) -> bool {
        let is_deep = |depth: i32| depth >= self.tuning.wide_depth;
        is_deep(node.depth)
            && entry
                .is_none_or(|entry| !is_deep(entry.depth) || entry.depth.checked_ilog2() < node.depth.checked_ilog2())
    }

    /// Stores a win by fours and returns its value, if it reaches beta.
    #[inline]
    fn cut_off_with(&self, node: Node, (cell, value): (Cell, Value)) -> Option<Value> {
        if value < node.beta {
            return None;
        }
        self.store(node, Entry { best: Some(cell), value, depth: 0, bound: Bound::Lower });
        Some(value)
    }

    #[inline]
    fn node_info(&mut self, ply: usize, entry: Option<Entry>, exchange: Exchange) -> NodeInfo {
        let Estimate { value, upside, downside, situation } = self.estimate();
        let value = value + self.table.lessons.correction(exchange, &self.tuning);
        // Smoothing: the position before gives a second opinion, with an error of its own.
        let most = self.tuning.smoothed_gap.max(0);
        let gap = (-self.static_evals[ply.saturating_sub(1)] - value).clamp(-most, most);
        let static_eval = value + gap * self.tuning.eval_smoothing / 64 + self.tuning.tempo;
        self.static_evals[ply] = value;
        NodeInfo {
            tt_move: entry.and_then(|entry| entry.best),
            static_eval,
            eval: entry.filter(|entry| entry.settles(static_eval)).map_or(static_eval, |entry| entry.value),
            exchange,
            upside,
            downside,
            situation,
            is_improving: ply >= 2 && static_eval > self.static_evals[ply - 2],
        }
    }

    /// Facing a four costs no depth.
    fn block(&mut self, mut node: Node) -> Value {
        let mut best = -win_at(node.ply + 2);
        self.static_evals[node.ply] = -self.static_evals[node.ply.saturating_sub(1)];
        for cell in self.position.blocks().into_iter().flatten() {
            if best < node.beta && self.position.is_legal(cell) {
                node.alpha = node.alpha.max(best);
                self.play(cell);
                best = best.max(-self.search(node.child(node.depth)));
                self.position.undo();
            }
        }
        best
    }

    /// Stands pat, unless there is a win by fours.
    fn leaf(&mut self, node: Node, info: &NodeInfo) -> Value {
        let NodeInfo { static_eval, upside, .. } = *info;
        let mut entry = Entry { best: None, value: static_eval, depth: 0, bound: Bound::Lower };
        if static_eval < node.beta {
            let hopeful = static_eval + upside.scale(self.tuning.leaf_margin) > node.alpha || node.alpha >= DECISIVE;
            match hopeful.then(|| self.vcf(node.ply)).flatten() {
                Some((cell, value)) => (entry.best, entry.value) = (Some(cell), value),
                None => entry.bound = Bound::Exact,
            }
        }
        self.store(node, entry);
        entry.value
    }

    #[inline]
    pub fn store(&self, node: Node, entry: Entry) {
        if !self.stopped {
            self.table.store(self.position.hash(), node.ply, entry);
        }
    }

    /// A value for a node that is too far outside the window to be worth its moves.
    #[inline]
    fn prune(&mut self, node: Node, info: &NodeInfo) -> Option<Value> {
        let (tuning, eval) = (&self.tuning, info.eval);
        if node.is_pv() || node.beta.abs() >= DECISIVE || eval.abs() >= DECISIVE {
            return None;
        }
        let curve = tuning.margin_curve * node.depth * node.depth / (4 * PLY * PLY);
        // Reverse futility pruning: so far above beta that no reply is likely to bring it back.
        let danger = match info.situation {
            Situation::Free => 0,
            Situation::Threatened => tuning.rfp_threatened,
            Situation::FacingVcf => tuning.rfp_facing_vcf,
        };
        let margin = tuning.rfp_base + tuning.rfp_slope * node.depth / PLY + curve + danger
            - if info.is_improving { tuning.rfp_improving } else { 0 };
        if eval - info.downside.scale(margin.max(0)) >= node.beta {
            return Some(eval);
        }
        // Razoring: so far below alpha that only a win by fours can help.
        let margin = tuning.razor_base + tuning.razor_slope * node.depth / PLY + curve;
        if eval + info.upside.scale(margin.max(0)) <= node.alpha {
            return Some(self.vcf(node.ply).map_or(eval, |(_, value)| value));
        }
        None
    }
}
