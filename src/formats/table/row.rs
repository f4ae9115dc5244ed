//! One row of a table, and the game that it holds.

use csv::StringRecord;

use crate::board::{Color, Size, narrow};
use crate::error::Error;
use crate::formats::between::{remains_of, stray, syntax_of};
use crate::formats::movetext::{Claim, Token, count_moves, is_move_text, tokens};
use crate::formats::text::{excerpt, unreadable};
use crate::formats::transcript::{open_with, outcome};
use crate::formats::{Hints, movelist};
use crate::game::{OpeningRule, Record, Stated};
use crate::rules::{Outcome, Reason, Rule};

/// The columns that are read into the game. The others become its `info`.
const READ: [&str; 9] = ["moves", "black", "white", "size", "rule", "winner", "result", "end_reason", "plies"];

/// A header's cell, under the name that our own tables give that column.
pub fn column_name(cell: &str) -> String {
    let name = narrow(cell).trim().trim_matches('"').trim().to_lowercase().replace([' ', '-'], "_");
    match name.as_str() {
        "move_list" | "movelist" | "move_sequence" => "moves",
        "black_player" | "black_name" => "black",
        "white_player" | "white_name" => "white",
        "board_size" => "size",
        _ => return name,
    }
    .to_owned()
}

pub fn is_header(names: &[String]) -> bool {
    let has = |wanted: &str| names.iter().any(|name| name == wanted);
    names.len() > 1 && (has("moves") || has("board") && has("move"))
}

pub struct Row<'a> {
    pub line: usize,
    pub names: &'a [String],
    pub cells: &'a StringRecord,
}

impl Row<'_> {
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

    fn opening_rule(&self) -> Option<OpeningRule> {
        OpeningRule::named_in(self.stated("rule")?)
    }

    /// An empty record with the row's size and rule.
    pub fn blank(&self, hints: &Hints, size: Option<Size>) -> Result<Record, Error> {
        let side = self.number("size").map(|side| side.to_string());
        let stated = side.as_deref().or(self.stated("size")).map(str::parse::<Size>);
        let rule = self
            .stated("rule")
            .map(|name| self.opening_rule().map_or_else(|| narrow(name).parse(), |_| Ok(Rule::Renju)));
        let stated = stated.transpose().map_err(|error| self.fault(error))?;
        Ok(hints.record(stated.or(size), rule.transpose().map_err(|error| self.fault(error))?))
    }

    /// The outcome with the row's `end_reason`, if it has one.
    pub fn with_reason(&self, outcome: Outcome) -> Outcome {
        let stated = serde_json::from_value::<Reason>(self.get("end_reason").into()).ok();
        Outcome { reason: stated.unwrap_or(outcome.reason), ..outcome }
    }

    fn claim(&self, cell: &str) -> Option<Claim> {
        let is_named = |color: &Color| cell == self.get(color.name()) || cell.eq_ignore_ascii_case(&color.name()[..1]);
        match tokens(cell)[..] {
            [Token::Claim(claim)] => Some(claim),
            [Token::Color(winner)] => Some(Claim::Win(winner, Reason::Unknown)),
            _ => Color::BOTH.into_iter().find(is_named).map(|winner| Claim::Win(winner, Reason::Unknown)),
        }
    }

    pub fn game(&self, hints: &Hints, warnings: &mut Vec<String>) -> Result<Record, Error> {
        let mut record = movelist::one_line(self.line, self.get("moves"), self.blank(hints, None)?)?;
        let moves = record.moves().len();
        if let Some(plies) = self.number("plies").filter(|&plies| plies != moves as i64) {
            return Err(self.fault(format_args!("the row has {moves} moves, but says {plies} plies; mend it")));
        } else if moves == 0 && !self.has("plies") {
            return Err(self.fault("the row has no moves; fill them in, or remove the row"));
        }
        for color in Color::BOTH {
            record.players[color] = Some(self.get(color.name()).to_owned()).filter(|name| !name.is_empty());
        }
        let column = if self.has("winner") { "winner" } else { "result" };
        match self.stated(column).map_or(Some(Claim::Unknown), |cell| self.claim(cell)) {
            Some(Claim::Unknown) => {}
            Some(claim) => record.result = outcome(claim, &record).map(|found| self.with_reason(found)),
            None => {
                warnings.push(format!(
                    "the {column} column is kept as text where it is not black, white, draw or a score such as 1-0"
                ));
                record.inform(&format!("{column}_text"), self.get(column));
            }
        }
        if let Some(rule) = self.opening_rule().filter(|_| record.opening.is_none()) {
            open_with(&mut record, rule, &Stated::default());
        }
        let others =
            self.names.iter().zip(self.cells).filter(|(name, _)| !name.is_empty() && !READ.contains(&name.as_str()));
        others.for_each(|(name, cell)| record.inform(name, cell));
        Ok(record)
    }
}
