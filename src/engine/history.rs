//! What a thread learns while it searches: which moves cause cut-offs.

use crate::pattern::{Cell, Position};

pub(super) const HISTORY_MAX: i32 = 1024;
const CONTINUATIONS: usize = 8192;
/// One cut-off moves an entry no further than this.
pub(super) const MOST_BONUS: i32 = 400;

#[derive(Debug)]
pub(super) struct History {
    /// Butterfly history: by colour and cell.
    butterfly: Box<[[i16; Cell::COUNT]; 2]>,
    /// Continuation history: by the move before and the cell. Each earlier move's row starts at a hashed offset.
    continuation: Box<[i16; CONTINUATIONS + Cell::COUNT]>,
}

impl Default for History {
    fn default() -> History {
        History { butterfly: Box::new([[0; _]; _]), continuation: Box::new([0; _]) }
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
    pub fn reward(&mut self, position: &Position, cell: Cell, bonus: i32) {
        nudge(&mut self.butterfly[position.to_move() as usize][cell.index()], bonus);
        nudge(&mut self.continuation[continuation_start(position) + cell.index()], bonus);
    }
}
