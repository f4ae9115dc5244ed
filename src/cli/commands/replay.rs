//! `gomoku replay`.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::arena::parse_duration;
use crate::dataset::{Episode, GameId};
use crate::formats::{Format, Kind};
use crate::game::State;
use crate::render::{Scene, page_end, page_start, page_tree, to_text};
use crate::{Error, Game, store};
use clap::ValueEnum;

use crate::cli::console::{Console, Place, game_report_line};
use crate::cli::flags::{Browsing, Drawing, Rows, Writing, usage};
use crate::cli::input::Input;
use crate::cli::output::{Output, Records, file_of, is_among};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Product {
    #[value(alias = "jsonl", alias = "ndjson")]
    Json,
    Sgf,
    Psq,
    #[value(alias = "txt")]
    Moves,
    Lib,
    #[value(alias = "htm")]
    Html,
    Csv,
}

#[derive(Debug, clap::Args)]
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
    /// Write the cut game (.json, .sgf), a page (.html) or dataset rows (.csv); - is standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// What to write [default: by the file's extension]
    #[arg(long, ignore_case = true)]
    format: Option<Product>,
    /// Replace a game record or dataset that exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    rows: Rows,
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

    /// Hands each game, cut after its last wanted ply, to `visit`. Returns whether the product should be kept.
    fn each_cut(
        &self,
        console: &Console,
        input: Input<'_>,
        mut visit: impl FnMut(&Place, Option<Kind>, Game) -> Result<(), Error>,
    ) -> Result<bool, Error> {
        let mut games = 0;
        input.each_game(|place, kind, game| {
            let plies = self.plies(&game)?;
            visit(place, kind, game.cut(*plies.end()))?;
            games += 1;
            plies
                .filter(|_| console.json)
                .try_for_each(|ply| console.write(&game_report_line(place, &State::of(&game.cut(ply)))))
        })?;
        Ok(games > 0
            && !(console.has_failed() && file_of(self.output.as_ref()).is_some_and(|path| is_among(path, &self.files))))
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
        let (input, path) = (Input::new(console, &self.files, &self.browsing)?, file_of(self.output.as_ref()));
        let by_extension = |path: &Path| Product::from_str(&store::extension(path), true).ok();
        let (product, from) = (self.format.or(path.and_then(by_extension)), self.from.unwrap_or(0));
        if product.is_none() && self.output.is_none() {
            return input.each_game(|place, _, game| self.show(console, place, &game));
        }
        let format = match product {
            Some(Product::Html) => {
                let mut output = Output::report(console, path, self.force)?;
                output.write(page_start().as_bytes())?;
                let add = |place: &Place, _, game: Game| {
                    output.write(page_tree(&place.to_string(), &game.tail(from))?.as_bytes())
                };
                let is_kept = self.each_cut(console, input, add)?;
                return if is_kept {
                    output.write(page_end().as_bytes()).and_then(|()| output.commit())
                } else {
                    Ok(())
                };
            }
            Some(Product::Csv) => {
                let (writer, mut games) = (self.rows.writer("record".to_owned())?, 0);
                let mut output = Output::data(console, path, self.force)?;
                output.write(&writer.header())?;
                let is_kept = self.each_cut(console, input, |_, _, game| {
                    games += 1;
                    output.write(&writer.rows(&Episode::of_game(GameId(games), &game, self.from), |_| true).0)
                })?;
                return if is_kept { output.commit() } else { Ok(()) };
            }
            Some(Product::Json) => Some(Format::Json),
            Some(Product::Sgf) => Some(Format::Sgf),
            Some(Product::Psq) => Some(Format::Psq),
            Some(Product::Lib) => Some(Format::Lib),
            Some(Product::Moves) => Some(Format::Moves),
            None => None,
        };
        let writing = Writing { output: self.output.clone(), format, force: self.force };
        let mut records = Records::copying(console, &self.files, &self.browsing, &writing)?;
        self.each_cut(console, input, |_, kind, game| records.add(game.tail(from).record(), kind))?;
        records.finish().map(drop)
    }
}
