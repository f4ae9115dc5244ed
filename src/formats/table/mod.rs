//! Tables, read by their header: a game a row under `moves`, or a dataset's position a row under `board` and `move`.

mod row;
mod run;

use csv::{ReaderBuilder, StringRecord, Trim};

use super::between::{remains_of, stray};
use super::movetext::{is_move_text, tokens};
use super::text::{Metered, unreadable};
use super::{Hints, Text};
use crate::error::Error;
use crate::game::Record;
use row::{Row, column_name};
use run::Run;

fn is_header(names: &[String]) -> bool {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    names.len() > 1 && (has("moves") || has("board") && has("move"))
}

/// The delimiter under which the line is a table's header.
pub fn delimiter(line: &str) -> Option<u8> {
    let parts = |delimiter: &u8| {
        line.contains(char::from(*delimiter))
            && is_header(&line.split(char::from(*delimiter)).map(column_name).collect::<Vec<_>>())
    };
    [b',', b';', b'\t', b'|'].into_iter().find(parts)
}

pub struct Table<'a> {
    csv: csv::Reader<Metered<'a>>,
    names: Vec<String>,
    /// The game whose positions are being read.
    run: Option<Run>,
}

impl<'a> Table<'a> {
    pub fn new(text: Text<'a>, delimiter: u8) -> Table<'a> {
        let mut builder = ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        Table { csv: builder.from_reader(Metered::new(text)), names: Vec::new(), run: None }
    }

    pub fn text(&mut self) -> &mut Text<'a> {
        &mut self.csv.get_mut().text
    }

    pub fn doubt(&self) -> Option<super::Doubt> {
        self.csv.get_ref().text.doubt()
    }

    pub fn next(&mut self, hints: &Hints) -> Result<Option<Record>, Error> {
        let mut cells = StringRecord::new();
        while let Some(line) = self.next_row(&mut cells)? {
            let row = Row { line, names: &self.names, cells: &cells };
            if row.has("moves") {
                return row.game(hints, &mut self.csv.get_mut().text.warnings).map(Some);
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
    fn next_row(&mut self, cells: &mut StringRecord) -> Result<Option<usize>, Error> {
        loop {
            self.csv.get_mut().spent = 0;
            let text = self.text();
            // The parser would pass over these itself, and the row's line would be lost. A title may hold a lone quote.
            while text.peek_line().is_some_and(|line| line.trim().is_empty()) {
                text.skip_line();
            }
            let line = text.line;
            if !self.csv.read_record(cells).map_err(|error| unreadable(line, error))? {
                return Ok(None);
            }
            let is_filled = |cell: &&str| cell.contains(|letter: char| !"-: \u{1a}".contains(letter));
            let mut filled = cells.iter().enumerate().filter(|(_, cell)| is_filled(cell));
            let lone = match (filled.next(), filled.next()) {
                (None, _) => continue,
                (Some(lone), None) => Some(lone),
                _ => None,
            };
            if cells.iter().any(|cell| matches!(cell.len(), 4..=12) && column_name(cell).starts_with("move")) {
                let names: Vec<String> = cells.iter().map(column_name).collect();
                if is_header(&names)
                    && (self.names.is_empty()
                        || !is_move_text(&tokens(Row { line, names: &self.names, cells }.get("moves"))))
                {
                    self.names = names;
                    continue;
                }
            }
            match lone {
                Some((column, _)) if cells.len() > 1 && self.names.get(column).is_some_and(|name| name == "moves") => {}
                Some((_, cell)) => match remains_of(cell).or(is_move_text(&tokens(cell)).then_some("a row")) {
                    Some(format) => return Err(stray(line, cell, format)),
                    None if !cell.contains('\n') => continue,
                    None => {}
                },
                None => {}
            }
            Row { line, names: &self.names, cells }.check_shape()?;
            return Ok(Some(line));
        }
    }
}
