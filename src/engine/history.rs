//! What a thread learns while it searches: which moves cause cut-offs.

use crate::pattern::{Cell, Position};

pub(super) const HISTORY_MAX: i32 = 1024;
const CONTINUATIONS: usize = 8192;
const NEIGHBOURHOODS: usize = 1 << 15;
/// One cut-off moves an entry no further than this.
const MOST_BONUS: i32 = 400;

#[derive(Debug)]
pub(super) struct History {
    /// Butterfly history: by colour and cell.
    butterfly: Box<[[i16; Cell::COUNT]; 2]>,
    /// Continuation history: by the move before and the cell. Each earlier move's row starts at a hashed offset.
    continuation: Box<[i16; CONTINUATIONS + Cell::COUNT]>,
    /// By a move in its neighbourhood. That is far more particular than the others, so it learns twice as fast.
    neighbourhood: Box<[i16; NEIGHBOURHOODS]>,
}

impl Default for History {
    fn default() -> History {
        History { butterfly: Box::new([[0; _]; _]), continuation: Box::new([0; _]), neighbourhood: Box::new([0; _]) }
    }
}

/// History gravity: the nearer an entry is to `limit`, the less a bonus moves it.
#[inline]
pub(super) fn with_gravity(entry: i16, bonus: i32, limit: i32) -> i16 {
    entry + (bonus - i32::from(entry) * bonus.abs() / limit) as i16
}

#[inline]
fn nudge(entry: &mut i16, bonus: i32) {
    *entry = with_gravity(*entry, bonus.clamp(-MOST_BONUS, MOST_BONUS), HISTORY_MAX);
}

#[inline]
fn continuation_start(position: &Position) -> usize {
    let last = position.turns().last().and_then(|turn| turn.cell).map_or(0, Cell::index);
    ((2 * last + position.to_move() as usize).wrapping_mul(0x9e37_79b1) >> 12) % CONTINUATIONS
}

impl History {
    /// The butterfly and the continuation history of the moves in `position`, by cell.
    #[inline]
    pub fn of_moves(&self, position: &Position) -> [&[i16; Cell::COUNT]; 2] {
        let butterfly = &self.butterfly[position.to_move() as usize];
        [butterfly, self.continuation[continuation_start(position)..].first_chunk().unwrap_or(butterfly)]
    }

    #[inline]
    pub fn in_neighbourhood(&self, position: &Position, cell: Cell) -> i32 {
        self.neighbourhood[position.neighbourhood(cell) as usize % NEIGHBOURHOODS].into()
    }

    #[inline]
    pub fn reward(&mut self, position: &Position, cell: Cell, bonus: i32) {
        nudge(&mut self.butterfly[position.to_move() as usize][cell.index()], bonus);
        nudge(&mut self.continuation[continuation_start(position) + cell.index()], bonus);
        nudge(&mut self.neighbourhood[position.neighbourhood(cell) as usize % NEIGHBOURHOODS], 2 * bonus);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;
    use crate::rules::{Board, Rule};

    fn position(moves: &str) -> Position {
        let mut position = Position::new(&Board::new(Size::default(), Rule::Freestyle));
        moves.split(' ').for_each(|name| position.play(Cell::of(name.parse().unwrap())));
        position
    }

    #[test]
    fn a_cut_off_counts_wherever_the_move_has_the_same_neighbourhood() {
        let (mut history, cell) = (History::default(), Cell::of("i8".parse().unwrap()));
        history.reward(&position("h8 a1"), cell, 100);
        let found = ["h8 o15", "h8 l8", "h8 a1 o15"].map(|moves| history.in_neighbourhood(&position(moves), cell));
        assert_eq!(found, [200, 0, 0]);
    }
}
