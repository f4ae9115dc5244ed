//! `gomoku book`.

mod add;
mod export;
mod grow;
mod start;
mod verify;

use std::path::PathBuf;

use indicatif::{HumanBytes, HumanCount};

use crate::Error;
use crate::book::{Book, Contents, IfMissing};
use crate::certificate::BUILT_IN;
use crate::cli::console::Console;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    job: Job,
}

#[derive(Debug, clap::Subcommand)]
enum Job {
    /// Add games, trees, libraries, proofs, a .db or another book; makes the book if there is none
    Add(add::Args),
    /// Count what a book holds
    Info {
        /// The book, or built-in
        book: PathBuf,
    },
    /// Write the games through a position, or all
    Games(export::Games),
    /// Analyse on from a position, the most important line first, or prove it
    Grow(grow::Args),
    /// Write what follows a position, or the whole book, as a tree, a page or a .db
    Export(export::Args),
    /// Check every proven value by the plain rules
    Verify(verify::Args),
}

fn info(console: &Console, book: &Book) -> Result<(), Error> {
    let mut contents = book.contents()?;
    if book.path.is_none() {
        let proven = book.proven_positions()?.len() as u64;
        contents = Contents { positions: proven, proven, bytes: BUILT_IN.0.bytes() as u64, ..contents };
    }
    let [positions, games, analysed, proven] =
        [contents.positions, contents.games, contents.analysed, contents.proven].map(HumanCount);
    let size = HumanBytes(contents.bytes);
    console.answer(&contents, || {
        format!("{positions} positions, {games} games, {analysed} analysed, {proven} proven, {size}")
    })
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        match self.job {
            Job::Add(args) => args.run(console),
            Job::Info { book } => info(console, &Book::open(&book, IfMissing::Refuse)?),
            Job::Games(args) => args.run(console),
            Job::Grow(args) => args.run(console),
            Job::Export(args) => args.run(console),
            Job::Verify(args) => args.run(console),
        }
    }
}
