//! One position's rows, and the turning of moves between the position as it was asked and as it is stored.

use std::ops::AddAssign;

use rusqlite::{Connection, OptionalExtension};
use serde::Serialize;

use super::file::{Book, damaged};
use crate::analyst::Value;
use crate::board::{Move, Point, Size, Symmetry};
use crate::certificate::proven_line;
use crate::error::Error;
use crate::formats::Claim;
use crate::rules::{Board, Key};

pub(super) struct Lookup {
    pub key: Key,
    size: Size,
    /// All that give the canonical image.
    symmetries: Vec<Symmetry>,
}

/// Games, and how they ended. One without a result counts only in the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub games: u32,
    pub black_wins: u32,
    pub draws: u32,
    pub white_wins: u32,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.games = self.games.saturating_add(other.games);
        self.black_wins = self.black_wins.saturating_add(other.black_wins);
        self.draws = self.draws.saturating_add(other.draws);
        self.white_wins = self.white_wins.saturating_add(other.white_wins);
    }
}

/// A move that a game or a library has.
pub(super) struct Edge {
    pub mv: Move,
    pub tally: Tally,
    pub label: Option<String>,
}

/// What others say of a position.
#[derive(Clone, Debug, Default)]
pub(super) struct Note {
    pub comment: Option<String>,
    pub claim: Claim,
}

impl Lookup {
    pub fn of(board: &Board) -> Lookup {
        let (key, symmetries) = Key::with_symmetries(board);
        Lookup { key, size: board.size(), symmetries: symmetries.collect() }
    }

    pub fn inward(&self, mv: Move) -> Move {
        self.symmetries[0].mv(self.size, mv)
    }

    pub fn outward(&self, stored: Move) -> Result<Move, Error> {
        let is_on_board = stored.point().is_none_or(|point| self.size.contains(point));
        is_on_board.then(|| self.symmetries[0].inverse().mv(self.size, stored)).ok_or_else(|| damaged("a move"))
    }

    pub fn read_move(&self, text: &str) -> Result<Move, Error> {
        self.outward(text.parse().map_err(damaged)?)
    }

    /// The stored move that stands for all that the position's own symmetries make alike.
    pub fn standing_for(&self, mv: Move) -> Move {
        let images = self.symmetries.iter().map(|symmetry| symmetry.mv(self.size, mv));
        images.max_by_key(|mv| mv.point().map(|point| (point.row(), point.column()))).unwrap_or(mv)
    }

    pub fn alike(&self, mv: Move) -> impl Iterator<Item = Move> {
        self.symmetries.iter().map(move |symmetry| symmetry.inverse().mv(self.size, self.inward(mv)))
    }

    /// The moves, and the games that went through the position, those that end in it included.
    pub fn edges(&self, connection: &Connection) -> Result<(Vec<Edge>, Tally), Error> {
        let sql = "SELECT move, games, black_wins, draws, white_wins, label FROM moves WHERE position = ?";
        let (mut select, mut edges, mut total) = (connection.prepare_cached(sql)?, Vec::new(), Tally::default());
        for row in select.query_map([&*self.key.0], |row| row.try_into())? {
            let (mv, games, black_wins, draws, white_wins, label): (String, _, _, _, _, _) = row?;
            let tally = Tally { games, black_wins, draws, white_wins };
            total += tally;
            if !mv.is_empty() {
                edges.push(Edge { mv: self.read_move(&mv)?, tally, label });
            }
        }
        Ok((edges, total))
    }

    pub fn note(&self, connection: &Connection) -> Result<Option<Note>, Error> {
        let sql = "SELECT comment, claim, claim_score, claim_depth FROM notes WHERE position = ?";
        let row: Option<(_, Option<String>, _, _)> =
            connection.prepare_cached(sql)?.query_row([&*self.key.0], |row| row.try_into()).optional()?;
        Ok(row.map(|(comment, label, score, depth)| Note {
            comment,
            claim: Claim { label: label.and_then(|label| label.chars().next()), score, depth },
        }))
    }
}

impl Book {
    /// The legal moves that games and libraries have.
    pub(super) fn edges(&self, board: &Board) -> Result<Vec<Edge>, Error> {
        let (mut edges, _) = self.with(|connection| Lookup::of(board).edges(connection))?;
        edges.retain(|edge| board.check(edge.mv).is_ok());
        Ok(edges)
    }

    /// The value that the rules or a stored proof give the position after `moves`, and its line.
    pub(super) fn proven(&self, start: &Board, moves: &[Move]) -> Result<Option<(Value, Vec<Point>)>, Error> {
        if let Some(outcome) = start.outcome() {
            return Ok(Some((Value::of_end(outcome, start.to_move()), Vec::new())));
        }
        Ok(proven_line(self, start, moves)?.map(|won| (Value::of_line(won.mover_wins, won.line.len()), won.line)))
    }
}
