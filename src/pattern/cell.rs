//! Points packed for the search, and sets of them.

use std::num::NonZeroU16;

use crate::board::{Direction, Point, Size};

/// A point on the board in ten bits: rows are 32 apart and start at 1, so `Option<Cell>` is free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(NonZeroU16);

impl Cell {
    /// An array of this length can be indexed by any cell without a bounds check.
    pub const COUNT: usize = 1024;

    /// `point` must be on the board.
    #[inline]
    pub fn of(point: Point) -> Cell {
        Cell::at(((point.row() + 1) * 32 + point.column()) as usize)
    }

    #[inline]
    pub fn at(index: usize) -> Cell {
        Cell(NonZeroU16::new(index as u16).unwrap_or(NonZeroU16::MAX))
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0.get()) % Cell::COUNT
    }

    #[inline]
    pub fn point(self) -> Point {
        Point::new((self.index() % 32) as i32, (self.index() / 32) as i32 - 1)
    }

    #[inline]
    pub const fn stride(direction: Direction) -> i32 {
        let (right, up) = direction.delta();
        right + 32 * up
    }

    /// The caller knows that the result is on the board.
    #[inline]
    pub fn step(self, direction: Direction, steps: i32) -> Cell {
        Cell::at((self.index() as i32 + Cell::stride(direction) * steps) as usize)
    }

    /// Whether the two cells can be part of one five.
    #[inline]
    pub fn shares_line(self, other: Cell) -> bool {
        let columns = (self.index() % 32).abs_diff(other.index() % 32);
        let rows = (self.index() / 32).abs_diff(other.index() / 32);
        columns.max(rows) <= 4 && (columns == 0 || rows == 0 || columns == rows)
    }
}

/// A bit for each cell, and a summary of the rows in use so that sparse sets are quick to walk.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellSet {
    rows: [u32; 32],
    used: u32,
}

impl CellSet {
    pub fn whole(size: Size) -> CellSet {
        let mut rows = [0; 32];
        rows[1..=size.side()].fill((1 << size.side()) - 1);
        CellSet { rows, used: ((1 << size.side()) - 1) << 1 }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.used == 0
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.rows[cell.index() / 32] >> (cell.index() % 32) & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, present: bool) {
        let (row, column) = (cell.index() / 32, cell.index() % 32);
        self.rows[row] = self.rows[row] & !(1 << column) | u32::from(present) << column;
        self.used = self.used & !(1 << row) | u32::from(self.rows[row] != 0) << row;
    }

    #[inline]
    pub fn insert(&mut self, cell: Cell) {
        self.set(cell, true);
    }

    #[inline]
    pub fn first(&self) -> Option<Cell> {
        self.iter().next()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        let (mut used, mut row, mut bits) = (self.used, 0, 0_u32);
        std::iter::from_fn(move || {
            if bits == 0 {
                if used == 0 {
                    return None;
                }
                row = used.trailing_zeros() as usize;
                used &= used - 1;
                bits = self.rows[row];
            }
            let column = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(Cell::at(row * 32 + column))
        })
    }

    /// The rows from the lowest member's to the highest's: the index of each row's first cell, and its bits.
    #[inline]
    pub fn rows(&self) -> impl Iterator<Item = (usize, u32)> {
        let span = self.used.trailing_zeros() as usize..(u32::BITS - self.used.leading_zeros()) as usize;
        span.map(|row| (row * 32, self.rows[row % 32]))
    }

    #[inline]
    pub fn add_all(&mut self, other: &CellSet) {
        self.rows.iter_mut().zip(&other.rows).for_each(|(row, more)| *row |= more);
        self.used |= other.used;
    }

    /// The members of `free` within two points of this set, or three along a line.
    pub fn surroundings(&self, free: &CellSet) -> CellSet {
        let mut padded = [0_u32; 38];
        padded[3..35].copy_from_slice(&self.rows);
        let mut near = CellSet::default();
        for row in 0..24 {
            let band = padded[row + 1] | padded[row + 2] | padded[row + 3] | padded[row + 4] | padded[row + 5];
            let far = padded[row] | padded[row + 6];
            let rays = far | padded[row + 3];
            let reached = band | band << 1 | band >> 1 | band << 2 | band >> 2 | far | rays << 3 | rays >> 3;
            near.rows[row] = reached & free.rows[row];
        }
        near.used = (0..24).fold(0, |used, row| used | u32::from(near.rows[row] != 0) << row);
        near
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        let mut set = CellSet::default();
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}
