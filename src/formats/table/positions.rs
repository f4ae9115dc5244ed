//! A dataset read row by row, each a position of its own, so that shuffled or thinned rows read as well as whole games.

use std::io::Read;

use csv::StringRecord;

use super::Table;
use super::row::{Cells, column_name};
use crate::board::{Color, Move, Point};
use crate::error::{Error, ErrorCode};
use crate::formats::between::beginning;
use crate::formats::text::{excerpt, unreadable};
use crate::formats::{Decoder, Doubt, Hints, Text};
use crate::game::{Origin, Setup};
use crate::rules::Board;

/// The header is looked for in this many lines.
const MOST_TITLE_LINES: usize = 100;

#[derive(Clone, Debug)]
pub struct PositionRow {
    /// One for each cell of the header.
    pub cells: Vec<String>,
    /// A game that is not over.
    pub board: Board,
    pub rule_origin: Origin,
    /// The row's move, if its `source` says that there was no other.
    pub forced: Option<Point>,
}

pub struct Positions<'a> {
    table: Table<'a>,
    hints: Hints,
    header: StringRecord,
    names: Vec<String>,
}

/// The delimiter under which the line has a column of boards.
fn delimiter(line: &str) -> Option<u8> {
    let has_boards = |delimiter: &u8| line.split(char::from(*delimiter)).any(|cell| column_name(cell) == "board");
    [b',', b';', b'\t', b'|'].into_iter().find(has_boards)
}

impl<'a> Positions<'a> {
    /// `None` if the text has no header with a `board` column.
    pub fn new(source: impl Read + Send + 'a, hints: Hints) -> Result<Option<Positions<'a>>, Error> {
        let mut text = Text::new(Decoder::new(source, hints.encoding)?);
        let delimiter = loop {
            let is_too_far = text.line > MOST_TITLE_LINES;
            match text.peek_line().map(beginning) {
                Some(line) if is_too_far || line.starts_with(['{', '(', '[']) => return Ok(None),
                Some(line) => match delimiter(line) {
                    Some(delimiter) => break delimiter,
                    None => text.skip_line(),
                },
                None => return text.failure.map_or(Ok(None), Err),
            }
        };
        let (line, mut table, mut header) = (text.line, Table::new(text, delimiter, &hints), StringRecord::new());
        table.csv.read_record(&mut header).map_err(|error| unreadable(line, error))?;
        table.names = header.iter().map(column_name).collect();
        Ok(Some(Positions { names: table.names.clone(), table, hints, header }))
    }

    /// Each column's heading as it is written, and the name that we know it by.
    pub fn columns(&self) -> impl Iterator<Item = (&str, &str)> {
        self.header.iter().zip(self.names.iter().map(String::as_str))
    }

    pub fn doubt(&self) -> Option<Doubt> {
        self.table.doubt()
    }

    fn read_row(&self, row: &Cells<'_>) -> Result<PositionRow, Error> {
        if row.names != self.names {
            return Err(row.fault("the row stands under another header than the first; give each table by itself"));
        }
        if row.cells.len() < self.names.len() {
            let (found, wanted) = (row.cells.len(), self.names.len());
            return Err(row.fault(format_args!("the row has {found} cells and the header {wanted}; mend the row")));
        }
        let grid = row.board()?;
        let setting = row.blank(&self.hints, Some(grid.size()))?;
        if setting.size != grid.size() {
            return Err(row.fault(format_args!("the size is {0}, but the board is not {0}x{0}", setting.size)));
        }
        let to_move = match row.stated("to_move") {
            Some(name) => Color::from_name(name)
                .ok_or_else(|| row.fault(format_args!("to_move is {}; write black or white", excerpt(name))))?,
            None => Setup::of(&grid, None).to_move,
        };
        let board = Board::set_up(grid, setting.rule, to_move);
        if board.outcome().is_some() {
            return Err(ErrorCode::GameOver
                .because("the game on this board is over; remove the row")
                .at_line(row.line));
        }
        let is_forced = |&mv: &Move| row.get("source") == "forced" && board.check(mv).is_ok();
        let forced = row.get("move").parse().ok().filter(is_forced).and_then(Move::point);
        let cells = row.cells.iter().take(self.names.len()).map(str::to_owned).collect();
        Ok(PositionRow { cells, board, rule_origin: setting.rule_origin, forced })
    }
}

impl Iterator for Positions<'_> {
    type Item = Result<PositionRow, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut cells = StringRecord::new();
        loop {
            return match self.table.next_row(&mut cells) {
                // Files joined with `cat` repeat their header.
                Ok(Some(_)) if cells == self.header => continue,
                Ok(Some(line)) => Some(self.read_row(&Cells { line, names: &self.table.names, cells: &cells })),
                Ok(None) => self.table.text().failure.take().map(Err),
                Err(error) => Some(Err(error)),
            };
        }
    }
}
