//! The stream of records in one file, whatever its format.

use std::io::Read;

use encoding_rs::Encoding;

use super::detect::{Kind, detect};
use super::{Decoder, Text, c5, diagram, json, movelist, playok, psq, renjunet, sgf};
use crate::board::Size;
use crate::error::{Error, ErrorCode};
use crate::game::{Origin, Record};
use crate::rules::Rule;

const HEAD_BYTES: usize = 32 << 10;

/// What the user says about records that may not say it themselves.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    pub override_rule: Option<Rule>,
    pub encoding: Option<&'static Encoding>,
    /// The Gomocup judge puts the winner in the file's name.
    pub file_name: String,
}

impl Hints {
    /// An empty record with the size and rule that the file states, else those of the flags, else the defaults.
    pub(super) fn record(&self, size: Option<Size>, rule: Option<Rule>) -> Record {
        fn settle<T: Default>(stated: Option<T>, flag: Option<T>) -> (T, Origin) {
            let given = stated.map(|value| (value, Origin::Record)).or(flag.map(|value| (value, Origin::Flag)));
            given.unwrap_or((T::default(), Origin::Assumed))
        }
        let (size, size_origin) = settle(size, self.size);
        let (rule, rule_origin) =
            settle(rule.filter(|_| self.override_rule.is_none()), self.override_rule.or(self.rule));
        Record { size_origin, rule_origin, ..Record::new(size, rule) }
    }
}

enum Parser<'a> {
    Lines(Box<Text<'a>>, json::Stream),
    Xml(Box<renjunet::Database<'a>>),
}

/// Yields each game or the reason why it cannot be read; a damaged game costs only itself.
pub struct Reader<'a> {
    parser: Parser<'a>,
    kind: Kind,
    hints: Hints,
    games: usize,
    is_done: bool,
    /// The text above the first game.
    pub title: String,
}

fn no_game(what: &str) -> Error {
    let formats = "JSON, SGF, .psq, PlayOK text, RenjuNet XML, C5, a move list or a board diagram";
    ErrorCode::Unreadable.because(format!("{what}; give {formats}, or start a game with `gomoku new`"))
}

impl<'a> Reader<'a> {
    pub fn new(source: impl Read + 'a, hints: Hints) -> Result<Reader<'a>, Error> {
        let mut text = Text::new(Decoder::new(source, hints.encoding)?);
        let head = text.ahead(HEAD_BYTES);
        let is_pos = hints.file_name.to_ascii_lowercase().ends_with(".pos");
        let kind = match detect(head) {
            // The bytes of a short binary .pos can happen to spell a move, but its first byte is their count.
            _ if is_pos
                && head
                    .bytes()
                    .next()
                    .is_some_and(|count| count < b'A' && !count.is_ascii_whitespace() && !count.is_ascii_digit()) =>
            {
                None
            }
            kind => kind,
        };
        let Some(kind) = kind else {
            let is_empty = head.trim().is_empty();
            return Err(text.failure.unwrap_or_else(|| match is_empty {
                true => no_game("the input is empty"),
                false if is_pos => no_game("this is a binary .pos file, which gomoku does not read"),
                false => no_game("there is no game in this text"),
            }));
        };
        let parser = match kind {
            Kind::RenjuNet => Parser::Xml(Box::new(renjunet::Database::new(text))),
            _ => Parser::Lines(Box::new(text), json::Stream::default()),
        };
        Ok(Reader { parser, kind, hints, games: 0, is_done: false, title: String::new() })
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whether the games read so far stood in a JSON array.
    pub fn is_array(&self) -> bool {
        matches!(&self.parser, Parser::Lines(_, stream) if stream.has_array)
    }

    /// Text between and after the games read so far.
    pub fn loose_text(&self) -> &str {
        match &self.parser {
            Parser::Lines(text, _) => text.loose.trim(),
            Parser::Xml(_) => "",
        }
    }

    fn parse(&mut self) -> Option<Result<Record, Error>> {
        let (text, stream, hints) = match &mut self.parser {
            Parser::Xml(database) => return database.next(&self.hints),
            Parser::Lines(text, stream) => (text, stream, &self.hints),
        };
        let next = match self.kind {
            Kind::Json => stream.next(text, hints),
            Kind::Sgf => sgf::next(text, hints),
            Kind::Psq => psq::next(text, hints),
            Kind::PlayOk => playok::next(text, hints),
            Kind::C5 => c5::next(text, hints),
            Kind::Diagram => diagram::next(text, hints),
            Kind::Moves | Kind::RenjuNet => movelist::next(text, hints),
        };
        if self.games == 0 {
            self.title = std::mem::take(&mut text.loose).trim().to_owned();
        }
        // The game that a failed read cut short is not to be trusted.
        let is_affected = text.rest().is_empty() || !matches!(next, Some(Ok(_)));
        match text.failure.take_if(|_| is_affected) {
            Some(failure) => {
                self.is_done = true;
                Some(Err(failure))
            }
            None => next,
        }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = if self.is_done { None } else { self.parse() };
        self.is_done |= next.is_none();
        self.games += 1;
        next.or_else(|| (self.games == 1).then(|| Err(no_game(&format!("this {} holds no game", self.kind.name())))))
    }
}
