//! Where a subcommand's product goes, and game records on their way there.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use gomoku::formats::{Format, JsonLayout, Kind, losses, write_record};
use gomoku::game::Record;
use gomoku::store::{self, Draft};
use gomoku::{Error, ErrorCode, Remedy};

use crate::console::{Console, plain};
use crate::flags::usage;
pub use crate::guard::{holds_data, is_among};
use crate::input::is_dash;

/// The file that `-o` names, if it names one.
pub fn file_of(output: Option<&PathBuf>) -> Option<&Path> {
    output.map(PathBuf::as_path).filter(|path| !is_dash(path))
}

/// The refusal of an extension that a command cannot write. `choices` lists those that it can.
pub fn unwritable(path: &Path, choices: &str) -> Error {
    usage(format!("this cannot be written as .{}; {choices}", store::extension(path))).in_file(path)
}

pub struct Output<'a> {
    console: &'a Console,
    draft: Option<(PathBuf, Draft)>,
}

impl<'a> Output<'a> {
    /// For a picture, a page or a report, which replaces another but no record or dataset unless it is forced to.
    pub fn report(console: &'a Console, path: Option<&Path>, force: bool) -> Result<Output<'a>, Error> {
        // Beginning takes the lock, so the file cannot become a record between the look and the write.
        let output = Output::begin(console, path, true)?;
        match path.filter(|path| !force && holds_data(path)) {
            Some(path) => {
                let cause = "the file may hold games or a dataset, which a report would destroy";
                Err(ErrorCode::Exists.because(cause).suggest(Remedy::Replace).in_file(path))
            }
            None => Ok(output),
        }
    }

    /// For games or a dataset, which replace no file unless they are forced to.
    pub fn data(console: &'a Console, path: Option<&Path>, force: bool) -> Result<Output<'a>, Error> {
        Output::begin(console, path, force)
    }

    /// A file that is replaced whole on [`Output::commit`], or with no `path` standard output.
    pub fn begin(console: &'a Console, path: Option<&Path>, may_replace: bool) -> Result<Output<'a>, Error> {
        let draft = |path: &Path| {
            Draft::begin(path, may_replace).map(|draft| (path.to_owned(), draft)).map_err(|error| error.in_file(path))
        };
        Ok(Output { console, draft: path.map(draft).transpose()? })
    }

    pub fn path(&self) -> Option<&Path> {
        self.draft.as_ref().map(|(path, _)| path.as_path())
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match &mut self.draft {
            Some((path, draft)) => draft.write_all(bytes).map_err(|error| Error::from(error).in_file(path)),
            // Reports take the place of anything else.
            None if self.console.json => Ok(()),
            None => self.console.write(bytes),
        }
    }

    pub fn say(&mut self, styled: &str) -> Result<(), Error> {
        if self.draft.is_none() && !self.console.json {
            self.console.say(styled)
        } else {
            self.write(plain(styled).as_bytes())
        }
    }

    pub fn commit(self) -> Result<(), Error> {
        self.draft.map_or(Ok(()), |(path, draft)| draft.commit().map_err(|error| error.in_file(&path)))
    }
}

/// Games in one format. A file of a single game is laid out for people; anything else is a game a line.
pub struct Records<'a> {
    pub output: Output<'a>,
    format: Option<Format>,
    /// Whether the games stand in a JSON array.
    pub is_array: bool,
    /// The first game, in both layouts, until it is known to be the only one.
    held: Option<(String, String)>,
    count: usize,
    lost: BTreeSet<&'static str>,
}

impl<'a> Records<'a> {
    /// With no `format`, the first game's input decides.
    pub fn new(output: Output<'a>, format: Option<Format>) -> Records<'a> {
        Records { output, format, is_array: false, held: None, count: 0, lost: BTreeSet::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn add(&mut self, record: &Record, kind: Option<Kind>) -> Result<(), Error> {
        let format = *self.format.get_or_insert(if kind == Some(Kind::Sgf) { Format::Sgf } else { Format::Json });
        let text = write_record(record, format, JsonLayout::OneLine)?;
        self.lost.extend(losses(record, format));
        self.count += 1;
        if format == Format::Json && self.is_array {
            return self
                .output
                .write(format!("{}\n  {}", if self.count == 1 { "[" } else { "," }, text.trim_end()).as_bytes());
        }
        if self.count == 1
            && self.output.path().is_some_and(|path| !matches!(store::extension(path).as_str(), "jsonl" | "ndjson"))
        {
            self.held = Some((text, write_record(record, format, JsonLayout::KeyPerLine)?));
            return Ok(());
        }
        self.output.write((self.held.take().map(|(line, _)| line).unwrap_or_default() + &text).as_bytes())
    }

    /// Ends the games with `trailer`, and saves them unless there are none.
    pub fn finish(mut self, trailer: &str) -> Result<(), Error> {
        let console = self.output.console;
        if !self.lost.is_empty() {
            let lost: Vec<&str> = self.lost.into_iter().collect();
            console.warn(&format!("this format cannot hold {}; JSON and SGF hold everything", lost.join("; ")));
        }
        if self.count > 1 && self.format == Some(Format::Psq) {
            console.warn("Piskvork reads only the first game of a .psq file; choose one with --game");
        }
        let closing = if self.is_array && self.format == Some(Format::Json) { "\n]\n" } else { "" };
        let (alone, line_end) =
            (self.held.take().map(|(_, alone)| alone).unwrap_or_default(), if trailer.is_empty() { "" } else { "\n" });
        if self.count == 0 {
            return Ok(());
        }
        self.output.write([&alone, closing, trailer, line_end].concat().as_bytes())?;
        self.output.commit()
    }
}
