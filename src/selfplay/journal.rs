//! A line for each game written, kept beside an unfinished dataset so that a run can find where it stopped.
//!
//! Each line holds a checksum of the game's bytes. So neither file needs syncing, and either may be torn.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::tally::Facts;
use crate::error::{Error, ErrorCode};

#[derive(Serialize, Deserialize)]
struct Entry {
    bytes: u64,
    checksum: u32,
    /// `None` for the header.
    facts: Option<Facts>,
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut sum = flate2::Crc::new();
    sum.update(bytes);
    sum.sum()
}

#[derive(Debug)]
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// The journal is also the lock that keeps two runs out of one file.
    pub fn open(output: &Path) -> Result<Journal, Error> {
        let path = crate::store::beside(output, ".journal");
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(ErrorCode::Io.because("another run is writing this file; wait for it, or choose another name"))
            }
            _ => Ok(Journal { file, path }),
        }
    }

    /// Visits the games that `output` holds whole, forgets the rest, and returns where they end.
    pub fn recover(&mut self, output: impl Read, mut visit: impl FnMut(&Facts)) -> io::Result<u64> {
        let (mut lines, mut output) = (BufReader::new(&self.file), BufReader::new(output));
        let (mut line, mut bytes, mut journal_end, mut output_end) = (Vec::new(), Vec::new(), 0, 0);
        while lines.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let Ok(entry) = serde_json::from_slice::<Entry>(&line) else { break };
            if output.by_ref().take(entry.bytes).read_to_end(&mut bytes)? as u64 != entry.bytes
                || checksum(&bytes) != entry.checksum
            {
                break;
            }
            entry.facts.iter().for_each(&mut visit);
            (journal_end, output_end) = (journal_end + line.len() as u64, output_end + entry.bytes);
            line.clear();
            bytes.clear();
        }
        self.file.set_len(journal_end)?;
        self.file.seek(SeekFrom::Start(journal_end))?;
        Ok(output_end)
    }

    pub fn note(&mut self, bytes: &[u8], facts: Option<Facts>) -> io::Result<()> {
        let mut line = serde_json::to_vec(&Entry { bytes: bytes.len() as u64, checksum: checksum(bytes), facts })?;
        line.push(b'\n');
        self.file.write_all(&line)
    }

    pub fn clear(&mut self) -> io::Result<()> {
        self.file.set_len(0)
    }

    pub fn remove(&self) -> io::Result<()> {
        std::fs::remove_file(&self.path)
    }
}
