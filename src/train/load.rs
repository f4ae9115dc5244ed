//! Reads self-play CSV into a corpus.

use std::io::Read;

use csv::ByteRecord;

use super::row::{CsvRow, Header, Usage};
use super::samples::{Corpus, Sample, Stone};
use super::targets::{Pending, set_values};
use crate::board::{Color, Grid, Size};
use crate::dataset::Column;
use crate::error::{Error, ErrorCode, Remedy};
use crate::eval::Situation;
use crate::pattern::{Cell, Position};
use crate::rules::{Board, Rule};

/// The header is looked for this far into a file.
const HEAD_BYTES: u64 = 16 << 10;
/// No row of ours comes near this length.
const MOST_ROW_BYTES: u64 = 1 << 20;

#[derive(Debug)]
pub struct Loader {
    corpus: Corpus,
    lambda: f32,
    most_rows: usize,
    /// The rows of the file being read, whose value targets wait for its end.
    pending: Vec<Pending>,
    /// The board that the next row has if it continues the game.
    expected: Vec<u8>,
    /// The same, with its threats.
    position: Position,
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
    /// `lambda`, from 0 to 1, is TD(λ)'s: how much of a target comes from the next position's and not from the row's own score.
    pub fn new(lambda: f32, most_rows: usize) -> Loader {
        let position = Position::new(&Board::new(Size::default(), Rule::default()));
        Loader { corpus: Corpus::default(), lambda, most_rows, pending: Vec::new(), expected: Vec::new(), position }
    }

    /// Whether the limit on rows has been reached, so that further ones are left out.
    pub fn is_full(&self) -> bool {
        self.corpus.training.len() + self.corpus.validation.len() + self.pending.len() >= self.most_rows
    }

    /// Adds the rows of one file. An error names its line.
    pub fn read(&mut self, mut text: impl Read) -> Result<(), Error> {
        let mut head = Vec::new();
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let delimiter = tidy_header(&mut head);
        let mut reader = csv::ReaderBuilder::new()
            .flexible(true)
            .has_headers(false)
            .delimiter(delimiter)
            .from_reader(head.chain(text).take(0));
        let mut next = |record: &mut ByteRecord| {
            reader.get_mut().set_limit(MOST_ROW_BYTES);
            let found =
                reader.read_byte_record(record).map_err(|error| ErrorCode::Unreadable.because(error.to_string()))?;
            let line = record.position().map_or(1, csv::Position::line) as usize;
            match reader.get_ref().limit() {
                0 => Err(ErrorCode::TooLarge
                    .because("the row is longer than 1 MB; look for a quote that is never closed")
                    .at_line(line)),
                _ => Ok(found.then_some(line)),
            }
        };
        let mut record = ByteRecord::new();
        next(&mut record)?;
        let header = Header::new(record.clone())?;
        while !self.is_full()
            && let Some(line) = next(&mut record)?
        {
            if record.as_slice().iter().any(u8::is_ascii_whitespace) {
                record.trim();
            }
            // Files joined with `cat` repeat their header, and spreadsheets leave empty rows.
            if record != header.names && !record.as_slice().is_empty() {
                self.add(&header.row(&record).map_err(|error| error.at_line(line))?);
            }
        }
        self.end_file();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Corpus, Error> {
        if self.corpus.training.is_empty() {
            return Err(ErrorCode::Unreadable
                .because("there are no rows in the train split")
                .suggest(Remedy::GenerateRows));
        }
        self.corpus.rules.sort_by_key(|&rule| rule as usize);
        Ok(self.corpus)
    }

    /// Stores the row's stones, or shares them with the row before.
    fn add(&mut self, row: &CsvRow<'_>) {
        let &CsvRow { rule, size, board, mover, played, is_random, win_prob, result, policy, usage } = row;
        let (stones, last) = (&mut self.corpus.stones, self.pending.last().map(|pending| pending.sample));
        let last = last.filter(|last| last.rule == rule && last.mover != mover && self.expected == board);
        let first_stone = last.map_or(stones.len() as u32, |last| last.first_stone);
        if last.is_none() {
            let stone = |(index, &letter): (usize, &u8)| {
                Stone::new(index, if letter == b'X' { Color::Black } else { Color::White })
            };
            stones.extend(board.iter().enumerate().filter(|&(_, &letter)| letter != b'.').map(stone));
            let mut grid = Grid::new(size);
            for stone in &stones[first_stone as usize..] {
                grid.set(size.point_at(stone.index()), Some(stone.color()));
            }
            (self.expected, self.position) = (board.to_vec(), Position::new(&Board::set_up(grid, rule, mover)));
        }
        let (stone_count, situation) =
            ((stones.len() - first_stone as usize) as u16, Situation::of(&mut self.position));
        if let Some(index) = played {
            self.expected[index] = if mover == Color::Black { b'X' } else { b'O' };
            stones.push(Stone::new(index, mover));
            self.position.play(Cell::of(size.point_at(index)));
        } else {
            self.position.pass();
        }
        if !self.corpus.rules.contains(&rule) {
            self.corpus.rules.push(rule);
        }
        let sample =
            Sample { first_stone, stone_count, rule, size, mover, situation, value: 0.5, searched: None, policy };
        self.pending.push(Pending { sample, win_prob, result, is_random, usage, starts_game: last.is_none() });
    }

    fn end_file(&mut self) {
        set_values(&mut self.pending, self.lambda);
        for Pending { sample, usage, .. } in self.pending.drain(..) {
            match usage {
                Usage::Training => self.corpus.training.push(sample),
                Usage::Validation => self.corpus.validation.push(sample),
                Usage::Link => {}
            }
        }
    }
}
