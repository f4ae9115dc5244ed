//! What a drawing of a game shows, whatever it is drawn with.

use std::collections::BTreeMap;

use super::caption::{setting, status};
use crate::board::{ByColor, Color, Grid, Point, printable};
use crate::game::Game;
use crate::pattern::{Cell, Position};

#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    pub numbers: bool,
    /// Row 1 on top.
    pub flip: bool,
    pub hints: bool,
}

/// A mark on an empty point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Forbidden,
    /// Completes a four of this colour.
    Five(Color),
    /// Turns a three of this colour into an open or double four.
    OpenFour(Color),
    /// A fifth move that Black offers.
    Offer,
    /// Names a point that the legend says more about.
    Letter(char),
    /// Where the opponent's forced win would start.
    Threat,
    /// A move that stands against the threat.
    Holds,
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub(super) grid: Grid,
    pub(super) flip: bool,
    pub(super) numbers: BTreeMap<Point, usize>,
    pub(super) last: Option<Point>,
    pub(super) winning_line: Vec<Point>,
    pub(super) marks: BTreeMap<Point, Mark>,
    /// Lines below the board, most of them after the mark that they explain.
    pub(super) legend: Vec<(Option<Mark>, String)>,
    pub(super) names: ByColor<Option<String>>,
    pub(super) setting: String,
    pub(super) status: String,
}

fn listed(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<String>>().join(", ")
}

impl Scene {
    pub fn of(game: &Game, view: View) -> Scene {
        let numbered = (1..).zip(game.moves()).filter_map(|(number, mv)| Some((mv.point()?, number)));
        let mut scene = Scene {
            grid: game.board().grid().clone(),
            flip: view.flip,
            numbers: numbered.filter(|_| view.numbers).collect(),
            last: game.moves().last().and_then(|mv| mv.point()),
            winning_line: game.board().winning_line().to_vec(),
            marks: BTreeMap::new(),
            legend: Vec::new(),
            names: ByColor::from_fn(|color| game.record().players[color].as_deref().map(printable)),
            setting: setting(game),
            status: status(game),
        };
        if game.outcome().is_none() {
            let fouls = game.board().forbidden();
            let text = format!("forbidden: {}", listed(fouls.iter().map(|(point, foul)| format!("{point} ({foul})"))));
            scene.mark(Mark::Forbidden, fouls.iter().map(|&(point, _)| point).collect(), text);
            let offers = game.offers();
            let text = format!("offered: {}", listed(offers.iter()));
            scene.mark(Mark::Offer, offers, text);
            if view.hints {
                scene.hint(&mut Position::new(game.board()));
            }
        }
        scene
    }

    /// Puts `mark` on those of `points` that have none yet, and `text` in the legend.
    pub fn explain(&mut self, mark: Mark, points: impl IntoIterator<Item = Point>, text: String) {
        self.legend.push((Some(mark), text));
        for point in points {
            self.marks.entry(point).or_insert(mark);
        }
    }

    pub fn remark(&mut self, text: String) {
        self.legend.push((None, text));
    }

    fn mark(&mut self, mark: Mark, points: Vec<Point>, text: String) {
        if !points.is_empty() {
            self.explain(mark, points, text);
        }
    }

    fn hint(&mut self, position: &mut Position) {
        for color in Color::BOTH {
            let fives: Vec<Point> = position.fives(color).iter().map(Cell::point).collect();
            let text = format!("{color} has a four: five at {}", listed(fives.iter()));
            self.mark(Mark::Five(color), fives, text);
        }
        for color in Color::BOTH {
            let cells = position.open_fours(color).clone();
            let ends: Vec<Point> =
                cells.iter().filter(|&cell| !position.is_foul(cell, color)).map(Cell::point).collect();
            let is_open =
                |&point: &Point| position.shapes(Cell::of(point), color).contains(&crate::pattern::Shape::OpenFour);
            let what = if ends.iter().any(is_open) { "an open three: open four" } else { "two threes: double four" };
            let text = format!("{color} has {what} at {}", listed(ends.iter()));
            self.mark(Mark::OpenFour(color), ends, text);
        }
    }

    /// The row that is drawn `line` lines from the top, and the other way round.
    pub(super) fn row_at(&self, line: i32) -> i32 {
        if self.flip { line } else { self.grid.size().side() as i32 - 1 - line }
    }

    pub(super) fn is_star(&self, point: Point) -> bool {
        let side = self.grid.size().side() as i32;
        let is_corner_line = |line: i32| side >= 13 && (line == 3 || line == side - 4);
        (is_corner_line(point.column()) && is_corner_line(point.row()))
            || (side % 2 == 1 && point == self.grid.size().centre())
    }
}
