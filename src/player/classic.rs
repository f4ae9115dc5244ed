//! The players that look at one move only.

use rand::seq::IndexedRandom;

use super::Rng;
use crate::board::{Color, Direction, Move, Point};
use crate::pattern::{Cell, Position, Shape, Threat};
use crate::rules::Board;

/// The legal point that `worth` rates highest, with ties drawn by lot.
fn highest(board: &Board, rng: &mut Rng, mut worth: impl FnMut(Point) -> i64) -> Move {
    let rated: Vec<(Point, i64)> = board.legal_points().map(|point| (point, worth(point))).collect();
    let top = rated.iter().map(|&(_, worth)| worth).max();
    let tied: Vec<Point> = rated.iter().filter(|&&(_, worth)| Some(worth) == top).map(|&(point, _)| point).collect();
    tied.choose(rng).map_or(Move::Pass, |&point| point.into())
}

pub fn random(board: &Board, rng: &mut Rng) -> Move {
    highest(board, rng, |_| 0)
}

pub fn count(board: &Board, rng: &mut Rng) -> Move {
    let grid = board.grid();
    let points_for = |point: Point, color: Color| -> i64 {
        let runs = Direction::ALL.into_iter().flat_map(|way| [1, -1].map(|sign| grid.run(point, color, way, sign)));
        runs.map(|run| (1 << run) / 2).sum()
    };
    highest(board, rng, |point| match grid.stone_count() {
        0 => i64::from(point == board.size().centre()),
        _ => points_for(point, Color::Black).max(points_for(point, Color::White)),
    })
}

pub fn pattern(board: &Board, rng: &mut Rng) -> Move {
    let (mut position, mover, centre) = (Position::new(board), board.to_move(), board.size().centre());
    highest(board, rng, |point| {
        let [made, denied] = [mover, !mover].map(|color| shapes_worth(&mut position, Cell::of(point), color));
        let centrality = i64::from(point == centre && board.grid().stone_count() == 0);
        4 * made + 3 * denied + centrality
    })
}

/// Builds its own best shape beside the stones, and sees none of the opponent's.
pub fn selfish(board: &Board, rng: &mut Rng) -> Move {
    let (mut position, mover, centre) = (Position::new(board), board.to_move(), board.size().centre());
    let stones: Vec<Point> = board.grid().stones().map(|(point, _)| point).collect();
    highest(board, rng, |point| {
        let distance = stones.iter().map(|stone| stone.distance(point)).min().unwrap_or(point.distance(centre));
        if distance > 2 {
            -i64::from(distance)
        } else {
            shapes_worth(&mut position, Cell::of(point), mover) - i64::from(distance)
        }
    })
}

fn shapes_worth(position: &mut Position, cell: Cell, color: Color) -> i64 {
    if position.is_foul(cell, color) {
        return 0;
    }
    let worth = |shape: Shape| match shape {
        Shape::Dead | Shape::Foul => 0,
        Shape::One => 1,
        Shape::Two => 4,
        Shape::OpenTwo => 12,
        Shape::Three => 14,
        Shape::OpenThree => 60,
        Shape::Four | Shape::OpenFour | Shape::Five => 64,
    };
    let decisive = match position.threat(cell, color) {
        Threat::Five => 1_000_000,
        Threat::OpenFour => 10_000,
        Threat::Four | Threat::None => 0,
    };
    decisive + position.shapes(cell, color).into_iter().map(worth).sum::<i64>()
}
