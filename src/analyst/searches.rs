//! The analyst's questions to the search.

use super::effort::Effort;
use super::knowledge::Analyst;
use super::tree::NodeId;
use super::value::Rating;
use crate::board::{Move, Point};
use crate::engine::{Analysis, Candidate, Engine, Request};

/// A line is not played on once either side has this much chance.
const DECIDED: f64 = 0.97;

impl Analyst {
    /// Estimates the best `top` of the moves that have no value of their own, among `only` if that is not empty.
    pub fn search(&mut self, node: NodeId, only: &[Point], top: usize, effort: Effort) {
        let request = Request { top, only: only.to_vec(), ..self.request(node, effort) };
        let has_moves = only.is_empty() || only.iter().any(|point| !request.except.contains(point));
        if has_moves && self.board(node).outcome().is_none() {
            let analysis = self.engines[0].search(&self.tree[node].board, &request);
            self.take_estimates(node, only, analysis, effort);
        }
    }

    fn request(&self, node: NodeId, effort: Effort) -> Request {
        let except: Vec<Point> = self.tree.valued_branches(node).filter_map(|(mv, _)| mv.point()).collect();
        Request { except, stop: self.stop.clone(), ..Request::new(effort.of_search(self.budget)) }
    }

    fn take_estimates(&mut self, node: NodeId, only: &[Point], analysis: Analysis, effort: Effort) {
        self.charge(analysis.nodes, effort);
        (self.depth, self.nodes) = (analysis.depth, self.nodes + analysis.nodes);
        // The engine passes when no point is left to it, which is a move only if there was none to begin with.
        let is_only_move = only.is_empty() && self.tree.valued_branches(node).next().is_none();
        let is_move = |found: &Candidate| found.mv != Move::Pass || is_only_move;
        let known = &mut self.tree[node];
        known.estimates.retain(|old| !only.is_empty() && old.mv.point().is_some_and(|point| !only.contains(&point)));
        known.estimates.extend(analysis.candidates.into_iter().filter(is_move).map(Rating::from));
        known.searched = effort;
        self.tree.back_up(node);
    }

    /// How deeply the best of the moves without a branch has been searched.
    fn searched(&self, node: NodeId) -> Effort {
        let known = &self.tree[node];
        match self.tree.live_estimates(node).map(|rating| rating.value).max() {
            _ if self.value(node).is_proven() => Effort::FINAL,
            Some(best) if best.score().win_in().is_some() => Effort::FINAL,
            None if !known.estimates.is_empty() => Effort::NONE,
            _ => known.searched,
        }
    }

    /// Searches a position, unless it has had that much already. Returns whether it did.
    pub fn deepen(&mut self, node: NodeId, effort: Effort) -> bool {
        self.deepen_both([Some(node), None], effort)
    }

    /// Gives each move a search of its own, with an equal share of `effort`. The root of a search looks at more moves
    /// than its other nodes do, so a reply that the policy hides is found sooner this way.
    pub fn deepen_each(&mut self, node: NodeId, points: &[Point], effort: Effort) {
        for &point in points {
            let child = self.after(node, point);
            self.deepen(child, effort / points.len());
        }
    }

    /// [`Analyst::deepen`] for two positions at once.
    fn deepen_both(&mut self, [one, other]: [Option<NodeId>; 2], effort: Effort) -> bool {
        let job = |node: Option<NodeId>| {
            node.filter(|&node| self.searched(node) < effort).map(|node| (node, self.request(node, effort)))
        };
        let (jobs, tree) = ([job(one), job(other.filter(|_| other != one))], &self.tree);
        let run = |engine: &mut Engine, lane: usize| {
            jobs[lane].as_ref().map(|(node, request)| engine.search(&tree[*node].board, request))
        };
        let [first, second] = &mut self.engines;
        let found = match self.is_parallel && jobs.iter().all(Option::is_some) {
            true => std::thread::scope(|scope| {
                let beside = scope.spawn(|| run(second, 1));
                [run(first, 0), beside.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
            }),
            false => [run(first, 0), run(second, 1)],
        };
        let done = jobs.iter().flatten().zip(found.into_iter().flatten());
        done.map(|((node, _), analysis)| self.take_estimates(*node, &[], analysis, effort)).count() > 0
    }

    /// The position at the end of the best line, whose search gave this one its value. `None` if a proof did.
    fn source(&self, node: NodeId) -> Option<NodeId> {
        let next = |&node: &NodeId| {
            let child = self.tree.branch(node, self.ranked(node).first()?.0)?;
            self.tree[child].value.map(|_| child)
        };
        std::iter::successors(Some(node), next).last().filter(|&last| !self.value(last).is_proven())
    }

    /// A step towards searching the ends of the best lines from `nodes` equally deeply: the first two that need it are
    /// searched, one by each engine. Returns whether any did.
    pub fn compare(&mut self, nodes: &[NodeId], effort: Effort) -> bool {
        let mut due = nodes.iter().filter_map(|&node| self.source(node)).filter(|&end| self.searched(end) < effort);
        let first = due.next();
        let second = due.find(|&end| Some(end) != first);
        self.deepen_both([first, second], effort)
    }

    /// A step of best-first minimax from each of two positions: the best line is played on by a ply. A long attack
    /// shows sooner this way than in one search.
    pub fn play_on(&mut self, nodes: [NodeId; 2], effort: Effort) {
        let is_open = |end: &NodeId| (1.0 - DECIDED..DECIDED).contains(&self.value(*end).chance());
        let ends = nodes.map(|node| self.source(node).filter(is_open));
        let next = ends.map(|end| {
            let &(best, _) = self.ranked(end?).first()?;
            Some(self.after(end?, best))
        });
        self.deepen_both(next, effort);
        self.deepen_both(ends, effort);
    }
}
