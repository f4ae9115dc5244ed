//! A book, and the position in it that a job starts from.

use std::io::{BufRead, IsTerminal};
use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::flags::{Browsing, usage};
use crate::cli::input::{Entry, Input};
use crate::cli::output::position;
use crate::{Error, Game};

#[derive(Debug, clap::Args)]
pub struct Start {
    /// The book, or built-in
    pub book: PathBuf,
    /// A game that ends in the position [default: standard input, if that is not empty]
    file: Option<PathBuf>,
    /// Take the position after this many moves
    #[arg(long, value_name = "PLY")]
    at: Option<usize>,
    #[command(flatten)]
    pub browsing: Browsing,
}

impl Start {
    /// The files that no output may replace.
    pub fn inputs(&self) -> Vec<PathBuf> {
        vec![self.book.clone(), self.file.clone().unwrap_or("-".into())]
    }

    pub fn game(&self, console: &Console) -> Result<Option<Game>, Error> {
        let stdin = std::io::stdin();
        if self.file.is_none() && (stdin.is_terminal() || stdin.lock().fill_buf()?.is_empty()) {
            return Ok(None);
        }
        let mut input = Input::new(console, self.file.as_slice(), &self.browsing)?;
        let game = |Entry { place, record, .. }: Entry| {
            record.and_then(|record| position(record, self.at)).map_err(|error| error.at(place))
        };
        match (input.next().map(game).transpose()?, input.next()) {
            (_, Some(_)) => Err(usage("the input has several games; choose the position's with --game")),
            (game, None) => Ok(game),
        }
    }
}
