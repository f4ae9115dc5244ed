//! Regional pooling. The board is cut into tiles of 3x3 points, and a region is any 2x2 tiles, so regions overlap.
//!
//! A region's *energy* is the squared sum of its points' linear channels, two channels to each. It is large where a
//! colour's chances lie close together, and not where the same chances are scattered.

use super::network::LINEAR;
use crate::board::{Point, Size};

/// For one colour, the total of each energy over the regions, and then its peak.
pub type Energies = [i16; LINEAR];

/// Black's linear channels and White's, each added up over the tile's empty points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Tile(pub [[i16; LINEAR]; 2]);

impl Tile {
    pub const ZERO: Tile = Tile([[0; _]; _]);
}

/// How a board is cut. The outer tiles take up the remainder, which keeps every symmetry of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    /// The tiles along one side.
    pub side: usize,
    /// The points by which the outer tiles are wider than the others: -1, 0 or 1.
    margin: i32,
}

impl Tiling {
    const POINTS: i32 = 3;
    pub const LONGEST_SIDE: usize = Size::LARGEST.div_ceil(Tiling::POINTS as usize);

    pub fn of(size: Size) -> Tiling {
        let points = size.side() as i32;
        let margin = [0, -1, 1][(points % Tiling::POINTS) as usize];
        Tiling { side: ((points - 2 * margin) / Tiling::POINTS) as usize, margin }
    }

    #[inline]
    pub fn count(self) -> usize {
        self.side * self.side
    }

    /// The number of a point's tile, counted row by row.
    pub fn tile(self, point: Point) -> usize {
        let along = |place: i32| (((place - self.margin).max(0) / Tiling::POINTS) as usize).min(self.side - 1);
        along(point.row()) * self.side + along(point.column())
    }
}

/// The tiles of each region, in a square of tiles with this `side`. Along the edge a region has only one or two.
pub fn regions(side: usize) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
    let span = move |corner: usize| corner.saturating_sub(1)..side.min(corner + 1);
    let corners = (0..=side).flat_map(move |row| (0..=side).map(move |column| (row, column)));
    corners.map(move |(row, column)| span(row).flat_map(move |row| span(column).map(move |column| row * side + column)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_size_is_cut_symmetrically_into_tiles_of_about_three_points() {
        for side in 5..=Size::LARGEST {
            let tiling = Tiling::of(Size::new(side).unwrap());
            let tiles: Vec<usize> = (0..side as i32).map(|column| tiling.tile(Point::new(column, 0))).collect();
            let widths: Vec<usize> = tiles.chunk_by(usize::eq).map(<[usize]>::len).collect();
            assert!(widths.len() == tiling.side && tiling.side <= Tiling::LONGEST_SIDE, "{side}");
            assert!(widths.iter().eq(widths.iter().rev()), "{widths:?}");
            assert!(side == 5 || widths.iter().all(|width| (2..=4).contains(width)), "{widths:?}");
        }
    }

    #[test]
    fn each_tile_lies_in_four_regions() {
        let mut counts = [0; 25];
        regions(5).flatten().for_each(|tile| counts[tile] += 1);
        assert_eq!(counts, [4; 25]);
    }
}
