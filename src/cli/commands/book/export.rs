//! `gomoku book export` and `gomoku book games`.

use std::borrow::Cow;
use std::path::Path;

use super::start::Start;
use crate::book::{Book, IfMissing};
use crate::certificate::{Packs, Steps, pack, reachable};
use crate::cli::console::{Console, Place, report_line};
use crate::cli::flags::{Writing, offering, usage};
use crate::cli::output::{Destination, Output, Records};
use crate::formats::{Format, write_db};
use crate::game::State;
use crate::rules::{Key, PointCode};
use crate::{Error, Game, store};

const FORMATS: &[Format] = &[Format::Json, Format::Sgf, Format::Lib, Format::Html, Format::Db, Format::Certificate];

#[derive(Debug, clap::Args)]
pub struct Games {
    #[command(flatten)]
    start: Start,
    /// Only this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    #[command(flatten)]
    writing: Writing,
}

impl Games {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (book, game) = (Book::open(&self.start.book, IfMissing::Refuse)?, self.start.game(console)?);
        let mut records =
            Records::open(Destination::new(console, &self.writing, Format::GAMES)?.made_from(&self.start.inputs()))?;
        book.each_game(game.as_ref().map(Game::board), self.player.as_deref(), |game| {
            records.add(game.record(), None)?;
            if console.json { console.write(&report_line(&State::of(&game))) } else { Ok(()) }
        })?;
        if records.finish()? == 0 {
            console.note("The book has no such game.");
        }
        Ok(())
    }
}

#[derive(Debug, clap::Args)]
#[command(mut_args = offering(FORMATS, "Write a tree (.sgf, .json, .lib), a page (.html), Rapfi's .db, or a position's proof (.cert)"))]
pub struct Args {
    #[command(flatten)]
    start: Start,
    #[command(flatten)]
    writing: Writing,
}

/// The other certificates in the folder of `path`.
fn beside(path: Option<&Path>) -> Result<Packs, Error> {
    let (path, mut files) = (path.map(std::path::absolute).transpose()?, Vec::new());
    for entry in path.as_deref().and_then(Path::parent).map(Path::read_dir).transpose()?.into_iter().flatten() {
        let other = entry?.path();
        if store::extension(&other) == "cert" && Some(&other) != path.as_ref() {
            files.push(Cow::Owned(std::fs::read(other)?));
        }
    }
    Ok(Packs::new(files.into()))
}

/// The steps of a position's proof, without those that a certificate beside the new one has.
fn certificate(book: &Book, game: Option<&Game>, path: Option<&Path>) -> Result<Vec<u8>, Error> {
    let game = game.ok_or_else(|| usage("a certificate is the proof of one position; give a game that ends in it"))?;
    if book.step(&Key::of(game.board()).0)?.is_none() {
        return Err(usage("the book has no proof of this position; make one with `gomoku book grow --prove`"));
    }
    let (others, mut steps) = (beside(path)?, Vec::new());
    reachable(book, game.board(), |key, step, _| {
        let is_new = !others.step(key).is_ok_and(|other| other.as_ref() == Some(step));
        steps.extend(is_new.then(|| (key.clone(), step.clone())));
        is_new
    })?;
    Ok(pack(&steps, PointCode(game.size())))
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (book, game) = (Book::open(&self.start.book, IfMissing::Refuse)?, self.start.game(console)?);
        book.at_one_moment(|| self.write(console, &book, game))
    }

    fn write(&self, console: &Console, book: &Book, game: Option<Game>) -> Result<(), Error> {
        let to = Destination::new(console, &self.writing, FORMATS)?.made_from(&self.start.inputs());
        to.require_kept()?;
        if matches!(to.format, Format::Db | Format::Certificate) {
            let mut output = Output::open(to.clone())?;
            let (bytes, left_out) = match to.format {
                Format::Db => write_db(&book.to_db(game.as_ref().map(Game::board))?)?,
                _ => (certificate(book, game.as_ref(), to.file())?, 0),
            };
            if left_out > 0 {
                console.warn(&format!("a .db knows no caro rule, so {left_out} positions are left out"));
            }
            return output.write(bytes).and_then(|()| output.commit().map(drop));
        }
        let (mut export, mut records) = (book.export(to.format == Format::Html), Records::open(to)?);
        let mut place = Place { file: book.name().to_string_lossy().into_owned(), ..Place::default() };
        let mut write = |tree: Game| {
            place.game += 1;
            records.add_game(&place, None, &tree)
        };
        match &game {
            Some(game) => write(export.tree(game)?)?,
            None => export.each_tree(write)?,
        }
        if records.finish()? == 0 {
            console.note("The book is empty, so nothing was written.");
        }
        Ok(())
    }
}
