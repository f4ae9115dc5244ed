//! Finds a table's header, and its rows of data one by one.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::row::{Cells, column_name, is_header};
use super::run::Run;
use crate::error::Error;
use crate::formats::between::{beginning, is_comment};
use crate::formats::notation::Signs;
use crate::formats::text::{Metered, unreadable};
use crate::formats::{Doubt, Hints, Text};
use crate::game::Record;

/// The delimiter under which the line is a table's header.
pub fn delimiter(line: &str) -> Option<u8> {
    let parts = |delimiter: &u8| {
        line.contains(char::from(*delimiter))
            && is_header(&line.split(char::from(*delimiter)).map(column_name).collect::<Vec<_>>())
    };
    [b',', b';', b'\t', b'|'].into_iter().find(parts).filter(|_| !line.starts_with("# "))
}

/// Consumes the lines above the header, which may start with `#` as a note does.
pub fn seek_header(text: &mut Text<'_>) -> Result<(), Error> {
    let mut outcome = Ok(());
    while text.peek_line().is_some_and(|line| delimiter(beginning(line)).is_none()) {
        outcome = outcome.and(text.set_aside_line());
    }
    outcome
}

pub struct Table<'a> {
    pub(super) csv: csv::Reader<Metered<'a>>,
    pub(super) names: Vec<String>,
    /// The game whose positions are being read.
    run: Option<Run>,
    signs: Signs,
}

impl<'a> Table<'a> {
    pub fn new(text: Text<'a>, delimiter: u8, hints: &Hints) -> Table<'a> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        Table {
            csv: builder.from_reader(Metered::new(text)),
            names: Vec::new(),
            run: None,
            signs: Signs::new(hints.notation),
        }
    }

    pub fn text(&mut self) -> &mut Text<'a> {
        &mut self.csv.get_mut().text
    }

    pub fn doubt(&self) -> Option<Doubt> {
        self.csv.get_ref().text.doubt()
    }

    pub fn next(&mut self, hints: &Hints) -> Result<Option<Record>, Error> {
        let mut cells = StringRecord::new();
        while let Some(line) = self.next_row(&mut cells)? {
            let row = Cells { line, names: &self.names, cells: &cells };
            if row.has("moves") {
                return row.game(hints, &mut self.signs, &mut self.csv.get_mut().text.warnings).map(Some);
            }
            let ended = self.run.take_if(|run| !run.goes_on_with(&row));
            let run = self.run.get_or_insert_with(|| Run::new(&row, hints));
            run.add(&row);
            if let Some(run) = ended.or_else(|| self.run.take_if(|run| run.is_whole())) {
                return run.finish().map(Some);
            }
        }
        self.run.take().map(Run::finish).transpose()
    }

    /// Reads the next row of data into `cells`, past headers, headings and empty rows. Returns its line.
    pub(super) fn next_row(&mut self, cells: &mut StringRecord) -> Result<Option<usize>, Error> {
        loop {
            self.csv.get_mut().spent = 0;
            let text = self.text();
            // The parser would pass over these itself, and the row's line would be lost.
            while text.peek_line().is_some_and(|line| line.trim().is_empty()) {
                text.skip_line();
            }
            let (line, start) = (text.line, beginning(text.peek_line().unwrap_or_default()).to_owned());
            if !self.csv.read_record(cells).map_err(|error| unreadable(line, error))? {
                return Ok(None);
            }
            let row = Cells { line, names: &self.names, cells };
            if let Some(names) = row.as_header() {
                self.names = names;
            } else if !is_comment_row(&start, &row) && !row.is_heading(&start)? {
                return row.check_shape().map(|()| Some(line));
            }
        }
    }
}

/// A row may also start with `#` because its id does, as in `#1`.
fn is_comment_row(start: &str, row: &Cells<'_>) -> bool {
    is_comment(start) && (row.cells.len() != row.names.len() || start.starts_with("# "))
}
