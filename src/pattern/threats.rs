//! What one colour threatens on each empty point, kept by direction so that a stone's update reads only its own lines.

use super::{Cell, CellSet, Shape};
use crate::board::Direction;

/// The strongest thing that a stone on a point would make. Fouls are not taken out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    Four,
    /// An open four or two fours, which one stone cannot stop.
    OpenFour,
    Five,
}

impl Threat {
    const ALL: [Threat; 4] = [Threat::None, Threat::Four, Threat::OpenFour, Threat::Five];
}

/// A point's threat along each direction, in two bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct LineThreats(u8);

impl LineThreats {
    #[inline]
    pub const fn along(self, direction: Direction) -> Threat {
        Threat::ALL[(self.0 >> (2 * direction as u8)) as usize % 4]
    }

    /// These, with `shape` along one direction.
    #[inline]
    pub fn with(self, direction: Direction, shape: Shape) -> LineThreats {
        let threat = match shape {
            Shape::Five => Threat::Five,
            Shape::OpenFour => Threat::OpenFour,
            Shape::Four | Shape::Foul => Threat::Four,
            _ => Threat::None,
        };
        let shift = 2 * direction as u8;
        LineThreats(self.0 & !(3 << shift) | (threat as u8) << shift)
    }
}

/// What every [`LineThreats`] adds up to, for a colour whose two fours count as `double_four`.
const fn totals(double_four: Threat) -> [Threat; 256] {
    let mut table = [Threat::None; 256];
    let mut index = 0;
    while index < 4 * table.len() {
        let (total, threat) = (&mut table[index / 4], LineThreats((index / 4) as u8).along(Direction::ALL[index % 4]));
        *total = match (*total, threat) {
            (Threat::Five, _) | (_, Threat::Five) => Threat::Five,
            (Threat::None, only) | (only, Threat::None) => only,
            _ => double_four,
        };
        index += 1;
    }
    table
}

static TOTALS: [Threat; 256] = totals(Threat::OpenFour);
static TOTALS_WITH_FOULS: [Threat; 256] = totals(Threat::Four);

#[derive(Clone, Debug)]
pub(super) struct Threats {
    by_cell: [LineThreats; Cell::COUNT],
    totals: &'static [Threat; 256],
    pub fours: CellSet,
    pub open_fours: CellSet,
    pub fives: CellSet,
}

impl Threats {
    /// Those of an empty board.
    pub fn new(has_fouls: bool) -> Threats {
        Threats {
            by_cell: [LineThreats::default(); _],
            totals: if has_fouls { &TOTALS_WITH_FOULS } else { &TOTALS },
            fours: CellSet::default(),
            open_fours: CellSet::default(),
            fives: CellSet::default(),
        }
    }

    #[inline]
    pub fn at(&self, cell: Cell) -> LineThreats {
        self.by_cell[cell.index()]
    }

    #[inline]
    pub fn total(&self, lines: LineThreats) -> Threat {
        self.totals[usize::from(lines.0)]
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, lines: LineThreats) {
        let (before, threat) = (self.total(self.at(cell)), self.total(lines));
        self.by_cell[cell.index()] = lines;
        self.fours.set(cell, threat >= Threat::Four);
        // Most changes are between a plain four and nothing.
        if before.max(threat) > Threat::Four {
            self.open_fours.set(cell, threat == Threat::OpenFour);
            self.fives.set(cell, threat == Threat::Five);
        }
    }
}
