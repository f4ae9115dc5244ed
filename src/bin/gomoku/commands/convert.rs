//! `gomoku convert`.

use std::path::PathBuf;

use gomoku::Error;
use gomoku::formats::Format;
use gomoku::game::State;

use crate::console::{Console, report_line};
use crate::flags::{Browsing, Writing};
use crate::input::Input;
use crate::output::{Output, Records, file_of, is_among};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Game files or folders [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    browsing: Browsing,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (input, path) = (Input::new(console, &self.files, &self.browsing)?, file_of(self.writing.output.as_ref()));
        let format = self.writing.format.or(path.and_then(Format::of_path));
        let mut records = Records::new(Output::begin(console, path, self.writing.force)?, format);
        input.each_game(|_, kind, game| {
            records.add(game.record(), kind)?;
            if console.json { console.write(&report_line(&State::of(&game))) } else { Ok(()) }
        })?;
        // A game that was left out must not be lost from the file that it came from.
        if console.has_failed() && path.is_some_and(|path| is_among(path, &self.files)) {
            return Ok(());
        }
        let count = records.count();
        records.finish("")?;
        if let Some(path) = path.filter(|_| count > 0) {
            console.note(&format!("Wrote {count} game{} to {}.", if count == 1 { "" } else { "s" }, path.display()));
        }
        Ok(())
    }
}
