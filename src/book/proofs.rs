//! The book as the store of a certificate.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, OptionalExtension};

use super::file::{Book, damaged};
use crate::board::{Move, Size};
use crate::certificate::{BUILT_IN, Step, Steps, Store, reachable};
use crate::error::Error;
use crate::rules::{Board, Key, PointCode, Rule};

fn code_of(key: &Key) -> Result<PointCode, Error> {
    key.size().map(PointCode).ok_or_else(|| damaged("a position has no size"))
}

pub fn board_of(key: &Key) -> Result<Board, Error> {
    key.board().filter(|board| Key::of(board).0 == *key).ok_or_else(|| damaged("a position cannot be read"))
}

fn stored(connection: &Connection, key: &Key) -> Result<Option<Step>, Error> {
    let mut select = connection.prepare_cached("SELECT step FROM proofs WHERE position = ?")?;
    let bytes: Option<Vec<u8>> = select.query_row([&*key.0], |row| row.get(0)).optional()?;
    bytes.map(|bytes| Step::read(&bytes, code_of(key)?).ok_or_else(|| damaged("a proof cannot be read"))).transpose()
}

impl Steps for Book {
    fn step(&self, key: &Key) -> Result<Option<Step>, Error> {
        if self.path.is_none() { BUILT_IN.step(key) } else { self.with(|connection| stored(connection, key)) }
    }

    fn first_positions(&self) -> usize {
        if self.path.is_none() { BUILT_IN.first_positions() } else { usize::MAX }
    }
}

impl Store for Book {
    fn keep(&self, steps: &HashMap<Key, Step>) -> Result<bool, Error> {
        if steps.is_empty() {
            return Ok(true);
        }
        self.write(|writing| {
            for (key, step) in steps {
                if stored(writing, key)?.is_some_and(|first| first != *step) {
                    return Ok(false);
                }
            }
            let mut insert = writing.prepare_cached("INSERT OR IGNORE INTO proofs (position, step) VALUES (?, ?)")?;
            for (key, step) in steps {
                insert.execute((&*key.0, step.to_bytes(code_of(key)?)))?;
            }
            Ok(true)
        })
    }
}

impl Book {
    /// Each position that has a step: a board, and the moves that lead from there to it.
    pub fn proven_positions(&self) -> Result<Vec<(Key, Vec<Move>)>, Error> {
        if self.path.is_some() {
            return Ok(self.keys("SELECT position FROM proofs")?.into_iter().map(|key| (key, Vec::new())).collect());
        }
        let (board, mut lines) = (Board::new(Size::default(), Rule::Freestyle), Vec::new());
        let key = Key::of(&board).0;
        reachable(self, &board, |_, _, line| {
            lines.push((key.clone(), line.to_vec()));
            true
        })?;
        Ok(lines)
    }

    /// The proven positions that no other proof leads to. The built-in book has one.
    pub(super) fn proof_roots(&self) -> Result<Vec<Key>, Error> {
        if self.path.is_none() {
            return Ok(vec![Key::of(&Board::new(Size::default(), Rule::Freestyle)).0]);
        }
        let (mut roots, mut seen) = (Vec::new(), HashSet::new());
        for key in self.keys("SELECT position FROM proofs")? {
            if !seen.contains(&key) {
                reachable(self, &board_of(&key)?, |key, _, _| seen.insert(key.clone()))?;
                roots.push(key);
            }
        }
        Ok(roots)
    }
}
