//! Wins by continuous fours (VCF), depth first.

use std::cmp::Reverse;

use super::work::Work;
use crate::board::{Color, Direction};
use crate::pattern::{Cell, CellSet, Shape, Threat};

/// A depth that no board can reach.
pub const ANY_DEPTH: u8 = u8::MAX;
/// The most fours that one quick look tries.
const QUICK_FOURS: u32 = 8;

/// Plies to the five, the five included.
pub type Plies = u16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Known {
    win: Option<(Cell, Plies)>,
    /// There is no win with this many fours or fewer.
    fails_within: u8,
    /// A quick look found none, which proves nothing.
    looked: bool,
}

/// What a search of fours may still try.
struct Allowance {
    /// `None` for a thorough search.
    tries: Option<u32>,
    played: Vec<Cell>,
}

impl Work {
    /// A win for the attacker, who is to move, with at most `depth` fours.
    pub fn win_by_fours(&mut self, depth: u8) -> Option<Plies> {
        let tries = (!self.is_thorough).then_some(QUICK_FOURS);
        self.attack(depth, &mut Allowance { tries, played: Vec::new() })
    }

    /// The first move of a win by fours that has been found.
    pub fn known_four(&self) -> Option<(Cell, Plies)> {
        let five = self.position.fives(self.attacker).first().map(|cell| (cell, 1));
        five.or_else(|| self.known.get(&self.position.hash())?.win)
    }

    fn attack(&mut self, depth: u8, allowance: &mut Allowance) -> Option<Plies> {
        if !self.position.fives(self.attacker).is_empty() {
            return Some(1);
        }
        if depth == 0 || self.position.fours(self.attacker).is_empty() {
            return None;
        }
        let mut known = self.known.get(&self.position.hash()).copied().unwrap_or_default();
        if let Some((_, plies)) = known.win.filter(|&(_, plies)| plies / 2 <= Plies::from(depth)) {
            return Some(plies);
        }
        if known.fails_within >= depth || (known.looked && allowance.tries.is_some()) {
            return None;
        }
        for cell in self.fours_to_try(allowance) {
            if self.is_spent || allowance.tries == Some(0) {
                return None;
            }
            if let Some(plies) = self.try_four(cell, depth, allowance) {
                self.known.insert(self.position.hash(), Known { win: Some((cell, plies)), ..known });
                return Some(plies);
            }
        }
        match allowance.tries {
            _ if self.is_spent => return None,
            Some(_) => known.looked = true,
            None => known.fails_within = depth,
        }
        self.known.insert(self.position.hash(), known);
        None
    }

    fn fours_to_try(&mut self, allowance: &Allowance) -> Vec<Cell> {
        let (position, attacker) = (&self.position, self.attacker);
        let promise = |cell: Cell| {
            let mut shapes = position.shapes(cell, attacker);
            shapes.sort_unstable();
            (position.threat(cell, attacker), shapes[2], shapes[1])
        };
        let blocks = (!position.fives(!attacker).is_empty()).then(|| position.blocks());
        // A quick look follows only fours that build on earlier ones and lead to another.
        let least = if position.rule().has_fouls(!attacker) { Shape::Dead } else { Shape::Three };
        let is_linked =
            |cell: Cell| allowance.played.is_empty() || allowance.played.iter().any(|own| own.shares_line(cell));
        let is_wanted = |&((threat, second, _), cell): &((Threat, Shape, Shape), Cell)| match blocks {
            Some(blocks) => blocks.contains(&Some(cell)),
            None => allowance.tries.is_none() || threat == Threat::OpenFour || (second >= least && is_linked(cell)),
        };
        let mut rated: Vec<_> =
            position.fours(attacker).iter().map(|cell| (promise(cell), cell)).filter(is_wanted).collect();
        rated.sort_by_key(|&(promise, _)| Reverse(promise));
        rated.into_iter().map(|(_, cell)| cell).filter(|&cell| self.position.is_legal(cell)).collect()
    }

    fn try_four(&mut self, cell: Cell, depth: u8, allowance: &mut Allowance) -> Option<Plies> {
        allowance.tries = allowance.tries.map(|tries| tries.saturating_sub(1));
        allowance.played.push(cell);
        self.play(cell);
        let mut slowest = Some(3);
        for block in self.legal_blocks().into_iter().flatten() {
            let Some(so_far) = slowest else { break };
            self.play(block);
            let rest = self.attack(if depth == ANY_DEPTH { depth } else { depth - 1 }, allowance);
            slowest = rest.map(|plies| (plies + 2).max(so_far));
            self.position.undo();
        }
        self.position.undo();
        allowance.played.pop();
        slowest
    }

    /// Adds every cell on which a defender's stone could disturb the known win by fours.
    ///
    /// Those are the cells that the win uses, those that would turn a block into a four, and those that
    /// decide a foul.
    pub fn add_disturbances(&mut self, cells: &mut CellSet) {
        let (attacker, rule) = (self.attacker, self.position.rule());
        cells.add_all(self.position.fours(!attacker));
        let Some((cell, plies)) = self.known_four() else { return };
        cells.insert(cell);
        if plies == 1 {
            return;
        }
        if rule.has_fouls(attacker) {
            self.position.add_foul_hinges(cell, !attacker, cells);
        }
        self.position.play(cell);
        for five in self.position.fives(attacker).iter() {
            cells.insert(five);
            if rule.is_caro() {
                self.add_line_ends(five, attacker, cells);
            }
        }
        let blocks = self.legal_blocks();
        for foul in self.position.blocks().into_iter().filter(|block| !blocks.contains(block)).flatten() {
            self.position.add_foul_hinges(foul, !attacker, cells);
        }
        for block in blocks.into_iter().flatten() {
            cells.insert(block);
            self.position.play(block);
            self.add_disturbances(cells);
            self.position.undo();
        }
        self.position.undo();
    }

    /// In caro, a stone beyond either end of a five helps to close it.
    fn add_line_ends(&self, five: Cell, color: Color, cells: &mut CellSet) {
        for (direction, shape) in Direction::ALL.into_iter().zip(self.position.shapes(five, color)) {
            if shape == Shape::Five {
                self.position
                    .window(five, color, direction)
                    .empty_steps()
                    .for_each(|steps| cells.insert(five.step(direction, steps)));
            }
        }
    }
}
