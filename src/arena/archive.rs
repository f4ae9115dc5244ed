//! Where a match's games go. A file is locked, and has a journal from which the match can be resumed.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CrossTable, GameResult, Match, Played};
use crate::error::{Error, ErrorCode, Remedy};
use crate::formats::{Format, JsonLayout, write_record};
use crate::resume::{Existing, Ledger, Sink, require_same};
use crate::store;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Entry {
    /// The first entry: all that a resumed match must repeat.
    Terms(Value),
    Game(GameResult),
    /// The run ended in order, so any bytes past this point are somebody else's.
    Closed,
    Resumed,
}

enum Target {
    Stream(Box<dyn Write>),
    File(PathBuf, Box<Ledger<Entry>>),
}

pub struct Archive {
    target: Target,
    format: Format,
    is_gzip: bool,
}

fn stored_terms(path: &Path) -> Option<Value> {
    match Ledger::first_facts(path).filter(|_| path.exists())? {
        Entry::Terms(terms) => Some(terms),
        _ => None,
    }
}

fn exists(state: &str) -> Error {
    ErrorCode::Exists.because(format!("the file exists{state}"))
}

fn is_empty(path: &Path) -> bool {
    path.metadata().map_or(true, |found| found.len() == 0)
}

fn open_file(path: &Path, existing: Existing, terms: Value, table: &mut CrossTable) -> Result<Ledger<Entry>, Error> {
    let stored = stored_terms(path);
    match (existing, &stored) {
        (Existing::Refuse, Some(_)) => return Err(exists("").suggest(Remedy::Resume).suggest(Remedy::Replace)),
        (Existing::Refuse, None) if path.exists() => return Err(store::exists_error()),
        (Existing::Resume, Some(stored)) => require_same(stored, &terms)?,
        (Existing::Resume, None) if !is_empty(path) => {
            return Err(exists(" without the journal that resuming needs; put that back").suggest(Remedy::Restart));
        }
        _ => {}
    }
    let mut ledger = Ledger::lock(path)?;
    if existing == Existing::Resume && stored.is_some() {
        take_over(&mut ledger, path, table)?;
    } else if existing == Existing::Replace || is_empty(path) {
        ledger.cut(None)?;
        ledger.append(&[], Some(&Entry::Terms(terms)))?;
    } else {
        // Another writer came between the look and the lock.
        return Err(store::exists_error());
    }
    Ok(ledger)
}

/// Counts the games that the file holds whole, and drops a torn one after them.
fn take_over(ledger: &mut Ledger<Entry>, path: &Path, table: &mut CrossTable) -> Result<(), Error> {
    let mut may_be_torn = false;
    let extent = ledger.read(|entry| {
        may_be_torn = matches!(entry, Entry::Game(_) | Entry::Resumed);
        if let Entry::Game(result) = entry {
            table.add(result);
        }
    })?;
    if extent.is_altered || (!may_be_torn && path.metadata()?.len() > extent.output) {
        return Err(exists(" and has been changed since the match wrote it; keep it as it is").suggest(Remedy::Restart));
    }
    ledger.cut(Some(extent))?;
    ledger.append(&[], Some(&Entry::Resumed))
}

impl Archive {
    /// The seed of the match that was started at `path`, if one was.
    pub fn stored_seed(path: &Path) -> Option<u64> {
        stored_terms(path)?["seed"].as_u64()
    }

    /// The games that a resumed file holds are added to `table`.
    pub fn open(sink: Sink, format: Format, arranged: &Match, table: &mut CrossTable) -> Result<Archive, Error> {
        let mut terms = arranged.terms();
        terms["format"] = format!("{format:?}").to_lowercase().into();
        match sink {
            _ if format == Format::Lib => Err(Format::one_piece_only()),
            Sink::Stream(stream) => Ok(Archive { target: Target::Stream(stream), format, is_gzip: false }),
            Sink::File(path, existing) => {
                let ledger = open_file(&path, existing, terms, table).map_err(|error| error.in_file(&path))?;
                Ok(Archive { is_gzip: store::is_gzip(&path), target: Target::File(path, Box::new(ledger)), format })
            }
        }
    }

    pub fn add(&mut self, Played { record, result }: &Played) -> Result<(), Error> {
        let text = write_record(record, self.format, JsonLayout::OneLine)?.into_bytes();
        let bytes = if self.is_gzip { store::gzipped(&text) } else { text };
        match &mut self.target {
            Target::Stream(stream) => Ok(stream.write_all(&bytes).and_then(|()| stream.flush())?),
            Target::File(path, ledger) => {
                ledger.append(&bytes, Some(&Entry::Game(result.clone()))).map_err(|error| error.in_file(path))
            }
        }
    }

    pub fn close(self) -> Result<(), Error> {
        let Target::File(path, mut ledger) = self.target else { return Ok(()) };
        ledger.sync().and_then(|()| ledger.append(&[], Some(&Entry::Closed))).map_err(|error| error.in_file(&path))
    }
}
