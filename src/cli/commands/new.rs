//! `gomoku new`.

use std::path::PathBuf;

use crate::formats::Format;
use crate::game::OpeningRule;
use crate::{Error, Game};

use crate::cli::console::Console;
use crate::cli::flags::{Setting, Writing, offering, usage};
use crate::cli::output::{Destination, Records};
use crate::cli::step::Change;

#[derive(Debug, clap::Args)]
#[command(mut_args = offering(Format::LOSSLESS, "The same as FILE; - is standard output"))]
pub struct Args {
    /// The game file to make, .json or .sgf [default: standard output]
    #[arg(conflicts_with = "output")]
    file: Option<PathBuf>,
    #[command(flatten)]
    setting: Setting,
    /// An opening rule, which takes away Black's advantage
    #[arg(long, ignore_case = true)]
    opening: Option<OpeningRule>,
    /// Black's name; under a swap opening, the opener's
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    black: Option<String>,
    /// White's name; under a swap opening, the other player's
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    white: Option<String>,
    /// Allow only this many take-backs in the game
    #[arg(long, value_name = "N")]
    undo_limit: Option<u32>,
    #[command(flatten)]
    writing: Writing,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        let Setting { rule, size } = self.setting;
        let game = Game::begin(size, rule, self.opening, [self.black, self.white], self.undo_limit)
            .map_err(|error| usage(error.to_string()))?;
        let writing = Writing { output: self.file.or(self.writing.output), ..self.writing };
        let to = Destination::new(console, &writing, Format::LOSSLESS)?;
        let (path, mut records) = (to.path.clone(), Records::open(to)?);
        records.add(game.record(), None)?;
        records.finish()?;
        let message = Change::of(format!("New game: {rule} on {size}x{size}.")).message(&game, console);
        if console.json || (path.is_some() && !console.quiet) { console.write(&message) } else { Ok(()) }
    }
}
