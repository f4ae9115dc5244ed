//! A file that grows by whole entries, with a journal of some facts about each.

use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::journal::{Extent, Journal};
use crate::error::{Error, ErrorCode, Remedy};
use crate::store::AtomicFile;

/// What to do about a file that is already there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// Leave it, and fail.
    Refuse,
    /// Start again in its place.
    Replace,
    /// Go on where its run stopped.
    Resume,
}

pub struct Ledger<Facts> {
    file: File,
    journal: Journal,
    /// Never committed. Holding it makes a step that would rewrite the file wait.
    _lock: AtomicFile,
    length: u64,
    facts: PhantomData<Facts>,
}

impl<Facts: Serialize + DeserializeOwned> Ledger<Facts> {
    /// Opens or makes the file, and changes nothing in it. Call [`Ledger::cut`] before appending.
    pub fn lock(path: &Path) -> Result<Ledger<Facts>, Error> {
        let (journal, lock) = (Journal::open(path)?, AtomicFile::begin(path, true)?);
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        Ok(Ledger { file, journal, _lock: lock, length: 0, facts: PhantomData })
    }

    pub fn first_facts(path: &Path) -> Option<Facts> {
        Journal::first(path)
    }

    /// Visits the entries that the file holds whole, and tells where they end.
    pub fn read(&self, visit: impl FnMut(Facts)) -> Result<Extent, Error> {
        Ok(self.journal.read(&self.file, visit)?)
    }

    /// Drops all that lies past `extent`, or with none everything.
    pub fn cut(&mut self, extent: Option<Extent>) -> Result<(), Error> {
        let extent = extent.unwrap_or_default();
        self.journal.cut(extent)?;
        self.length = extent.output;
        self.file.set_len(self.length)?;
        self.file.seek(SeekFrom::Start(self.length))?;
        Ok(())
    }

    /// The length of the whole entries in the file.
    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn append(&mut self, bytes: &[u8], facts: Option<&Facts>) -> Result<(), Error> {
        if let Err(error) = self.file.write_all(bytes).and_then(|()| self.journal.note(bytes, facts)) {
            // A full disk leaves whole entries only.
            let _ = self.file.set_len(self.length);
            return Err(ErrorCode::Io.because(Error::from(error).to_string()).suggest(Remedy::Resume));
        }
        self.length += bytes.len() as u64;
        Ok(())
    }

    pub fn sync(&self) -> Result<(), Error> {
        Ok(self.file.sync_all()?)
    }

    /// For a run that has nothing left to resume.
    pub fn remove_journal(self) -> Result<(), Error> {
        Ok(self.journal.remove()?)
    }
}
