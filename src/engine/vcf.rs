//! The quick search of fours at a leaf. It skips unpromising fours, so a failure means nothing.

use super::score::{Value, win_at};
use super::worker::{MOST_PLIES, Worker};
use crate::pattern::{Cell, Shape};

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
        self.attack(ply, None, self.tuning.leaf_fours, &mut { self.tuning.leaf_tries })
    }

    fn attack(&mut self, ply: usize, last: Option<Cell>, fours_left: i32, tries: &mut i32) -> Option<(Cell, Value)> {
        if fours_left <= 0 || ply + 4 >= MOST_PLIES {
            return None;
        }
        let mover = self.position.to_move();
        let first = self.moves.len();
        // Against Black in Renju any four may win, by forcing a foul.
        let least = if self.position.rule().has_fouls(!mover) { Shape::Dead } else { Shape::Three };
        for cell in self.position.fours(mover).iter().filter(|&cell| last.is_none_or(|last| last.shares_line(cell))) {
            let second = second_strongest(self.position.shapes(cell, mover));
            if second >= least {
                self.moves.push((cell, -(second as i32)));
            }
        }
        self.sort_moves(first);
        let mut found = None;
        for index in first..self.moves.len() {
            let cell = self.moves[index].0;
            if *tries <= 0 || self.stopped {
                break;
            }
            if !self.position.is_foul(cell, mover) {
                found = self.try_four(cell, ply, fours_left, tries).map(|value| (cell, value));
            }
            if found.is_some() {
                break;
            }
        }
        self.moves.truncate(first);
        found
    }

    fn try_four(&mut self, cell: Cell, ply: usize, fours_left: i32, tries: &mut i32) -> Option<Value> {
        *tries -= 1;
        self.play(cell);
        let mut slowest = Some(win_at(ply + 3));
        for block in self.position.blocks().into_iter().flatten() {
            if slowest.is_some() && self.position.is_legal(block) {
                self.play(block);
                slowest = slowest.min(self.after_block(cell, ply + 2, fours_left - 1, tries));
                self.position.undo();
            }
        }
        self.position.undo();
        slowest
    }

    fn after_block(&mut self, last: Cell, ply: usize, fours_left: i32, tries: &mut i32) -> Option<Value> {
        let mover = self.position.to_move();
        if !self.position.fives(!mover).is_empty() {
            // The block made a four: the attack goes on only if stopping it makes one too.
            let reply = self.position.blocks()[0].filter(|&reply| self.position.fours(mover).contains(reply))?;
            let playable = ply + 4 < MOST_PLIES && self.position.is_legal(reply);
            return if playable { self.try_four(reply, ply, fours_left, tries) } else { None };
        }
        if self.position.winning_four(mover).is_some() {
            return Some(win_at(ply + 3));
        }
        self.attack(ply, Some(last), fours_left, tries).map(|(_, value)| value)
    }
}
