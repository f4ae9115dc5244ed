//! What the commands that draw a board share: which position, and in which medium.

use super::{Destination, Output};
use crate::cli::flags::usage;
use crate::formats::Format;
use crate::game::{Record, referee};
use crate::render::{Glyphs, Scene, to_png, to_svg, to_text};
use crate::{Error, Game};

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

/// Any number of boards as text, or one as a picture.
pub struct Pictures<'a> {
    output: Output<'a>,
    glyphs: Glyphs,
    is_first: bool,
}

impl<'a> Pictures<'a> {
    pub fn open(to: Destination<'a>, glyphs: Glyphs) -> Result<Pictures<'a>, Error> {
        Ok(Pictures { output: Output::open(to)?, glyphs, is_first: true })
    }

    pub fn add(&mut self, scene: impl FnOnce() -> Scene) -> Result<(), Error> {
        match (self.output.to.format, std::mem::take(&mut self.is_first)) {
            _ if self.output.to.is_discarded() => Ok(()),
            (Format::Text, true) => self.output.say(&to_text(&scene(), self.glyphs)),
            (Format::Text, false) => self.output.say(&format!("\n{}", to_text(&scene(), self.glyphs))),
            (_, false) => Err(usage("a picture holds one game, and the input has more; choose one with --game")),
            (Format::Svg, true) => self.output.write(to_svg(&scene())),
            (_, true) => self.output.write(to_png(&scene())?),
        }
    }

    pub fn finish(self) -> Result<(), Error> {
        self.output.commit().map(drop)
    }
}
