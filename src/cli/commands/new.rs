//! `gomoku new`.

use std::path::PathBuf;

use crate::board::{ByColor, Color, Move, Point, parse_moves};
use crate::formats::Format;
use crate::game::{OpeningRule, Record, Setup};
use crate::{Error, ErrorCode, Game};

use crate::cli::console::Console;
use crate::cli::flags::{Setting, Writing, color_names, offering, usage};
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
    /// Set up black stones on these points, such as h8,i9
    #[arg(long, value_name = "POINTS", conflicts_with = "opening")]
    black_stones: Vec<String>,
    /// Set up white stones on these points
    #[arg(long, value_name = "POINTS", conflicts_with = "opening")]
    white_stones: Vec<String>,
    /// The side to move in the set-up [default: White if Black has more stones, else Black]
    #[arg(long, value_name = "COLOR", ignore_case = true, value_parser = color_names(), conflicts_with = "opening")]
    to_move: Option<Color>,
    /// Allow only this many take-backs in the game
    #[arg(long, value_name = "N")]
    undo_limit: Option<u32>,
    #[command(flatten)]
    writing: Writing,
}

fn stones(words: &[String]) -> Result<Vec<Point>, Error> {
    let point = |mv: Move| mv.point().ok_or_else(|| ErrorCode::BadPoint.because("a set-up takes points, and no pass"));
    parse_moves(&words.join(" "))?.into_iter().map(point).collect()
}

impl Args {
    fn setup(&self) -> Result<Option<Setup>, Error> {
        let stones = ByColor { black: stones(&self.black_stones)?, white: stones(&self.white_stones)? };
        let is_set_up = self.to_move.is_some() || Color::BOTH.iter().any(|&color| !stones[color].is_empty());
        Ok(is_set_up.then(|| Setup::new(stones, self.to_move)))
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (Setting { rule, size }, setup) = (self.setting, self.setup()?);
        let game = Game::begin(size, rule, self.opening, [self.black, self.white], self.undo_limit)
            .map_err(|error| usage(error.to_string()))?;
        let game = Game::from_record(Record { setup, ..game.record().clone() })?;
        let writing = Writing { output: self.file.or(self.writing.output), ..self.writing };
        let to = Destination::new(console, &writing, Format::LOSSLESS)?;
        let (path, mut records) = (to.path.clone(), Records::open(to)?);
        records.add(game.record(), None)?;
        records.finish()?;
        let message = Change::of(format!("New game: {rule} on {size}x{size}.")).message(&game, console);
        if console.json || (path.is_some() && !console.quiet) { console.write(&message) } else { Ok(()) }
    }
}
