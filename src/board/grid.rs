//! Stones on a board, with no notion of turn or legality.

use super::{ByColor, Color, Direction, Point, Size};

/// The most lines that a board has in one direction, which is a diagonal.
const LINES: usize = 2 * Size::LARGEST - 1;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    size: Size,
    stones: usize,
    points: [[Option<Color>; Size::LARGEST]; Size::LARGEST],
    /// Rotated bitboards: each colour's stones by direction and line, so that a run is counted without a loop.
    lines: ByColor<[[u32; LINES]; 4]>,
}

/// The line through `point` and the point's bit in it. Bits rise the way that `direction` goes.
#[inline]
fn line_and_bit(point: Point, direction: Direction) -> Option<(usize, usize)> {
    let (column, row) = (point.column() as usize, point.row() as usize);
    (column < Size::LARGEST && row < Size::LARGEST).then(|| match direction {
        Direction::Across => (row, column),
        Direction::Up => (column, row),
        Direction::Rising => (column + Size::LARGEST - 1 - row, column),
        Direction::Falling => (column + row, column),
    })
}

/// The inverse of [`line_and_bit`].
fn point_on(direction: Direction, line: i32, bit: i32) -> Point {
    match direction {
        Direction::Across => Point::new(bit, line),
        Direction::Up => Point::new(line, bit),
        Direction::Rising => Point::new(bit, bit + Size::LARGEST as i32 - 1 - line),
        Direction::Falling => Point::new(bit, line - bit),
    }
}

impl Grid {
    pub fn new(size: Size) -> Grid {
        let (points, lines) = ([[None; Size::LARGEST]; Size::LARGEST], ByColor::from_fn(|_| [[0; LINES]; 4]));
        Grid { size, stones: 0, points, lines }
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
        if let Some(color) = old {
            self.flip(point, color);
        }
        if let Some(color) = stone {
            self.flip(point, color);
        }
    }

    #[inline]
    fn flip(&mut self, point: Point, color: Color) {
        for direction in Direction::ALL {
            if let Some((line, bit)) = line_and_bit(point, direction) {
                self.lines[color][direction as usize][line] ^= 1 << bit;
            }
        }
    }

    /// The stones of `color` on the line through a point of the board, with that point as bit 32.
    #[inline]
    fn line(&self, point: Point, color: Color, direction: Direction) -> u64 {
        line_and_bit(point, direction)
            .map_or(0, |(line, bit)| u64::from(self.lines[color][direction as usize][line]) << (32 - bit))
    }

    /// Nine bits for the stones of `color` from four steps behind a point of the board to four steps ahead.
    #[inline]
    pub fn in_reach(&self, point: Point, color: Color, direction: Direction) -> u32 {
        (self.line(point, color, direction) >> 28) as u32 & 0x1ff
    }

    /// Visits each five points in a row that hold at least `least` stones of `color` and none of the other, with how
    /// many they hold.
    #[inline]
    pub fn for_open_rows(&self, color: Color, least: u32, mut visit: impl FnMut([Point; 5], u32)) {
        for direction in Direction::ALL {
            let lines = self.lines[color][direction as usize].iter().zip(&self.lines[!color][direction as usize]);
            for (line, (&own, &other)) in (0..).zip(lines) {
                if (own == 0 && least > 0) || own.count_ones() < least {
                    continue;
                }
                for bit in 0..self.size.side() as i32 - 4 {
                    let held = (own >> bit & 31).count_ones();
                    if held < least || other >> bit & 31 != 0 {
                        continue;
                    }
                    let row = [0, 1, 2, 3, 4].map(|steps| point_on(direction, line, bit + steps));
                    if self.size.contains(row[0]) && self.size.contains(row[4]) {
                        visit(row, held);
                    }
                }
            }
        }
    }

    /// A bit for each stone: Black's rows, and then White's.
    pub fn rows(&self) -> Vec<u32> {
        Color::BOTH.map(|color| &self.lines[color][Direction::Across as usize][..self.size.side()]).concat()
    }

    pub fn stone_count(&self) -> usize {
        self.stones
    }

    pub fn is_full(&self) -> bool {
        self.stones == self.size.area()
    }

    /// In reading order.
    pub fn stones(&self) -> impl Iterator<Item = (Point, Color)> {
        let across = |color: Color, row: usize| self.lines[color][Direction::Across as usize][row];
        let (mut row, mut left) = (self.size.side(), 0_u32);
        std::iter::from_fn(move || {
            while left == 0 {
                row = row.checked_sub(1)?;
                left = across(Color::Black, row) | across(Color::White, row);
            }
            let column = left.trailing_zeros() as usize;
            left &= left - 1;
            Some((Point::new(column as i32, row as i32), self.points[row][column]?))
        })
    }

    pub fn free_points(&self) -> impl Iterator<Item = Point> {
        self.size.points().filter(|&point| self.at(point).is_none())
    }

    /// How many stones of `color` follow a point of the board without a gap, going the way of `sign` (1 or -1).
    #[inline]
    pub fn run(&self, point: Point, color: Color, direction: Direction, sign: i32) -> i32 {
        let line = self.line(point, color, direction);
        (if sign > 0 { (line >> 33).trailing_ones() } else { (line as u32).leading_ones() }) as i32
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::mix;

    #[test]
    fn the_bitboards_agree_with_the_points_as_stones_come_and_go() {
        for size in [5, 15, Size::LARGEST].map(|side| Size::new(side).unwrap()) {
            let mut grid = Grid::new(size);
            for (seed, point) in (0..).zip(size.points().chain(size.points())) {
                grid.set(
                    point,
                    [None, Some(Color::White), Some(Color::Black), Some(Color::Black)][mix(seed) as usize % 4],
                );
            }
            for (point, direction) in size.points().flat_map(|point| Direction::ALL.map(|way| (point, way))) {
                for color in Color::BOTH {
                    let is_own = |steps: i32| grid.at(point.step(direction, steps)) == Some(color);
                    let run = |sign: i32| (1..).take_while(|steps| is_own(sign * steps)).count() as i32;
                    assert_eq!([-1, 1].map(|sign| grid.run(point, color, direction, sign)), [-1, 1].map(run));
                    let in_reach = (0..9).map(|bit| u32::from(is_own(bit - 4)) << bit).sum::<u32>();
                    assert_eq!(grid.in_reach(point, color, direction), in_reach);
                }
            }
        }
    }
}
