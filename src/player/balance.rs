//! Random stones that leave neither colour clearly ahead.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Rng;
use crate::board::{Point, Size};
use crate::engine::{Engine, Request};
use crate::rules::{Board, Rule};

/// Scores this close to 0 count as even: about 46 to 54%.
const EVEN: i32 = 55;

/// How to lay stones.
#[derive(Clone, Debug)]
pub struct Scatter {
    pub stones: usize,
    /// The searches that judge each try in turn. A cheap one first spares the rest the tries that are far from even.
    pub judges: Vec<Request>,
    pub tries: usize,
    /// The first try that scores this close to 0 is taken; failing that, the closest.
    pub tolerance: i32,
}

impl Scatter {
    /// For the start of a game between equals.
    pub fn even(stones: usize, judges: Vec<Request>) -> Scatter {
        Scatter { stones, judges, tries: 60, tolerance: EVEN }
    }
}

/// Five to eight stones, fewer on a small board, with Black and White to move equally often.
pub fn random_opening(engine: &mut Engine, size: Size, rule: Rule, judges: Vec<Request>, rng: &mut Rng) -> Vec<Point> {
    let most = (size.area() / 5).clamp(5, 8);
    let stones = rng.random_range(most as u32 - 3..=most as u32) as usize;
    balanced_stones(engine, &Board::new(size, rule), &Scatter::even(stones, judges), rng)
}

/// Legal moves to add to `board`: random ones, and a last that the network picks to even the game.
pub fn balanced_stones(engine: &mut Engine, board: &Board, scatter: &Scatter, rng: &mut Rng) -> Vec<Point> {
    let mut closest: (i32, Vec<Point>) = (i32::MAX, Vec::new());
    // A try is void only if its stones end the game, which is rare, so spare tries are few.
    for attempt in 0..scatter.tries + 100 {
        if closest.0 <= scatter.tolerance || (attempt >= scatter.tries && !closest.1.is_empty()) {
            break;
        }
        if let Some((stones, after)) = lay(engine, board, scatter.stones, rng) {
            let mut lead = 0;
            for judge in &scatter.judges {
                if lead <= 2 * scatter.tolerance {
                    lead = engine.search(&after, judge).best().score.units().abs();
                }
            }
            closest = closest.min((lead, stones));
        }
    }
    closest.1
}

fn lay(engine: &mut Engine, board: &Board, count: usize, rng: &mut Rng) -> Option<(Vec<Point>, Board)> {
    let side = board.size().side() as i32;
    // The stones gather round a random point; nearer the edge the first player's advantage is smaller.
    let margin = (side / 4).min(2);
    let mut coordinate = || rng.random_range(margin..side - margin);
    let anywhere = Point::new(coordinate(), coordinate());
    let focus = board.grid().stones().next().map_or(anywhere, |(point, _)| point);
    let radius = rng.random_range(2..=5);
    let (mut board, mut stones) = (board.clone(), Vec::new());
    while stones.len() < count {
        let is_last = stones.len() + 1 == count;
        let reach = if is_last { radius + 1 } else { radius };
        let mut near: Vec<Point> = board.legal_points().filter(|point| point.distance(focus) <= reach).collect();
        if is_last {
            let leads = engine.shallow_scores(&board, &near).into_iter().map(|score| score.units().abs());
            let mut rated: Vec<(i32, Point)> = leads.zip(near).collect();
            rated.sort_unstable();
            near = rated.into_iter().take(3).map(|(_, point)| point).collect();
        }
        let point = *near.choose(rng)?;
        board.play(point.into()).ok()?;
        stones.push(point);
    }
    board.outcome().is_none().then_some((stones, board))
}
