//! Whether two fifth moves are the same move in another guise.

use crate::board::{Point, Size, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Distinct,
    /// The five stones match only after a shift, which some programs do not test for.
    Shifted,
    /// They match after a rotation or reflection of the board.
    Mirrored,
}

/// Stones as column, row and whether they are white, in a fixed order.
pub(super) type Pattern = Vec<(i32, i32, bool)>;

/// The least of a position's eight images. `stones` alternate from Black.
pub(super) fn pattern(size: Size, stones: &[Point], last: Point, is_shifted: bool) -> Pattern {
    let image = |symmetry: Symmetry| {
        let mapped = stones.iter().chain([&last]).map(|&point| symmetry.point(size, point));
        let mut image: Pattern =
            mapped.enumerate().map(|(index, point)| (point.column(), point.row(), index % 2 == 1)).collect();
        image.sort_unstable();
        let (left, bottom) = if is_shifted { (image[0].0, image[0].1) } else { (0, 0) };
        image.iter_mut().for_each(|stone| (stone.0, stone.1) = (stone.0 - left, stone.1 - bottom));
        image
    };
    Symmetry::all().map(image).min().unwrap_or_default()
}

/// Compares two points as the next stone after `stones`, which alternate from Black.
pub fn likeness(size: Size, stones: &[Point], one: Point, other: Point) -> Likeness {
    let is_same = |is_shifted: bool| pattern(size, stones, one, is_shifted) == pattern(size, stones, other, is_shifted);
    match () {
        () if is_same(false) => Likeness::Mirrored,
        () if is_same(true) => Likeness::Shifted,
        () => Likeness::Distinct,
    }
}
