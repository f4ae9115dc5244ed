//! Locality: a move near the same side's last stone is less surprising than the policy says.
//!
//! The network sees no order of moves. Without this the search would try each attack in every mix with the others.

use super::Tuning;
use crate::board::{Direction, Point};
use crate::pattern::{Cell, Position};

/// No point further than this from a stone is near it.
const REACH: i32 = 5;

/// What a logit gains, by the move's index less the stone's, plus [`Cell::COUNT`].
#[derive(Debug)]
pub(super) struct Locality([i8; 2 * Cell::COUNT]);

impl Locality {
    pub fn new(tuning: &Tuning) -> Locality {
        let (mut gains, stone) = ([0; _], Cell::of(Point::new(REACH, REACH)));
        for (columns, rows) in (-REACH..=REACH).flat_map(|columns| (-REACH..=REACH).map(move |rows| (columns, rows))) {
            let cell = stone.step(Direction::Across, columns).step(Direction::Up, rows);
            let closeness = REACH + 1 - columns.abs().max(rows.abs());
            let in_line = if stone.shares_line(cell) { tuning.follow_up_in_line } else { 0 };
            let gain = tuning.follow_up_beside * closeness / REACH + in_line;
            gains[Cell::COUNT + cell.index() - stone.index()] = gain.clamp(i8::MIN.into(), i8::MAX.into()) as i8;
        }
        Locality(gains)
    }

    /// The gains of the moves in `position`, by cell.
    #[inline]
    pub fn of_moves(&self, position: &Position) -> &[i8; Cell::COUNT] {
        let own_last = position.turns().iter().nth_back(1).and_then(|turn| turn.cell);
        own_last.and_then(|stone| self.0[Cell::COUNT - stone.index()..].first_chunk()).unwrap_or(&[0; _])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::rules::{Board, Rule};

    #[test]
    fn the_gain_lies_around_the_movers_last_stone_and_does_not_wrap_at_the_edge() {
        let cell = |name: &str| Cell::of(name.parse().unwrap());
        let locality = Locality::new(&Tuning { follow_up_beside: 10, follow_up_in_line: 3, ..Tuning::default() });
        let mut position = Position::new(&Board::new(Size::new(22).unwrap(), Rule::Freestyle));
        position.play(cell("a8"));
        assert_eq!(locality.of_moves(&position), &[0; Cell::COUNT]);
        position.play(cell("m8"));
        let gains =
            ["b8", "b10", "e4", "f8", "g8", "m9", "v7"].map(|name| locality.of_moves(&position)[cell(name).index()]);
        assert_eq!(gains, [13, 8, 7, 2, 0, 0, 0]);
    }
}
