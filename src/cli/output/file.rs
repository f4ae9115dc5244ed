//! An output that is written once: a file that is replaced whole or not at all, or standard output.

use std::io::Write;

use super::Destination;
use crate::Error;
use crate::cli::console::plain;
use crate::formats::Format;
use crate::render::{page_end, page_start};
use crate::store::AtomicFile;

pub struct Output<'a> {
    pub to: Destination<'a>,
    draft: Option<AtomicFile>,
    is_empty: bool,
}

impl<'a> Output<'a> {
    /// Call it before the work starts, so that a bad name costs nothing.
    pub fn open(to: Destination<'a>) -> Result<Output<'a>, Error> {
        Ok(Output { draft: to.lock(true)?, to, is_empty: true })
    }

    /// The same for a long run, which waits for no other.
    pub fn hold(to: Destination<'a>) -> Result<Output<'a>, Error> {
        Ok(Output { draft: to.lock(false)?, to, is_empty: true })
    }

    /// A page gets its frame around what is written.
    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        if std::mem::take(&mut self.is_empty) && self.to.format == Format::Html {
            self.write(page_start())?;
        }
        match &mut self.draft {
            Some(draft) => draft.write_all(bytes.as_ref()).map_err(|error| self.to.placed(error)),
            None if self.to.is_discarded() => Ok(()),
            None => self.to.console.write(bytes.as_ref()),
        }
    }

    /// Text for people, which keeps its colours only on a terminal.
    pub fn say(&mut self, styled: &str) -> Result<(), Error> {
        match self.draft.is_none() && !self.to.is_discarded() {
            true => self.to.console.say(styled),
            false => self.write(plain(styled)),
        }
    }

    pub fn flush(&mut self) -> Result<(), Error> {
        let Some(draft) = &mut self.draft else { return self.to.console.flush() };
        draft.flush().map_err(|error| self.to.placed(error))
    }

    /// Saves the file and says so, unless nothing was written or it would replace an input that was not all in order.
    pub fn commit(mut self) -> Result<bool, Error> {
        if self.is_empty || (!self.to.format.is_view() && self.to.spares_source()) {
            return Ok(false);
        }
        if self.to.format == Format::Html {
            self.write(page_end())?;
        }
        self.draft.map_or(Ok(()), AtomicFile::commit).map(|()| true).map_err(|error| self.to.placed(error))
    }
}
