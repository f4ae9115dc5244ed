//! The stream of records in one file, whatever its format.

use std::io::{BufRead, Read};

use super::decode::{read_failure, unzipped};
use super::detect::{Kind, declared_encoding, detect, refuse_foreign};
use super::notation::Signs;
use super::{
    Decoder, Doubt, Hints, Text, bdt, binary, c5, diagram, json, movelist, playok, psq, renjunet, renlib, sgf, table,
};
use crate::error::{Error, ErrorCode, Remedy};
use crate::game::{Object, Record};

/// What a format that is read line by line remembers between games.
struct Memory {
    json: json::Stream,
    psq: psq::Games,
    list: movelist::List,
}

enum Parser<'a> {
    Lines(Box<Text<'a>>, Memory),
    Xml(Box<renjunet::Database<'a>>),
    Table(Box<table::Table<'a>>),
    /// A file that was read whole: its record until that is yielded, and what there is to say of it.
    Binary(Option<Box<Record>>, Option<Doubt>, Vec<Error>),
}

/// Yields each game or the reason why it cannot be read; a damaged game costs only itself.
pub struct Reader<'a> {
    parser: Parser<'a>,
    kind: Kind,
    hints: Hints,
    /// A fault in the text above the first game.
    early_fault: Option<Error>,
    has_yielded: bool,
    is_done: bool,
}

fn no_game(what: &str) -> Error {
    let formats = "JSON, SGF, .psq, .lib, .bdt, PlayOK text, RenjuNet XML, C5, a move list, a table with a moves column or a board diagram";
    ErrorCode::Unreadable.because(format!("{what}; give {formats}")).suggest(Remedy::StartGame)
}

impl<'a> Reader<'a> {
    pub fn new(source: impl Read + Send + 'a, hints: Hints) -> Result<Reader<'a>, Error> {
        let mut bytes = unzipped(source)?;
        let head = bytes.fill_buf().map_err(read_failure)?;
        if let Some(kind) = binary::detect(head, &hints) {
            let renlib::Loaded { record, doubt, warning } = binary::load(bytes, kind, &hints)?;
            let parser =
                Parser::Binary(Some(Box::new(record)), doubt, warning.into_iter().map(super::text::warning).collect());
            return Ok(Reader { parser, kind, hints, early_fault: None, has_yielded: false, is_done: false });
        }
        refuse_foreign(head, hints.encoding.is_some())?;
        let declared = declared_encoding(head);
        let mut text = Text::new(Decoder::of(bytes, hints.encoding, declared)?);
        text.is_live = hints.is_live;
        let Some(kind) = detect(&mut text, &hints) else {
            let what =
                if text.rest().trim().is_empty() { "the input is empty" } else { "there is no game in this text" };
            return Err(text.failure.unwrap_or_else(|| no_game(what)));
        };
        let mut early_fault = None;
        let parser = match kind {
            Kind::RenjuNet => Parser::Xml(Box::new(renjunet::Database::new(text))),
            Kind::Table => {
                early_fault = table::seek_header(&mut text).err();
                let delimiter = text.peek_line().and_then(table::delimiter).unwrap_or(b',');
                Parser::Table(Box::new(table::Table::new(text, delimiter, &hints)))
            }
            _ => {
                let list = movelist::List::new(Signs::new(hints.notation), hints.lines);
                Parser::Lines(Box::new(text), Memory { json: Default::default(), psq: Default::default(), list })
            }
        };
        Ok(Reader { parser, kind, hints, early_fault, has_yielded: false, is_done: false })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether the game just yielded was JSON laid out on several lines.
    pub(super) fn spans_lines(&self) -> bool {
        matches!(&self.parser, Parser::Lines(_, memory) if memory.json.spans_lines)
    }

    /// The top-level keys of the game just refused, as far as they could be read.
    pub fn refused_keys(&self) -> Option<&Object> {
        if let Parser::Lines(_, memory) = &self.parser { Some(&memory.json.refused) } else { None }
    }

    /// Whether the lines end as Windows ends them.
    pub(super) fn has_crlf(&self) -> bool {
        matches!(&self.parser, Parser::Lines(text, _) if text.has_crlf == Some(true))
    }

    fn text(&mut self) -> Option<&mut Text<'a>> {
        match &mut self.parser {
            Parser::Lines(text, _) => Some(text),
            Parser::Xml(database) => Some(database.text()),
            Parser::Table(table) => Some(table.text()),
            Parser::Binary(..) => None,
        }
    }

    /// The text that stood before the game just yielded or, after the last, at the end. It is whole in JSON and SGF.
    pub fn take_between(&mut self) -> String {
        self.text().map(|text| std::mem::take(&mut text.between)).unwrap_or_default()
    }

    /// The places read since the last call that could have been read in another way.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        match &mut self.parser {
            Parser::Binary(_, _, warnings) => std::mem::take(warnings),
            _ => self.text().map(|text| std::mem::take(&mut text.warnings)).unwrap_or_default(),
        }
    }

    /// Why the names and comments read so far must not be saved over their source.
    pub fn doubt(&self) -> Option<Doubt> {
        match &self.parser {
            Parser::Lines(text, _) => text.doubt(),
            Parser::Xml(database) => database.doubt(),
            Parser::Table(table) => table.doubt(),
            Parser::Binary(_, doubt, _) => *doubt,
        }
    }

    fn parse(&mut self) -> Result<Option<Record>, Error> {
        self.early_fault.take().map_or(Ok(()), Err)?;
        let (text, memory, hints) = match &mut self.parser {
            Parser::Xml(database) => return database.next(&self.hints),
            Parser::Table(table) => return table.next(&self.hints),
            Parser::Binary(record, ..) => return Ok(record.take().map(|record| *record)),
            Parser::Lines(text, memory) => (text, memory, &self.hints),
        };
        match self.kind {
            Kind::Json => memory.json.next(text, hints).transpose(),
            Kind::Sgf if !text.seek_tree()? => Ok(None),
            Kind::Sgf => sgf::next(text, hints).transpose(),
            Kind::Psq => memory.psq.next(text, hints),
            Kind::PlayOk => playok::next(text, hints),
            Kind::Bdt => bdt::next(text, hints),
            Kind::C5 => c5::next(text, hints),
            Kind::Diagram => diagram::next(text, hints),
            _ => memory.list.next(text, hints),
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        if let Some(text) = self.text() {
            text.between.clear();
            text.warnings.clear();
        }
        let next = self.parse().transpose();
        // In the wrong encoding a bracket can pass for the second byte of a character.
        let is_suspect = |error: &Error| {
            error.code() == ErrorCode::Unreadable
                && matches!(self.doubt(), Some(Doubt::Guessed(guess)) if !guess.is_single_byte())
        };
        let advised = |error: Error| if is_suspect(&error) { error.suggest(Remedy::NameEncoding) } else { error };
        let next = next.map(|record| record.map_err(advised));
        // The game that a failed read cut short is not to be trusted.
        let is_affected = |text: &&mut Text<'_>| text.rest().is_empty() || !matches!(next, Some(Ok(_)));
        let failure = self.text().filter(is_affected).and_then(|text| text.failure.take());
        self.is_done = failure.is_some() || next.is_none();
        let is_first = !std::mem::replace(&mut self.has_yielded, true);
        let is_empty = || is_first.then(|| Err(no_game(&format!("this {} holds no game", self.kind.name()))));
        failure.map(Err).or(next).or_else(is_empty)
    }
}
