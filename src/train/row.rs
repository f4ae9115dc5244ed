//! One row of self-play CSV, checked and turned into numbers.

use csv::ByteRecord;

use super::samples::POLICY_MOVES;
use crate::board::{Color, Size};
use crate::dataset::Column;
use crate::error::{Error, ErrorCode, Remedy};
use crate::rules::Rule;

const NEEDED: [Column; 6] =
    [Column::Rule, Column::ToMove, Column::Board, Column::MoveIndex, Column::Result, Column::Split];
const OPTIONAL: [Column; 5] = [Column::Score, Column::WinProb, Column::Source, Column::Policy, Column::Symmetry];
/// Scores from here up are wins in three plies or fewer, which the search sees without the network.
const OBVIOUS_WIN: f32 = 29_997.0;
/// In a lost position the best move is only the longest defence, so it teaches less.
const LOST_POLICY_WEIGHT: f32 = 0.25;

/// What a row is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Training,
    Validation,
    /// Only to pass values back to the rows before it.
    Link,
}

#[derive(Debug)]
pub struct CsvRow<'a> {
    pub rule: Rule,
    pub size: Size,
    pub board: &'a [u8],
    pub mover: Color,
    /// The board index of the move.
    pub played: Option<usize>,
    pub is_random: bool,
    pub win_prob: Option<f32>,
    /// From 0 to 1, for the mover.
    pub result: Option<f32>,
    pub policy: [(u16, u16); POLICY_MOVES],
    pub usage: Usage,
}

/// Where the columns that training reads are.
#[derive(Debug)]
pub struct Header {
    pub names: ByteRecord,
    places: Vec<(Column, usize)>,
}

impl Header {
    pub fn new(mut names: ByteRecord) -> Result<Header, Error> {
        names.trim();
        let place = |column: Column| Some((column, names.iter().position(|name| name == column.name().as_bytes())?));
        if let Some(column) = NEEDED.into_iter().find(|&column| place(column).is_none()) {
            let error = ErrorCode::Unreadable.because(format!("there is no {} column", column.name()));
            return Err(error.suggest(Remedy::GenerateRows).at_line(1));
        }
        Ok(Header { places: NEEDED.into_iter().chain(OPTIONAL).filter_map(place).collect(), names })
    }

    pub fn row<'a>(&'a self, record: &'a ByteRecord) -> Result<CsvRow<'a>, Error> {
        if record.len() != self.names.len() {
            let (found, wanted) = (record.len(), self.names.len());
            let cause =
                format!("the row has {found} fields and the header {wanted}; mend it, or finish the run that wrote it");
            return Err(ErrorCode::Unreadable.because(cause));
        }
        Fields { header: self, record }.row()
    }
}

struct Fields<'a> {
    header: &'a Header,
    record: &'a ByteRecord,
}

impl<'a> Fields<'a> {
    fn text(&self, column: Column) -> &'a str {
        let place = self.header.places.iter().find(|&&(named, _)| named == column);
        place
            .and_then(|&(_, index)| self.record.get(index))
            .map_or("", |field| std::str::from_utf8(field).unwrap_or("?"))
    }

    fn malformed(&self, column: Column, wanted: &str) -> Error {
        let found: String = self.text(column).chars().take(30).collect();
        ErrorCode::Unreadable
            .because(format!("{} is {found:?}, but must be {wanted}; mend or remove the row", column.name()))
    }

    fn number(&self, column: Column, least: f32, most: f32) -> Result<Option<f32>, Error> {
        match self.text(column) {
            "" => Ok(None),
            text => match text
                .parse::<f32>()
                .or_else(|error| text.strip_prefix("0,").map_or(Err(error), |rest| format!("0.{rest}").parse()))
            {
                Ok(number) if (least..=most).contains(&number) => Ok(Some(number)),
                _ => Err(self.malformed(column, &format!("a number from {least} to {most}"))),
            },
        }
    }

    fn row(&self) -> Result<CsvRow<'a>, Error> {
        let rule: Rule = self.text(Column::Rule).parse().map_err(|_| self.malformed(Column::Rule, "a rule"))?;
        let board = self.text(Column::Board).as_bytes();
        let size = Size::new(board.len().isqrt()).ok().filter(|size| size.area() == board.len());
        let size = size
            .filter(|_| board.iter().fold(true, |is_board, letter| is_board & matches!(letter, b'.' | b'X' | b'O')));
        let size = size.ok_or_else(|| self.malformed(Column::Board, "size times size characters of .XO"))?;
        let mover = Color::from_name(self.text(Column::ToMove))
            .ok_or_else(|| self.malformed(Column::ToMove, "black or white"))?;
        let played = self.number(Column::MoveIndex, 0.0, 1000.0)?.map(|index| index as usize);
        if played.is_some_and(|index| board.get(index) != Some(&b'.')) {
            return Err(self.malformed(Column::MoveIndex, "the index of an empty point"));
        }
        let (win_prob, is_random) = (self.number(Column::WinProb, 0.0, 1.0)?, self.text(Column::Source) == "random");
        let weight = if win_prob == Some(0.0) { LOST_POLICY_WEIGHT } else { 1.0 };
        Ok(CsvRow {
            rule,
            size,
            board,
            mover,
            played,
            is_random,
            win_prob,
            result: self.number(Column::Result, -1.0, 1.0)?.map(|sign| (sign + 1.0) / 2.0),
            policy: self.policy(board, played.filter(|_| !is_random), weight)?,
            usage: self.usage()?,
        })
    }

    /// The likeliest moves of the policy column, or without one the move that was played.
    fn policy(&self, board: &[u8], played: Option<usize>, weight: f32) -> Result<[(u16, u16); POLICY_MOVES], Error> {
        let mut moves: Vec<(u16, f32)> = Vec::new();
        for pair in self.text(Column::Policy).split_ascii_whitespace() {
            let entry = pair
                .split_once(':')
                .and_then(|(index, share)| index.parse::<u16>().ok().zip(share.parse::<f32>().ok()));
            let entry = entry
                .filter(|&(index, share)| board.get(usize::from(index)) == Some(&b'.') && (0.0..=1.0).contains(&share));
            moves.push(entry.ok_or_else(|| self.malformed(Column::Policy, "index:probability pairs on empty points"))?);
        }
        moves.extend(played.filter(|_| moves.is_empty()).map(|index| (index as u16, 1.0)));
        moves.sort_by(|left, right| right.1.total_cmp(&left.1));
        let packed = |&(index, share): &(u16, f32)| (index, (share * weight * f32::from(u16::MAX)) as u16);
        Ok(std::array::from_fn(|rank| moves.get(rank).map_or((0, 0), packed)))
    }

    fn usage(&self) -> Result<Usage, Error> {
        // The network is the same under every symmetry, so mirrored rows would only repeat.
        let is_mirrored = self.number(Column::Symmetry, 0.0, 7.0)?.is_some_and(|symmetry| symmetry != 0.0);
        let is_obvious = self.number(Column::Score, -1e6, 1e6)?.is_some_and(|score| score >= OBVIOUS_WIN);
        let is_wanted = !is_mirrored && !is_obvious && self.text(Column::Source) != "forced";
        match self.text(Column::Split) {
            "train" if is_wanted => Ok(Usage::Training),
            "val" if is_wanted => Ok(Usage::Validation),
            "train" | "val" | "test" => Ok(Usage::Link),
            _ => Err(self.malformed(Column::Split, "train, val or test")),
        }
    }
}
