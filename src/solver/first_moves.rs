//! Every first move that wins, which is how a composer checks that a problem has one key.

use super::limit::WorkLimit;
use super::progress::Progress;
use super::prover::{Answer, Solver};
use super::query::{Query, Solution, Status, WinningMove};
use crate::board::Point;
use crate::engine::Limits;
use crate::rules::Board;

/// The nodes that each move gets in the first round. The moves left open get twice as many in the next.
const FIRST_ROUND_NODES: u64 = 512;

/// Many questions about one position, under one limit.
struct Survey<'a> {
    solver: &'a mut Solver,
    board: &'a Board,
    limit: WorkLimit,
    observer: &'a mut dyn FnMut(&Progress),
}

impl Survey<'_> {
    /// Asks about the move `first`, or about any.
    fn ask(&mut self, first: Option<Point>, query: &Query) -> Answer {
        let (nodes, time) = (self.limit.nodes(), self.limit.elapsed());
        let observer = &mut |so_far: &Progress| {
            (self.observer)(&Progress { nodes: nodes + so_far.nodes, time: time + so_far.time, ..so_far.clone() });
        };
        let answer = match first {
            Some(first) => self.solver.solve_move(self.board, first, query, observer),
            None => self.solver.solve(self.board, self.board.to_move(), query, observer),
        };
        // A question that the table answers still costs a node, so that the rounds end.
        self.limit.charge(answer.0.nodes.max(1));
        answer
    }

    /// The moves that are proven to win, and whether every other is proven not to.
    fn sort_moves(&mut self, quick: &Query) -> (Vec<Point>, bool) {
        let (mut open, mut winners, mut nodes) =
            (self.board.legal_points().collect::<Vec<Point>>(), Vec::new(), FIRST_ROUND_NODES);
        while !open.is_empty() && self.limit.nodes_left().is_some() {
            open.retain(|&point| {
                let Some(left) = self.limit.nodes_left() else { return true };
                let limits = Limits { time: self.limit.time_left(), ..Limits::nodes(nodes.min(left)) };
                let status = self.ask(Some(point), &Query { limits, ..quick.clone() }).0.status;
                winners.extend((status == Status::Win).then_some(point));
                status == Status::Unknown
            });
            nodes = nodes.saturating_mul(2);
        }
        (winners, open.is_empty())
    }
}

impl Solver {
    /// Answers as [`Solver::solve`] does for the side to move, and lists the moves that win by the answer's kind.
    pub fn solve_all(&mut self, board: &Board, query: &Query, observer: &mut dyn FnMut(&Progress)) -> Answer {
        let limit = WorkLimit::new(query.limits, self.stop.clone());
        let mut survey = Survey { solver: self, board, limit, observer };
        let (first, _) = survey.ask(None, &Query::first_win(query.kind, query.limits));
        if first.status != Status::Win {
            return (
                Solution { winning: Some(Vec::new()), complete: Some(first.status == Status::None), ..first },
                None,
            );
        }
        let kind = query.kind.or(Some(first.kind));
        survey.limit.begin_stage(2, u64::MAX);
        let (winners, is_complete) = survey.sort_moves(&Query::first_win(kind, query.limits));

        // Half of what is left shortens these wins, and half serves the answer itself.
        survey.limit.begin_stage(1, u64::MAX);
        let limits = survey.limit.share_left(2 * winners.len().max(1) as u32);
        let each = Query { kind, shortening_nodes: query.shortening_nodes, ..Query::new(limits) };
        let measure = |point: Point| WinningMove { point, plies: survey.ask(Some(point), &each).0.line.len() };
        let mut winning: Vec<WinningMove> = winners.into_iter().map(measure).filter(|each| each.plies > 0).collect();
        let limits = survey.limit.share_left(1);
        let (solution, proof) = survey.ask(None, &Query { kind, limits, ..query.clone() });
        if let Some(&point) = solution.line.first() {
            winning.retain(|each| each.point != point);
            winning.insert(0, WinningMove { point, plies: solution.line.len() });
        }
        winning.sort_by_key(|each| each.plies);
        (
            Solution { winning: Some(winning), complete: Some(is_complete), nodes: survey.limit.nodes(), ..solution },
            proof,
        )
    }
}
