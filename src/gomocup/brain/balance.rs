//! Moves that bring the score to a target, found by successive halving: the closest get ever longer searches.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crate::board::Point;
use crate::engine::{Analysis, Candidate, Engine, Limits, Request, Score};
use crate::rules::Board;

/// How many lines each round searches, and with how many nodes each.
const ROUNDS: [(usize, u64); 6] = [(96, 100), (48, 600), (24, 4_000), (12, 25_000), (6, 120_000), (3, 600_000)];
/// With points blocked, the moves considered lie this close to a stone, or to the centre of an empty board.
const NEAR: i32 = 3;

/// Those of `points` that are near the stones, or all if none is.
pub(super) fn near_stones(board: &Board, points: Vec<Point>) -> Vec<Point> {
    let mut anchors: Vec<Point> = board.grid().stones().map(|(point, _)| point).collect();
    if anchors.is_empty() {
        anchors.push(board.size().centre());
    }
    let gap = |point: &Point| anchors.iter().map(|anchor| anchor.distance(*point)).min().unwrap_or(0);
    let reach = points.iter().map(gap).min().unwrap_or(0).max(NEAR);
    points.into_iter().filter(|point| gap(point) <= reach).collect()
}

pub struct Balancer<'a> {
    pub engine: &'a mut Engine,
    pub board: &'a Board,
    /// Its limits hold for all the rounds together.
    pub request: Request,
    /// The score to reach, for the side to move on `board`.
    pub target: i32,
}

impl Balancer<'_> {
    /// The best line of `count` moves, one or two, that starts on an `open` point. `None` if all end the game.
    pub fn level(mut self, open: Vec<Point>, count: usize) -> Option<Analysis> {
        let (started, whole) = (Instant::now(), self.request.limits);
        let mut lines = self.shallow_lines(open, count, started);
        let (mut nodes, mut depth) = (0, 0);
        let so_far = |lines: &[Candidate], depth: u32, nodes: u64| {
            Some(Analysis { candidates: vec![lines.first()?.clone()], depth, nodes, time: started.elapsed() })
        };
        for (width, round_nodes) in ROUNDS {
            let mut searched = Vec::new();
            for line in lines.iter().take(width) {
                let time = whole.time.map(|time| time.saturating_sub(started.elapsed()));
                let limits = Limits { time, depth: whole.depth, ..Limits::nodes(round_nodes) };
                let is_affordable = whole.nodes.is_none_or(|most| nodes + round_nodes <= most);
                let Some((candidate, analysis)) = is_affordable.then(|| self.searched(line, count, limits)).flatten()
                else {
                    return so_far(&lines, depth, nodes);
                };
                nodes += analysis.nodes;
                searched.push((candidate, analysis.depth));
                // Scores of different rounds do not compare, so a round that is cut short counts for nothing.
                if self.must_stop(started) {
                    return so_far(&lines, depth, nodes);
                }
            }
            searched.sort_by_key(|(candidate, _)| self.miss(candidate));
            depth = searched.first()?.1;
            lines = searched.into_iter().map(|(candidate, _)| candidate).collect();
            if let Some(observer) = &self.request.observer {
                observer.0(&so_far(&lines, depth, nodes)?);
            }
        }
        so_far(&lines, depth, nodes)
    }

    fn must_stop(&self, started: Instant) -> bool {
        let is_stopped = self.request.stop.as_ref().is_some_and(|stop| stop.load(Relaxed));
        is_stopped || self.request.limits.time.is_some_and(|time| started.elapsed() >= time)
    }

    fn miss(&self, candidate: &Candidate) -> u32 {
        candidate.score.units().abs_diff(self.target)
    }

    /// The board after `line`, if that is legal and the game goes on.
    fn after(&self, line: &[Point]) -> Option<Board> {
        let mut board = self.board.clone();
        line.iter().try_for_each(|&point| board.play(point.into())).ok()?;
        board.outcome().is_none().then_some(board)
    }

    /// Every line with the network's score, the closest to the target first.
    fn shallow_lines(&mut self, open: Vec<Point>, count: usize, started: Instant) -> Vec<Candidate> {
        let mut lines = Vec::new();
        if count == 1 {
            lines.extend(self.continued(&[], open));
        } else {
            for first in near_stones(self.board, open) {
                if !lines.is_empty() && self.must_stop(started) {
                    break;
                }
                let Some(board) = self.after(&[first]) else { continue };
                lines.extend(self.continued(&[first], near_stones(&board, board.legal_points().collect())));
            }
        }
        lines.sort_by_key(|candidate| self.miss(candidate));
        lines
    }

    fn continued(&mut self, start: &[Point], mut points: Vec<Point>) -> Vec<Candidate> {
        let Some(board) = self.after(start) else { return Vec::new() };
        points.retain(|&point| self.after(&[start, &[point]].concat()).is_some());
        let scores = self.engine.shallow_scores(&board, &points);
        let candidate = |(point, score): (Point, Score)| {
            let line = [start, &[point]].concat();
            Candidate { mv: line[0].into(), score: if start.is_empty() { score } else { -score }, line }
        };
        points.into_iter().zip(scores).map(candidate).collect()
    }

    /// The first `count` moves of `line`, scored and continued by a search.
    fn searched(&mut self, line: &Candidate, count: usize, limits: Limits) -> Option<(Candidate, Analysis)> {
        let moves = &line.line[..count];
        let request = Request { limits, observer: None, ..self.request.clone() };
        let analysis = self.engine.search(&self.after(moves)?, &request);
        let reply = analysis.best();
        let score = if count == 1 { -reply.score } else { reply.score };
        Some((Candidate { mv: line.mv, score, line: [moves, &reply.line].concat() }, analysis))
    }
}
