//! A file that grows by whole entries, and beside it a journal from which its run can go on.
//!
//! The journal announces each entry with its length and checksum. So neither file needs syncing, either may be torn,
//! and bytes that the run did not write are known for somebody else's. The caller holds the file's lock.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use flate2::read::{GzEncoder, MultiGzDecoder};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::name::{beside, is_gzip};
use crate::error::{Error, ErrorCode, Remedy};

#[derive(Serialize, Deserialize)]
struct Line<Facts> {
    bytes: u64,
    checksum: u32,
    facts: Option<Entry<Facts>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry<Facts> {
    /// The first entry: all that a resumed run must repeat.
    Terms(Value),
    Game(Facts),
}

/// What a resumed run writes in place of a torn entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replay {
    /// The same bytes, so those that are there are compared and kept.
    Exact,
    /// Another game, so the torn one is dropped.
    Different,
}

pub struct Journal {
    file: File,
    lines: File,
    path: PathBuf,
    /// Where the whole entries end in the file.
    length: u64,
}

fn journal_of(path: &Path) -> PathBuf {
    beside(path, ".journal")
}

impl Journal {
    /// The terms on which the run at `path` was started.
    pub fn terms(path: &Path) -> Option<Value> {
        let line = BufReader::new(File::open(journal_of(path)).ok()?).lines().next()?.ok()?;
        match serde_json::from_str::<Line<IgnoredAny>>(&line).ok()?.facts? {
            Entry::Terms(terms) => Some(terms),
            Entry::Game(_) => None,
        }
    }

    fn open(path: &Path, empties: bool) -> io::Result<Journal> {
        let open = |path: &Path| OpenOptions::new().read(true).write(true).create(true).truncate(empties).open(path);
        Ok(Journal { lines: open(&journal_of(path))?, file: open(path)?, path: path.to_owned(), length: 0 })
    }

    /// Empties the file.
    pub fn start(path: &Path, terms: Value) -> Result<Journal, Error> {
        let mut journal = Journal::open(path, true)?;
        journal.announce(&[], Some(Entry::<()>::Terms(terms)))?;
        Ok(journal)
    }

    /// Visits the games that the file holds whole, and goes on after them.
    pub fn resume<Facts: DeserializeOwned>(
        path: &Path,
        replay: Replay,
        mut visit: impl FnMut(Facts),
    ) -> Result<Journal, Error> {
        let mut journal = Journal::open(path, false)?;
        let (mut lines, mut file) = (BufReader::new(&journal.lines), BufReader::new(&journal.file));
        let (mut line, mut bytes, mut agreed) = (Vec::new(), Vec::new(), 0);
        while lines.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let Ok(entry) = serde_json::from_slice::<Line<Facts>>(&line) else { break };
            if (file.by_ref().take(entry.bytes).read_to_end(&mut bytes)? as u64) < entry.bytes {
                break;
            } else if crc32fast::hash(&bytes) != entry.checksum {
                return Err(journal.changed());
            } else if let Some(Entry::Game(facts)) = entry.facts {
                visit(facts);
            }
            (agreed, journal.length) = (agreed + line.len() as u64, journal.length + entry.bytes);
            line.clear();
            bytes.clear();
        }
        if replay == Replay::Different && journal.has_tail()? {
            // What an editor or a step leaves is whole.
            let is_whole = match is_gzip(path) {
                true => io::copy(&mut MultiGzDecoder::new(&bytes[..]), &mut io::sink()).is_ok(),
                false => bytes.ends_with(b"\n"),
            };
            if bytes.is_empty() || is_whole {
                return Err(journal.changed());
            }
            journal.file.set_len(journal.length)?;
        }
        journal.lines.set_len(agreed)?;
        journal.lines.seek(SeekFrom::Start(agreed))?;
        journal.file.seek(SeekFrom::Start(journal.length))?;
        Ok(journal)
    }

    fn has_tail(&self) -> io::Result<bool> {
        Ok(self.file.metadata()?.len() > self.length)
    }

    fn changed(&self) -> Error {
        let cause = format!(
            "the file has been changed since the run wrote it, so it is left as it is; \
             to go on, copy it and cut it back to its first {} bytes",
            self.length
        );
        ErrorCode::Exists.because(cause).suggest(Remedy::Restart)
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    fn announce(&mut self, bytes: &[u8], facts: Option<Entry<impl Serialize>>) -> io::Result<()> {
        let mut line =
            serde_json::to_vec(&Line { bytes: bytes.len() as u64, checksum: crc32fast::hash(bytes), facts })?;
        line.push(b'\n');
        self.lines.write_all(&line)
    }

    /// Adds a game with its `facts`, or with none a header.
    pub fn append(&mut self, bytes: &[u8], facts: Option<&impl Serialize>) -> Result<(), Error> {
        let (mut member, mut there) = (Vec::new(), Vec::new());
        if is_gzip(&self.path) {
            // Each entry is a gzip member of its own, so that the file is whole after any of them.
            GzEncoder::new(bytes, flate2::Compression::default()).read_to_end(&mut member)?;
        }
        let bytes = if member.is_empty() { bytes } else { &member };
        (&self.file).take(bytes.len() as u64).read_to_end(&mut there)?;
        let rest = bytes.strip_prefix(&there[..]).ok_or_else(|| self.changed())?;
        if let Err(error) = self.announce(bytes, facts.map(Entry::Game)).and_then(|()| self.file.write_all(rest)) {
            if !rest.is_empty() {
                // A full disk leaves whole entries only.
                let _ = self.file.set_len(self.length);
            }
            return Err(ErrorCode::Io.because(Error::from(error).to_string()).suggest(Remedy::Resume));
        }
        self.length += bytes.len() as u64;
        Ok(())
    }

    pub fn sync(&self) -> Result<(), Error> {
        Ok(self.file.sync_all()?)
    }

    /// Removes the journal of a run that has nothing left to add.
    pub fn retire(&self) -> Result<(), Error> {
        if self.has_tail()? { Err(self.changed()) } else { Ok(std::fs::remove_file(journal_of(&self.path))?) }
    }
}
