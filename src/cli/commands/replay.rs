//! `gomoku replay`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use crate::arena::parse_duration;
use crate::dataset::{Episode, GameId};
use crate::formats::{Format, Kind};
use crate::game::State;
use crate::render::{Scene, to_text};
use crate::{Error, Game};

use crate::cli::console::{Console, Place, game_report_line};
use crate::cli::flags::{Browsing, Drawing, RowFlags, Writing, offering, usage};
use crate::cli::input::Input;
use crate::cli::output::{Destination, Output, Records};

const FORMATS: &[Format] =
    &[Format::Json, Format::Sgf, Format::Psq, Format::Moves, Format::Lib, Format::Html, Format::Rows];

#[derive(Debug, clap::Args)]
#[command(mut_args = offering(FORMATS, "Write the cut game (.json, .sgf), a page (.html) or dataset rows (.csv)"))]
pub struct Args {
    /// Game files or folders [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Start after this many moves; in a game that is written, they become its set-up
    #[arg(long, value_name = "PLY")]
    from: Option<usize>,
    /// Stop after this many moves
    #[arg(long, value_name = "PLY")]
    to: Option<usize>,
    /// Wait this long between boards; a terminal redraws them in place
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    delay: Option<Duration>,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    rows: RowFlags,
    #[command(flatten)]
    browsing: Browsing,
}

impl Args {
    fn plies(&self, game: &Game) -> Result<RangeInclusive<usize>, Error> {
        let (first, last) = (self.from.unwrap_or(0), self.to.unwrap_or(usize::MAX).min(game.moves().len()));
        if first <= last {
            Ok(first..=last)
        } else {
            Err(usage(format!("the replay ends at ply {last}; give --from 0 to {last}")))
        }
    }

    /// Hands each game, cut after its last wanted ply, to `visit`.
    fn each_cut(
        &self,
        console: &Console,
        input: Input<'_>,
        mut visit: impl FnMut(&Place, Option<Kind>, Game) -> Result<(), Error>,
    ) -> Result<(), Error> {
        input.each_game(|place, kind, game| {
            let plies = self.plies(&game)?;
            visit(place, kind, game.cut(*plies.end()))?;
            plies
                .filter(|_| console.json)
                .try_for_each(|ply| console.write(&game_report_line(place, &State::of(&game.cut(ply)))))
        })
    }

    fn show(&self, console: &Console, place: &Place, game: &Game) -> Result<(), Error> {
        let (plies, mut height) = (self.plies(game)?, 0);
        for ply in plies.clone() {
            let position = game.cut(ply);
            console.answer_game(place, &State::of(&position), || {
                let board = to_text(&Scene::of(&position, self.drawing.view()), self.drawing.glyphs());
                let above = std::mem::replace(&mut height, board.lines().count() + 1);
                if above > 0 && self.delay.is_some() && console.is_terminal {
                    let _ = console.write(format!("\x1b[{above}A\x1b[J").as_bytes());
                }
                board
            })?;
            if let Some(delay) = self.delay.filter(|_| ply < *plies.end()) {
                console.flush()?;
                std::thread::sleep(delay);
            }
        }
        Ok(())
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let input = Input::new(console, &self.files, &self.browsing)?;
        let to = Destination::new(console, &self.writing, FORMATS)?;
        if !to.is_chosen && self.writing.output.is_none() {
            return input.each_game(|place, _, game| self.show(console, place, &game));
        }
        if to.format == Format::Rows {
            let (writer, mut games) = (self.rows.writer("record".to_owned())?, 0);
            let mut output = Output::open(to.made_from(&self.files))?;
            self.each_cut(console, input, |_, _, game| {
                games += 1;
                if games == 1 {
                    output.write(writer.header())?;
                }
                output.write(writer.rows(&Episode::of_game(GameId(games), &game, self.from), |_| true).0)
            })?;
            return output.commit().map(drop);
        }
        let (mut records, from) = (Records::copying(to, &self.files, &self.browsing)?, self.from.unwrap_or(0));
        self.each_cut(console, input, |place, kind, game| records.add_game(place, kind, &game.tail(from)))?;
        records.finish().map(drop)
    }
}
