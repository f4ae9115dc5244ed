//! The one policy for all that is written: the format, what `-` means, what may be replaced, and who waits for whom.
//!
//! A name that ends in `.gz` is compressed, and a run's second claim on a file is refused, by the [`AtomicFile`] that
//! is the lock.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::cli::console::Console;
use crate::cli::flags::{Writing, usage};
use crate::cli::input::{is_dash, is_read};
use crate::formats::{Format, Hints, Reader};
use crate::gomocup::Log;
use crate::store::{self, AtomicFile};
use crate::{Error, ErrorCode, Remedy};

/// How much of a file is looked at to tell what it is.
const HEAD_BYTES: u64 = 64 << 10;

#[derive(Clone)]
pub struct Destination<'a> {
    pub console: &'a Console,
    /// `None` for standard output.
    pub path: Option<PathBuf>,
    pub format: Format,
    /// Whether the flag or the extension has chosen the format. If not, it is the first that was offered.
    pub is_chosen: bool,
    force: bool,
    resumes: bool,
    /// Whether what is written is made from the file that it would replace.
    pub is_source: bool,
    updates: bool,
}

impl<'a> Destination<'a> {
    pub fn new(console: &'a Console, writing: &Writing, offered: &[Format]) -> Result<Destination<'a>, Error> {
        let path = writing.output.clone().filter(|path| !is_dash(path));
        let chosen = match (writing.format, &path) {
            (None, Some(path)) => Format::of_path(path, offered)?,
            (format, _) => format,
        };
        let (format, is_chosen, force) = (chosen.unwrap_or(offered[0]), chosen.is_some(), writing.force);
        Ok(Destination { path, is_chosen, force, ..Destination::standard_output(console, format) })
    }

    pub fn standard_output(console: &'a Console, format: Format) -> Destination<'a> {
        let [is_chosen, force, resumes, is_source, updates] = [false; _];
        Destination { console, path: None, format, is_chosen, force, resumes, is_source, updates }
    }

    /// Names the run's inputs, which are never replaced. No names mean standard input.
    pub fn made_from(self, inputs: &[PathBuf]) -> Destination<'a> {
        Destination { is_source: self.path.as_deref().is_some_and(|path| is_read(path, inputs)), ..self }
    }

    /// For a new version of the input, which may take its place after all.
    pub fn updating(self) -> Destination<'a> {
        Destination { updates: true, ..self }
    }

    pub fn resuming(self, resumes: bool) -> Result<Destination<'a>, Error> {
        if resumes && self.file().is_none() {
            return Err(usage("only a file can be resumed; name it with -o"));
        }
        Ok(Destination { resumes, ..self })
    }

    /// The path, unless it is that of a device or a pipe.
    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| path.is_file() || !path.exists())
    }

    /// The file of an earlier run that this one is to go on from.
    pub fn earlier(&self) -> Option<&Path> {
        self.file().filter(|path| self.resumes && path.exists())
    }

    pub(super) fn is_forced(&self) -> bool {
        self.force
    }

    pub(super) fn resumes(&self) -> bool {
        self.resumes
    }

    /// Whether `--json` prints its reports in place of this.
    pub fn is_discarded(&self) -> bool {
        self.path.is_none() && self.console.json && self.format != Format::Reports
    }

    /// For work too long to be thrown away.
    pub fn require_kept(&self) -> Result<(), Error> {
        let refusal = || usage("--json prints reports in place of all else; name a file to write to, or drop it");
        if self.is_discarded() { Err(refusal()) } else { Ok(()) }
    }

    /// Whether the file is an input of which something failed, and so must stay. Says so.
    pub(super) fn spares_source(&self) -> bool {
        let spares = self.is_source && self.console.has_failed();
        if spares {
            self.console.warn(&format!("not all of the input is in order, so {} is left as it was", self.name()));
        }
        spares
    }

    pub fn name(&self) -> String {
        self.path.as_ref().map_or("standard output".to_owned(), |path| path.display().to_string())
    }

    pub fn placed(&self, error: impl Into<Error>) -> Error {
        self.path.iter().fold(error.into(), |error, path| error.in_file(path))
    }

    /// Takes the file's lock, or standard output, if what is there may be replaced. A writer that `waits` takes its
    /// turn after others, and a long run is refused.
    pub(super) fn lock(&self, waits: bool) -> Result<Option<AtomicFile>, Error> {
        let Some(path) = &self.path else { return self.take_standard_output().map(|()| None) };
        // The look comes under the lock, so the file cannot become another before the write.
        let draft = AtomicFile::begin(path, waits).and_then(|draft| self.require_replaceable(path).map(|()| draft));
        draft.map(Some).map_err(|error| self.placed(error))
    }

    fn take_standard_output(&self) -> Result<(), Error> {
        if self.console.json || self.format == Format::Text {
            Ok(())
        } else if self.format.is_binary() && self.console.is_terminal {
            Err(usage(format!("a .{} file would garble the terminal; name one with -o", self.format.name())))
        } else {
            self.console.take_standard_output()
        }
    }

    fn require_replaceable(&self, path: &Path) -> Result<(), Error> {
        if !path.is_file() || (self.format.is_view() && is_view(path)) {
            return Ok(());
        }
        let is_consulted = !self.console.consulted.is_empty() && is_read(path, &self.console.consulted);
        if is_consulted || (self.is_source && !self.updates) {
            let code = if self.force { ErrorCode::Usage } else { ErrorCode::Exists };
            return Err(code.because("the command reads this file, and would destroy it; write to another"));
        }
        let refusal = ErrorCode::Exists.because(match self.format.is_view() {
            true => "the file exists, and is no picture, page or report",
            false => "the file exists",
        });
        match self.force || self.resumes {
            true => Ok(()),
            false if store::Journal::terms(path).is_some() => {
                Err(refusal.suggest(Remedy::Resume).suggest(Remedy::Replace))
            }
            false => Err(refusal.suggest(Remedy::Replace)),
        }
    }
}

/// Whether the file is empty, or is a picture, a page, a report or a log. Any other may be somebody's work.
fn is_view(path: &Path) -> bool {
    let mut bytes = Vec::new();
    if store::gunzipped(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut bytes)).is_err() {
        return false;
    }
    let head = String::from_utf8_lossy(&bytes);
    let first_line = head.trim_start().lines().next().unwrap_or_default().to_ascii_lowercase();
    let starts = ["<svg", "<!doctype html", "<html", "{\"format\":\"gomoku-report/", "file,game,", "player,games,"];
    let lists_games = first_line.split(',').any(|column| ["moves", "board"].contains(&column));
    let verdicts = [": ok", ": illegal", ": wrong-result", ": unreadable"];
    // A diagram that someone typed has no caption, and is a record.
    let is_caption = |line: &str| line.starts_with(" X  Black") || line.starts_with(" ●  Black");
    let is_named_so = matches!(Format::of_path(path, &[Format::Svg, Format::Png, Format::Html]), Ok(Some(_)));
    bytes.is_empty()
        || bytes.starts_with(b"\x89PNG")
        || head.starts_with(Log::HEADING)
        || (starts.iter().any(|start| first_line.starts_with(start)) && !lists_games)
        || (head.starts_with("    a ") && head.lines().take(30).any(is_caption))
        || (first_line.contains(", game ") && verdicts.iter().any(|verdict| first_line.contains(verdict)))
        || (is_named_so && Reader::new(&bytes[..], Hints::default()).is_err())
}
