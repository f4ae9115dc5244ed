//! A quick, depth-first look for a win by continuous fours, which is how threats are recognised.
//!
//! It follows only fours that promise another, and only a few of those. What it leaves out, the
//! proof-number search finds.

use std::cmp::Reverse;

use super::horizon::Plies;
use crate::board::{Color, Direction};
use crate::pattern::{Cell, Position, Shape, Threat};

/// The order of fours: by what they make, then by the two next best lines.
type Promise = (Threat, Shape, Shape);

/// How hard a look tries.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The most fours that it plays.
    pub tries: u32,
    /// What a four must also make on another line.
    pub least_promise: Shape,
}

impl Effort {
    pub const fn quick(tries: u32) -> Effort {
        Effort { tries, least_promise: Shape::Three }
    }

    pub const fn thorough(tries: u32) -> Effort {
        Effort { tries, least_promise: Shape::OpenTwo }
    }
}

/// Buffers that one thread uses for all its looks, and what the last one found.
#[derive(Default)]
pub struct VcfSearch {
    /// The winning fours in depth-first order: each is followed by those for each legal block in turn.
    pub fours: Vec<Cell>,
    /// Whether a failure is a proof, because no four was left out.
    pub was_exhaustive: bool,
    /// The moves made.
    pub nodes: u64,
    tries_left: u32,
    /// The stones that the next four should build on.
    links: Vec<Cell>,
    candidates: Vec<(Promise, Cell)>,
}

impl VcfSearch {
    /// The length of a win for the side to move, within `most_plies`.
    pub fn find(&mut self, position: &mut Position, most_plies: Plies, effort: Effort) -> Option<Plies> {
        self.fours.clear();
        (self.was_exhaustive, self.nodes, self.tries_left) = (true, 0, effort.tries);
        self.attack(position, most_plies, effort.least_promise)
    }

    fn attack(&mut self, position: &mut Position, most_plies: Plies, least: Shape) -> Option<Plies> {
        let attacker = position.to_move();
        if !position.fives(attacker).is_empty() {
            return (most_plies >= 1).then_some(1);
        }
        if most_plies < 3 || position.fours(attacker).is_empty() {
            return None;
        }
        if position.fives(!attacker).is_empty()
            && let Some(cell) = position.winning_four(attacker)
        {
            self.fours.push(cell);
            return Some(3);
        }
        let first = self.candidates.len();
        self.list_candidates(position, least);
        self.candidates[first..].sort_by_key(|&(promise, _)| Reverse(promise));
        let plies = (first..self.candidates.len()).find_map(|index| {
            let (_, cell) = self.candidates[index];
            self.was_exhaustive &= self.tries_left > 0;
            if self.tries_left > 0 && position.is_legal(cell) {
                self.try_four(position, cell, most_plies, least)
            } else {
                None
            }
        });
        self.candidates.truncate(first);
        plies
    }

    fn list_candidates(&mut self, position: &Position, least: Shape) {
        let attacker = position.to_move();
        let promise = |cell: Cell| {
            let [_, third, second, _] = sorted_shapes(position, cell, attacker);
            (position.threat(cell, attacker), second, third)
        };
        if !position.fives(!attacker).is_empty() {
            let blocks = position.blocks().into_iter().flatten();
            let fours = blocks.filter(|&cell| position.fours(attacker).contains(cell));
            return self.candidates.extend(fours.map(|cell| (promise(cell), cell)));
        }
        for cell in position.fours(attacker).iter() {
            let is_linked = self.links.is_empty() || self.links.iter().any(|link| link.shares_line(cell));
            let promise @ (_, second, _) = promise(cell);
            if (is_linked && second >= least) || may_trap(position, cell) {
                self.candidates.push((promise, cell));
            } else {
                self.was_exhaustive = false;
            }
        }
    }

    fn try_four(&mut self, position: &mut Position, cell: Cell, most_plies: Plies, least: Shape) -> Option<Plies> {
        let found_before = self.fours.len();
        self.tries_left -= 1;
        self.nodes += 1;
        self.fours.push(cell);
        self.links.push(cell);
        position.play(cell);
        let longest = legal_blocks(position).try_fold(3, |longest: Plies, block| {
            self.nodes += 1;
            position.play(block);
            let rest = self.attack(position, most_plies - 2, least);
            position.undo();
            Some(longest.max(rest? + 2))
        });
        position.undo();
        self.links.pop();
        if longest.is_none() {
            self.fours.truncate(found_before);
        }
        longest
    }
}

/// The same win without the fours that it does not need, and its length. `None` if it needs all of its `plies`.
pub fn without_idle_fours(position: &mut Position, fours: &[Cell], plies: Plies) -> Option<(Vec<Cell>, Plies)> {
    // From the last to the first, since an idle four may be there only to prepare another.
    let mut shorter: Option<(Vec<Cell>, Plies)> = None;
    for idle in (0..fours.len()).rev() {
        let (fours, plies) = shorter.as_ref().map_or((fours, plies), |(fours, plies)| (fours, *plies));
        let mut kept: Vec<Cell> = (0..fours.len()).filter(|&index| index != idle).map(|index| fours[index]).collect();
        let mut rest = kept.iter();
        if let Some(plies) = replay(position, &mut rest).filter(|&replayed| replayed < plies) {
            kept.truncate(kept.len() - rest.len());
            shorter = Some((kept, plies));
        }
    }
    shorter
}

/// The length of the win that these fours make as they stand, if they make one.
fn replay(position: &mut Position, fours: &mut std::slice::Iter<'_, Cell>) -> Option<Plies> {
    let attacker = position.to_move();
    if !position.fives(attacker).is_empty() {
        return Some(1);
    }
    let cell = fours.next().copied().filter(|&cell| position.is_legal(cell))?;
    position.play(cell);
    let is_forcing = position.fives(!attacker).is_empty() && !position.fives(attacker).is_empty();
    let blocks = is_forcing.then(|| legal_blocks(position));
    let longest = blocks.and_then(|mut blocks| {
        blocks.try_fold(3, |longest: Plies, block| {
            position.play(block);
            let rest = replay(position, fours);
            position.undo();
            Some(longest.max(rest? + 2))
        })
    });
    position.undo();
    longest
}

/// What a stone would make on its four lines, weakest first.
pub fn sorted_shapes(position: &Position, cell: Cell, color: Color) -> [Shape; 4] {
    let mut shapes = position.shapes(cell, color);
    for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        (shapes[low], shapes[high]) = (shapes[low].min(shapes[high]), shapes[low].max(shapes[high]));
    }
    shapes
}

/// The legal ways for the side to move to stop every five.
pub fn legal_blocks(position: &mut Position) -> impl Iterator<Item = Cell> + use<> {
    position.blocks().map(|block| block.filter(|&cell| position.is_legal(cell))).into_iter().flatten()
}

/// Whether Black's block of White's four on `cell` may be a foul, or a stone towards one.
fn may_trap(position: &Position, cell: Cell) -> bool {
    let attacker = position.to_move();
    let builds_foul = |block: Cell| position.shapes(block, Color::Black).iter().any(|&shape| shape >= Shape::OpenTwo);
    position.rule().has_fouls(!attacker)
        && Direction::ALL.into_iter().any(|direction| {
            let window = position.window(cell, attacker, direction);
            let makes_five = |steps: &i32| position.shape_of(window.with_own(*steps), attacker) == Shape::Five;
            position.shape_of(window, attacker) >= Shape::Four
                && window.empty_steps().filter(makes_five).any(|steps| builds_foul(cell.step(direction, steps)))
        })
}
