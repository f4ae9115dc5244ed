//! The quick search of fours. It skips unpromising fours, so a failure means nothing.

use super::{Cell, Position, Shape};
use crate::board::Direction;

/// Sorts a four that forces a foul before all others.
const FOUL_TRAP: u16 = 0;
/// Sorts a four that starts afresh after all those that follow the last one.
const UNLINKED: u16 = Shape::COUNT as u16;
/// No more of a position's fours are looked at.
const MOST_CANDIDATES: usize = 16;

/// A win by fours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vcf {
    pub first: Cell,
    /// Up to the five.
    pub plies: usize,
}

/// Whoever owns the position that is searched. The engine also counts the moves and keeps the wins.
pub trait Host {
    fn position(&mut self) -> &mut Position;

    #[inline]
    fn play(&mut self, cell: Cell) {
        self.position().play(cell);
    }

    #[inline]
    fn is_stopped(&self) -> bool {
        false
    }

    /// Hears of a later step of a win, while its position is on the board.
    #[inline]
    fn note(&mut self, _: Vcf) {}
}

impl Host for Position {
    #[inline]
    fn position(&mut self) -> &mut Position {
        self
    }
}

/// What one search of fours may still try.
#[derive(Clone, Copy, Debug)]
pub struct QuickVcf {
    /// The most fours that it plays in all.
    pub tries: i32,
    /// Whether it also tries fours that are off the last one's lines, or that pay off only later.
    pub is_wide: bool,
}

/// What a four makes beside itself: the loser of a knock-out's final, or the better loser of its first round.
#[inline]
fn second_strongest([a, b, c, d]: [Shape; 4]) -> Shape {
    let (finalist, first_round) = (a.max(b).min(c.max(d)), a.min(b).max(c.min(d)));
    finalist.max(first_round)
}

/// Whether the four on `cell` makes a two that another four could turn into a three.
#[inline]
fn feeds_a_four(position: &Position, cell: Cell, shapes: [Shape; 4]) -> bool {
    let mover = position.to_move();
    let is_two = |direction: &Direction| matches!(shapes[*direction as usize], Shape::Two | Shape::OpenTwo);
    Direction::ALL.into_iter().filter(is_two).any(|direction| {
        let mut steps = position.window(cell, mover, direction).empty_steps();
        steps.any(|steps| position.fours(mover).contains(cell.step(direction, steps)))
    })
}

/// Whether Black's answer to the four on `cell` builds a line through another four's point, which may become a foul.
#[inline]
fn prepares_a_foul(position: &Position, cell: Cell) -> bool {
    let mover = position.to_move();
    let Some(answer) = position.answer_to_four(cell, mover) else { return false };
    Direction::ALL.into_iter().any(|direction| {
        let window = position.window(answer, !mover, direction);
        position.shape_of(window, !mover) >= Shape::OpenTwo
            && window.empty_steps().any(|steps| position.fours(mover).contains(answer.step(direction, steps)))
    })
}

impl QuickVcf {
    /// A win by at most `fours` in a row for the side to move, who faces no four.
    #[inline]
    pub fn find(mut self, host: &mut impl Host, fours: i32) -> Option<Vcf> {
        let position = host.position();
        if position.fours(position.to_move()).is_empty() { None } else { self.attack(host, None, fours) }
    }

    /// Where the four on `cell` sorts, lowest first, if it is worth a try after the one on `last`.
    #[inline]
    fn rank(self, position: &Position, cell: Cell, last: Option<Cell>) -> Option<u16> {
        let mover = position.to_move();
        let is_linked = last.is_none_or(|last| last.shares_line(cell));
        // Fours that share no line mostly transpose, so they are tried in one order only.
        if !is_linked && (!self.is_wide || last.is_some_and(|last| cell < last)) {
            return None;
        }
        let shapes = position.shapes(cell, mover);
        let second = second_strongest(shapes);
        let is_promising = second >= Shape::Three
            || (second >= Shape::Two && (self.is_wide || feeds_a_four(position, cell, shapes)))
            || (is_linked && position.rule().has_fouls(!mover) && prepares_a_foul(position, cell));
        is_promising.then_some(if is_linked { UNLINKED } else { 2 * UNLINKED } - second as u16)
    }

    fn attack(&mut self, host: &mut impl Host, last: Option<Cell>, fours_left: i32) -> Option<Vcf> {
        if fours_left <= 0 || self.tries <= 0 {
            return None;
        }
        let position = host.position();
        let (mover, trap) = (position.to_move(), position.foul_trap());
        // A key holds the rank above the cell.
        let (mut keys, mut count) = ([0_u16; MOST_CANDIDATES], 0);
        for cell in position.fours(mover).iter() {
            let rank = if trap == Some(cell) { Some(FOUL_TRAP) } else { self.rank(position, cell, last) };
            if let Some((rank, key)) = rank.zip(keys.get_mut(count)) {
                (*key, count) = (rank * Cell::COUNT as u16 + cell.index() as u16, count + 1);
            }
        }
        keys[..count].sort_unstable();
        for first in keys[..count].iter().map(|&key| Cell::at(usize::from(key) % Cell::COUNT)) {
            if self.tries <= 0 || host.is_stopped() {
                break;
            }
            if !host.position().is_foul(first, mover)
                && let Some(plies) = self.try_four(host, first, fours_left)
            {
                let vcf = Vcf { first, plies };
                last.inspect(|_| host.note(vcf));
                return Some(vcf);
            }
        }
        None
    }

    /// The plies that the four on `cell` needs to win against the best block.
    fn try_four(&mut self, host: &mut impl Host, cell: Cell, fours_left: i32) -> Option<usize> {
        self.tries -= 1;
        host.play(cell);
        let mut slowest = Some(3);
        for block in host.position().blocks().into_iter().flatten() {
            if let Some(so_far) = slowest
                && host.position().is_legal(block)
            {
                host.play(block);
                slowest = self.after_block(host, cell, fours_left - 1).map(|rest| so_far.max(rest + 2));
                host.position().undo();
            }
        }
        host.position().undo();
        slowest
    }

    fn after_block(&mut self, host: &mut impl Host, last: Cell, fours_left: i32) -> Option<usize> {
        let position = host.position();
        let mover = position.to_move();
        if !position.fives(!mover).is_empty() {
            // The block made a four: the attack goes on only if stopping it makes one too.
            let reply = position.blocks()[0].filter(|&reply| position.fours(mover).contains(reply))?;
            return if position.is_legal(reply) { self.try_four(host, reply, fours_left) } else { None };
        }
        if position.winning_four(mover).is_some() {
            return Some(3);
        }
        self.attack(host, Some(last), fours_left).map(|vcf| vcf.plies)
    }
}
