//! The side length of a board.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::{Point, narrow};

/// The side of a square board, from 5 to 22. The default is 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Size(u8);

/// A board size that is not a whole number from 5 to 22.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a board size; boards are square, from 5 to 22")]
pub struct BadSize(String);

impl Size {
    pub(crate) const LARGEST: usize = 22;

    /// Checks a side length.
    ///
    /// # Errors
    /// If `side` is not from 5 to 22.
    pub fn new(side: usize) -> Result<Size, BadSize> {
        match side {
            5..=Size::LARGEST => Ok(Size(side as u8)),
            _ => Err(BadSize(side.to_string())),
        }
    }

    /// The number of points along one side.
    pub const fn side(self) -> usize {
        self.0 as usize
    }

    /// Whether `point` is on the board.
    pub const fn contains(self, point: Point) -> bool {
        (point.column() as u32) < self.0 as u32 && (point.row() as u32) < self.0 as u32
    }

    pub(crate) const fn area(self) -> usize {
        self.side() * self.side()
    }

    /// The centre; on an even board, the point right of and below the middle, as in Gomocup.
    pub(crate) fn centre(self) -> Point {
        self.point_from_top(i32::from(self.0 / 2), i32::from(self.0 / 2))
    }

    /// The point `x` from the left and `y` from the top, both from 0, as SGF and Gomocup count.
    pub(crate) fn point_from_top(self, x: i32, y: i32) -> Point {
        Point::new(x, (i32::from(self.0) - 1).saturating_sub(y))
    }

    /// The inverse of [`Size::point_from_top`].
    pub(crate) fn to_top(self, point: Point) -> (i32, i32) {
        (point.column(), i32::from(self.0) - 1 - point.row())
    }

    /// A point of the board as SGF writes it: `aa` at the top left.
    pub(crate) fn letters(self, point: Point) -> [char; 2] {
        <[i32; 2]>::from(self.to_top(point)).map(|offset| char::from(b'a' + offset as u8))
    }

    /// The place of a point in reading order: top row first, left to right.
    pub(crate) fn index(self, point: Point) -> usize {
        let (x, y) = self.to_top(point);
        y as usize * self.side() + x as usize
    }

    pub(crate) fn point_at(self, index: usize) -> Point {
        self.point_from_top((index % self.side()) as i32, (index / self.side()) as i32)
    }

    /// Every point in reading order: top row first, left to right.
    pub fn points(self) -> impl Iterator<Item = Point> {
        let side = i32::from(self.0);
        (0..side).rev().flat_map(move |row| (0..side).map(move |column| Point::new(column, row)))
    }
}

impl Default for Size {
    fn default() -> Size {
        Size(15)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Size {
    type Err = BadSize;

    /// Reads `15`, `15x15` or `15:15`.
    fn from_str(text: &str) -> Result<Size, BadSize> {
        let plain = narrow(text);
        let (width, height) = plain.split_once(['x', 'X', ':', '×']).unwrap_or((&plain, &plain));
        match (width.trim().parse::<usize>(), height.trim().parse::<usize>()) {
            (Ok(width), Ok(height)) if width == height => Size::new(width),
            _ => Err(BadSize(format!("{:?}", text.chars().take(20).collect::<String>()))),
        }
    }
}
