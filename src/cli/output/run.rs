//! The outputs of runs that can be interrupted. Resuming goes on only from exactly what the run wrote.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Destination, Output};
use crate::cli::flags::usage;
use crate::store::{self, Journal, Replay};
use crate::{Error, ErrorCode, Remedy};

/// Games that are written as they are played.
pub struct Ledger<'a> {
    /// Of a file, this is only the lock, which makes a step that would rewrite it wait.
    output: Output<'a>,
    journal: Option<Journal>,
    is_empty: bool,
}

impl<'a> Ledger<'a> {
    /// `started` are the terms of the run that is resumed, and `visit` hears the facts of the games that it left.
    pub fn open<Facts: DeserializeOwned>(
        to: Destination<'a>,
        (started, terms): (Option<Value>, Value),
        replay: Replay,
        visit: impl FnMut(Facts),
    ) -> Result<Ledger<'a>, Error> {
        let output = Output::hold(to)?;
        let open = |path| match (output.to.earlier(), started) {
            (Some(_), Some(started)) => {
                store::require_same(&started, &terms).and_then(|()| Journal::resume(path, replay, visit))
            }
            (Some(path), None) if path.metadata()?.len() > 0 => {
                let lacking = if replay == Replay::Exact { "manifest" } else { "journal" };
                let cause = format!("the file exists without the {lacking} that resuming needs; put that back");
                Err(ErrorCode::Exists.because(cause).suggest(Remedy::Restart))
            }
            _ => Journal::start(path, terms),
        };
        let journal = output.to.file().map(open).transpose().map_err(|error| output.to.placed(error))?;
        Ok(Ledger { is_empty: journal.as_ref().is_none_or(|journal| journal.length() == 0), output, journal })
    }

    /// Writes the header, unless an earlier run has.
    pub fn begin_with(&mut self, header: &[u8]) -> Result<(), Error> {
        if self.is_empty { self.append(header, None::<&()>) } else { Ok(()) }
    }

    pub fn append(&mut self, bytes: &[u8], facts: Option<&impl Serialize>) -> Result<(), Error> {
        match &mut self.journal {
            Some(journal) => journal.append(bytes, facts).map_err(|error| self.output.to.placed(error)),
            None => self.output.write(bytes).and_then(|()| self.output.flush()),
        }
    }

    /// Gives the length of the file. A run that `is_final` can never be made longer, and needs its journal no more.
    pub fn close(&self, is_final: bool) -> Result<u64, Error> {
        let Some(journal) = &self.journal else { return Ok(0) };
        let closed = journal.sync().and_then(|()| if is_final { journal.retire() } else { Ok(()) });
        closed.map(|()| journal.length()).map_err(|error| self.output.to.placed(error))
    }
}

impl Output<'_> {
    /// The file itself in place of its draft, for a log that is read as it grows. Standard error stands in for none.
    pub fn follow(&self, appends: bool) -> Result<Box<dyn Write + Send>, Error> {
        let Some(path) = &self.to.path else { return Ok(Box::new(io::stderr())) };
        let file = OpenOptions::new().write(true).create(true).append(appends).truncate(!appends).open(path);
        Ok(Box::new(file.map_err(|error| self.to.placed(error))?))
    }

    /// Refuses a log that could not be followed.
    pub fn require_plain(self) -> Result<Self, Error> {
        match self.to.path.as_deref().filter(|path| store::is_gzip(path)) {
            Some(path) => Err(usage("a log is plain text, to be followed as it grows; drop .gz").in_file(path)),
            None => Ok(self),
        }
    }
}

/// The state of a run that writes its output only at the end. Behind it stand its own checksum and that of the file
/// which the run set out to replace.
pub struct Checkpoint {
    /// `None` if the output is a stream.
    path: Option<PathBuf>,
    replaced: u32,
}

impl Checkpoint {
    /// Also gives the state to go on from.
    pub fn open(Output { to, .. }: &Output<'_>) -> Result<(Checkpoint, Option<Vec<u8>>), Error> {
        let (path, old) = (to.file().map(|file| store::beside(file, ".checkpoint")), to.file().map(fs::read));
        let replaced = old.and_then(Result::ok).map(|bytes| crc32fast::hash(&bytes));
        let refuse = |cause: &str, remedy: Remedy| Err(to.placed(ErrorCode::Exists.because(cause).suggest(remedy)));
        let is_intact = |state: &[u8], sums: &[u8; 8]| {
            sums.starts_with(&crc32fast::hash(state).to_le_bytes())
                && replaced.is_none_or(|replaced| sums.ends_with(&replaced.to_le_bytes()))
        };
        let state = match path.as_ref().filter(|path| path.exists() && !to.is_forced()) {
            None if to.earlier().is_some() => {
                return refuse("the file exists, and no run is unfinished", Remedy::Restart);
            }
            None => None,
            Some(_) if !to.resumes() => return refuse("a run is unfinished; go on with --resume", Remedy::Replace),
            Some(path) => {
                match fs::read(path).map_err(|error| Error::from(error).in_file(path))?.split_last_chunk::<8>() {
                    Some((state, sums)) if is_intact(state, sums) => Some(state.to_vec()),
                    _ => {
                        return refuse(
                            "the file or its checkpoint has been changed since the run stopped",
                            Remedy::Restart,
                        );
                    }
                }
            }
        };
        Ok((Checkpoint { path, replaced: replaced.unwrap_or(0) }, state))
    }

    pub fn save(&self, mut state: Vec<u8>) -> Result<(), Error> {
        state.extend([crc32fast::hash(&state), self.replaced].map(u32::to_le_bytes).concat());
        self.path.iter().try_for_each(|path| store::save(path, &state, true))
    }

    pub fn remove(self) {
        let _ = self.path.map(fs::remove_file);
    }
}
