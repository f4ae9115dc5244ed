//! Iterative deepening over the root's moves, for one best move or several.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::moves::RankedMove;
use super::node::Node;
use super::picker::UNLIMITED;
use super::score::{DECISIVE, INFINITE, Score, Value, win_at};
use super::table::Entry;
use super::tuning::PLY;
use super::worker::Worker;
use super::{Advice, Adviser, Analysis, Candidate, Request};
use crate::board::Move;
use crate::eval::{Estimate, Situation};
use crate::pattern::{Cell, CellSet, Threat};

const DEEPEST: u32 = 60;
/// Iterations spent looking for a faster win or a longer defence.
const ITERATIONS_AFTER_DECISION: u32 = 4;
/// Added to the surprise of a move that ignores a five, a four or an open three.
const IGNORES_THREAT: i32 = 400;

#[derive(Clone, Copy, Debug)]
struct RootMove {
    cell: Cell,
    surprise: i32,
    value: Value,
    /// Whether `value` is a loss that the adviser has proved, which the search might not see.
    is_refuted: bool,
}

/// The best moves so far, and the depth that they were searched to.
pub(super) struct Ranking {
    moves: Vec<RootMove>,
    top: usize,
    pub depth: u32,
}

impl Ranking {
    /// The answer of the thread with the fastest win, or else the deepest search. Only this thread heard the adviser, so
    /// a helper's best move may be one that was refuted.
    pub fn or_better_of(self, helpers: impl Iterator<Item = Ranking>) -> Ranking {
        let refuted: CellSet = self.moves.iter().filter(|root| root.is_refuted).map(|root| root.cell).collect();
        let merit = |ranking: &Ranking| {
            let best = ranking.moves.first()?;
            Some((best.value.max(DECISIVE), !best.is_refuted, best.value.abs() >= DECISIVE, ranking.depth))
        };
        let sound = helpers.filter(|helper| helper.moves.first().is_some_and(|best| !refuted.contains(best.cell)));
        sound.fold(self, |kept, helper| if merit(&helper) > merit(&kept) { helper } else { kept })
    }
}

impl Worker<'_> {
    pub fn deepen(&mut self, mut adviser: Option<Adviser<'_>>) -> Ranking {
        let moves = self.root_moves();
        let limits = self.shared.request.limits;
        let mut ranking = Ranking { top: self.shared.request.top.clamp(1, moves.len().max(1)), moves, depth: 0 };
        let is_forced = ranking.moves.iter().filter(|root| root.surprise < IGNORES_THREAT).count() == 1;
        let (mut decided, mut steady) = (0, 0);
        let depths = 1..=limits.depth.unwrap_or(DEEPEST).clamp(1, DEEPEST);
        // A helper skips every other depth, so that threads do not all search one tree.
        let thread = self.thread;
        for depth in depths.filter(|depth| thread == 0 || (depth + thread).is_multiple_of(2)) {
            let Some(before) = ranking.moves.first().copied() else { break };
            self.iterate(&mut ranking, depth);
            if self.stopped {
                break;
            }
            ranking.depth = depth;
            if let Some(observer) = self.shared.request.observer.as_ref().filter(|_| thread == 0) {
                observer.0(&self.progress(&ranking));
            }
            if let Some(adviser) = &mut adviser
                && let advice = adviser(&self.progress(&ranking))
                && let Some(loss) = self.take_advice(ranking.moves[0].cell, &advice)
            {
                // Any other move that the next iteration has time for then replaces it.
                ranking.moves[0] = RootMove { value: loss, is_refuted: true, ..ranking.moves[0] };
                ranking.moves[..ranking.top].sort_by_key(|root| Reverse(root.value));
                continue;
            }
            let best = ranking.moves[0];
            decided = if best.value.abs() >= DECISIVE { decided + 1 } else { 0 };
            steady = if best.cell == before.cell && best.value > before.value - 30 { steady + 1 } else { 0 };
            let patience = [1.4, 1.1, 0.9, 0.7, 0.55][steady.min(4)];
            let is_late =
                |usual: std::time::Duration| is_forced || self.shared.started.elapsed() > usual.mul_f64(patience);
            let is_immediate = ranking.top == 1 && best.value >= win_at(3);
            if decided > ITERATIONS_AFTER_DECISION || is_immediate || limits.usual_time.is_some_and(is_late) {
                break;
            }
        }
        self.check_limits();
        ranking
    }

    fn root_moves(&mut self) -> Vec<RootMove> {
        let mover = self.position.to_move();
        let urgent = self.urgent_moves();
        let mut cells = self.position.surroundings();
        cells.add_all(&urgent.clone().unwrap_or_default());
        let Request { only, except, top, .. } = self.shared.request;
        if !only.is_empty() {
            cells = only.iter().map(|&point| Cell::of(point)).collect();
        } else if *self.position.free() == CellSet::whole(self.position.size()) {
            cells.insert(Cell::of(self.position.size().centre()));
        }
        let (free, size, position) = (self.position.free().clone(), self.position.size(), &mut self.position);
        let mut allowed = |cells: CellSet| -> CellSet {
            cells.iter().filter(|&cell| !except.contains(&cell.point()) && position.is_legal(cell)).collect()
        };
        let mut legal = allowed(cells);
        // On the empty board the centre is enough.
        let wanted = if free == CellSet::whole(size) { 1 } else { (*top).max(1) };
        if only.is_empty() && legal.iter().count() < wanted {
            legal = allowed(free);
        }
        let Estimate { value, situation, .. } = self.estimate();
        self.static_evals[0] = value;
        let (pressing, idle): (Vec<Cell>, Vec<Cell>) =
            legal.iter().partition(|&cell| urgent.as_ref().is_none_or(|urgent| urgent.contains(cell)));
        let mut moves = Vec::new();
        for (cells, penalty) in [(pressing, 0), (idle, IGNORES_THREAT)] {
            self.push_moves(situation, &cells.into_iter().collect(), UNLIMITED);
            self.sort_moves(0);
            moves.extend(self.moves.drain(..).map(|(cell, surprise)| {
                let is_five = self.position.threat(cell, mover) == Threat::Five;
                let value = if is_five { win_at(1) } else { value };
                RootMove { cell, surprise: surprise + penalty, value, is_refuted: false }
            }));
        }
        self.recall_win(&mut moves);
        moves
    }

    /// Puts first a win that an earlier search stored, which the policy may rank too low to be found again.
    fn recall_win(&self, moves: &mut [RootMove]) {
        let stored = self.table.probe(self.position.hash(), 0);
        if let Some(entry) = stored.filter(|entry| entry.value > 0 && entry.is_final())
            && let Some(index) = moves.iter().position(|root| Some(root.cell) == entry.best)
        {
            moves[index].value = entry.value;
            moves[..=index].rotate_right(1);
        }
    }

    /// The moves that deal with the threats on the board, if there are any.
    fn urgent_moves(&mut self) -> Option<CellSet> {
        let mover = self.position.to_move();
        if !self.position.fives(mover).is_empty() {
            return Some(self.position.fives(mover).clone());
        }
        if !self.position.fives(!mover).is_empty() {
            let blocks: CellSet = self.position.blocks().into_iter().flatten().collect();
            return Some(if blocks.is_empty() { self.position.fives(!mover).clone() } else { blocks });
        }
        if let Some(cell) = self.position.winning_four(mover) {
            return Some(self.position.open_fours(mover).iter().chain([cell]).collect());
        }
        self.position.winning_four(!mover)?;
        let answers = self.sensible_moves(Situation::Threatened);
        Some(if answers.is_empty() { self.position.open_fours(!mover).clone() } else { answers })
    }

    fn iterate(&mut self, ranking: &mut Ranking, depth: u32) {
        let (highest, lowest) = (ranking.moves[0].value, ranking.moves[ranking.top - 1].value);
        let mut node =
            Node { alpha: -INFINITE, beta: INFINITE, depth: depth.cast_signed() * PLY, ply: 0, is_cut: false };
        let mut width = if depth < 3 { INFINITE } else { self.tuning.aspiration.max(1) };
        let around = |value: Value, offset: Value| match offset.abs() < 800 && value.abs() < DECISIVE {
            true => value + offset,
            false => INFINITE * offset.signum(),
        };
        (node.alpha, node.beta) = (around(lowest, -width), around(highest, width));
        loop {
            let (found, best) = self.sweep(ranking, node);
            width *= 3;
            match found {
                _ if self.stopped => return,
                _ if best >= node.beta => node.beta = around(best, width),
                _ if found < ranking.top => node.alpha = around(best.min(node.alpha), -width),
                _ => return,
            }
        }
    }

    /// Moves those that beat alpha to the front. Returns how many did, and the best value.
    fn sweep(&mut self, ranking: &mut Ranking, mut node: Node) -> (usize, Value) {
        let mover = self.position.to_move();
        let is_threatened = self.position.winning_four(!mover).is_some();
        let limit = self.surprise_limit(node) + self.tuning.root_widening;
        let (mut leaders, mut best) = (Vec::<RootMove>::new(), -INFINITE);
        for (index, &root) in ranking.moves.iter().enumerate() {
            // A loss is claimed only after every move has been tried, and a win may have equals that the policy hides.
            let has_equals = best >= DECISIVE && leaders.get(ranking.top - 1).is_some_and(|last| last.value < best);
            if index >= ranking.top && root.surprise > limit && best > -DECISIVE && !has_equals {
                continue;
            }
            let rank = if index < ranking.top { 0 } else { index as i32 };
            let value = match self.position.threat(root.cell, mover) {
                Threat::Five => win_at(1),
                _ if root.is_refuted => root.value,
                _ => {
                    self.search_move(node, RankedMove { cell: root.cell, surprise: root.surprise, rank, is_threatened })
                }
            };
            if self.stopped {
                break;
            }
            best = best.max(value);
            if value > node.alpha {
                leaders.push(RootMove { value, ..root });
                leaders.sort_by_key(|leader| Reverse(leader.value));
                leaders.truncate(ranking.top);
                if value >= node.beta {
                    break;
                }
                node.alpha = leaders.get(ranking.top - 1).map_or(node.alpha, |last| last.value);
            }
        }
        let found = leaders.len();
        // Scores of different depths do not compare, so a list of several is replaced only whole.
        if found == ranking.top {
            ranking.moves.retain(|root| leaders.iter().all(|leader| leader.cell != root.cell));
            ranking.moves.splice(..0, leaders);
        }
        (found, best)
    }

    fn progress(&mut self, ranking: &Ranking) -> Analysis {
        let (nodes, time) = (self.shared.nodes.load(Relaxed), self.shared.started.elapsed());
        Analysis { candidates: self.lines(ranking, false), depth: ranking.depth, nodes, time }
    }

    /// Counts the adviser's work, and stores each position of its refutation. Returns the value of `best`, if it loses.
    fn take_advice(&mut self, best: Cell, Advice { nodes, refutation }: &Advice) -> Option<Value> {
        self.shared.nodes.fetch_add(*nodes, Relaxed);
        self.check_limits();
        // A foul counts as if the five followed it.
        let plies = refutation.len() | 1;
        self.position.play(best);
        for (ply, cell) in refutation.iter().copied().map(Cell::of).enumerate() {
            let win = win_at(plies - ply);
            let value = if ply.is_multiple_of(2) { win } else { -win };
            self.table.store(self.position.hash(), 0, Entry::proven(value, Some(cell)));
            self.position.play(cell);
        }
        self.position.rewind(0);
        (!refutation.is_empty()).then_some(-win_at(plies + 1))
    }

    pub fn candidates(&mut self, ranking: &Ranking) -> Vec<Candidate> {
        self.lines(ranking, true)
    }

    /// Only once the search `is_over` may a line be completed by searching, which would disturb the table.
    fn lines(&mut self, ranking: &Ranking, is_over: bool) -> Vec<Candidate> {
        if ranking.moves.is_empty() {
            return vec![Candidate { mv: Move::Pass, score: Score(0), line: Vec::new() }];
        }
        let candidate = |root: &RootMove| {
            let plies = Score(root.value).win_in().map_or(ranking.depth + 4, i32::unsigned_abs);
            let line = self.expected_line(root.cell, plies as usize, is_over).into_iter().map(Cell::point).collect();
            Candidate { mv: root.cell.point().into(), score: Score(root.value), line }
        };
        ranking.moves[..ranking.top].iter().map(candidate).collect()
    }

    /// Follows forced moves and the table from `first`.
    fn expected_line(&mut self, first: Cell, plies: usize, may_search: bool) -> Vec<Cell> {
        let (mut line, mut next) = (Vec::new(), Some(first));
        while let Some(cell) = next.filter(|&cell| line.len() < plies && self.position.is_legal(cell)) {
            line.push(cell);
            if self.position.threat(cell, self.position.to_move()) == Threat::Five {
                break;
            }
            self.position.play(cell);
            let mover = self.position.to_move();
            let has_fives = !self.position.fives(mover).is_empty() || !self.position.fives(!mover).is_empty();
            let stored = self.table.probe(self.position.hash(), 0).and_then(|entry| entry.best);
            next = match stored {
                _ if has_fives => self.urgent_moves().and_then(|cells| cells.first()),
                _ if let Some(four) = self.position.winning_four(mover) => Some(four),
                None if may_search => self.quiet_win_by_fours().or_else(|| self.urgent_moves()?.first()),
                stored => stored,
            };
        }
        self.position.rewind(0);
        line
    }

    fn quiet_win_by_fours(&mut self) -> Option<Cell> {
        self.uncounted(|worker| worker.vcf(0)).map(|(cell, _)| cell)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REFUTED: Value = -win_at(10);

    fn ranking(depth: u32, moves: &[(usize, Value)]) -> Ranking {
        let root = |&(index, value): &(usize, Value)| RootMove {
            cell: Cell::at(index),
            surprise: 0,
            value,
            is_refuted: value == REFUTED,
        };
        Ranking { moves: moves.iter().map(root).collect(), top: 1, depth }
    }

    #[test]
    fn a_deeper_thread_or_a_win_prevails_unless_its_move_was_refuted() {
        let chosen = |own: &[(usize, Value)], depth: u32, best: (usize, Value)| {
            ranking(9, own).or_better_of([ranking(depth, &[best])].into_iter()).moves[0].cell.index()
        };
        assert_eq!([8, 10].map(|depth| chosen(&[(40, 0)], depth, (41, 0))), [40, 41]);
        assert_eq!(chosen(&[(40, 0)], 8, (41, win_at(9))), 41);
        assert_eq!(chosen(&[(40, 0), (41, REFUTED)], 10, (41, 50)), 40);
        assert_eq!(chosen(&[(40, REFUTED), (41, 0)], 8, (41, 0)), 41);
    }
}
