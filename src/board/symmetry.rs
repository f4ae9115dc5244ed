//! The eight symmetries of the square, and a hash that ignores them.

use super::{Color, Grid, Move, Point, Size};

/// Bit 0 mirrors left and right, bit 1 top and bottom, and bit 2 then swaps rows with columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    pub const IDENTITY: Symmetry = Symmetry(0);

    pub fn all() -> impl Iterator<Item = Symmetry> + Clone {
        (0..8).map(Symmetry)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    /// This one and then `next`, as one.
    pub fn then(self, next: Symmetry) -> Symmetry {
        let swapped = next.0 & 4 | (next.0 & 1) << 1 | (next.0 & 2) >> 1;
        Symmetry(self.0 ^ if self.0 & 4 == 0 { next.0 } else { swapped })
    }

    /// Each has an order that divides four.
    pub fn inverse(self) -> Symmetry {
        self.then(self).then(self)
    }

    pub fn mv(self, size: Size, mv: Move) -> Move {
        mv.point().map_or(mv, |point| self.point(size, point).into())
    }

    #[inline]
    pub fn point(self, size: Size, point: Point) -> Point {
        let (x, y) = size.to_top(point);
        let last = size.side() as i32 - 1;
        let x = if self.0 & 1 == 0 { x } else { last - x };
        let y = if self.0 & 2 == 0 { y } else { last - y };
        if self.0 & 4 == 0 { size.point_from_top(x, y) } else { size.point_from_top(y, x) }
    }

    pub fn grid(self, grid: &Grid) -> Grid {
        let mut mapped = Grid::new(grid.size());
        for (point, color) in grid.stones() {
            mapped.set(self.point(grid.size(), point), Some(color));
        }
        mapped
    }
}

/// SplitMix64's finaliser. Published dataset ids depend on it, so it never changes.
pub const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl Grid {
    /// A hash of the stones that is equal under all symmetries. It never changes between versions.
    pub fn symmetric_hash(&self) -> u64 {
        let size = self.size();
        let mut hashes = [0_u64; 8];
        for (point, color) in self.stones() {
            for (hash, symmetry) in hashes.iter_mut().zip(Symmetry::all()) {
                let index = size.index(symmetry.point(size, point)) as u64;
                *hash ^= mix(2 * index + u64::from(color == Color::White));
            }
        }
        hashes.into_iter().min().unwrap_or(0)
    }
}
