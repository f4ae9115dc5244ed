//! Relevance zones: where the defender's extra stones could disturb a win.
//!
//! A reply outside the zone of the win that follows a pass loses to that same win, so it needs no search.
//! That win may itself let the defender pass, and each such pass stands for one more stone anywhere. The
//! zone for n stones therefore holds the points that the win uses, those that decide a foul, and those
//! where n stones make a four.

use super::vcf::legal_blocks;
use crate::board::{Color, Direction};
use crate::pattern::{Cell, CellSet, Position, Shape};

/// A zone while it is being gathered along the lines of a win.
#[derive(Default)]
pub struct Zone {
    pub cells: CellSet,
}

impl Zone {
    /// Adds the lines of a VCF, with the attacker to move. Returns the fours that belong to later lines.
    pub fn add_fours<'a>(&mut self, position: &mut Position, fours: &'a [Cell], stones: u8) -> &'a [Cell] {
        let attacker = position.to_move();
        let Some((&cell, mut rest)) = fours.split_first().filter(|_| position.fives(attacker).is_empty()) else {
            self.add_fives(position, attacker);
            return fours;
        };
        self.add_attack(position, cell, stones);
        position.play(cell);
        self.add_turn_of_defender(position, stones);
        for block in legal_blocks(position) {
            position.play(block);
            rest = self.add_fours(position, rest, stones);
            position.undo();
        }
        position.undo();
        rest
    }

    /// Adds what could stop the attacker from playing `cell`.
    pub fn add_attack(&mut self, position: &mut Position, cell: Cell, stones: u8) {
        self.cells.insert(cell);
        // White's stones make a point forbidden only by turning a false three into a true one.
        if position.rule().has_fouls(position.to_move()) && has_two_threes(position, cell) {
            self.add_foul_hinges(position, cell, Color::White, stones);
        }
    }

    /// Adds what would give the defender, who is to move, a five or a new way to stop one.
    pub fn add_turn_of_defender(&mut self, position: &mut Position, stones: u8) {
        let defender = position.to_move();
        self.cells.add_all(position.fours(defender));
        if stones > 1 {
            let least = [Shape::Three, Shape::Two, Shape::One][usize::from(stones.min(4) - 2)];
            let builds = |&cell: &Cell| position.shapes(cell, defender).iter().any(|&shape| shape >= least);
            position.free().iter().filter(builds).for_each(|cell| self.cells.insert(cell));
        }
        self.add_fives(position, !defender);
        // The proof shows a foul wherever it is the only way to stop a five.
        let fives = position.fives(!defender).clone();
        if position.rule().has_fouls(defender) && fives.iter().all(|five| !position.is_legal(five)) {
            fives.first().into_iter().for_each(|five| self.add_if_foul(position, five, stones));
        }
    }

    /// If the defender may not play `cell`, adds what could make it legal.
    pub fn add_if_foul(&mut self, position: &mut Position, cell: Cell, stones: u8) {
        if !position.is_legal(cell) {
            self.add_foul_hinges(position, cell, Color::Black, stones);
        }
    }

    fn add_fives(&mut self, position: &Position, attacker: Color) {
        for five in position.fives(attacker).iter() {
            self.cells.insert(five);
            // In caro, a stone beyond either end of a five helps to close it.
            for (direction, shape) in Direction::ALL.into_iter().zip(position.shapes(five, attacker)) {
                if position.rule().is_caro() && shape == Shape::Five {
                    self.add_line(position, five, attacker, direction);
                }
            }
        }
    }

    fn add_line(&mut self, position: &Position, cell: Cell, color: Color, direction: Direction) {
        let window = position.window(cell, color, direction);
        window.empty_steps().for_each(|steps| self.cells.insert(cell.step(direction, steps)));
    }

    /// Adds every cell where `stones` more of `color` could change whether `cell` is forbidden to Black.
    fn add_foul_hinges(&mut self, position: &mut Position, cell: Cell, color: Color, stones: u8) {
        if stones == 1 {
            return position.add_foul_hinges(cell, color, &mut self.cells);
        }
        Direction::ALL.into_iter().for_each(|direction| self.add_line(position, cell, Color::Black, direction));
        if !has_two_threes(position, cell) {
            return;
        }
        let mut straight_fours = Vec::new();
        for direction in Direction::ALL {
            let window = position.window(cell, Color::Black, direction);
            let is_straight = |steps: &i32| position.shape_of(window.with_own(*steps), Color::Black) == Shape::OpenFour;
            if position.shape_of(window, Color::Black) == Shape::OpenThree {
                straight_fours
                    .extend(window.empty_steps().filter(is_straight).map(|steps| cell.step(direction, steps)));
            }
        }
        let depth = position.turns().len();
        if position.to_move() == Color::White {
            position.pass();
        }
        position.play(cell);
        straight_fours.into_iter().for_each(|end| self.add_foul_hinges(position, end, color, stones));
        position.rewind(depth);
    }
}

fn has_two_threes(position: &Position, cell: Cell) -> bool {
    position.shapes(cell, Color::Black).iter().filter(|&&shape| shape == Shape::OpenThree).count() >= 2
}
