//! Stones on a board, with no notion of turn or legality.

use super::{Color, Direction, Point, Size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    size: Size,
    stones: usize,
    points: [[Option<Color>; Size::LARGEST]; Size::LARGEST],
}

impl Grid {
    pub fn new(size: Size) -> Grid {
        Grid { size, stones: 0, points: [[None; Size::LARGEST]; Size::LARGEST] }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The stone on `point`; `None` if it is empty or off the board.
    #[inline]
    pub fn at(&self, point: Point) -> Option<Color> {
        *self.points.get(point.row() as usize)?.get(point.column() as usize)?
    }

    /// Whether `point` is on the board and empty.
    #[inline]
    pub fn is_free(&self, point: Point) -> bool {
        self.size.contains(point) && self.at(point).is_none()
    }

    /// Puts a stone on a point of the board, or clears it.
    #[inline]
    pub fn set(&mut self, point: Point, stone: Option<Color>) {
        let old = std::mem::replace(&mut self.points[point.row() as usize][point.column() as usize], stone);
        self.stones = self.stones + usize::from(stone.is_some()) - usize::from(old.is_some());
    }

    pub fn stone_count(&self) -> usize {
        self.stones
    }

    pub fn is_full(&self) -> bool {
        self.stones == self.size.area()
    }

    pub fn stones(&self) -> impl Iterator<Item = (Point, Color)> {
        self.size.points().filter_map(|point| Some((point, self.at(point)?)))
    }

    pub fn free_points(&self) -> impl Iterator<Item = Point> {
        self.size.points().filter(|&point| self.at(point).is_none())
    }

    /// How many stones of `color` follow `point` without a gap, going the way of `sign` (1 or -1).
    #[inline]
    pub fn run(&self, point: Point, color: Color, direction: Direction, sign: i32) -> i32 {
        let mut length = 0;
        while self.at(point.step(direction, sign * (length + 1))) == Some(color) {
            length += 1;
        }
        length
    }

    /// Every point in reading order as `.`, `X` (Black) or `O` (White).
    pub fn text(&self) -> String {
        let side = self.size.side();
        let letter = |stone: &Option<Color>| match stone {
            None => '.',
            Some(Color::Black) => 'X',
            Some(Color::White) => 'O',
        };
        let mut text = String::with_capacity(side * side);
        for row in self.points[..side].iter().rev() {
            text.extend(row[..side].iter().map(letter));
        }
        text
    }

    /// The inverse of [`Grid::text`]. White space is skipped.
    pub fn from_text(text: &str) -> Option<Grid> {
        let letters = || text.bytes().filter(|letter| !letter.is_ascii_whitespace());
        let area = letters().count();
        let size = Size::new(area.isqrt()).ok().filter(|size| size.area() == area)?;
        let mut grid = Grid::new(size);
        for (point, letter) in size.points().zip(letters()) {
            match letter {
                b'.' => {}
                b'X' => grid.set(point, Some(Color::Black)),
                b'O' => grid.set(point, Some(Color::White)),
                _ => return None,
            }
        }
        Some(grid)
    }
}
