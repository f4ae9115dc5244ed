//! One row of a table: its cells by column, and whether it is a header, a heading or data.

use csv::StringRecord;

use crate::board::{Grid, Size, narrow};
use crate::error::Error;
use crate::formats::Hints;
use crate::formats::between::{remains_of, stray, syntax_of};
use crate::formats::movetext::{count_moves, is_move_text, tokens};
use crate::formats::text::{excerpt, unreadable};
use crate::formats::wording::rule_named;
use crate::game::Record;
use crate::rules::{Outcome, Reason};

/// A header's cell, under the name that our own tables give that column.
pub fn column_name(cell: &str) -> String {
    let name = narrow(cell).trim().trim_matches('"').trim().to_lowercase().replace([' ', '-'], "_");
    match name.as_str() {
        "move_list" | "movelist" | "moves_list" | "move_sequence" | "move_history" => "moves",
        _ if name.starts_with("moves_(") && name.ends_with(')') => "moves",
        "rules" | "ruleset" | "rule_set" => "rule",
        "black_player" | "black_name" => "black",
        "white_player" | "white_name" => "white",
        "board_size" | "boardsize" => "size",
        _ => return name,
    }
    .to_owned()
}

/// Whether a cell of `rule` names only the game or its opening, which may be played with or without overlines,
/// or is a number that programs use for different rules.
pub fn leaves_rule_open(cell: &str) -> bool {
    let name = cell.to_lowercase().replace([' ', '-'], "");
    name.parse::<f64>().is_ok() && rule_named(&name).is_none()
        || matches!(name.trim_start_matches("gomoku"), "" | "swap" | "swap1" | "swap2" | "pro" | "longpro")
}

pub fn is_header(names: &[String]) -> bool {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    names.len() > 1 && (has("moves") || has("board") && has("move"))
}

pub struct Cells<'a> {
    pub line: usize,
    pub names: &'a [String],
    pub cells: &'a StringRecord,
}

impl Cells<'_> {
    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    /// Empty if there is no such column.
    pub fn get(&self, name: &str) -> &str {
        self.names.iter().position(|known| known == name).and_then(|column| self.cells.get(column)).unwrap_or_default()
    }

    /// The cell, unless it is empty or says so as R, pandas or a spreadsheet would.
    pub fn stated(&self, name: &str) -> Option<&str> {
        let blanks = ["", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none"];
        Some(self.get(name)).filter(|cell| !blanks.iter().any(|blank| blank.eq_ignore_ascii_case(cell)))
    }

    /// A whole number, which a spreadsheet may have written as `15.0` or `1,5E+01`.
    pub fn number(&self, name: &str) -> Option<i64> {
        let number: f64 = self.get(name).replace(',', ".").parse().ok()?;
        (number.fract() == 0.0).then_some(number as i64)
    }

    pub fn fault(&self, message: impl std::fmt::Display) -> Error {
        unreadable(self.line, message)
    }

    /// The names of the columns, if the row is a header: the first, or that of a table joined on below.
    pub fn as_header(&self) -> Option<Vec<String>> {
        let names_moves = |cell: &str| cell.len() < 50 && column_name(cell).starts_with("move");
        let names: Vec<String> =
            self.cells.iter().any(names_moves).then(|| self.cells.iter().map(column_name).collect())?;
        (is_header(&names) && !is_move_text(&tokens(self.get("moves")))).then_some(names)
    }

    /// Whether the row, whose text starts with `start`, is empty or has only a heading in it.
    pub fn is_heading(&self, start: &str) -> Result<bool, Error> {
        let mut filled = self.cells.iter().filter(|cell| cell.contains(|letter: char| !"-: \u{1a}".contains(letter)));
        let (Some(cell), None) = (filled.next(), filled.next()) else {
            return Ok(self.cells.iter().all(|cell| !cell.contains(char::is_alphanumeric)));
        };
        let is_moves = is_move_text(&tokens(cell));
        match syntax_of(start).or_else(|| remains_of(cell)).or(is_moves.then_some("a row")) {
            _ if is_moves && cell == self.get("moves") => Ok(false),
            Some(format) => Err(stray(self.line, start, format)),
            // A heading stands in the first column. In that of the moves it is a damaged game.
            None if cell == self.get("moves") && cell != &self.cells[0] => Ok(false),
            None if self.cells.len() == 1 && cell.parse::<u64>().is_ok() => Err(stray(self.line, start, "a row")),
            None => Ok(!cell.contains('\n')),
        }
    }

    /// Finds the cells that a lost or a stray quote has cut apart or run together.
    pub fn check_shape(&self) -> Result<(), Error> {
        let is_moves = |text: &str| count_moves(&tokens(text)) > 0;
        for (column, cell) in self.cells.iter().enumerate() {
            match self.names.get(column).map(String::as_str) {
                Some("moves") if self.names[..column].iter().any(|name| name == "moves") => {
                    return Err(self.fault("two columns are headed moves; rename one"));
                }
                Some("moves") => {}
                None if !cell.is_empty() => {
                    return Err(self.fault(
                        "the row has more cells than the header; put quotes around a cell that holds the delimiter",
                    ));
                }
                Some("") if column > 0 && is_moves(cell) => {
                    return Err(self.fault(format_args!(
                        "{} stands in a column with no name; keep a game's moves in one cell",
                        excerpt(cell)
                    )));
                }
                _ if cell
                    .lines()
                    .skip(1)
                    .any(|line| line.contains([',', ';', '\t', '|']) && count_moves(&tokens(line)) > 1) =>
                {
                    return Err(self.fault("a cell runs on into the rows below; close its quote"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn board(&self) -> Result<Grid, Error> {
        Grid::from_text(self.get("board"))
            .ok_or_else(|| self.fault("the board is not a square of . X and O; mend the row"))
    }

    /// An empty record with the row's size and rule.
    pub fn blank(&self, hints: &Hints, size: Option<Size>) -> Result<Record, Error> {
        let side = self.number("size").map(|side| side.to_string());
        let stated = side.as_deref().or(self.stated("size")).map(str::parse::<Size>);
        let rule = self.stated("rule").map(narrow).filter(|name| !leaves_rule_open(name));
        let rule = rule.map(|name| rule_named(&name).map_or_else(|| name.parse(), Ok));
        let stated = stated.transpose().map_err(|error| self.fault(error))?;
        Ok(hints.record(stated.or(size), rule.transpose().map_err(|error| self.fault(error))?))
    }

    pub fn reason(&self) -> Option<Reason> {
        match self.get("end_reason").to_lowercase().replace([' ', '_'], "-").as_str() {
            "resignation" | "resigned" => Some(Reason::Resign),
            "timeout" => Some(Reason::Time),
            name => serde_json::from_value(name.into()).ok(),
        }
    }

    /// The outcome with the row's `end_reason`, if it has one.
    pub fn with_reason(&self, outcome: Outcome) -> Outcome {
        Outcome { reason: self.reason().unwrap_or(outcome.reason), ..outcome }
    }
}
