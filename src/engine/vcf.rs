//! The quick search of fours. It skips unpromising fours, so a failure means nothing.

use super::score::{Value, win_at};
use super::table::{Bound, Entry};
use super::tuning::PLY;
use super::worker::{MOST_PLIES, Worker};
use crate::board::Direction;
use crate::pattern::{Cell, Shape};

/// Sorts a four that starts afresh after all those that follow the last one.
const UNLINKED: i32 = Shape::COUNT as i32;

/// Sorts a four that forces a foul before all others.
const FOUL_TRAP: i32 = -UNLINKED;

/// What one search of fours may still try.
#[derive(Debug)]
struct Allowance {
    tries: i32,
    /// Whether it also tries fours that are off the last one's lines, or that pay off only later.
    is_wide: bool,
}

/// What a four makes beside itself: the loser of a knock-out's final, or the better loser of its first round.
#[inline]
fn second_strongest([a, b, c, d]: [Shape; 4]) -> Shape {
    let (finalist, first_round) = (a.max(b).min(c.max(d)), a.min(b).max(c.min(d)));
    finalist.max(first_round)
}

impl Worker<'_> {
    /// A win by fours for the side to move, who faces no four: its first move and its value.
    #[inline]
    pub fn vcf(&mut self, ply: usize) -> Option<(Cell, Value)> {
        if self.position.fours(self.position.to_move()).is_empty() {
            return None;
        }
        self.attack(ply, None, self.tuning.leaf_fours, &mut Allowance { tries: self.tuning.leaf_tries, is_wide: false })
    }

    /// The same with more kinds of four, and with as many tries as a node of this depth can afford.
    pub fn wide_vcf(&mut self, ply: usize, depth: i32) -> Option<(Cell, Value)> {
        let tries = (depth / PLY).saturating_pow(2).saturating_mul(self.tuning.wide_tries);
        self.attack(ply, None, self.tuning.leaf_fours, &mut Allowance { tries, is_wide: true })
    }

    /// Whether the four on `cell` makes a two that another four could turn into a three.
    #[inline]
    fn feeds_a_four(&self, cell: Cell, shapes: [Shape; 4]) -> bool {
        let (position, mover) = (&self.position, self.position.to_move());
        let is_two = |direction: &Direction| matches!(shapes[*direction as usize], Shape::Two | Shape::OpenTwo);
        Direction::ALL.into_iter().filter(is_two).any(|direction| {
            let mut steps = position.window(cell, mover, direction).empty_steps();
            steps.any(|steps| position.fours(mover).contains(cell.step(direction, steps)))
        })
    }

    /// Whether Black's answer to the four on `cell` builds a line through another four's point, which may become a foul.
    #[inline]
    fn prepares_a_foul(&self, cell: Cell) -> bool {
        let (position, mover) = (&self.position, self.position.to_move());
        let Some(answer) = position.answer_to_four(cell, mover) else { return false };
        Direction::ALL.into_iter().any(|direction| {
            let window = position.window(answer, !mover, direction);
            position.shape_of(window, !mover) >= Shape::OpenTwo
                && window.empty_steps().any(|steps| position.fours(mover).contains(answer.step(direction, steps)))
        })
    }

    /// Where the four on `cell` sorts, lowest first, if it is worth a try after the one on `last`.
    #[inline]
    fn rank_of_four(&self, cell: Cell, last: Option<Cell>, is_wide: bool) -> Option<i32> {
        let mover = self.position.to_move();
        let is_linked = last.is_none_or(|last| last.shares_line(cell));
        // Fours that share no line mostly transpose, so they are tried in one order only.
        if !is_linked && (!is_wide || last.is_some_and(|last| cell.index() < last.index())) {
            return None;
        }
        let shapes = self.position.shapes(cell, mover);
        let second = second_strongest(shapes);
        let is_promising = second >= Shape::Three
            || (second >= Shape::Two && (is_wide || self.feeds_a_four(cell, shapes)))
            || (is_linked && self.position.rule().has_fouls(!mover) && self.prepares_a_foul(cell));
        is_promising.then_some(if is_linked { 0 } else { UNLINKED } - second as i32)
    }

    fn attack(
        &mut self,
        ply: usize,
        last: Option<Cell>,
        fours_left: i32,
        allowance: &mut Allowance,
    ) -> Option<(Cell, Value)> {
        if fours_left <= 0 || ply + 4 >= MOST_PLIES {
            return None;
        }
        let mover = self.position.to_move();
        let first = self.moves.len();
        let trap = self.position.foul_trap();
        for cell in self.position.fours(mover).iter() {
            if trap == Some(cell) {
                self.moves.push((cell, FOUL_TRAP));
            } else if let Some(rank) = self.rank_of_four(cell, last, allowance.is_wide) {
                self.moves.push((cell, rank));
            }
        }
        self.sort_moves(first);
        let mut found = None;
        for index in first..self.moves.len() {
            let cell = self.moves[index].0;
            if allowance.tries <= 0 || self.stopped {
                break;
            }
            if !self.position.is_foul(cell, mover) {
                found = self.try_four(cell, ply, fours_left, allowance).map(|value| (cell, value));
            }
            if found.is_some() {
                break;
            }
        }
        self.moves.truncate(first);
        // The later steps of a win are stored too, so that the next search need not find them again.
        if let Some((cell, value)) = found.filter(|_| last.is_some()) {
            self.table.store(
                self.position.hash(),
                ply,
                Entry { best: Some(cell), value, depth: 0, bound: Bound::Lower },
            );
        }
        found
    }

    fn try_four(&mut self, cell: Cell, ply: usize, fours_left: i32, allowance: &mut Allowance) -> Option<Value> {
        allowance.tries -= 1;
        self.play(cell);
        let mut slowest = Some(win_at(ply + 3));
        for block in self.position.blocks().into_iter().flatten() {
            if slowest.is_some() && self.position.is_legal(block) {
                self.play(block);
                slowest = slowest.min(self.after_block(cell, ply + 2, fours_left - 1, allowance));
                self.position.undo();
            }
        }
        self.position.undo();
        slowest
    }

    fn after_block(&mut self, last: Cell, ply: usize, fours_left: i32, allowance: &mut Allowance) -> Option<Value> {
        let mover = self.position.to_move();
        if !self.position.fives(!mover).is_empty() {
            // The block made a four: the attack goes on only if stopping it makes one too.
            let reply = self.position.blocks()[0].filter(|&reply| self.position.fours(mover).contains(reply))?;
            let playable = ply + 4 < MOST_PLIES && self.position.is_legal(reply);
            return if playable { self.try_four(reply, ply, fours_left, allowance) } else { None };
        }
        if self.position.winning_four(mover).is_some() {
            return Some(win_at(ply + 3));
        }
        self.attack(ply, Some(last), fours_left, allowance).map(|(_, value)| value)
    }
}
