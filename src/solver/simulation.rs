//! Kawano's simulation: a position is first tried with the proof of one that differs by a few stones.
//!
//! A counter-four that changes nothing, or a far reply to a quiet move, repeats a whole proof. The
//! difference between two Zobrist keys stays the same while both positions get the same moves, so one
//! number finds the proven twin of every position below.

use super::horizon::Horizon;
use super::table::{Method, Table};
use crate::board::Color;
use crate::pattern::{Cell, Position};

/// How many of the latest differences are tried.
const TWINS_TRIED: usize = 3;

#[derive(Default)]
pub struct Simulation {
    /// For each move on the path, the key before it, and how many differences there were then.
    path: Vec<(u64, usize)>,
    differences: Vec<u64>,
    /// The killer heuristic: by the defender's last cell, the attack that last won after it.
    killers: Vec<Option<Cell>>,
}

impl Simulation {
    /// Notes a move that is about to be played.
    pub fn enter(&mut self, position: &mut Position, cell: Option<Cell>, attacker: Color, table: &Table) {
        let before_last = self.path.last().map(|&(hash, _)| hash);
        self.path.push((position.hash(), self.differences.len()));
        let Some(cell) = cell else { return };
        let is_block = !position.fives(!position.to_move()).is_empty();
        let twin = match (position.to_move() == attacker, is_block) {
            (true, true) => before_last,
            (false, false) => Some(hash_after_pass(position)).filter(|&passed| {
                table.with_win(passed, Horizon::WIDEST, |win| matches!(win.method, Method::Attack(_))) == Some(true)
            }),
            _ => None,
        };
        self.differences.extend(twin.map(|twin| twin ^ position.hash_after(cell)));
    }

    pub fn leave(&mut self) {
        if let Some((_, count)) = self.path.pop() {
            self.differences.truncate(count);
        }
    }

    /// The attack that wins in a proven twin of the position.
    pub fn twin_attack(&self, position: &Position, table: &Table) -> Option<Cell> {
        let attack = |difference: &u64| {
            table.with_win(position.hash() ^ difference, Horizon::WIDEST, |win| win.method.first_move())?
        };
        self.differences.iter().rev().take(TWINS_TRIED).filter_map(attack).find(|&cell| position.free().contains(cell))
    }

    pub fn killer(&self, position: &Position) -> Option<Cell> {
        *self.killers.get(last_move_index(position))?
    }

    pub fn note_killer(&mut self, position: &Position, attack: Cell) {
        self.killers.resize(Cell::COUNT, None);
        self.killers[last_move_index(position)] = Some(attack);
    }
}

pub fn hash_after_pass(position: &mut Position) -> u64 {
    position.pass();
    let hash = position.hash();
    position.undo();
    hash
}

fn last_move_index(position: &Position) -> usize {
    position.turns().last().and_then(|turn| turn.cell).map_or(0, Cell::index)
}
