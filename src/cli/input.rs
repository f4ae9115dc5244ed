//! The games of files, folders and standard input, one after another.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::formats::{Hints, Kind, Reader, has_record_extension, read_openings};
use crate::game::Record;
use crate::report::OwnKeys;
use crate::{Error, ErrorCode, Game, Point, store};
use same_file::Handle;
use walkdir::WalkDir;

use crate::cli::console::{Console, Place};
use crate::cli::flags::{Browsing, Dialect, Setting, usage};
use crate::cli::remarks::Remarks;

pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn open(path: &Path) -> Result<Box<dyn Read + Send>, Error> {
    match is_dash(path) {
        true => Ok(Box::new(io::stdin())),
        false => Ok(Box::new(File::open(path)?)),
    }
}

fn is_behind(stream: io::Result<Handle>, path: &Path) -> bool {
    path.is_file() && stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
}

/// Whether standard output is redirected to `path`, so that reading it would read our own output, maybe for ever.
pub fn is_standard_output(path: &Path) -> bool {
    match is_dash(path) {
        true => !is_live(path) && Handle::stdin().is_ok_and(|input| Handle::stdout().is_ok_and(|out| out == input)),
        false => is_behind(Handle::stdout(), path),
    }
}

/// Whether the writer of `path` may be waiting for an answer, as that of a pipe may.
fn is_live(path: &Path) -> bool {
    match is_dash(path) {
        true => {
            !same_file::Handle::stdin().and_then(|stdin| stdin.as_file().metadata()).is_ok_and(|found| found.is_file())
        }
        false => !path.is_file(),
    }
}

pub fn openings(path: Option<&Path>, setting: Setting, dialect: Dialect) -> Result<Vec<Vec<Point>>, Error> {
    let hints = Hints { size: Some(setting.size), rule: Some(setting.rule), ..dialect.hints() };
    let read =
        |path: &Path| open(path).and_then(|file| read_openings(file, &hints)).map_err(|error| error.at(path.display()));
    path.map_or(Ok(Vec::new()), read)
}

pub struct Entry {
    pub place: Place,
    /// `None` for a file that could not be opened.
    pub kind: Option<Kind>,
    pub record: Result<Record, Error>,
}

/// The `x-` keys of what `reader` has just yielded. A script needs them most in the answer that refuses its game.
pub fn own_keys(reader: &Reader<'_>, record: &Result<Record, Error>) -> OwnKeys {
    record.as_ref().map_or_else(|_| OwnKeys::among(reader.refused_keys()), OwnKeys::of)
}

type Source = (PathBuf, Option<Error>);

/// Whether `path` is a spreadsheet's list of games. Reports, standings and datasets lie beside records as CSV too.
fn is_sheet_of_games(path: &Path) -> bool {
    let is_listed = |record: Result<Record, Error>| record.is_ok_and(|record| !record.info.contains_key("run_id"));
    let reader = || Reader::new(File::open(path).ok()?, Hints::default()).ok();
    matches!(store::extension(path).as_str(), "csv" | "tsv")
        && reader().is_some_and(|reader| reader.kind() == Kind::Table && reader.take(20).any(is_listed))
}

/// Whether a search of a folder takes the file. One that standard output goes to would never end.
fn is_record(path: &Path) -> bool {
    path.is_file() && (has_record_extension(path) || is_sheet_of_games(path)) && !is_standard_output(path)
}

/// A folder stands for the records below it, in order of name.
fn sources(path: PathBuf) -> Box<dyn Iterator<Item = Source>> {
    if is_dash(&path) || !path.is_dir() {
        let problem = is_standard_output(&path).then(|| usage("this file is also the output; redirect to another"));
        return Box::new(std::iter::once((path, problem)));
    }
    let is_visible =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let source = |entry: Result<walkdir::DirEntry, walkdir::Error>| match entry {
        Ok(entry) => is_record(entry.path()).then(|| (entry.into_path(), None)),
        Err(error) => Some((error.path()?.to_owned(), Some(error.into_io_error()?.into()))),
    };
    let mut found =
        WalkDir::new(&path).sort_by_file_name().into_iter().filter_entry(is_visible).filter_map(source).peekable();
    let empty = || {
        ErrorCode::Unreadable
            .because("no file in this folder has a record's extension, such as .sgf or .psq; name the files")
    };
    let complaint = found.peek().is_none().then(|| (path, Some(empty())));
    Box::new(found.chain(complaint))
}

/// Whether the file at `path` is read as one of `inputs`: by any name, below a folder, or as standard input, which no
/// names mean.
pub fn is_read(path: &Path, inputs: &[PathBuf]) -> bool {
    let is_it = |(input, _): Source| match is_dash(&input) {
        true => is_behind(Handle::stdin(), path),
        // Opening a named pipe to compare it would wait for its writer.
        false => input.is_file() && is_behind(Handle::from_path(input), path),
    };
    let dash = inputs.is_empty().then(|| PathBuf::from("-"));
    path.is_file() && inputs.iter().cloned().chain(dash).flat_map(sources).any(is_it)
}

pub struct Input<'a> {
    console: &'a Console,
    browsing: Browsing,
    sources: Box<dyn Iterator<Item = Source>>,
    /// The file being read, or the last one.
    reader: Option<Reader<'static>>,
    place: Place,
    is_reading: bool,
    remarks: Remarks<'a>,
}

impl<'a> Input<'a> {
    pub fn new(console: &'a Console, paths: &[PathBuf], browsing: &Browsing) -> Result<Input<'a>, Error> {
        if paths.is_empty() && io::stdin().is_terminal() {
            return Err(usage(
                "there is no game to read; name a file, or pipe a game in, as in `gomoku new | gomoku show`",
            ));
        }
        let paths = if paths.is_empty() { vec![PathBuf::from("-")] } else { paths.to_vec() };
        let (sources, place) = (Box::new(paths.into_iter().flat_map(sources)), Place::default());
        Ok(Input {
            console,
            browsing: browsing.clone(),
            sources,
            reader: None,
            place,
            is_reading: false,
            remarks: Remarks::new(console, &browsing.reading),
        })
    }

    /// Visits every legal game. One that is not, or that `visit` refuses, is reported and costs only itself.
    pub fn each_game(
        self,
        mut visit: impl FnMut(&Place, Option<Kind>, Game) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let console = self.console;
        for Entry { place, kind, record } in self {
            match record.and_then(Game::from_record).map(|game| visit(&place, kind, game)) {
                Ok(Err(error)) if error.code() == ErrorCode::Io => return Err(error),
                Ok(Err(error)) | Err(error) => console.fail(&error, Some(&place))?,
                Ok(Ok(())) => {}
            }
        }
        Ok(())
    }

    fn begin(&mut self, (path, problem): Source) -> Result<(), Error> {
        self.place = Place { file: path.to_string_lossy().into_owned(), ..Place::default() };
        let source = self.console.conversing(problem.map_or_else(|| open(&path), Err)?);
        self.reader =
            Some(Reader::new(source, Hints { is_live: is_live(&path), ..self.browsing.hints().of_file(&path) })?);
        self.is_reading = true;
        Ok(())
    }

    fn entry(&mut self, kind: Option<Kind>, record: Result<Record, Error>) -> Option<Entry> {
        if let (Some(reader), Ok(record)) = (&mut self.reader, &record) {
            self.remarks.on(reader, record, &self.place);
        }
        let keys = self.reader.as_ref().filter(|_| kind.is_some()).map(|reader| own_keys(reader, &record));
        let keys = keys.unwrap_or_default();
        Some(Entry { place: Place { game: self.place.game.max(1), keys, ..self.place.clone() }, kind, record })
    }
}

impl Iterator for Input<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        loop {
            let Some(reader) = self.reader.as_mut().filter(|_| self.is_reading) else {
                let source = self.sources.next()?;
                match self.begin(source) {
                    Ok(()) => continue,
                    Err(error) => return self.entry(None, Err(error)),
                }
            };
            let (kind, record, games) = (Some(reader.kind()), reader.next(), self.place.game);
            self.place.game += 1;
            self.is_reading = record.is_some() && self.browsing.game != Some(self.place.game);
            match (record, self.browsing.game) {
                (Some(record), wanted) if wanted.is_none_or(|wanted| wanted == self.place.game) => {
                    return self.entry(kind, record);
                }
                (None, Some(wanted)) => {
                    self.place.game = wanted;
                    return self.entry(kind, Err(usage(format!("the last game is number {games}; lower --game"))));
                }
                _ => {}
            }
        }
    }
}
