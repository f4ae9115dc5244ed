//! The position as the protocol tells it: stones by owner, not by colour.

use crate::board::{Color, Grid, Move, Point, Size};
use crate::gomocup::wire::{move_at, pass_point};
use crate::rules::{Board, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Own,
    Opponent,
    /// A point of a finished five in a continuous game: taken, but nobody's.
    Nobody,
}

impl Owner {
    fn other(self) -> Owner {
        match self {
            Owner::Own => Owner::Opponent,
            Owner::Opponent => Owner::Own,
            Owner::Nobody => Owner::Nobody,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Stones {
    size: Size,
    /// Passes are among them, so that the counts still tell our colour.
    listed: Vec<(Point, Owner)>,
    to_move: Owner,
}

impl Stones {
    pub fn new(size: Size) -> Stones {
        Stones { size, listed: Vec::new(), to_move: Owner::Own }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn points(&self) -> Vec<Point> {
        self.listed.iter().map(|&(point, _)| point).collect()
    }

    pub fn is_spoiled(&self, point: Point) -> bool {
        self.listed.contains(&(point, Owner::Nobody))
    }

    pub fn clear(&mut self) {
        *self = Stones::new(self.size);
    }

    /// Adds a stone of a listed position.
    pub fn add(&mut self, point: Point, owner: Owner) -> Result<(), String> {
        match self.size.to_top(point) {
            _ if point == pass_point(self.size) => {}
            (x, y) if !self.size.contains(point) => return Err(format!("{x},{y} is off the board")),
            (x, y) if self.listed.iter().any(|&(taken, _)| taken == point) => {
                return Err(format!("{x},{y} is occupied"));
            }
            _ => {}
        }
        self.listed.push((point, owner));
        Ok(())
    }

    /// Adds the next stone of an opening. White is ours until a swap says otherwise.
    pub fn add_in_turn(&mut self, point: Point) -> Result<(), String> {
        self.add(point, if self.listed.len().is_multiple_of(2) { Owner::Opponent } else { Owner::Own })
    }

    /// Adds a stone as a move, which passes the turn.
    pub fn play(&mut self, point: Point, owner: Owner) -> Result<(), String> {
        self.add(point, owner)?;
        self.to_move = owner.other();
        Ok(())
    }

    pub fn take_back(&mut self, point: Point) -> Result<(), String> {
        let index = self.listed.iter().rposition(|&(taken, _)| taken == point).ok_or("there is no stone there")?;
        self.to_move = if self.listed.remove(index).1 == Owner::Opponent { Owner::Opponent } else { Owner::Own };
        Ok(())
    }

    /// Whether the stones were played in turn, the last by `owner`.
    pub fn alternate_up_to(&self, owner: Owner) -> bool {
        let mut owners = self.listed.iter().rev().zip([owner, owner.other()].into_iter().cycle());
        !self.listed.is_empty() && owners.all(|(&(_, found), wanted)| found == wanted)
    }

    /// The game so far, if we are to move and the stones were played in turn.
    pub fn as_moves(&self) -> Option<Vec<Move>> {
        let moves = self.listed.iter().map(|&(point, _)| move_at(point, self.size));
        (self.listed.is_empty() || self.alternate_up_to(Owner::Opponent)).then(|| moves.collect())
    }

    pub fn swap_owners(&mut self) {
        self.listed.iter_mut().for_each(|(_, owner)| *owner = owner.other());
        self.to_move = self.to_move.other();
    }

    /// The position with whoever is to move, which is the opponent after our answer.
    pub fn as_it_stands(&self, rule: Rule) -> Board {
        self.as_seen_by(self.to_move, rule)
    }

    /// The position with `mover` to move. The counts tell their colour. Only Renju promises that the stones come in order.
    pub fn as_seen_by(&self, mover: Owner, rule: Rule) -> Board {
        let count = |wanted: Owner| self.listed.iter().filter(|&&(_, owner)| owner == wanted).count() as isize;
        let is_black = match (count(mover) - count(mover.other()), self.listed.first()) {
            (0, _) => true,
            (-1, _) => false,
            (_, Some(&(_, first))) if rule == Rule::Renju => first == mover,
            (lead, _) => lead > 0,
        };
        let (color, mut grid) = (if is_black { Color::Black } else { Color::White }, Grid::new(self.size));
        for &(point, owner) in &self.listed {
            if self.size.contains(point) && owner != Owner::Nobody {
                grid.set(point, Some(if owner == mover { color } else { !color }));
            }
        }
        Board::set_up(grid, rule, color)
    }
}
