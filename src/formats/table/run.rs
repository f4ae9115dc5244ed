//! A game put together from a dataset's rows, each of which holds a position and the move played in it.

use super::row::Cells;
use crate::board::{Color, Grid, Move};
use crate::error::Error;
use crate::formats::Hints;
use crate::formats::movetext::not_a_move;
use crate::game::{Record, Setup};
use crate::rules::{Outcome, Reason};

/// The columns that tell one game from another.
const KEY: [&str; 3] = ["run_id", "game_id", "symmetry"];

/// The rows of one game so far.
pub struct Run {
    key: [String; 3],
    /// The record and its last position, or the first fault.
    game: Result<(Record, Grid), Error>,
    line: usize,
    /// Counting the last row's move.
    plies_left: Option<i64>,
}

/// The rows leave the opening's order out, so its stones become a set-up.
fn start(row: &Cells<'_>, hints: &Hints) -> Result<(Record, Grid), Error> {
    let grid = row.board()?;
    let mut record = row.blank(hints, Some(grid.size()))?;
    let setup = Setup::of(&grid, Color::from_name(row.get("to_move")));
    record.result = row.number("result").map(|sign| {
        let winner = (sign != 0).then_some(if sign > 0 { setup.to_move } else { !setup.to_move });
        row.with_reason(Outcome { winner, reason: Reason::Unknown })
    });
    record.setup = Some(setup).filter(|setup| grid.stone_count() > 0 || setup.to_move == Color::White);
    KEY.into_iter().for_each(|name| record.inform(name, row.get(name)));
    Ok((record, grid))
}

impl Run {
    pub fn new(row: &Cells<'_>, hints: &Hints) -> Run {
        Run { key: KEY.map(|name| row.get(name).to_owned()), game: start(row, hints), line: row.line, plies_left: None }
    }

    pub fn goes_on_with(&self, row: &Cells<'_>) -> bool {
        !self.is_whole() && KEY.iter().zip(&self.key).all(|(name, value)| row.get(name) == value)
    }

    pub fn is_whole(&self) -> bool {
        self.plies_left == Some(1)
    }

    pub fn add(&mut self, row: &Cells<'_>) {
        (self.line, self.plies_left) = (row.line, row.number("plies_left"));
        let Ok((record, grid)) = &mut self.game else { return };
        let step = row.board().and_then(|board| {
            let mv: Move = row.get("move").parse().map_err(|_| not_a_move(row.line, row.get("move")))?;
            if board != *grid || record.moves().len() > 2 * grid.size().points().count() {
                return Err(row.fault(format_args!("the board does not follow from the row above; {NEEDS_ALL}")));
            }
            if let Some(point) = mv.point().filter(|&point| grid.is_free(point)) {
                grid.set(point, Some(record.color_after(record.moves().len())));
            }
            record.push(mv);
            Ok(())
        });
        if let Err(fault) = step {
            self.game = Err(fault);
        }
    }

    pub fn finish(self) -> Result<Record, Error> {
        let (record, _) = self.game?;
        match self.plies_left {
            None | Some(1) => Ok(record),
            Some(_) => Err(crate::formats::text::unreadable(
                self.line,
                format_args!("the game's last rows are missing; {NEEDS_ALL}"),
            )),
        }
    }
}

const NEEDS_ALL: &str = "a game is read only from all of its rows, in order";
