//! `gomoku convert`.

use std::path::PathBuf;

use crate::Error;
use crate::formats::Format;
use crate::game::State;

use crate::cli::console::{Console, game_report_line};
use crate::cli::flags::{Browsing, Writing};
use crate::cli::input::Input;
use crate::cli::output::{Destination, Records};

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
        let input = Input::new(console, &self.files, &self.browsing)?;
        let to = Destination::new(console, &self.writing, Format::GAMES)?;
        let (path, mut records) = (to.path.clone(), Records::copying(to, &self.files, &self.browsing)?);
        input.each_game(|place, kind, game| {
            records.add(game.record(), kind)?;
            if console.json { console.write(&game_report_line(place, &State::of(&game))) } else { Ok(()) }
        })?;
        let count = records.finish()?;
        if let Some(path) = path.filter(|_| count > 0) {
            console.note(&format!("Wrote {count} game{} to {}.", if count == 1 { "" } else { "s" }, path.display()));
        }
        Ok(())
    }
}
