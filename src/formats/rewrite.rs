//! The update of a game file in place: game by game, under its lock, and with its line ends and the text between the
//! games kept.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::between::is_comment;
use super::{Format, Hints, JsonLayout, Kind, Reader, write_record};
use crate::error::{Error, ErrorCode, Remedy};
use crate::game::Record;
use crate::store::AtomicFile;

impl Kind {
    /// The format that holds all that a file of this kind does, if we write one.
    pub fn rewritten_as(self) -> Result<Format, Error> {
        match self {
            Kind::Json => Ok(Format::Json),
            Kind::Sgf => Ok(Format::Sgf),
            _ => Err(ErrorCode::Usage
                .because(format!("a {} is never rewritten in place", self.name()))
                .suggest(Remedy::Convert)),
        }
    }
}

impl Reader<'_> {
    /// Refuses text that may have been misread, which saving over its source would garble for good.
    pub fn require_certain_text(&self) -> Result<(), Error> {
        let refusal =
            |doubt| ErrorCode::Unreadable.because(format!("{doubt}, so saving could garble names and comments"));
        self.doubt().map_or(Ok(()), |doubt| Err(refusal(doubt).suggest(Remedy::NameEncoding)))
    }
}

/// Each game that is [read](Rewrite::read) must be [written](Rewrite::write) before the next. The file changes only on
/// [`Rewrite::commit`], and memory holds one game at a time.
pub struct Rewrite {
    path: PathBuf,
    draft: AtomicFile,
    reader: Reader<'static>,
    format: Format,
    /// Whether `format` is another than the file's.
    is_converted: bool,
    /// The text before the game in hand.
    between: String,
    is_at_line_start: bool,
}

impl Rewrite {
    /// Waits for other writers of `path`. With no `format`, the file keeps its own.
    pub fn begin(path: &Path, hints: Hints, format: Option<Format>) -> Result<Rewrite, Error> {
        // The draft is the lock, so it is begun before the file is opened.
        let draft = AtomicFile::begin(path, true)?;
        let reader = Reader::new(File::open(path)?, hints)?;
        let own = reader.kind().rewritten_as()?;
        let format = format.unwrap_or(own);
        if !format.is_lossless() {
            return Err(ErrorCode::Usage
                .because("only JSON and SGF are written in place; choose one of them")
                .suggest(Remedy::WriteElsewhere));
        }
        let (path, between) = (path.to_owned(), String::new());
        Ok(Rewrite { path, draft, reader, format, is_converted: format != own, between, is_at_line_start: true })
    }

    pub fn reader(&mut self) -> &mut Reader<'static> {
        &mut self.reader
    }

    /// The next game, or the reason why it cannot be read. After such a reason the file must not be committed.
    pub fn read(&mut self) -> Option<Result<Record, Error>> {
        let record = self.reader.next();
        self.between += &self.reader.take_between();
        if matches!(record, Some(Err(_))) {
            self.between.clear();
        }
        record
    }

    /// Puts `record` in the place of the game just read, laid out as that was.
    pub fn write(&mut self, record: &Record) -> Result<(), Error> {
        self.write_between()?;
        let layout =
            if self.reader.spans_lines() && !self.is_converted { JsonLayout::KeyPerLine } else { JsonLayout::OneLine };
        let text = write_record(record, self.format, layout)?;
        self.put(if self.is_converted { &text } else { text.trim_end() })
    }

    /// Replaces the file, once [`Rewrite::read`] has given `None`.
    pub fn commit(mut self) -> Result<(), Error> {
        self.reader.require_certain_text().map_err(|error| error.in_file(&self.path))?;
        self.write_between()?;
        self.put(if self.is_at_line_start { "" } else { "\n" })?;
        let Rewrite { path, draft, reader, .. } = self;
        // Windows cannot replace a file that is open.
        drop(reader);
        draft.commit().map_err(|error| error.in_file(&path))
    }

    fn write_between(&mut self) -> Result<(), Error> {
        let between = std::mem::take(&mut self.between);
        if !self.is_converted {
            return self.put(&between);
        }
        // An array's punctuation has no place in SGF, and JSON takes only marked notes between its games.
        let is_note = |line: &&str| {
            !line.trim_matches(|letter: char| letter.is_whitespace() || "[],".contains(letter)).is_empty()
        };
        for line in between.lines().filter(is_note) {
            self.put(&format!("{}{line}\n", if is_comment(line) { "" } else { "# " }))?;
        }
        Ok(())
    }

    fn put(&mut self, text: &str) -> Result<(), Error> {
        self.is_at_line_start = text.ends_with('\n') || (text.is_empty() && self.is_at_line_start);
        let text = if self.reader.has_crlf() { &text.replace('\n', "\r\n") } else { text };
        self.draft.write_all(text.as_bytes()).map_err(|error| Error::from(error).in_file(&self.path))
    }
}
