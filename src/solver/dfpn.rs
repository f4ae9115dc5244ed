//! Depth-first proof-number search (df-pn): one thread's walk through the shared graph.

use super::horizon::Horizon;
use super::node::{Edge, LARGEST, NodeKind, Selection, Stage, Value};
use super::proposal;
use super::query::WinKind;
use super::searcher::{Expansion, Searcher};
use super::table::{Method, Win};
use super::tuning::{ProofNumber, TUNING};
use super::vcf::Effort;
use crate::pattern::Cell;

/// The nodes of one job. Between jobs a thread returns to the root, where it sees what the others have solved.
const JOB_NODES: u64 = 4096;

impl Searcher<'_> {
    /// Searches the position for one job, or for what is left of the stage. `None` if nothing is left.
    pub fn run_job(&mut self, horizon: Horizon) -> Option<Value> {
        self.charge_nodes();
        self.job_end = self.nodes + self.shared.limit.nodes_left()?.min(JOB_NODES);
        let value = self.known_win(horizon).or_else(|| self.quick_win(horizon));
        let value = value.unwrap_or_else(|| self.search(horizon, LARGEST));
        self.charge_nodes();
        Some(value)
    }

    /// Works on the position until it is solved, its proof number passes `threshold`, or the job ends.
    fn search(&mut self, horizon: Horizon, threshold: ProofNumber) -> Value {
        let (table, kind, key) = (&self.shared.table, self.node_kind(), horizon.key(self.position.hash()));
        loop {
            let threshold = if self.nodes >= self.job_end { 0.0 } else { threshold };
            match table.with_node(key, |node| node.select(kind, threshold)) {
                Some(Selection::Descend { edge, threshold }) => self.descend(horizon, edge, threshold),
                Some(Selection::Widen) if kind == NodeKind::Or => self.widen_attacks(horizon),
                Some(Selection::Widen) => self.widen_defences(horizon),
                Some(Selection::Return(value, attack)) => {
                    self.store_if_solved(key, value, attack);
                    return value;
                }
                None => match self.expand(horizon, threshold) {
                    Expansion::Leaf(value) => return value,
                    Expansion::Open(node) => table.insert_node(key, node),
                },
            }
        }
    }

    fn expand(&mut self, horizon: Horizon, threshold: ProofNumber) -> Expansion {
        match (self.known_win(horizon), self.node_kind()) {
            (Some(value), _) => Expansion::Leaf(value),
            (None, NodeKind::Or) => self.expand_attacks(horizon),
            (None, NodeKind::And) => self.expand_defences(horizon, threshold),
        }
    }

    fn store_if_solved(&mut self, key: u64, value: Value, attack: Option<Cell>) {
        let table = &self.shared.table;
        if value.is_proven() {
            let work = table.with_node(key, |node| node.work).unwrap_or(0);
            let method = attack.map_or(Method::NoDefence, Method::Attack);
            table.insert_win(self.position.hash(), Win { method, plies: value.plies, kind: value.kind, work });
            table.remove_node(key);
            attack.into_iter().for_each(|cell| self.simulation.note_killer(&self.position, cell));
        } else if value.is_solved() {
            table.with_node(key, |node| node.disprove());
        }
    }

    /// Searches below one edge, and writes the result into it.
    fn descend(&mut self, horizon: Horizon, edge: Edge, threshold: ProofNumber) {
        let (nodes_before, kind, key) = (self.nodes, self.node_kind(), horizon.key(self.position.hash()));
        let allowed = if threshold >= LARGEST { threshold } else { threshold / edge.weight - edge.work_penalty };
        let child = self.search_child(horizon, edge, allowed);
        let work = self.nodes - nodes_before;
        let has_passed = child.proof_number > allowed && self.nodes < self.job_end;
        let needs_proposal = self.shared.table.with_node(key, |node| {
            let is_due = proposal::is_due(horizon, node.work, node.work.saturating_add(work as u32));
            node.work = node.work.saturating_add(work as u32);
            let is_favourite = node.is_favourite(&edge);
            let Some(stored) = node.edge_mut(edge.cell) else { return false };
            stored.visitors = stored.visitors.saturating_sub(1);
            if stored.value().is_solved() {
                return false;
            }
            if (kind == NodeKind::Or && !is_favourite) || edge.cell.is_none() {
                stored.work_penalty += TUNING.work_penalty * work as f32;
            }
            (stored.stage, stored.plies, stored.kind) = (Stage::Visited, child.plies, child.kind);
            stored.proof_number = if child.is_solved() {
                child.proof_number
            } else {
                // Rounding must not leave an edge within the threshold that its child has just passed.
                let least = if has_passed { threshold * 1.001 } else { 0.0 };
                ((child.proof_number + stored.work_penalty) * stored.weight).max(least).min(LARGEST)
            };
            kind == NodeKind::Or && !child.is_proven() && (is_due || (is_favourite && child.is_solved()))
        });
        if needs_proposal == Some(true) {
            self.propose(key);
        }
    }

    fn search_child(&mut self, horizon: Horizon, edge: Edge, threshold: ProofNumber) -> Value {
        let horizon = self.horizon_after(horizon, edge.cell);
        if edge.stage != Stage::Visited && edge.cell.is_some_and(|cell| !self.position.is_legal(cell)) {
            // A foul loses, whoever would play it.
            return if self.node_kind() == NodeKind::Or { Value::DISPROVEN } else { Value::proven(1, WinKind::Vcf) };
        }
        self.make(edge.cell);
        let is_leaf = edge.stage != Stage::Visited && self.node_kind() == NodeKind::Or;
        let value = is_leaf.then(|| self.evaluate_leaf(horizon)).flatten();
        let value = value.unwrap_or_else(|| self.search(horizon, threshold));
        self.unmake();
        value
    }

    /// The first value of an OR node, found without listing its moves. `None` if its move is forced.
    fn evaluate_leaf(&mut self, horizon: Horizon) -> Option<Value> {
        if let Some(value) = self.known_win(horizon) {
            return Some(value);
        }
        if horizon.is_fours_only() {
            return self.quick_win_within(horizon.plies, Effort::quick(0));
        }
        let is_forced = !self.position.fives(!self.shared.attacker).is_empty();
        self.quick_win(horizon).or_else(|| (!is_forced).then(|| Value::open(self.estimate(horizon))))
    }
}
