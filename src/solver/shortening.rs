//! Making a proven win shorter.
//!
//! The root and each of the attacker's positions along the main line are searched for a win two plies shorter, with twice
//! the nodes in each round. Those near the end are soon settled, which takes idle fours out of the line that is shown.

use super::driver::Driver;
use super::graph::ProofGraph;
use super::horizon::{Horizon, Plies};
use super::node::{NodeKind, Value};
use super::query::{Query, WinKind};
use super::searcher::Searcher;
use super::table::{Method, Win};
use super::vcf::without_idle_fours;

/// The nodes of the first round's first try.
const FIRST_TRY_NODES: u64 = 1024;

/// The shortening gives up when one part in this many of the limits has brought no shorter win.
const PATIENCE_PARTS: u64 = 2;
/// No win is two plies shorter than one of this length.
const SHORTEST_WIN: Plies = 2;

/// What came of some tries, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gain {
    Exhausted,
    NotYet,
    Shortened,
}

impl Driver<'_> {
    /// The proof that the table now holds, in the memory that `other` leaves.
    fn extract_beside(&mut self, horizon: Horizon, other: &ProofGraph, query: &Query) -> Option<ProofGraph> {
        let mut graph = ProofGraph::new(self.searcher.shared.proof_bytes.saturating_sub(other.bytes()));
        let extracted = self.searcher.extract_line(horizon, query.most_work_for_whole(), &mut graph);
        self.searcher.charge_nodes();
        extracted.ok().map(|_| graph)
    }

    /// The shortest proof that can be found under `horizon`, starting from `best`, and whether none is shorter.
    pub fn shorten(&mut self, horizon: Horizon, mut best: ProofGraph, query: &Query) -> (ProofGraph, bool) {
        let limit = &self.searcher.shared.limit;
        // A shorter win after a pass has another zone, whose new replies can make the proof longer for a while.
        let (mut longer, mut nodes, mut floor) = (None, FIRST_TRY_NODES, SHORTEST_WIN);
        limit.begin_stage(PATIENCE_PARTS, query.shortening_nodes);
        while limit.nodes_left().is_some() {
            let plies = best.plies(&self.searcher.position);
            self.win_in = Some(plies.into());
            match self.try_along(horizon, longer.as_ref().unwrap_or(&best), nodes, &mut floor) {
                Gain::Exhausted => break,
                Gain::NotYet => nodes = nodes.saturating_mul(2),
                Gain::Shortened => {
                    drop(longer.take());
                    let Some(graph) = self.extract_beside(horizon, &best, query) else { break };
                    let new_plies = graph.plies(&self.searcher.position);
                    if new_plies < plies {
                        limit.begin_stage(PATIENCE_PARTS, query.shortening_nodes);
                    }
                    if new_plies <= plies { best = graph } else { longer = Some(graph) }
                }
            }
        }
        let is_shortest = best.plies(&self.searcher.position) <= floor;
        (best, is_shortest)
    }

    /// Tries the positions of the main line in turn, until one gains. `floor` is the least length that the root's win
    /// can have, as far as is proven.
    fn try_along(&mut self, horizon: Horizon, graph: &ProofGraph, nodes: u64, floor: &mut Plies) -> Gain {
        let here = self.try_here(horizon, nodes, floor);
        let Some(next) = graph.main_move(&mut self.searcher.position).filter(|_| here != Gain::Shortened) else {
            return here;
        };
        // A gain further down must be matched in every other branch, so it gets less.
        let nodes = if here == Gain::NotYet { nodes / 2 } else { nodes };
        self.searcher.make(next);
        let below = self.try_along(if next.is_some() { horizon } else { horizon.after_pass() }, graph, nodes, floor);
        self.searcher.unmake();
        here.max(below)
    }

    fn try_here(&mut self, horizon: Horizon, nodes: u64, floor: &mut Plies) -> Gain {
        let is_root = self.searcher.position.turns().is_empty();
        let is_due = |won: &Value| won.plies > SHORTEST_WIN && (is_root || self.searcher.node_kind() == NodeKind::Or);
        let Some(won) = self.searcher.known_win(horizon).filter(is_due) else { return Gain::Exhausted };
        if self.searcher.drop_idle_fours(horizon, won) {
            return Gain::Shortened;
        }
        let limit = &self.searcher.shared.limit;
        let value = limit.try_with(nodes, || self.run_stage(horizon.within_plies(won.plies - 2)));
        if is_root && value == Some(Value::DISPROVEN) {
            *floor = won.plies;
        }
        value.map_or(Gain::NotYet, |value| if value.is_proven() { Gain::Shortened } else { Gain::Exhausted })
    }
}

impl Searcher<'_> {
    /// If fours win the position, stores that win without those that it does not need. Returns whether there were any.
    fn drop_idle_fours(&mut self, horizon: Horizon, won: Value) -> bool {
        let (table, hash) = (self.shared.table, self.position.hash());
        let Some(Win { method: Method::Fours(fours), work, .. }) = table.with_win(hash, horizon, Win::clone) else {
            return false;
        };
        let Some((fours, plies)) = without_idle_fours(&mut self.position, &fours, won.plies) else { return false };
        table.insert_win(hash, Win { method: Method::Fours(fours.into()), plies, kind: WinKind::Vcf, work });
        true
    }
}
