//! A line for each entry of a file, kept beside it so that a run can find where it stopped.
//!
//! Each line holds a checksum of the entry's bytes. So neither file needs syncing, and either may be torn.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorCode};

#[derive(Serialize, Deserialize)]
struct Line<Facts> {
    bytes: u64,
    checksum: u32,
    facts: Option<Facts>,
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut sum = flate2::Crc::new();
    sum.update(bytes);
    sum.sum()
}

fn path_for(output: &Path) -> PathBuf {
    crate::store::beside(output, ".journal")
}

/// How far a journal and its file agree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    journal: u64,
    pub output: u64,
    /// Whether the next entry is there at its full length, but with other bytes.
    pub is_altered: bool,
}

#[derive(Debug)]
pub struct Journal {
    file: File,
    path: PathBuf,
}

impl Journal {
    /// The journal is also the lock that keeps two runs out of one file.
    pub fn open(output: &Path) -> Result<Journal, Error> {
        let path = path_for(output);
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(ErrorCode::Io.because("another run is writing this file; wait for it, or choose another name"))
            }
            _ => Ok(Journal { file, path }),
        }
    }

    /// The facts of the first line, read without the lock.
    pub fn first<Facts: DeserializeOwned>(output: &Path) -> Option<Facts> {
        let line = BufReader::new(File::open(path_for(output)).ok()?).lines().next()?.ok()?;
        serde_json::from_str::<Line<Facts>>(&line).ok()?.facts
    }

    /// Visits the entries that `output` holds whole.
    pub fn read<Facts: DeserializeOwned>(&self, output: impl Read, mut visit: impl FnMut(Facts)) -> io::Result<Extent> {
        let (mut lines, mut output) = (BufReader::new(&self.file), BufReader::new(output));
        let (mut line, mut bytes, mut extent) = (Vec::new(), Vec::new(), Extent::default());
        while lines.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            let Ok(entry) = serde_json::from_slice::<Line<Facts>>(&line) else { break };
            let is_there = output.by_ref().take(entry.bytes).read_to_end(&mut bytes)? as u64 == entry.bytes;
            if !is_there || checksum(&bytes) != entry.checksum {
                return Ok(Extent { is_altered: is_there, ..extent });
            }
            entry.facts.into_iter().for_each(&mut visit);
            extent.journal += line.len() as u64;
            extent.output += entry.bytes;
            line.clear();
            bytes.clear();
        }
        Ok(extent)
    }

    /// Forgets the lines past `extent`.
    pub fn cut(&mut self, extent: Extent) -> io::Result<()> {
        self.file.set_len(extent.journal)?;
        self.file.seek(SeekFrom::Start(extent.journal)).map(drop)
    }

    pub fn note(&mut self, bytes: &[u8], facts: Option<impl Serialize>) -> io::Result<()> {
        let mut line = serde_json::to_vec(&Line { bytes: bytes.len() as u64, checksum: checksum(bytes), facts })?;
        line.push(b'\n');
        self.file.write_all(&line)
    }

    pub fn remove(&self) -> io::Result<()> {
        std::fs::remove_file(&self.path)
    }
}
