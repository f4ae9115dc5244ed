//! The forms that `check`'s findings take.

use crate::Error;
use crate::game::Verdict;
use crate::grade::{
    Checked, Lines, Puzzle, Roster, Subject, annotated, game_row, move_rows, page_of_game, page_of_players,
    page_of_puzzle, player_row,
};
use crate::render::{Glyphs, page_end, page_start};

use super::text::Digest;
use crate::cli::console::report_line;
use crate::cli::output::{Output, Records};

pub enum Product<'a> {
    Text(Output<'a>, Box<Digest>),
    Table(Output<'a>, Table),
    Page(Output<'a>, Roster),
    Noted(Records<'a>, Lines),
    PuzzlePage(Output<'a>),
    PuzzleRecords(Records<'a>),
}

/// Rows of CSV or lines of JSON.
pub struct Table {
    subject: Subject,
    is_csv: bool,
    roster: Roster,
}

impl Table {
    pub fn new(subject: Subject, is_csv: bool) -> Table {
        Table { subject, is_csv, roster: Roster::detailed() }
    }

    pub fn add(&mut self, checked: &Checked) -> Vec<u8> {
        match self.subject {
            Subject::Player => {
                self.roster.add(checked);
                Vec::new()
            }
            _ if !self.is_csv => report_line(checked),
            Subject::Game => game_row(checked),
            Subject::Move => move_rows(checked),
        }
    }

    pub fn finish(self) -> Vec<u8> {
        let row = if self.is_csv { player_row } else { report_line };
        self.roster.into_profiles().iter().flat_map(row).collect()
    }
}

impl<'a> Product<'a> {
    pub fn text(output: Output<'a>, glyphs: Glyphs, subject: Subject) -> Product<'a> {
        Product::Text(output, Box::new(Digest::new(glyphs, subject == Subject::Player)))
    }

    pub fn sheet(mut output: Output<'a>, subject: Subject) -> Result<Product<'a>, Error> {
        output.write(subject.header().as_bytes()).map(|()| Product::Table(output, Table::new(subject, true)))
    }

    pub fn page(mut output: Output<'a>) -> Result<Product<'a>, Error> {
        output.write(page_start().as_bytes()).map(|()| Product::Page(output, Roster::detailed()))
    }

    pub fn puzzle_page(mut output: Output<'a>) -> Result<Product<'a>, Error> {
        output.write(page_start().as_bytes()).map(|()| Product::PuzzlePage(output))
    }

    pub fn add(&mut self, checked: &Checked, puzzles: &[Puzzle]) -> Result<(), Error> {
        match self {
            Product::Text(output, digest) => output.say(&digest.add(checked)),
            Product::Table(output, table) => output.write(&table.add(checked)),
            Product::Page(output, roster) => {
                roster.add(checked);
                output.write(page_of_game(checked).as_bytes())
            }
            Product::Noted(records, lines) => match checked.game.as_ref().filter(|_| checked.verdict == Verdict::Ok) {
                Some(game) => records.add(&annotated(game.record().clone(), checked.review.as_ref(), *lines), None),
                None => Ok(()),
            },
            Product::PuzzlePage(output) => {
                puzzles.iter().try_for_each(|puzzle| output.write(page_of_puzzle(puzzle).as_bytes()))
            }
            Product::PuzzleRecords(records) => {
                puzzles.iter().try_for_each(|puzzle| records.add(&puzzle.to_record(), None))
            }
        }
    }

    pub fn finish(self) -> Result<(), Error> {
        let (mut output, end) = match self {
            Product::Text(mut output, digest) => return output.say(&digest.finish()).and_then(|()| output.commit()),
            Product::Noted(records, _) | Product::PuzzleRecords(records) => return records.finish().map(drop),
            Product::Table(output, table) => (output, table.finish()),
            Product::Page(output, roster) => {
                (output, (page_of_players(&roster.into_profiles()) + &page_end()).into_bytes())
            }
            Product::PuzzlePage(output) => (output, page_end().into_bytes()),
        };
        output.write(&end).and_then(|()| output.commit())
    }
}
