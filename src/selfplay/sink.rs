//! Where a run's bytes go: a stream, or a file with its manifest and journal.

use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::journal::Journal;
use super::manifest::Manifest;
use super::tally::Facts;
use crate::error::{Error, ErrorCode};

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Replace,
    Resume,
}

pub enum Sink<'a> {
    Stream(Box<dyn Write + 'a>),
    File(PathBuf, Existing),
}

/// The seed of the run that was started at `output`, if one was.
pub fn stored_seed(output: &Path) -> Result<Option<u64>, Error> {
    Ok(Manifest::beside(output)?.map(|manifest| manifest.seed))
}

pub(super) struct Dataset {
    path: PathBuf,
    file: File,
    journal: Journal,
    /// The length of the whole games in the file.
    pub length: u64,
}

/// The manifest of an earlier run at `path` that this one may continue.
pub(super) fn earlier_run(path: &Path, existing: Existing, manifest: &Manifest) -> Result<Option<Manifest>, Error> {
    let Ok(length) = path.metadata().map(|found| found.len()) else { return Ok(None) };
    let exists = |advice: &str| {
        Err(ErrorCode::Exists
            .because(format!("the file exists{advice}, choose another name, or replace it with --force")))
    };
    match existing {
        Existing::Replace => Ok(None),
        Existing::Refuse => exists("; finish its run with --resume"),
        Existing::Resume => match Manifest::beside(path)? {
            None if length == 0 => Ok(None),
            None => exists(" without the manifest that --resume needs; put that back"),
            Some(earlier) if earlier.complete && length > earlier.bytes => {
                exists(" and has grown since its run finished; keep it as it is")
            }
            Some(earlier) => {
                crate::resume::require_same(&earlier.identity(), &manifest.identity()).map(|()| Some(earlier))
            }
        },
    }
}

impl Dataset {
    /// Opens the file after its last whole game if `resumes`, and else at its start.
    pub fn open(path: &Path, resumes: bool, manifest: &Manifest, visit: impl FnMut(&Facts)) -> Result<Dataset, Error> {
        let mut journal = Journal::open(path)?;
        if !resumes {
            journal.clear()?;
        }
        let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(!resumes).open(path)?;
        manifest.save(path)?;
        let length = journal.recover(&file, visit)?;
        file.set_len(length)?;
        file.seek(SeekFrom::Start(length))?;
        Ok(Dataset { path: path.to_owned(), file, journal, length })
    }

    pub fn append(&mut self, bytes: &[u8], facts: Option<Facts>) -> Result<(), Error> {
        if let Err(error) = self.file.write_all(bytes).and_then(|()| self.journal.note(bytes, facts)) {
            // A full disk leaves whole games only.
            let _ = self.file.set_len(self.length);
            return Err(ErrorCode::Io.because(format!("{}; then finish the run with --resume", Error::from(error))));
        }
        self.length += bytes.len() as u64;
        Ok(())
    }

    pub fn close(self, manifest: &Manifest) -> Result<(), Error> {
        self.file.sync_all()?;
        manifest.save(&self.path)?;
        if manifest.complete {
            self.journal.remove()?;
        }
        Ok(())
    }
}
