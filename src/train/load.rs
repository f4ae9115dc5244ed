//! Reads self-play CSV into samples, and works out each position's value target.

use std::io::Read;

use csv::ByteRecord;

use super::samples::{Corpus, POLICY_MOVES, Sample, Stone};
use crate::board::{Color, Size};
use crate::dataset::Column;
use crate::error::{Error, ErrorCode};
use crate::rules::Rule;

const NEEDED: [Column; 6] =
    [Column::Rule, Column::ToMove, Column::Board, Column::MoveIndex, Column::Result, Column::Split];
/// The header is looked for this far into a file.
const HEAD_BYTES: u64 = 16 << 10;
/// Scores from here up are wins in three plies or fewer, which the search sees without the network.
const OBVIOUS_WIN: f32 = 29_997.0;
/// In a lost position the best move is only the longest defence, so it teaches less.
const LOST_POLICY_WEIGHT: f32 = 0.25;

/// A row whose value target waits for the rest of its game.
#[derive(Debug)]
struct Pending {
    sample: Sample,
    win_prob: Option<f32>,
    result: Option<f32>,
    /// Whether what followed says anything about this position.
    played_best: bool,
    is_wanted: bool,
    is_validation: bool,
}

#[derive(Debug)]
pub struct Loader {
    corpus: Corpus,
    rule: Option<Rule>,
    foresight: f32,
    most_rows: usize,
    game: Vec<Pending>,
    /// The board that the next row has if it continues the game.
    expected: Vec<u8>,
}

struct Fields<'a> {
    header: &'a ByteRecord,
    record: &'a ByteRecord,
}

impl<'a> Fields<'a> {
    fn text(&self, column: Column) -> &'a str {
        let index = self.header.iter().position(|name| name == column.name().as_bytes());
        index.and_then(|index| self.record.get(index)).map_or("", |field| std::str::from_utf8(field).unwrap_or("?"))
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
}

/// Blanks whatever stands above the header, puts that in lower case, and returns its delimiter.
fn tidy_header(head: &mut [u8]) -> u8 {
    let wanted = Column::MoveIndex.name().as_bytes();
    let Some(found) = head.windows(wanted.len()).position(|word| word.eq_ignore_ascii_case(wanted)) else {
        return b',';
    };
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    let (above, rest) = head.split_at_mut(head[..found].iter().rposition(is_line_end).unwrap_or(0));
    // The reader skips empty lines, but counts them.
    above.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b'\r');
    let header = rest.split_mut(is_line_end).find(|line| !line.is_empty()).unwrap_or_default();
    header.make_ascii_lowercase();
    header.iter().copied().find(|byte| b",;\t".contains(byte)).unwrap_or(b',')
}

impl Loader {
    /// `foresight`, from 0 to 1, is how much of a target comes from the next position's and not from the row's own score.
    pub fn new(foresight: f32, most_rows: usize) -> Loader {
        Loader { corpus: Corpus::default(), rule: None, foresight, most_rows, game: Vec::new(), expected: Vec::new() }
    }

    /// Whether the limit on rows has been reached, so that further ones are left out.
    pub fn is_full(&self) -> bool {
        self.corpus.training.len() + self.corpus.validation.len() >= self.most_rows
    }

    /// Adds the rows of one file. An error names its line.
    pub fn read(&mut self, mut text: impl Read) -> Result<(), Error> {
        let mut head = Vec::new();
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let delimiter = tidy_header(&mut head);
        let mut reader = csv::ReaderBuilder::new().flexible(true).delimiter(delimiter).from_reader(head.chain(text));
        let unreadable = |error: csv::Error| ErrorCode::Unreadable.because(error.to_string());
        let mut header = reader.byte_headers().map_err(unreadable)?.clone();
        header.trim();
        if let Some(column) = NEEDED.iter().find(|column| !header.iter().any(|name| name == column.name().as_bytes())) {
            let message =
                format!("line 1: there is no {} column; give a CSV that `gomoku selfplay` wrote", column.name());
            return Err(ErrorCode::Unreadable.because(message));
        }
        let mut record = ByteRecord::new();
        while !self.is_full() && reader.read_byte_record(&mut record).map_err(unreadable)? {
            let line = record.position().map_or(0, csv::Position::line);
            record.trim();
            // Files joined with `cat` repeat their header, and spreadsheets leave empty rows.
            if record != header && !record.as_slice().is_empty() {
                self.add(&Fields { header: &header, record: &record })
                    .map_err(|error| error.at(format_args!("line {line}")))?;
            }
        }
        self.end_game();
        Ok(())
    }

    pub fn finish(self) -> Result<Corpus, Error> {
        match self.rule {
            Some(rule) if !self.corpus.training.is_empty() => Ok(Corpus { rule, ..self.corpus }),
            _ => Err(ErrorCode::Unreadable
                .because("there are no rows in the train split; play more games with `gomoku selfplay`")),
        }
    }

    fn add(&mut self, fields: &Fields<'_>) -> Result<(), Error> {
        if fields.record.len() != fields.header.len() {
            let (found, wanted) = (fields.record.len(), fields.header.len());
            let message =
                format!("the row has {found} fields and the header {wanted}; mend it, or finish the run with --resume");
            return Err(ErrorCode::Unreadable.because(message));
        }
        let rule: Rule = fields.text(Column::Rule).parse().map_err(|_| fields.malformed(Column::Rule, "a rule"))?;
        let first_rule = *self.rule.get_or_insert(rule);
        if rule != first_rule {
            return Err(fields
                .malformed(Column::Rule, &format!("{first_rule} as before, since a network is fitted to one rule")));
        }
        let split = fields.text(Column::Split);
        if !matches!(split, "train" | "val" | "test") {
            return Err(fields.malformed(Column::Split, "train, val or test"));
        }
        let pending = self.pending(fields, split)?;
        self.game.push(pending);
        Ok(())
    }

    fn pending(&mut self, fields: &Fields<'_>, split: &str) -> Result<Pending, Error> {
        let board = fields.text(Column::Board).as_bytes();
        let size = Size::new(board.len().isqrt()).ok().filter(|size| size.area() == board.len());
        let size = size.filter(|_| board.iter().all(|letter| matches!(letter, b'.' | b'X' | b'O')));
        let size = size.ok_or_else(|| fields.malformed(Column::Board, "size times size characters of .XO"))?;
        let mover = Color::from_name(fields.text(Column::ToMove))
            .ok_or_else(|| fields.malformed(Column::ToMove, "black or white"))?;
        let free = |index: f32| Some(index as usize).filter(|&index| board.get(index) == Some(&b'.'));
        let played = match fields.number(Column::MoveIndex, 0.0, 1000.0)? {
            Some(index) => {
                Some(free(index).ok_or_else(|| fields.malformed(Column::MoveIndex, "the index of an empty point"))?)
            }
            None => None,
        };
        let score = fields.number(Column::Score, -1e6, 1e6)?.unwrap_or(0.0);
        let (win_prob, source) = (fields.number(Column::WinProb, 0.0, 1.0)?, fields.text(Column::Source));
        let mut policy = [(0, 0); POLICY_MOVES];
        let weight = f32::from(u16::MAX) * if win_prob == Some(0.0) { LOST_POLICY_WEIGHT } else { 1.0 };
        if let Some(index) = played.filter(|_| source != "random") {
            policy[0] = (index as u16, weight as u16);
        }
        for (rank, pair) in fields.text(Column::Policy).split_ascii_whitespace().enumerate() {
            let parse = |(index, share): (&str, &str)| {
                Some((free(index.parse::<u16>().ok()?.into())?, share.parse::<f32>().ok()?))
            };
            let entry = pair.split_once(':').and_then(parse).filter(|(_, share)| (0.0..=1.0).contains(share));
            let (index, share) =
                entry.ok_or_else(|| fields.malformed(Column::Policy, "index:probability pairs on empty points"))?;
            if let Some(slot) = policy.get_mut(rank) {
                *slot = (index as u16, (share * weight) as u16);
            }
        }
        let result = fields.number(Column::Result, -1.0, 1.0)?.map(|sign| (sign + 1.0) / 2.0);
        // The network is the same under every symmetry, so mirrored rows would only repeat.
        let is_original = fields.number(Column::Symmetry, 0.0, 7.0)?.is_none_or(|symmetry| symmetry == 0.0);
        let is_wanted = is_original && split != "test" && source != "forced" && score < OBVIOUS_WIN;
        let (first_stone, stone_count) = self.follow(board, mover, played);
        let sample = Sample { first_stone, stone_count, size, mover, value: 0.5, policy };
        Ok(Pending {
            sample,
            win_prob,
            result,
            played_best: source != "random",
            is_wanted,
            is_validation: split == "val",
        })
    }

    /// Stores the board's stones, or shares them with the row before. Returns where they are.
    fn follow(&mut self, board: &[u8], mover: Color, played: Option<usize>) -> (u32, u16) {
        let last =
            self.game.last().map(|pending| pending.sample).filter(|last| last.mover != mover && self.expected == board);
        let first = last.map_or(self.corpus.stones.len(), |last| last.first_stone as usize);
        if last.is_none() {
            self.end_game();
            let stone = |(index, &letter): (usize, &u8)| {
                Stone::new(index, if letter == b'X' { Color::Black } else { Color::White })
            };
            self.corpus.stones.extend(board.iter().enumerate().filter(|&(_, &letter)| letter != b'.').map(stone));
            self.expected = board.to_vec();
        }
        let count = self.corpus.stones.len() - first;
        if let Some(index) = played {
            self.expected[index] = if mover == Color::Black { b'X' } else { b'O' };
            self.corpus.stones.push(Stone::new(index, mover));
        }
        (first as u32, count as u16)
    }

    /// Passes values back from the end of the game, for as long as the best moves were played.
    fn end_game(&mut self) {
        let mut later = self.game.last().and_then(|last| last.result);
        for pending in self.game.drain(..).rev() {
            let value = match (pending.win_prob, later.filter(|_| pending.played_best)) {
                (Some(own), _) if own == 0.0 || own == 1.0 => Some(own),
                (Some(own), Some(later)) => Some(own + self.foresight * (later - own)),
                (own, later) => own.or(later),
            };
            later = value.map(|value| 1.0 - value);
            if let Some(value) = value.filter(|_| pending.is_wanted) {
                let list = if pending.is_validation { &mut self.corpus.validation } else { &mut self.corpus.training };
                list.push(Sample { value, ..pending.sample });
            }
        }
    }
}
