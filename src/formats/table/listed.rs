//! The game that one row lists under `moves`. Every other cell is read into it or kept in its `info`.

use super::row::{Cells, leaves_rule_open};
use crate::board::{Color, Size};
use crate::error::Error;
use crate::formats::movetext::{Claim, Token, tokens};
use crate::formats::notation::Signs;
use crate::formats::text::warning;
use crate::formats::transcript::{open_with, outcome};
use crate::formats::{Hints, movelist};
use crate::game::{OpeningRule, Record, Stated};
use crate::rules::Reason;

const RESULT_COLUMNS: [&str; 2] = ["winner", "result"];
/// Beside those of a list of moves.
const DRAWS: [&str; 8] = ["d", "drawn", "tie", "=", "0.5", "0,5", "和", "平局"];
/// The columns that count the moves of a table with a row a move.
const PLY_COLUMNS: [&str; 5] = ["ply", "turn", "move_number", "move_no", "step"];

impl Cells<'_> {
    pub fn game(&self, hints: &Hints, signs: &mut Signs, warnings: &mut Vec<Error>) -> Result<Record, Error> {
        let board = self.get("board");
        // A bare number under `board` is the table that the game was played at.
        let size = board.parse::<Size>().ok().filter(|_| board.contains(['x', 'X', '×']));
        let mut record = movelist::one_line(self.line, self.get("moves"), self.blank(hints, size)?, signs)?;
        self.check_length(record.moves().len())?;
        for color in Color::BOTH {
            record.players[color] = Some(self.get(color.name()).to_owned()).filter(|name| !name.is_empty());
        }
        for column in RESULT_COLUMNS {
            self.read_result(column, &mut record, warnings)?;
        }
        if let Some(rule) = OpeningRule::named_in(self.get("rule")).filter(|_| record.opening.is_none()) {
            open_with(&mut record, rule, &Stated::default());
        }
        self.keep_other_cells(&mut record);
        Ok(record)
    }

    fn check_length(&self, moves: usize) -> Result<(), Error> {
        match self.number("plies") {
            Some(plies) if plies != moves as i64 => {
                Err(self.fault(format_args!("the row has {moves} moves, but says {plies} plies; mend it")))
            }
            _ if moves == 0 && !self.has("plies") => {
                Err(self.fault("the row has no moves; fill them in, or remove the row"))
            }
            _ if moves <= 2 && PLY_COLUMNS.iter().any(|column| self.number(column).is_some()) => {
                Err(self.fault("this table has a row for each move; keep a game's moves in one cell"))
            }
            _ => Ok(()),
        }
    }

    fn claim(&self, cell: &str) -> Option<Claim> {
        let name = cell.strip_suffix(" wins").or(cell.strip_suffix(" won")).unwrap_or(cell).to_lowercase();
        let is_named = |color: Color| name == self.get(color.name()).to_lowercase() || name == color.name()[..1];
        let winner = match (&tokens(cell)[..], Color::BOTH.map(is_named)) {
            (&[Token::Claim(claim)], _) => return Some(claim),
            (&[Token::Color(winner)], _) => winner,
            (_, [true, false]) => Color::Black,
            (_, [false, true]) => Color::White,
            _ if DRAWS.contains(&name.as_str()) => return Some(Claim::Draw),
            _ => return None,
        };
        Some(Claim::Win(winner, Reason::Unknown))
    }

    /// A row may give its result after the moves and in two columns, as long as they agree.
    fn read_result(&self, column: &str, record: &mut Record, warnings: &mut Vec<Error>) -> Result<(), Error> {
        let Some(cell) = self.stated(column) else { return Ok(()) };
        let Some(claim) = self.claim(cell) else {
            let known = "black, white, draw, a player's name or a score such as 1-0";
            warnings.extend(
                record
                    .result
                    .is_none()
                    .then(|| warning(format!("the {column} column is kept as text where it is not {known}"))),
            );
            record.inform(&format!("{column}_text"), cell);
            return Ok(());
        };
        match (record.result, outcome(claim, record)) {
            (Some(earlier), Some(stated)) if earlier.winner != stated.winner => {
                return Err(self.fault("the row has two results that differ; remove the wrong one"));
            }
            (earlier, stated) => {
                let result = earlier.filter(|earlier| earlier.reason != Reason::Unknown).or(stated).or(earlier);
                record.result = result.map(|result| self.with_reason(result));
            }
        }
        Ok(())
    }

    /// A column with no name, or with that of an earlier one, goes by its number.
    fn keep_other_cells(&self, record: &mut Record) {
        for (column, (name, cell)) in self.names.iter().zip(self.cells).enumerate() {
            let is_read = match name.as_str() {
                "moves" | "black" | "white" | "size" | "winner" | "result" | "plies" => true,
                "rule" => !leaves_rule_open(cell),
                "end_reason" => self.reason().is_some() && record.result.is_some() || cell == "unknown",
                // R and pandas write the row's number first, under no name.
                "" => column == 0 && cell.parse::<u64>().is_ok(),
                _ => false,
            };
            match name.as_str() {
                _ if self.names[..column].contains(name) || (name.is_empty() && !is_read) => {
                    record.inform(&format!("column_{}", column + 1), cell)
                }
                _ if is_read => {}
                name => record.inform(name, cell),
            }
        }
    }
}
