//! How far a long search has come.

use std::time::Duration;

use super::graph::play;
use super::horizon::Horizon;
use super::node::{Node, NodeKind, PROVEN};
use super::searcher::Searcher;
use crate::board::Move;

/// How far a search for a proof has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The moves made so far.
    pub nodes: u64,
    /// The time spent so far.
    pub time: Duration,
    /// The size of the transposition table.
    pub bytes: usize,
    /// Once a win is proven, its length in plies. The search goes on for a shorter one.
    pub win_in: Option<usize>,
    /// The path from the root towards the most-proving node.
    pub path: Vec<PathStep>,
}

/// One move of [`Progress::path`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PathStep {
    /// The move. The defender's pass stands for the replies that change nothing.
    pub turn: Move,
    /// For a defence: how many of the replies there are proven to lose, and how many need proving.
    pub replies: Option<(usize, usize)>,
}

impl Searcher<'_> {
    pub fn progress(&mut self, mut horizon: Horizon, win_in: Option<usize>) -> Progress {
        let (table, limit, mut path) = (&self.shared.table, &self.shared.limit, Vec::new());
        let depth = self.position.turns().len();
        loop {
            let kind = self.node_kind();
            let next = |node: &mut Node| {
                let by_number = node.edges.iter().filter(|edge| !edge.value().is_solved());
                let edge = match kind {
                    NodeKind::Or => by_number.min_by(|one, other| node.seen(one).total_cmp(&node.seen(other))),
                    NodeKind::And => by_number.max_by(|one, other| one.proof_number.total_cmp(&other.proof_number)),
                }?;
                let proven = node.edges.iter().filter(|edge| edge.proof_number == PROVEN).count();
                Some((edge.cell, (kind == NodeKind::And).then_some((proven, node.edges.len()))))
            };
            let Some((cell, replies)) = table.with_node(horizon.key(self.position.hash()), next).flatten() else {
                break;
            };
            path.push(PathStep { turn: cell.map_or(Move::Pass, |cell| cell.point().into()), replies });
            horizon = self.horizon_after(horizon, cell);
            play(&mut self.position, cell);
        }
        self.position.rewind(depth);
        Progress { nodes: limit.nodes(), time: limit.elapsed(), bytes: table.bytes(), win_in, path }
    }
}
