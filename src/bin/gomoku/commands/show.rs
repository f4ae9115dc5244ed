//! `gomoku show`.

use std::path::PathBuf;

use gomoku::game::{Record, State, referee};
use gomoku::render::{Scene, to_png, to_svg, to_text};
use gomoku::{Error, Game, store};

use crate::console::{Console, report_line};
use crate::flags::{Browsing, Drawing, usage};
use crate::input::{Entry, Input};
use crate::output::{Output, file_of, holds_data};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Medium {
    Text,
    Svg,
    Png,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file [default: standard input]
    file: Option<PathBuf>,
    /// Show the position after this many moves
    #[arg(long, value_name = "PLY")]
    at: Option<usize>,
    #[command(flatten)]
    drawing: Drawing,
    /// Write the board to a .svg, .png or .txt file
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// What to draw [default: by the file's extension, else text]
    #[arg(long, ignore_case = true)]
    format: Option<Medium>,
    /// Replace a file even if it holds games or a dataset
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    browsing: Browsing,
}

/// The moves before an illegal one can still be looked at.
fn position(record: Record, at: Option<usize>) -> Result<Game, Error> {
    let (ruling, plies) = (referee(&record, false), record.moves().len());
    match (&ruling.problem, at) {
        (_, Some(ply)) if ply > plies => Err(usage(format!("the game has {plies} moves; give --at from 0 to {plies}"))),
        (Some(problem), _) if at.is_none_or(|ply| Some(ply) >= problem.ply) => Err(problem.to_error()),
        _ => Ok(Game::from_ruling(record, ruling).cut(at.unwrap_or(plies))),
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        let path = file_of(self.output.as_ref());
        let medium = match (self.format, path.map(store::extension).as_deref()) {
            (Some(medium), _) => medium,
            (None, Some("svg")) => Medium::Svg,
            (None, Some("png")) => Medium::Png,
            (None, None | Some("" | "txt")) => Medium::Text,
            (None, Some(other)) => {
                return Err(usage(format!(
                    "a board cannot be drawn as .{other}; use .svg, .png or .txt, or `gomoku convert` for records"
                )));
            }
        };
        let input = Input::new(console, self.file.as_slice(), &self.browsing)?;
        let (mut output, mut drawn) = (Output::begin(console, path, self.force || !path.is_some_and(holds_data))?, 0);
        for Entry { place, record, .. } in input {
            let game = match record.and_then(|record| position(record, self.at)) {
                Ok(game) => game,
                Err(error) => {
                    console.fail(&error, Some(&place))?;
                    continue;
                }
            };
            let scene = || Scene::of(&game, self.drawing.view());
            match medium {
                _ if console.json && path.is_none() => {}
                Medium::Text => output.say(&format!(
                    "{}{}",
                    if drawn > 0 { "\n" } else { "" },
                    to_text(&scene(), self.drawing.glyphs())
                ))?,
                _ if drawn > 0 => {
                    return Err(usage("a picture holds one game, and the input has more; choose one with --game"));
                }
                Medium::Svg => output.write(to_svg(&scene()).as_bytes())?,
                Medium::Png => output.write(&to_png(&scene())?)?,
            }
            if console.json {
                console.write(&report_line(&State::of(&game)))?;
            }
            drawn += 1;
        }
        if drawn > 0 { output.commit() } else { Ok(()) }
    }
}
