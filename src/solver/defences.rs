//! Expanding an AND node: the replies that could hold.
//!
//! The defender first passes. A reply outside the relevance zone of the win that then follows loses to
//! that win, so only the replies inside get an edge.

use std::cmp::Reverse;

use super::attacks::difficulty;
use super::graph::ProofGraph;
use super::horizon::{Horizon, Plies};
use super::node::{Edge, Node, PROVEN, Stage, Value};
use super::searcher::{Expansion, Searcher};
use super::simulation::hash_after_pass;
use super::table::Method;
use super::tuning::{ProofNumber, TUNING};
use super::vcf::{Effort, legal_blocks, sorted_shapes};
use super::zone::Zone;
use crate::pattern::{Cell, CellSet};

/// The zone of a win that took more nodes than this is taken to be the whole board, as it nearly always is.
const MOST_WORK_FOR_ZONE: u32 = 2_000_000;

/// What follows if the defender passes.
enum AfterPass {
    Vcf(Plies, CellSet),
    NoVcf,
    Unknown,
}

impl Searcher<'_> {
    pub fn expand_defences(&mut self, horizon: Horizon, threshold: ProofNumber) -> Expansion {
        let attacker = self.shared.attacker;
        if !self.position.fives(!attacker).is_empty() || horizon.plies < 2 {
            return Expansion::Leaf(Value::DISPROVEN);
        }
        if !self.position.fives(attacker).is_empty() {
            let edges = legal_blocks(&mut self.position).map(|cell| Edge::new(Some(cell), TUNING.defence, 1.0));
            return Expansion::Open(Node::new(edges.collect(), PROVEN));
        }
        if horizon.is_fours_only() || self.position.winning_four(!attacker).is_some() {
            return Expansion::Leaf(Value::DISPROVEN);
        }
        let node = match self.after_pass(horizon) {
            AfterPass::Vcf(plies, zone) => {
                let pass = Edge { plies, stage: Stage::Visited, ..Edge::new(None, PROVEN, 1.0) };
                Some(Node::new(self.replies(&zone, TUNING.defence).chain([pass]).collect(), PROVEN))
            }
            AfterPass::NoVcf if !horizon.allows_quiet_moves() => None,
            AfterPass::NoVcf | AfterPass::Unknown => (!horizon.counts_attacks()).then(|| self.quiet_node(horizon)),
        };
        match node {
            // Most moves threaten nothing and are never entered again, so they are not stored.
            Some(node) if node.unlisted > threshold => Expansion::Leaf(Value::open(node.unlisted)),
            Some(node) if self.find_vcf(Plies::MAX, Effort::quick(TUNING.counter_vcf_tries)).is_none() => {
                Expansion::Open(node)
            }
            _ => Expansion::Leaf(Value::DISPROVEN),
        }
    }

    fn after_pass(&mut self, horizon: Horizon) -> AfterPass {
        self.position.pass();
        let (table, hash, horizon) = (self.shared.table, self.position.hash(), horizon.after_pass());
        let stored = table.with_win(hash, horizon, |win| (win.method.clone(), win.plies));
        let found = || self.quick_win(horizon).map(|won| (Method::Fours(self.vcf.fours.as_slice().into()), won.plies));
        let after_pass = match stored.or_else(found) {
            Some((Method::Fours(fours), plies)) => {
                let mut zone = Zone::default();
                zone.add_fours(&mut self.position, &fours, 1);
                AfterPass::Vcf(plies, zone.cells)
            }
            None if self.vcf.was_exhaustive => AfterPass::NoVcf,
            _ => AfterPass::Unknown,
        };
        self.position.undo();
        after_pass
    }

    /// The node after a move with no threat in plain sight. Its only edge is the pass, until that is proven.
    fn quiet_node(&mut self, horizon: Horizon) -> Node {
        let is_known = self
            .shared
            .table
            .with_win(hash_after_pass(&mut self.position), horizon.unbounded().after_pass(), |_| ())
            .is_some();
        let (replies, weight) = match horizon.allows_quiet_moves() {
            true => (TUNING.quiet_replies, TUNING.quiet_pass_weight),
            false => (TUNING.hidden_replies, TUNING.hidden_pass_weight),
        };
        let unlisted = if is_known { TUNING.defence } else { replies * difficulty(-self.evaluate().2) };
        Node::new(vec![Edge::new(None, TUNING.defence, weight)], unlisted)
    }

    /// Lists the replies, now that the pass is proven to lose.
    pub fn widen_defences(&mut self, horizon: Horizon) {
        let (table, key) = (&self.shared.table, horizon.key(self.position.hash()));
        let passed = horizon.unbounded().after_pass();
        let work = table.with_win(hash_after_pass(&mut self.position), passed, |win| win.work).unwrap_or(0);
        let mut graph = ProofGraph::new(self.shared.proof_bytes);
        let zone = (work <= MOST_WORK_FOR_ZONE).then(|| self.zone_of_pass(passed, &mut graph).ok());
        let zone = zone.flatten().unwrap_or_else(|| self.position.free().clone());
        let replies: Vec<Edge> = self.replies(&zone, TUNING.quiet_reply).collect();
        table.with_node(key, |node| {
            // Another thread may have widened the node meanwhile.
            if node.edges.len() == 1 {
                node.edges.extend(replies);
                node.unlisted = PROVEN;
            }
        });
    }

    /// An edge for each cell of `zone`, those that take the attacker's best points first.
    fn replies(&self, zone: &CellSet, guess: f32) -> impl Iterator<Item = Edge> + use<> {
        let (position, attacker) = (&self.position, self.shared.attacker);
        let mut cells: Vec<Cell> = zone.iter().filter(|&cell| position.free().contains(cell)).collect();
        cells.sort_by_cached_key(|&cell| {
            let [_, _, second, best] = sorted_shapes(position, cell, attacker);
            Reverse((best, second))
        });
        let edge = |cell: Cell| match position.fours(!attacker).contains(cell) {
            true if !position.fours(attacker).contains(cell) => {
                Edge { stage: Stage::Deferred, ..Edge::new(Some(cell), TUNING.deferred_defence, 1.0) }
            }
            _ => Edge::new(Some(cell), guess, 1.0),
        };
        cells.into_iter().map(edge).collect::<Vec<Edge>>().into_iter()
    }
}
