//! `gomoku undo`.

use std::path::PathBuf;

use crate::Error;

use crate::cli::console::Console;
use crate::cli::flags::{Reading, Writing, count_up_to};
use crate::cli::step::{self, Change};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file [default: standard input]
    file: Option<PathBuf>,
    /// How many moves to take back, for one use of the undo limit; a resignation or a choice counts as one
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = count_up_to(usize::MAX))]
    count: usize,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        step::run(console, self.file.as_ref(), &self.reading, &self.writing, |game| {
            game.undo(self.count)?;
            let left = game.undos_left().map(|left| format!(" (take-backs left: {left})")).unwrap_or_default();
            Ok(Change::of(format!("Took back {} move{}{left}.", self.count, if self.count == 1 { "" } else { "s" })))
        })
    }
}
