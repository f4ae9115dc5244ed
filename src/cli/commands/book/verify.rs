//! `gomoku book verify`.

use std::path::PathBuf;

use indicatif::HumanCount;
use serde::Serialize;

use crate::board::spaced;
use crate::book::{Book, IfMissing, board_of};
use crate::certificate::Checker;
use crate::cli::console::Console;
use crate::cli::flags::Cores;
use crate::game::Setup;
use crate::parallel::answer_in_order;
use crate::rules::Key;
use crate::{Error, ErrorCode, Move};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The book, or built-in
    book: PathBuf,
    #[command(flatten)]
    cores: Cores,
}

#[derive(Serialize)]
struct Report {
    verified: bool,
    /// The stored positions that were found in order.
    positions: u64,
    gap: Option<String>,
}

/// The gap, and the position that its moves start from unless that is the empty board.
fn placed(gap: Error, start: &Key) -> Result<String, Error> {
    let board = board_of(start)?;
    let Setup { stones, to_move } = Setup::of(board.grid(), Some(board.to_move()));
    let (rule, size, black, white) = (board.rule(), board.size(), spaced(&stones.black), spaced(&stones.white));
    Ok(match board.grid().stone_count() {
        0 => gap.to_string(),
        _ => format!("from {rule} {size}x{size} with Black on {black}, White on {white} and {to_move} to move: {gap}"),
    })
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        let book = Book::open(&self.book, IfMissing::Refuse)?;
        book.require_intact()?;
        let (positions, checker) = (book.proven_positions()?, Checker::new(&book));
        let bar = console.progress(Some(positions.len() as u64), "positions");
        let check = |(start, line): &(Key, Vec<Move>)| checker.check(&board_of(start)?, line);
        let gap = match answer_in_order(self.cores.count(), positions.iter(), check, |found| found.map(|()| bar.inc(1)))
        {
            Err(gap) if gap.code() == ErrorCode::WrongResult => {
                Some(placed(gap, &positions[bar.position() as usize].0)?)
            }
            checked => checked.map(|()| None)?,
        };
        let report = Report { verified: gap.is_none(), positions: bar.position(), gap };
        bar.finish_and_clear();
        console.raise_status(u8::from(!report.verified));
        console.answer(&report, || match &report.gap {
            None => format!("verified: the proofs of all {} proven positions hold", HumanCount(report.positions)),
            Some(gap) => format!("not verified: {gap}"),
        })
    }
}
