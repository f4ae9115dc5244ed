//! One node of the principal variation search.

use super::score::{DECISIVE, INFINITE, Value, win_at};
use super::table::{Bound, Entry};
use super::tuning::PLY;
use super::worker::{MOST_PLIES, Worker};
use crate::pattern::{Cell, Threat};

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub alpha: Value,
    pub beta: Value,
    pub depth: i32,
    pub ply: usize,
    pub expects_cut: bool,
}

impl Node {
    #[inline]
    fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    #[inline]
    fn child(self, depth: i32) -> Node {
        let expects_cut = !self.is_principal() && !self.expects_cut;
        Node { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, expects_cut }
    }
}

/// A move with what decides how deeply it is searched.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attempt {
    pub cell: Cell,
    pub surprise: i32,
    /// 0 for a move that gets the whole window at once.
    pub rank: i32,
    pub threatened: bool,
}

/// Four times the base-2 logarithm, roughly.
#[inline]
fn quarter_log(number: i32) -> i32 {
    let bits = number.max(1).ilog2();
    (4 * bits).cast_signed() + (number.max(1) << 2 >> bits) % 4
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
        if node.alpha >= win_at(ply + 3) || node.beta <= -win_at(ply + 4) {
            return win_at(ply + 3).min(node.alpha).max(-win_at(ply + 4));
        }
        let known = self.table.probe(self.position.hash(), ply);
        if let Some(entry) = known.filter(|_| !node.is_principal()) {
            let is_final = entry.value.abs() >= DECISIVE && entry.settles(0);
            if (entry.depth >= node.depth || is_final) && entry.settles(node.beta) {
                return entry.value;
            }
        }
        let estimate = self.estimate();
        if node.depth <= 0 {
            return self.leaf(node, estimate);
        }
        let threatened = self.position.winning_four(!mover).is_some();
        let outlook = known.filter(|entry| entry.settles(estimate)).map_or(estimate, |entry| entry.value);
        if let Some(value) = self.shortcut(node, outlook, threatened) {
            return value;
        }
        let hint = known.and_then(|entry| entry.best).filter(|&cell| self.position.free().contains(cell));
        if hint.is_none() && node.depth >= 3 * PLY {
            node.depth -= self.tuning.unknown_cost;
        }
        self.expand(node, hint, threatened)
    }

    /// Facing a four costs no depth.
    fn block(&mut self, mut node: Node) -> Value {
        let mut best = -win_at(node.ply + 2);
        for cell in self.position.blocks().into_iter().flatten() {
            if best < node.beta && self.position.is_legal(cell) {
                node.alpha = node.alpha.max(best);
                self.table.warm(self.position.hash_after(cell));
                self.play(cell);
                best = best.max(-self.search(node.child(node.depth)));
                self.position.undo();
            }
        }
        best
    }

    fn leaf(&mut self, node: Node, estimate: Value) -> Value {
        let mut entry = Entry { best: None, value: estimate, depth: 0, bound: Bound::AtLeast };
        if estimate < node.beta {
            let hopeful = estimate + self.tuning.leaf_margin > node.alpha || node.alpha >= DECISIVE;
            match hopeful.then(|| self.win_by_fours(node.ply)).flatten() {
                Some((cell, value)) => (entry.best, entry.value) = (Some(cell), value),
                None => entry.bound = Bound::Exact,
            }
        }
        if !self.stopped {
            self.table.store(self.position.hash(), node.ply, entry);
        }
        entry.value
    }

    /// A value for a node that is too far outside the window to be worth its moves.
    #[inline]
    fn shortcut(&mut self, node: Node, outlook: Value, threatened: bool) -> Option<Value> {
        let tuning = &self.tuning;
        if node.is_principal() || node.beta.abs() >= DECISIVE || outlook.abs() >= DECISIVE {
            return None;
        }
        let curve = tuning.margin_curve * node.depth * node.depth / (4 * PLY * PLY);
        let caution = curve + if threatened { tuning.futile_threatened } else { 0 };
        if outlook - caution - tuning.futile_base - tuning.futile_slope * node.depth / PLY >= node.beta {
            return Some(outlook);
        }
        if outlook + curve + tuning.razor_base + tuning.razor_slope * node.depth / PLY <= node.alpha {
            return Some(self.win_by_fours(node.ply).map_or(outlook, |(_, value)| value));
        }
        None
    }

    /// The most surprising move that is still searched.
    #[inline]
    pub fn surprise_limit(&self, node: Node) -> i32 {
        let widening = if node.is_principal() { self.tuning.prune_principal } else { 0 };
        self.tuning.prune_surprise + self.tuning.prune_slope * node.depth / PLY + widening
    }

    fn expand(&mut self, mut node: Node, hint: Option<Cell>, threatened: bool) -> Value {
        let (mover, opening_alpha, limit) = (self.position.to_move(), node.alpha, self.surprise_limit(node));
        let (mut best, mut best_cell, mut rank) = (-INFINITE, None, 0);
        let first = self.moves.len();
        let (mut next, mut sorted, mut listed) = (first, first, false);
        while best < node.beta && !self.stopped {
            // The table's move often cuts off before the network has to rank anything.
            let (cell, surprise) = match hint {
                Some(cell) if rank == 0 && !listed && self.position.is_legal(cell) => (cell, 0),
                _ if !listed => {
                    if rank > 0 {
                        self.estimate();
                    }
                    let cells = self.sensible_moves(threatened);
                    self.push_moves(&cells, limit);
                    (sorted, listed) = (self.sort_within(first, limit), true);
                    continue;
                }
                _ if next < sorted => {
                    next += 1;
                    self.moves[next - 1]
                }
                // A loss is claimed only after every move has been tried.
                _ if best <= -DECISIVE && sorted < self.moves.len() => {
                    sorted = self.sort_within(sorted, i32::MAX);
                    continue;
                }
                _ => break,
            };
            if surprise > limit && best > -DECISIVE {
                break;
            }
            if listed && (Some(cell) == hint || self.position.is_foul(cell, mover)) {
                continue;
            }
            let value = self.attempt(node, Attempt { cell, surprise, rank, threatened });
            rank += 1;
            best = best.max(value);
            if value > node.alpha {
                best_cell = Some(cell);
                node.alpha = value.min(node.beta - 1);
            }
        }
        if let Some(cell) = best_cell.filter(|_| best >= node.beta) {
            let bonus = (node.depth * 6 + 32).min(400);
            for &(tried, _) in self.moves[first..next].iter().filter(|&&(tried, _)| tried != cell) {
                self.memory.history.reward(mover, tried, -bonus);
            }
            self.memory.history.reward(mover, cell, bonus);
        }
        self.moves.truncate(first);
        if rank == 0 {
            return if threatened { -win_at(node.ply + 4) } else { 0 };
        }
        let bound = match best {
            _ if best >= node.beta => Bound::AtLeast,
            _ if best > opening_alpha => Bound::Exact,
            _ => Bound::AtMost,
        };
        if !self.stopped {
            self.table.store(
                self.position.hash(),
                node.ply,
                Entry { best: best_cell, value: best, depth: node.depth, bound },
            );
        }
        best
    }

    /// Searches one move: a later one first with a closed window and less depth.
    #[inline]
    pub fn attempt(&mut self, node: Node, attempt: Attempt) -> Value {
        let tuning = &self.tuning;
        let cost = match self.position.threat(attempt.cell, self.position.to_move()) {
            Threat::None if attempt.threatened => tuning.defence_cost,
            Threat::None => tuning.quiet_cost,
            _ => tuning.four_cost,
        };
        let depth = node.depth - cost;
        let reduction = attempt.surprise * tuning.reduce_surprise / 64
            + quarter_log(attempt.rank) * quarter_log(node.depth / PLY) * tuning.reduce_rank / 128
            + if node.expects_cut { tuning.reduce_cut } else { 0 }
            - if node.is_principal() { tuning.reduce_principal } else { 0 }
            - if attempt.threatened { tuning.reduce_defence } else { 0 }
            - tuning.reduce_grace;
        self.table.warm(self.position.hash_after(attempt.cell));
        self.play(attempt.cell);
        let mut value = INFINITE;
        if attempt.rank > 0 {
            let probe = Node { beta: node.alpha + 1, ..node };
            if reduction > 0 && depth > 0 {
                value = -self.search(Node { expects_cut: true, ..probe.child(depth - reduction) });
            }
            if value > node.alpha && !self.stopped {
                value = -self.search(probe.child(depth));
            }
        }
        if attempt.rank == 0 || (value > node.alpha && node.is_principal() && !self.stopped) {
            value = -self.search(node.child(depth));
        }
        self.position.undo();
        value
    }
}
