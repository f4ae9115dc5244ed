//! What the commands that draw a board share: which position, and in which medium.

use std::path::Path;

use crate::game::{Record, referee};
use crate::render::{Glyphs, Scene, to_png, to_svg, to_text};
use crate::{Error, Game, store};

use super::{Output, unwritable};
use crate::cli::console::Console;
use crate::cli::flags::usage;

/// The game after `at` moves, or all of it. The moves before an illegal one can still be looked at.
pub fn position(record: Record, at: Option<usize>) -> Result<Game, Error> {
    let (ruling, plies) = (referee(&record, false), record.moves().len());
    match (&ruling.problem, at) {
        (_, Some(ply)) if ply > plies => Err(usage(format!("the game has {plies} moves; give --at from 0 to {plies}"))),
        (Some(problem), _) if at.is_none_or(|ply| Some(ply) >= problem.ply) => Err(problem.to_error()),
        (_, Some(ply)) => Ok(Game::from_ruling(record, ruling).cut(ply)),
        (_, None) => Ok(Game::from_ruling(record, ruling)),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Medium {
    Text,
    Svg,
    Png,
}

impl Medium {
    /// By the extension. `advice` says what to do about one that is no medium's.
    pub fn of_path(path: Option<&Path>, advice: &str) -> Result<Medium, Error> {
        let Some(path) = path else { return Ok(Medium::Text) };
        match store::extension(path).as_str() {
            "svg" => Ok(Medium::Svg),
            "png" => Ok(Medium::Png),
            "" | "txt" => Ok(Medium::Text),
            _ => Err(unwritable(path, advice)),
        }
    }
}

/// Any number of boards as text, or one as a picture.
pub struct Pictures<'a> {
    output: Output<'a>,
    medium: Medium,
    glyphs: Glyphs,
    count: usize,
}

impl<'a> Pictures<'a> {
    pub fn begin(
        console: &'a Console,
        path: Option<&Path>,
        force: bool,
        medium: Medium,
        glyphs: Glyphs,
    ) -> Result<Pictures<'a>, Error> {
        if medium == Medium::Png && path.is_none() && console.is_terminal && !console.json {
            return Err(usage("a PNG would garble the terminal; name a file with -o, or pipe it to a viewer"));
        }
        Ok(Pictures { output: Output::report(console, path, force)?, medium, glyphs, count: 0 })
    }

    pub fn add(&mut self, scene: impl FnOnce() -> Scene) -> Result<(), Error> {
        self.count += 1;
        match self.medium {
            _ if self.output.is_discarded() => Ok(()),
            Medium::Text => {
                let gap = if self.count > 1 { "\n" } else { "" };
                self.output.say(&format!("{gap}{}", to_text(&scene(), self.glyphs)))
            }
            _ if self.count > 1 => {
                Err(usage("a picture holds one game, and the input has more; choose one with --game"))
            }
            Medium::Svg => self.output.write(to_svg(&scene()).as_bytes()),
            Medium::Png => self.output.write(&to_png(&scene())?),
        }
    }

    /// Saves the file, unless nothing was drawn.
    pub fn finish(self) -> Result<(), Error> {
        if self.count > 0 { self.output.commit() } else { Ok(()) }
    }
}
