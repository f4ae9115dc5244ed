//! The SQLite file: how it is told from others, made, and shared between threads and programs.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use rusqlite::ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, PermissionDenied, ReadOnly, SystemIoFailure};
use rusqlite::types::Value;
use rusqlite::{Connection, OpenFlags, Row, Transaction, TransactionBehavior};

use crate::error::{Error, ErrorCode};
use crate::rules::Key;

/// SQLite's `application_id`, and its `user_version`.
const APPLICATION: &[u8; 4] = b"GMKB";
const VERSION: u32 = 1;
/// The name of the book that ships with the program.
const BUILT_IN_NAME: &str = "built-in";
/// How long another program's write is waited for.
const PATIENCE: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfMissing {
    Refuse,
    Create,
}

#[derive(Debug)]
pub struct Book {
    /// `None` for the built-in one, whose tables are empty and forget what is put in them.
    pub path: Option<PathBuf>,
    connection: Mutex<Connection>,
    failure: OnceLock<Error>,
}

pub(super) fn damaged(what: impl std::fmt::Display) -> Error {
    ErrorCode::Unreadable.because(format!("the book is damaged ({what}); restore a copy, or make it again"))
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Error {
        let advice = match cause.sqlite_error_code() {
            Some(DiskFull | SystemIoFailure) => "free some space beside the book and in the temporary folder",
            Some(CannotOpen | PermissionDenied | ReadOnly) => {
                "check the path, and the permissions of the file and its folder"
            }
            Some(DatabaseBusy) => "wait for the other program that is writing it",
            _ => return damaged(cause),
        };
        ErrorCode::Io.because(format!("{cause}, and the book is as it was; {advice}"))
    }
}

/// Whether the file is a book of any version, by its first bytes.
pub fn is_book(head: &[u8]) -> bool {
    head.starts_with(b"SQLite format 3\0") && head.get(68..72) == Some(APPLICATION)
}

/// SQLite may write to a file that it merely opens, so the header is read without it.
fn require_ours(path: &Path, if_missing: IfMissing) -> Result<(), Error> {
    let mut head = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(100).read_to_end(&mut head)) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(error.into()),
        _ if head.is_empty() && if_missing == IfMissing::Create => return Ok(()),
        _ if head.is_empty() => {
            return Err(ErrorCode::Io.because("there is no book here; make one with `gomoku book add`"));
        }
        _ => {}
    }
    let refusal = match head.get(60..).and_then(<[u8]>::first_chunk).map(|&bytes| u32::from_be_bytes(bytes)) {
        _ if !is_book(&head) => "this is no book; name one that `gomoku book add` made, or a new file".to_owned(),
        Some(VERSION) => return Ok(()),
        other => format!("the book has version {}, and this program knows {VERSION}; upgrade it", other.unwrap_or(0)),
    };
    Err(ErrorCode::Unreadable.because(refusal))
}

fn furnish(connection: &mut Connection) -> Result<(), Error> {
    let is_new = |connection: &Connection| {
        connection.pragma_query_value(None, "user_version", |row| Ok(row.get::<_, u32>(0)? == 0))
    };
    if is_new(connection)? {
        let writing = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another program may have come first.
        if is_new(&writing)? {
            writing.pragma_update(None, "application_id", i32::from_be_bytes(*APPLICATION))?;
            writing.pragma_update(None, "user_version", VERSION)?;
            writing.execute_batch(include_str!("schema.sql"))?;
        }
        writing.commit()?;
    }
    Ok(())
}

fn connect(path: Option<&Path>, if_missing: IfMissing) -> Result<Connection, Error> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let mut connection = match path {
        // SQLite gives some relative names a meaning of their own.
        Some(path) => require_ours(path, if_missing)
            .and_then(|()| Ok(Connection::open_with_flags(std::path::absolute(path)?, flags)?))?,
        None => Connection::open_in_memory()?,
    };
    connection.busy_timeout(PATIENCE)?;
    furnish(&mut connection).map(|()| connection)
}

impl Book {
    pub fn open(path: &Path, if_missing: IfMissing) -> Result<Book, Error> {
        let file = Some(path).filter(|&path| path != Path::new(BUILT_IN_NAME));
        let connection = connect(file, if_missing).map_err(|error| error.in_file(path))?;
        Ok(Book { path: file.map(Path::to_owned), connection: Mutex::new(connection), failure: OnceLock::new() })
    }

    pub fn name(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(BUILT_IN_NAME))
    }

    pub fn require_writable(&self) -> Result<(), Error> {
        let refusal = || ErrorCode::Usage.because("the built-in book cannot be changed; name a file, such as my.book");
        self.path.as_ref().map(drop).ok_or_else(refusal)
    }

    /// The first failure so far. The search and the analyst go on without a book that fails, so their callers ask here.
    pub fn require_sound(&self) -> Result<(), Error> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Has SQLite look through every page.
    pub fn require_intact(&self) -> Result<(), Error> {
        let verdict =
            self.read(|reading| Ok(reading.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))?))?;
        if verdict == "ok" { Ok(()) } else { Err(damaged(verdict).in_file(self.name())) }
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T, Error>) -> Result<T, Error> {
        let done = work(&mut self.connection.lock().unwrap_or_else(PoisonError::into_inner));
        done.map_err(|error| self.failure.get_or_init(|| error.in_file(self.name())).clone())
    }

    /// Reads one state of the book, under one lock.
    pub(super) fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Error>) -> Result<T, Error> {
        self.with(
            |connection| if connection.is_autocommit() { work(&*connection.transaction()?) } else { work(connection) },
        )
    }

    /// Makes all the reads of `work` one, which spares each its lock. No other thread may write meanwhile.
    pub fn at_one_moment<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.with(|connection| Ok(connection.execute_batch("SAVEPOINT moment")?))?;
        let done = work();
        let released = self.with(|connection| Ok(connection.execute_batch("RELEASE moment")?));
        done.and_then(|done| released.map(|()| done))
    }

    /// Visits the rows of a query, under one lock.
    pub(super) fn each_row(
        &self,
        select: &str,
        mut visit: impl FnMut(Vec<Value>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.read(|reading| {
            let mut select = reading.prepare(select)?;
            let columns = 0..select.column_count();
            let cells = |row: &Row<'_>| columns.clone().map(|column| row.get(column)).collect();
            select.query_map([], cells)?.try_for_each(|cells| visit(cells?))
        })
    }

    /// The positions that a query selects, those with the fewest stones first.
    pub(super) fn keys(&self, select: &str) -> Result<Vec<Key>, Error> {
        let mut keys = Vec::new();
        self.each_row(select, |cells| match cells.into_iter().next() {
            Some(Value::Blob(bytes)) => {
                keys.push(Key(bytes.into()));
                Ok(())
            }
            _ => Err(damaged("a position is no blob")),
        })?;
        keys.sort_by_key(|key| key.0.len());
        Ok(keys)
    }

    /// Does all of `work` or none, after any other writer.
    pub(super) fn write<T>(&self, work: impl FnOnce(&Transaction<'_>) -> Result<T, Error>) -> Result<T, Error> {
        self.with(|connection| {
            let writing = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let done = work(&writing)?;
            Ok(writing.commit().map(|()| done)?)
        })
    }
}
