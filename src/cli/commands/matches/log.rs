//! The file that `--log` names.

use std::fs::{File, OpenOptions};
use std::io::{self, Read};
use std::path::{Path, PathBuf, absolute};

use crate::gomocup::Log;
use crate::{Error, ErrorCode, Remedy, store};

use crate::cli::flags::usage;
use crate::cli::input::is_dash;

/// A log that is known to be writable, and that nothing has been written to yet.
pub struct LogFile {
    path: PathBuf,
    /// `None` for standard error.
    file: Option<File>,
}

fn is_same(one: &Path, other: &Path) -> bool {
    absolute(one).ok() == absolute(other).ok()
        || (one.is_file() && same_file::is_same_file(one, other).unwrap_or(false))
}

fn holds_something_else(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(Log::HEADING.len() as u64).read_to_end(&mut start);
    path.is_file() && File::open(path).and_then(read).is_ok_and(|count| count > 0) && start != Log::HEADING.as_bytes()
}

impl LogFile {
    /// A log replaces another, and any other file only if it is forced to.
    pub fn open(path: &Path, games: Option<&Path>, force: bool) -> Result<LogFile, Error> {
        if is_dash(path) {
            return Ok(LogFile { path: "standard error".into(), file: None });
        }
        if games.is_some_and(|games| is_same(path, games) || is_same(path, &store::beside(games, ".journal"))) {
            return Err(usage("--log and -o need the same file; give the log a name of its own"));
        }
        if store::is_gzip(path) {
            return Err(usage("a log is plain text, so that it can be followed as it grows; drop .gz").in_file(path));
        }
        if !force && holds_something_else(path) {
            return Err(ErrorCode::Exists
                .because("the file exists and is no log")
                .suggest(Remedy::Replace)
                .in_file(path));
        }
        let file = OpenOptions::new().append(true).create(true).open(path);
        Ok(LogFile { path: path.to_owned(), file: Some(file.map_err(|error| Error::from(error).in_file(path))?) })
    }

    pub fn start(&self, appends: bool) -> Result<Log, Error> {
        let start = || match &self.file {
            None => Log::new(Box::new(io::stderr())),
            Some(file) => {
                if !appends && self.path.is_file() {
                    File::create(&self.path)?;
                }
                Log::new(Box::new(file.try_clone()?))
            }
        };
        start().map_err(|error| self.failure(error))
    }

    pub fn failure(&self, error: io::Error) -> Error {
        Error::from(error).in_file(&self.path)
    }
}
