//! The numbers and names of Renju's 26 three-stone openings.

use std::fmt;

use crate::board::{Move, Size, Symmetry};
use crate::game::Record;
use crate::rules::Rule;

/// The third stone, as steps right and up from the centre, when the second is directly above the first.
#[rustfmt::skip]
const DIRECT: [(&str, (i32, i32)); 13] = [
    ("Kansei", (0, 2)), ("Keigetsu", (1, 2)), ("Sosei", (2, 2)), ("Kagetsu", (1, 1)), ("Zangetsu", (2, 1)),
    ("Ugetsu", (1, 0)), ("Kinsei", (2, 0)), ("Shogetsu", (0, -1)), ("Kyugetsu", (1, -1)), ("Shingetsu", (2, -1)),
    ("Zuisei", (0, -2)), ("Sangetsu", (1, -2)), ("Yusei", (2, -2)),
];

/// The same when the second is up and to the right.
#[rustfmt::skip]
const INDIRECT: [(&str, (i32, i32)); 13] = [
    ("Chosei", (2, 2)), ("Kyogetsu", (2, 1)), ("Kosei", (2, 0)), ("Suigetsu", (2, -1)), ("Ryusei", (2, -2)),
    ("Ungetsu", (1, 0)), ("Hogetsu", (1, -1)), ("Rangetsu", (1, -2)), ("Gingetsu", (0, -1)), ("Myojo", (0, -2)),
    ("Shagetsu", (-1, -1)), ("Meigetsu", (-1, -2)), ("Suisei", (-2, -2)),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RenjuOpening {
    is_indirect: bool,
    index: usize,
}

impl RenjuOpening {
    pub fn all() -> impl Iterator<Item = RenjuOpening> {
        [false, true].into_iter().flat_map(|is_indirect| (0..13).map(move |index| RenjuOpening { is_indirect, index }))
    }

    /// The opening of a Renju game that starts with one of the 26.
    pub fn of(record: &Record) -> Option<RenjuOpening> {
        let is_named = record.rule == Rule::Renju && record.setup.is_none();
        is_named.then(|| RenjuOpening::of_moves(record.size, record.moves()))?
    }

    /// By the first three moves, however they are turned or mirrored.
    pub fn of_moves(size: Size, moves: &[Move]) -> Option<RenjuOpening> {
        let [Move::Place(first), Move::Place(second), Move::Place(third), ..] = *moves else { return None };
        let offsets = |symmetry: Symmetry| {
            let origin = symmetry.point(size, first);
            let images = [second, third].map(|point| symmetry.point(size, point));
            images.map(|point| (point.column() - origin.column(), point.row() - origin.row()))
        };
        let mut images = Symmetry::all().filter(|_| first == size.centre()).map(offsets);
        images.find_map(|image| RenjuOpening::all().find(|opening| opening.offsets() == image))
    }

    /// `D1` to `D13` for the direct openings, and `I1` to `I13` for the indirect.
    pub fn code(self) -> String {
        format!("{}{}", if self.is_indirect { 'I' } else { 'D' }, self.index + 1)
    }

    pub fn name(self) -> &'static str {
        self.entry().0
    }

    /// The three stones as books draw them.
    pub fn stones(self, size: Size) -> [crate::Point; 3] {
        let (centre, [second, third]) = (size.centre(), self.offsets());
        [(0, 0), second, third].map(|(right, up)| crate::Point::new(centre.column() + right, centre.row() + up))
    }

    fn entry(self) -> (&'static str, (i32, i32)) {
        if self.is_indirect { INDIRECT[self.index] } else { DIRECT[self.index] }
    }

    fn offsets(self) -> [(i32, i32); 2] {
        [(i32::from(self.is_indirect), 1), self.entry().1]
    }
}

impl fmt::Display for RenjuOpening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{} {}", self.code(), self.name()))
    }
}
