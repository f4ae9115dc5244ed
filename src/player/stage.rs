//! What an unfinished opening is worth. Every value here is for Black, in the engine's units.
//!
//! A plain search misjudges a position in which fifth moves must be offered: White keeps the worst of them, so with n
//! offers Black gets its n-th best distinct move and not its best.

use super::Player;
use crate::board::{Color, Point};
use crate::engine::{Limits, Request};
use crate::game::{Choice, OpeningState};
use crate::rules::Board;

/// How many of White's best fourth moves are tried against the offers.
const FOURTHS: usize = 3;
/// Past this many offers some are lost for Black in every opening, so more are not worth weighing.
const MOST_WEIGHED: usize = 10;
const LEAST_NODES: u64 = 100;

/// A position in an opening.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub board: Board,
    pub state: OpeningState,
}

impl Stage {
    pub fn after(&self, stones: &[Point]) -> Option<Stage> {
        let mut next = self.clone();
        for &point in stones {
            next.state = next.state.following(point.into()).ok()?;
            next.board.play(point.into()).ok()?;
        }
        Some(next)
    }

    /// The points for the next stone, without those that are alike to one nearer the centre.
    pub fn distinct_points(&self) -> Vec<Point> {
        let mut points: Vec<Point> = self.board.legal_points().collect();
        points.sort_by_key(|point| point.distance(self.board.size().centre()));
        self.state.distinct(points)
    }
}

impl Player {
    /// A search with one of `parts` equal shares of a move's limits.
    pub(super) fn share(&self, parts: u32) -> Request {
        let whole = self.request();
        let nodes = whole.limits.nodes.map(|nodes| (nodes / u64::from(parts)).max(LEAST_NODES));
        let [time, usual_time] = [whole.limits.time, whole.limits.usual_time].map(|time| time.map(|time| time / parts));
        Request { limits: Limits { nodes, time, usual_time, ..whole.limits }, top: 1, ..whole }
    }

    pub(super) fn value(&mut self, board: &Board, parts: u32) -> i32 {
        let units = self.engine.search(board, &self.share(parts)).best().score.units();
        if board.to_move() == Color::Black { units } else { -units }
    }

    /// The mover's best `count` distinct moves, best first, each with its score for the mover.
    pub(super) fn best_distinct(&mut self, stage: &Stage, count: usize, parts: u32) -> Vec<(Point, i32)> {
        let only = stage.distinct_points();
        let analysis =
            self.engine.search(&stage.board, &Request { top: count, only: only.clone(), ..self.share(parts) });
        let mut best: Vec<(Point, i32)> =
            analysis.candidates.iter().filter_map(|found| Some((found.mv.point()?, found.score.units()))).collect();
        // A search that was stopped at once may have ranked fewer.
        let least = best.last().map_or(0, |&(_, units)| units);
        let unranked: Vec<Point> =
            only.into_iter().filter(|point| best.iter().all(|found| found.0 != *point)).collect();
        best.extend(unranked.into_iter().map(|point| (point, least)));
        best.truncate(count);
        best
    }

    /// White's likeliest fourth moves, each with the values of 1 to `count` offers.
    pub(super) fn fourths(&mut self, stage: &Stage, count: usize, parts: u32) -> Vec<(Point, Vec<i32>)> {
        let parts = parts * (FOURTHS as u32 + 1);
        let with_values = |player: &mut Player, point: Point| {
            Some((point, player.offer_values(&stage.after(&[point])?, count, parts)))
        };
        self.best_distinct(stage, FOURTHS, parts)
            .into_iter()
            .filter_map(|(point, _)| with_values(self, point))
            .collect()
    }

    /// The values of 1 to `count` offers, after three stones or four.
    pub(super) fn offer_values(&mut self, stage: &Stage, count: usize, parts: u32) -> Vec<i32> {
        if stage.board.to_move() == Color::Black {
            return self.best_distinct(stage, count, parts).into_iter().map(|(_, units)| units).collect();
        }
        let fourths = self.fourths(stage, count, parts);
        (0..count)
            .map(|index| fourths.iter().filter_map(|(_, values)| values.get(index).copied()).min().unwrap_or(0))
            .collect()
    }

    /// The number of offers, among those that the rule still allows, that comes closest to level; and its value.
    pub(super) fn level_count(&mut self, stage: &Stage, parts: u32) -> Option<(usize, i32)> {
        let (least, most) = stage.state.offers_ahead()?.into_inner();
        let values = self.offer_values(stage, most.min(MOST_WEIGHED).max(least), parts);
        (1..).zip(values).skip(least - 1).min_by_key(|&(_, value)| value.abs())
    }

    /// How much the opponent gains, at least, by the choice that follows. Whoever lays stones keeps this small.
    pub(super) fn exposure(&mut self, stage: &Stage, parts: u32) -> i32 {
        let (state, stones) = (&stage.state, stage.state.stones().len());
        // Where stones are still to be laid before the last swap, it is enough that level is within their reach.
        let out_of_reach = |values: Vec<i32>| values.last().map_or(0, |&worst| worst.max(-values[0]).max(0));
        match (state.offers_ahead(), state.optional_offers()) {
            _ if state.swaps_left() > 1 && stones < 3 => 0,
            (_, Some(count)) => out_of_reach(self.offer_values(stage, count, parts)),
            (Some(counts), _) if state.swaps_left() > 1 => out_of_reach(self.offer_values(stage, *counts.end(), parts)),
            (Some(_), _) => self.level_count(stage, parts).map_or(0, |(_, value)| value.abs()),
            _ if state.swaps_left() > 1 => (-self.value(&stage.board, parts)).max(0),
            _ => self.value(&stage.board, parts).abs(),
        }
    }
}

pub(super) fn better_color(value: i32) -> Choice {
    if value >= 0 { Choice::Black } else { Choice::White }
}
