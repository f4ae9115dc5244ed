//! Games on their way to a new file, to standard output, or back into the file that they came from.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::PathBuf;

use super::{Destination, Output};
use crate::cli::console::Place;
use crate::cli::flags::Browsing;
use crate::formats::{Format, JsonLayout, Kind, Library, Reader, Rewrite, losses, write_record};
use crate::game::Record;
use crate::render::page_tree;
use crate::{Error, ErrorCode, Game, store};

#[allow(clippy::large_enum_variant, reason = "a run has one or two")]
enum Sink<'a> {
    New(Output<'a>),
    InPlace(Rewrite),
}

/// Games in one format. A file of a single game is laid out for people; anything else is a game a line.
pub struct Records<'a> {
    to: Destination<'a>,
    sink: Sink<'a>,
    /// The first game, in both layouts of JSON, until it is known to be the only one.
    held: Option<(String, String)>,
    /// All the games so far, if they are to be one RenLib tree.
    library: Option<Box<Library>>,
    lost: BTreeSet<&'static str>,
    count: usize,
}

impl<'a> Records<'a> {
    fn new(to: Destination<'a>, sink: Sink<'a>) -> Records<'a> {
        Records { to, sink, held: None, library: None, lost: BTreeSet::new(), count: 0 }
    }

    pub fn open(to: Destination<'a>) -> Result<Records<'a>, Error> {
        Ok(Records::new(to.clone(), Sink::New(Output::open(to)?)))
    }

    /// For a copy of each game of `inputs`. Written over its only input, it keeps the text between the games.
    pub fn copying(to: Destination<'a>, inputs: &[PathBuf], browsing: &Browsing) -> Result<Records<'a>, Error> {
        let (to, hints) = (to.made_from(inputs), browsing.reading.hints());
        let Some(path) = to.path.clone().filter(|_| to.is_source && to.format.holds_games()) else {
            return Records::open(to);
        };
        if to.is_forced() && inputs.len() <= 1 && !inputs.iter().any(|input| input.is_dir()) && browsing.game.is_none()
        {
            match Rewrite::begin(&path, hints.clone(), to.is_chosen.then_some(to.format)) {
                Ok(rewrite) => return Ok(Records::new(to, Sink::InPlace(rewrite))),
                // A file that cannot be rewritten is replaced whole, as was asked.
                Err(error) if error.code() == ErrorCode::Usage => {}
                Err(error) => return Err(error.in_file(&path)),
            }
        }
        let records = Records::open(to.updating())?;
        if let Ok(mut reader) = Reader::new(File::open(&path)?, hints) {
            reader.by_ref().for_each(drop);
            reader.require_certain_text().map_err(|error| error.in_file(&path))?;
        }
        Ok(records)
    }

    /// As [`Records::add`], and also onto a page.
    pub fn add_game(&mut self, place: &Place, kind: Option<Kind>, game: &Game) -> Result<(), Error> {
        match &mut self.sink {
            Sink::New(output) if self.to.format == Format::Html => {
                output.write(page_tree(&place.to_string(), game)?).map(|()| self.count += 1)
            }
            _ => self.add(game.record(), kind),
        }
    }

    /// If no format was chosen, the `kind` of the first game's input decides.
    pub fn add(&mut self, record: &Record, kind: Option<Kind>) -> Result<(), Error> {
        if !self.to.is_chosen && self.count == 0 {
            self.to.format = if kind == Some(Kind::Sgf) { Format::Sgf } else { Format::Json };
        }
        let format = self.to.format;
        let is_document = |path: &PathBuf| !matches!(store::extension(path).as_str(), "jsonl" | "ndjson");
        self.lost.extend(losses(record, format));
        match &mut self.sink {
            Sink::InPlace(rewrite) => {
                rewrite.read();
                rewrite.write(record)?;
            }
            Sink::New(_) if format == Format::Lib => self.library.get_or_insert_default().add(record)?,
            Sink::New(output) => {
                let text = write_record(record, format, JsonLayout::OneLine)?;
                if self.count == 0 && format == Format::Json && self.to.path.as_ref().is_some_and(is_document) {
                    self.held = Some((text, write_record(record, format, JsonLayout::KeyPerLine)?));
                } else {
                    self.held.take().map_or(Ok(()), |(line, _)| output.write(line))?;
                    output.write(text)?;
                }
            }
        }
        self.count += 1;
        Ok(())
    }

    /// Saves the games, and returns how many. None are saved over an input that had a game left out.
    pub fn finish(self) -> Result<usize, Error> {
        let console = self.to.console;
        if self.to.spares_source() || self.count == 0 {
            return Ok(0);
        }
        if !self.lost.is_empty() {
            let lost: Vec<&str> = self.lost.into_iter().collect();
            console.warn(&format!("this format cannot hold {}; JSON and SGF hold everything", lost.join("; ")));
        }
        if self.count > 1 && self.to.format == Format::Psq {
            console.warn("Piskvork reads only the first game of a .psq file; choose one with --game");
        }
        match self.sink {
            Sink::InPlace(mut rewrite) => match rewrite.read() {
                Some(_) => Err(self.to.placed(ErrorCode::Io.because("not every game was read, so the file stays"))),
                None => rewrite.commit(),
            },
            Sink::New(mut output) => {
                self.held.map_or(Ok(()), |(_, alone)| output.write(alone))?;
                self.library.map_or(Ok(()), |library| output.write(library.to_bytes()?))?;
                output.commit().map(drop)
            }
        }
        .map(|()| self.count)
    }
}
