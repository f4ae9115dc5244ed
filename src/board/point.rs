//! Points, moves and the four line directions.

use std::fmt;

use serde::{Serialize, Serializer};

/// A point such as `h8`. It may lie off a given board: playing it is what checks that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    column: i16,
    row: i16,
}

impl Point {
    /// The point in `column` from the left and `row` from the bottom, both counted from 0.
    pub fn new(column: i32, row: i32) -> Point {
        let bounded = |value: i32| value.clamp(-9999, 9998) as i16;
        Point { column: bounded(column), row: bounded(row) }
    }

    /// The column from the left, counted from 0.
    pub const fn column(self) -> i32 {
        self.column as i32
    }

    /// The row from the bottom, counted from 0.
    pub const fn row(self) -> i32 {
        self.row as i32
    }

    pub(crate) const fn step(self, direction: Direction, steps: i32) -> Point {
        let (right, up) = direction.delta();
        Point { column: (self.column() + right * steps) as i16, row: (self.row() + up * steps) as i16 }
    }

    /// The distance in king's moves.
    pub(crate) fn distance(self, other: Point) -> i32 {
        (self.column() - other.column()).abs().max((self.row() - other.row()).abs())
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = fmt::from_fn(|f| match u8::try_from(self.column) {
            Ok(column @ 0..26) if self.row >= -1 => write!(f, "{}{}", char::from(b'a' + column), self.row + 1),
            _ => write!(f, "{},{}", self.column + 1, self.row + 1),
        });
        if f.width().is_some() { f.pad(&text.to_string()) } else { text.fmt(f) }
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One turn of one colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Puts a stone on a point.
    Place(Point),
    /// Gives up the turn. Two passes in a row draw the game.
    Pass,
}

impl Move {
    /// The point played, or `None` for a pass.
    pub const fn point(self) -> Option<Point> {
        match self {
            Move::Place(point) => Some(point),
            Move::Pass => None,
        }
    }
}

impl From<Point> for Move {
    fn from(point: Point) -> Move {
        Move::Place(point)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(point) => point.fmt(f),
            Move::Pass => f.pad("pass"),
        }
    }
}

impl Serialize for Move {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One of the four lines through a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Across,
    Up,
    Rising,
    Falling,
}

impl Direction {
    pub const ALL: [Direction; 4] = [Direction::Across, Direction::Up, Direction::Rising, Direction::Falling];

    /// Columns to the right and rows up, for one step.
    pub const fn delta(self) -> (i32, i32) {
        match self {
            Direction::Across => (1, 0),
            Direction::Up => (0, 1),
            Direction::Rising => (1, 1),
            Direction::Falling => (1, -1),
        }
    }
}
