//! RenjuNet's XML database: tables of rules, players and tournaments, then games that refer to them.

use std::collections::HashMap;
use std::io::{self, BufRead, Read};

use quick_xml::events::{BytesStart, Event};

use super::text::{MOST_GAME_BYTES, too_large, unreadable};
use super::{Hints, Text};
use crate::board::{Color, Size, parse_moves};
use crate::error::Error;
use crate::game::Record;
use crate::rules::{Outcome, Reason, Rule};

/// The most text kept from the tables. The real ones take a few megabytes.
const MOST_TABLE_BYTES: usize = 24 << 20;

/// Stops the XML reader from buffering one endless element.
struct Metered<'a> {
    text: Text<'a>,
    spent: usize,
    /// Bytes of `text` already handed out, which may end inside a character.
    taken: usize,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Metered<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.spent > MOST_GAME_BYTES {
            self.text.failure = Some(too_large());
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        Ok(&self.text.ahead(self.taken + 1).as_bytes()[self.taken..])
    }

    fn consume(&mut self, count: usize) {
        (self.spent, self.taken) = (self.spent + count, self.taken + count);
        if self.text.rest().is_char_boundary(self.taken) {
            self.text.advance(std::mem::take(&mut self.taken));
        }
    }
}

type Attributes = HashMap<String, String>;

#[derive(Default)]
struct Entry {
    line: usize,
    attributes: Attributes,
    moves: String,
    info: String,
}

pub struct Database<'a> {
    xml: quick_xml::Reader<Metered<'a>>,
    /// Names by table and id, such as `player 17`.
    names: HashMap<String, Box<str>>,
    rules: HashMap<String, Rule>,
    table_bytes: usize,
    open: Option<Entry>,
    is_in_root: bool,
    is_done: bool,
}

fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).unwrap_or(text.into()).into_owned()
}

fn attributes(element: &BytesStart<'_>) -> Attributes {
    let mut all = element.attributes();
    all.with_checks(false)
        .map_while(Result::ok)
        .map(|found| (found.key.as_ref().to_owned(), unescaped(&found.value)))
        .collect()
}

impl<'a> Database<'a> {
    pub fn new(text: Text<'a>) -> Database<'a> {
        let mut xml = quick_xml::Reader::from_reader(Metered { text, spent: 0, taken: 0 });
        let config = xml.config_mut();
        (
            config.check_end_names,
            config.allow_unmatched_ends,
            config.allow_dangling_amp,
            config.expand_empty_elements,
        ) = (false, true, true, true);
        Database {
            xml,
            names: HashMap::new(),
            rules: HashMap::new(),
            table_bytes: 0,
            open: None,
            is_in_root: false,
            is_done: false,
        }
    }

    pub fn next(&mut self, hints: &Hints) -> Option<Result<Record, Error>> {
        let (mut buffer, mut in_moves) = (Vec::new(), false);
        while !self.is_done {
            buffer.clear();
            if self.open.is_none() {
                self.xml.get_mut().spent = 0;
            }
            let line = self.xml.get_ref().text.line;
            let content = match self.xml.read_event_into(&mut buffer) {
                Ok(Event::Start(element)) if element.name().as_ref() == "game" => {
                    self.xml.get_mut().spent = 0;
                    match self.open.replace(Entry { line, attributes: attributes(&element), ..Entry::default() }) {
                        Some(unclosed) => {
                            return Some(Err(unreadable(unclosed.line, "this <game> has no </game>; mend it")));
                        }
                        None => continue,
                    }
                }
                Ok(Event::Start(element)) => {
                    in_moves = element.name().as_ref() == "move";
                    self.is_in_root |= element.name().as_ref() == "database";
                    self.remember(element.name().as_ref(), &attributes(&element));
                    continue;
                }
                Ok(Event::End(element)) => match self.open.take_if(|_| element.name().as_ref() == "game") {
                    Some(entry) => return Some(self.record(&entry, hints)),
                    None => {
                        self.is_in_root &= element.name().as_ref() != "database";
                        in_moves = false;
                        continue;
                    }
                },
                Ok(Event::Text(text)) => text.to_string(),
                Ok(Event::CData(text)) => text.to_string(),
                Ok(Event::GeneralRef(name)) => unescaped(&format!("&{};", &*name)),
                Ok(Event::Eof) => {
                    return self.stop((self.is_in_root || self.open.is_some()).then(|| "it is cut short".to_owned()));
                }
                Ok(_) => continue,
                Err(error) => return self.stop(Some(error.to_string())),
            };
            if let Some(entry) = &mut self.open {
                if in_moves { &mut entry.moves } else { &mut entry.info }.push_str(&content);
            }
        }
        None
    }

    fn stop(&mut self, fault: Option<String>) -> Option<Result<Record, Error>> {
        self.is_done = true;
        let text = &mut self.xml.get_mut().text;
        let damage = fault.map(|fault| {
            unreadable(text.line, format_args!("the XML is damaged ({fault}); mend it or download it again"))
        });
        text.failure.take().or(damage).map(Err)
    }

    fn remember(&mut self, table: &str, attributes: &Attributes) {
        let get = |name: &str| attributes.get(name).map_or("", |value| value.trim());
        if !matches!(table, "rule" | "player" | "tournament") || self.table_bytes > MOST_TABLE_BYTES {
            return;
        }
        let (key, name) = (format!("{table} {}", get("id")), format!("{} {}", get("name"), get("surname")));
        self.table_bytes += key.len() + name.len() + 128;
        let rule = match get("category") {
            "1" => Some(Rule::Renju),
            "2" if name.to_lowercase().contains("freestyle") => Some(Rule::Freestyle),
            "2" => Some(Rule::Standard),
            _ => None,
        };
        self.rules.extend(rule.filter(|_| table == "rule").map(|rule| (get("id").to_owned(), rule)));
        self.names.insert(key, name.trim().into());
    }

    fn record(&self, entry: &Entry, hints: &Hints) -> Result<Record, Error> {
        let get = |name: &str| entry.attributes.get(name).map_or("", |value| value.trim());
        let named = |table: &str, key: &str| self.names.get(&format!("{table} {}", get(key))).map_or("", |name| name);
        let mut record = hints.record(Some(Size::default()), self.rules.get(get("rule")).copied());
        record.extend(parse_moves(&entry.moves).map_err(|error| unreadable(entry.line, error))?);
        for color in Color::BOTH {
            record.players[color] = Some(named("player", color.name()).to_owned()).filter(|name| !name.is_empty());
        }
        let winners = [(1.0, Some(Color::Black)), (0.5, None), (0.0, Some(Color::White))];
        let winner = winners.into_iter().find(|&(score, _)| get("bresult").parse() == Ok(score));
        record.result = winner.map(|(_, winner)| Outcome { winner, reason: Reason::Unknown });
        let facts =
            [("event", named("tournament", "tournament")), ("rules", named("rule", "rule")), ("comment", &entry.info)];
        facts
            .into_iter()
            .chain(["id", "round", "alt", "swap"].map(|key| (key, get(key))))
            .for_each(|(key, text)| record.inform(key, text));
        Ok(record)
    }
}
