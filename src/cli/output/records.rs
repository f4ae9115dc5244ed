//! Game records on their way to a new file, to standard output, or back into the file that they came from.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use crate::formats::{Format, Hints, JsonLayout, Kind, Library, Reader, Rewrite, losses, write_record};
use crate::game::Record;
use crate::{Error, ErrorCode, store};

use super::guard::{is_among, is_sole_input};
use super::{Output, file_of, unwritable};
use crate::cli::console::Console;
use crate::cli::flags::{Browsing, Writing};

/// Extensions that promise a format which games are not written in. Others, such as `.bak` or `.tmp`, promise nothing.
const FOREIGN: &str = "7z arrow avro bin bmp bz2 c5 csv db doc docx feather gif h5 hdf5 htm html jpeg jpg lz4 md msgpack \
    net npy npz ods orc parquet pdf pgn pickle pkl png pos pt rar rec rif sqlite svg tar tfrecord tgz toml tsv webp xls \
    xlsx xml xz yaml yml zip zst";

/// The format that is asked for or that the extension names, if either does.
pub fn format_for(path: Option<&Path>, asked: Option<Format>) -> Result<Option<Format>, Error> {
    let Some(path) = path.filter(|_| asked.is_none()) else { return Ok(asked) };
    match Format::of_path(path) {
        None if FOREIGN.split(' ').any(|foreign| foreign == store::extension(path)) => {
            Err(unwritable(path, "games are written as .json, .jsonl, .sgf, .psq, .lib or .txt"))
        }
        format => Ok(format),
    }
}

/// Games in one format. A file of a single game is laid out for people; anything else is a game a line.
struct Collection<'a> {
    output: Output<'a>,
    format: Option<Format>,
    /// The first game, in both layouts of JSON, until it is known to be the only one.
    held: Option<(String, String)>,
    /// All the games so far, if they are to be one RenLib tree.
    library: Option<Box<Library>>,
    lost: BTreeSet<&'static str>,
}

impl Collection<'_> {
    fn add(&mut self, record: &Record, kind: Option<Kind>, is_first: bool) -> Result<(), Error> {
        let format = *self.format.get_or_insert(if kind == Some(Kind::Sgf) { Format::Sgf } else { Format::Json });
        self.lost.extend(losses(record, format));
        if format == Format::Lib {
            return self.library.get_or_insert_default().add(record);
        }
        let text = write_record(record, format, JsonLayout::OneLine)?;
        let is_lines = |path: &Path| matches!(store::extension(path).as_str(), "jsonl" | "ndjson");
        if is_first && format == Format::Json && self.output.path().is_some_and(|path| !is_lines(path)) {
            self.held = Some((text, write_record(record, format, JsonLayout::KeyPerLine)?));
            return Ok(());
        }
        self.held.take().map_or(Ok(()), |(line, _)| self.output.write(line.as_bytes()))?;
        self.output.write(text.as_bytes())
    }

    fn commit(mut self, count: usize) -> Result<(), Error> {
        let console = self.output.console;
        if !self.lost.is_empty() {
            let lost: Vec<&str> = self.lost.into_iter().collect();
            console.warn(&format!("this format cannot hold {}; JSON and SGF hold everything", lost.join("; ")));
        }
        if count > 1 && self.format == Some(Format::Psq) {
            console.warn("Piskvork reads only the first game of a .psq file; choose one with --game");
        }
        self.held.take().map_or(Ok(()), |(_, alone)| self.output.write(alone.as_bytes()))?;
        self.library.map_or(Ok(()), |library| self.output.write(&library.to_bytes()?))?;
        self.output.commit()
    }
}

enum Sink<'a> {
    New(Collection<'a>),
    InPlace(Rewrite),
}

pub struct Records<'a> {
    console: &'a Console,
    sink: Box<Sink<'a>>,
    /// The input that the games replace.
    replaced: Option<PathBuf>,
    count: usize,
}

/// Reads all of `path`, to refuse it if its text is in doubt.
fn require_certain_text(path: &Path, hints: Hints) -> Result<(), Error> {
    let Ok(mut reader) = Reader::new(File::open(path)?, hints) else { return Ok(()) };
    reader.by_ref().for_each(drop);
    reader.require_certain_text()
}

impl<'a> Records<'a> {
    /// For games that come from no input. With no `format`, the kind of the first game decides.
    pub fn new(output: Output<'a>, format: Option<Format>) -> Records<'a> {
        let (console, collection) =
            (output.console, Collection { output, format, held: None, library: None, lost: BTreeSet::new() });
        Records { console, sink: Box::new(Sink::New(collection)), replaced: None, count: 0 }
    }

    /// For a copy of each game of `inputs`. Written over its only input, it keeps the text between the games.
    pub fn copying(
        console: &'a Console,
        inputs: &[PathBuf],
        browsing: &Browsing,
        writing: &Writing,
    ) -> Result<Records<'a>, Error> {
        let path = file_of(writing.output.as_ref());
        let format = format_for(path, writing.format)?;
        let Some(path) = path.filter(|path| writing.force && is_among(path, inputs)) else {
            return Ok(Records::new(Output::data(console, path, writing.force)?, format));
        };
        let (hints, replaced) = (browsing.reading.hints(), Some(path.to_owned()));
        if is_sole_input(path, inputs) && browsing.game.is_none() {
            match Rewrite::begin(path, hints.clone(), format) {
                Ok(rewrite) => {
                    return Ok(Records { console, sink: Box::new(Sink::InPlace(rewrite)), replaced, count: 0 });
                }
                // A file that cannot be rewritten is replaced whole, as was asked.
                Err(error) if error.code() == ErrorCode::Usage => {}
                Err(error) => return Err(error.in_file(path)),
            }
        }
        let output = Output::data(console, Some(path), true)?;
        require_certain_text(path, hints).map_err(|error| error.in_file(path))?;
        Ok(Records { replaced, ..Records::new(output, format) })
    }

    pub fn add(&mut self, record: &Record, kind: Option<Kind>) -> Result<(), Error> {
        match &mut *self.sink {
            Sink::New(collection) => collection.add(record, kind, self.count == 0)?,
            Sink::InPlace(rewrite) => {
                rewrite.read();
                rewrite.write(record)?;
            }
        }
        self.count += 1;
        Ok(())
    }

    /// Saves the games, and returns how many. None are saved over an input that had a game left out.
    pub fn finish(mut self) -> Result<usize, Error> {
        let has_more = match &mut *self.sink {
            Sink::New(_) => false,
            Sink::InPlace(rewrite) => rewrite.read().is_some(),
        };
        if let Some(path) = self.replaced.filter(|_| has_more || self.console.has_failed()) {
            self.console.warn(&format!("some games are not in order, so {} is left as it was", path.display()));
            return Ok(0);
        }
        match *self.sink {
            _ if self.count == 0 => {}
            Sink::New(collection) => collection.commit(self.count)?,
            Sink::InPlace(rewrite) => rewrite.commit()?,
        }
        Ok(self.count)
    }
}
