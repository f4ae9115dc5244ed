//! Finding a winning line.

use super::Rule;
use crate::board::{Color, Direction, Grid, Point};

/// The winning line that a stone of `color` on `point` makes or is part of.
pub fn five_through(grid: &Grid, rule: Rule, point: Point, color: Color) -> Option<Vec<Point>> {
    Direction::ALL.into_iter().find_map(|direction| {
        let (behind, ahead) = (grid.run(point, color, direction, -1), grid.run(point, color, direction, 1));
        if behind + ahead < 4 {
            return None;
        }
        let enemy_at = |steps: i32| grid.at(point.step(direction, steps)) == Some(!color);
        rule.run_wins(color, behind + ahead + 1, enemy_at(-behind - 1) && enemy_at(ahead + 1))
            .then(|| (-behind..=ahead).map(|steps| point.step(direction, steps)).collect())
    })
}
