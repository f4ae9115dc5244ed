//! Making a proven win shorter.
//!
//! Each of the attacker's positions along the main line is searched for a win two plies shorter, with twice the nodes in
//! each round. Those near the end are soon settled, which takes idle fours out of the line that is shown.

use super::driver::Driver;
use super::graph::ProofGraph;
use super::horizon::Horizon;
use super::node::{NodeKind, Value};
use super::query::{Query, WinKind};
use super::searcher::Searcher;
use super::table::{Method, Win};
use super::vcf::without_idle_fours;

/// The nodes of the first round's first try.
const FIRST_TRY_NODES: u64 = 1024;

/// A stage gives up when one part in this many of the limits has brought no shorter win: half of them in all.
fn patience_parts(query: &Query) -> u64 {
    if query.proves_shortest { 4 } else { 2 }
}

/// What came of some tries, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gain {
    Exhausted,
    NotYet,
    Shortened,
}

impl Driver<'_> {
    /// The shortest win that the query asks for, and whether it is proven to be the shortest.
    pub fn shortest_win(&mut self, horizon: Horizon, graph: ProofGraph, query: &Query) -> (ProofGraph, bool) {
        let mut graph = self.shorten(horizon, graph, query);
        while query.proves_shortest
            && let Some(value) = self.try_every_attack(horizon, &graph, query)
        {
            let plies = graph.plies(&self.searcher.position);
            if !value.is_proven() {
                return (graph, true);
            }
            let Some(shorter) = self
                .extract_beside(horizon, &graph, query)
                .filter(|shorter| shorter.plies(&self.searcher.position) < plies)
            else {
                break;
            };
            drop(graph);
            graph = self.shorten(horizon, shorter, query);
        }
        (graph, false)
    }

    /// The proof that the table now holds, in the memory that `other` leaves.
    fn extract_beside(&mut self, horizon: Horizon, other: &ProofGraph, query: &Query) -> Option<ProofGraph> {
        let mut graph = ProofGraph::new(self.searcher.shared.proof_bytes.saturating_sub(other.bytes()));
        let extracted = self.searcher.extract_line(horizon, query.most_work_for_whole(), &mut graph);
        self.searcher.charge_nodes();
        extracted.ok().map(|_| graph)
    }

    /// The shortest proof that can be found under `horizon`, starting from `best`.
    fn shorten(&mut self, horizon: Horizon, mut best: ProofGraph, query: &Query) -> ProofGraph {
        let limit = &self.searcher.shared.limit;
        // A shorter win after a pass has another zone, whose new replies can make the proof longer for a while.
        let (mut longer, mut nodes) = (None, FIRST_TRY_NODES);
        limit.begin_stage(patience_parts(query), query.shortening_nodes);
        while limit.nodes_left().is_some() {
            let plies = best.plies(&self.searcher.position);
            self.win_in = Some(plies.into());
            match self.try_along(horizon, longer.as_ref().unwrap_or(&best), nodes) {
                Gain::Exhausted => break,
                Gain::NotYet => nodes = nodes.saturating_mul(2),
                Gain::Shortened => {
                    drop(longer.take());
                    let Some(graph) = self.extract_beside(horizon, &best, query) else { break };
                    let new_plies = graph.plies(&self.searcher.position);
                    if new_plies < plies {
                        limit.begin_stage(patience_parts(query), query.shortening_nodes);
                    }
                    if new_plies <= plies { best = graph } else { longer = Some(graph) }
                }
            }
        }
        best
    }

    /// Searches with every attack for a win two plies shorter than `graph`'s. Only this search's failure is a proof.
    fn try_every_attack(&mut self, horizon: Horizon, graph: &ProofGraph, query: &Query) -> Option<Value> {
        let plies = graph.plies(&self.searcher.position);
        if plies <= 2 {
            return Some(Value::DISPROVEN);
        }
        self.searcher.shared.limit.begin_stage(patience_parts(query), u64::MAX);
        self.run_stage(horizon.within_plies(plies - 2).with_every_attack())
    }

    /// Tries the positions of the main line in turn, until one gains.
    fn try_along(&mut self, horizon: Horizon, graph: &ProofGraph, nodes: u64) -> Gain {
        let is_attack = self.searcher.node_kind() == NodeKind::Or;
        let here = if is_attack { self.try_here(horizon, nodes) } else { Gain::Exhausted };
        let Some(next) = graph.main_move(&mut self.searcher.position).filter(|_| here != Gain::Shortened) else {
            return here;
        };
        // A gain further down must be matched in every other branch, so it gets less.
        let nodes = if here == Gain::NotYet { nodes / 2 } else { nodes };
        self.searcher.make(next);
        let below = self.try_along(if next.is_some() { horizon } else { horizon.after_pass() }, graph, nodes);
        self.searcher.unmake();
        here.max(below)
    }

    fn try_here(&mut self, horizon: Horizon, nodes: u64) -> Gain {
        let Some(won) = self.searcher.known_win(horizon).filter(|won| won.plies > 3) else { return Gain::Exhausted };
        if self.searcher.drop_idle_fours(horizon, won) {
            return Gain::Shortened;
        }
        let limit = &self.searcher.shared.limit;
        let value = limit.try_with(nodes, || self.run_stage(horizon.within_plies(won.plies - 2)));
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
