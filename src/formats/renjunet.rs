//! RenjuNet's XML database: tables of rules, players and tournaments, then games that refer to them.

use std::collections::HashMap;

use quick_xml::events::{BytesStart, Event};

use super::between::{remains_of, stray};
use super::text::{Metered, excerpt, unreadable};
use super::transcript::open_with;
use super::{Hints, Text};
use crate::board::{Color, Move, Size, parse_moves};
use crate::error::Error;
use crate::game::{OpeningRule, Record, Stated};
use crate::rules::{Outcome, Reason, Rule};

/// The most text kept from the tables. The real ones take a few megabytes.
const MOST_TABLE_BYTES: usize = 24 << 20;

type Attributes = HashMap<String, String>;

#[derive(Default)]
struct Entry {
    line: usize,
    attributes: Attributes,
    moves: Option<String>,
    info: String,
    /// The child element being read.
    child: Option<String>,
    /// The first thing that a RenjuNet game does not hold.
    fault: Option<String>,
}

impl Entry {
    fn enter(&mut self, child: &str) {
        match child {
            "move" if self.moves.is_none() => self.moves = Some(String::new()),
            // A remark may hold markup.
            _ if self.child.as_deref() == Some("info") => return,
            "info" => {}
            _ => _ = self.fault.get_or_insert(format!("an unexpected <{}>", child.escape_debug())),
        }
        self.child = Some(child.to_owned());
    }

    fn add(&mut self, text: &str) {
        match (self.child.as_deref(), &mut self.moves) {
            (Some("move"), Some(moves)) => moves.push_str(text),
            (Some(_), _) => self.info.push_str(text),
            (None, _) if text.trim().is_empty() => {}
            (None, _) => _ = self.fault.get_or_insert(format!("the loose text {}", excerpt(text))),
        }
    }
}

pub struct Database<'a> {
    xml: quick_xml::Reader<Metered<'a>>,
    /// Names by table and id, such as `player 17`.
    names: HashMap<String, Box<str>>,
    rules: HashMap<String, Rule>,
    table_bytes: usize,
    open: Option<Entry>,
    is_in_root: bool,
    /// In a game whose start tag is lost, which has been reported.
    is_in_remains: bool,
    is_done: bool,
}

fn unescaped(text: &str) -> String {
    quick_xml::escape::unescape(text).unwrap_or(text.into()).into_owned()
}

/// The attributes up to any that is damaged, and whether one is.
fn attributes(element: &BytesStart<'_>) -> (Attributes, bool) {
    let sound = element.attributes().map_while(Result::ok);
    let sound: Attributes = sound.map(|found| (found.key.as_ref().to_owned(), unescaped(&found.value))).collect();
    let is_damaged = element.attributes().nth(sound.len()).is_some();
    (sound, is_damaged)
}

fn opening_named(name: &str) -> Option<OpeningRule> {
    OpeningRule::named_in(name).or(name.eq_ignore_ascii_case("classic").then_some(OpeningRule::Rif))
}

/// `swap` has an `R` or a `-` for each chance. Both attributes may also hold free text, which states nothing.
fn stated(swap: &str, alt: &str) -> Stated {
    let swaps = swap.chars().map(|mark| matches!(mark, 'R' | 'r' | '-').then_some(mark != '-'));
    let offers = parse_moves(alt).ok().and_then(|moves| moves.into_iter().map(Move::point).collect());
    Stated { swaps: swaps.collect::<Option<_>>().unwrap_or_default(), offers: offers.unwrap_or_default() }
}

impl<'a> Database<'a> {
    pub fn new(text: Text<'a>) -> Database<'a> {
        let mut xml = quick_xml::Reader::from_reader(Metered::new(text));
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
            is_in_remains: false,
            is_done: false,
        }
    }

    pub fn text(&mut self) -> &mut Text<'a> {
        &mut self.xml.get_mut().text
    }

    pub fn doubt(&self) -> Option<super::Doubt> {
        self.xml.get_ref().text.doubt()
    }

    pub fn next(&mut self, hints: &Hints) -> Result<Option<Record>, Error> {
        let mut buffer = Vec::new();
        while !self.is_done {
            buffer.clear();
            if self.open.is_none() {
                self.xml.get_mut().spent = 0;
            }
            let line = self.text().line;
            match self.xml.read_event_into(&mut buffer) {
                Ok(Event::Start(element)) => self.enter(&element, line)?,
                Ok(Event::End(element)) => match (element.name().as_ref(), &mut self.open) {
                    ("game", None) if std::mem::take(&mut self.is_in_remains) => {}
                    ("game", None) => return Err(unreadable(line, "this </game> has no <game>; mend it")),
                    ("game", open) => return open.take().map(|entry| self.record(&entry, hints)).transpose(),
                    (name, Some(entry)) => _ = entry.child.take_if(|child| child == name),
                    (name, None) => self.is_in_root &= name != "database",
                },
                Ok(Event::Text(text)) => self.add(&text, line)?,
                Ok(Event::CData(text)) => self.add(&text, line)?,
                Ok(Event::GeneralRef(name)) => self.add(&unescaped(&format!("&{};", &*name)), line)?,
                Ok(Event::Eof) if self.is_in_root || self.open.is_some() => return Err(self.stop("it is cut short")),
                Ok(Event::Eof) => self.is_done = true,
                Ok(_) => {}
                Err(error) => return Err(self.stop(&error.to_string())),
            }
        }
        Ok(None)
    }

    fn enter(&mut self, element: &BytesStart<'_>, line: usize) -> Result<(), Error> {
        let (attributes, is_damaged) = attributes(element);
        match (element.name().as_ref(), &mut self.open) {
            ("game", open) => {
                let fault = is_damaged.then(|| "a damaged attribute".to_owned());
                let unclosed = open.replace(Entry { line, attributes, fault, ..Entry::default() });
                (self.xml.get_mut().spent, self.is_in_remains) = (0, false);
                return unclosed
                    .map_or(Ok(()), |entry| Err(unreadable(entry.line, "this <game> has no </game>; mend it")));
            }
            (child, Some(entry)) => entry.enter(child),
            ("move", None) => {
                self.is_in_remains = true;
                return Err(unreadable(line, "this <move> stands in no <game>; mend it"));
            }
            ("database", None) => self.is_in_root = true,
            (table, None) => self.remember(table, &attributes),
        }
        Ok(())
    }

    fn add(&mut self, text: &str, line: usize) -> Result<(), Error> {
        let mut strays =
            (line..).zip(text.lines()).filter_map(|(number, line)| Some(stray(number, line, remains_of(line)?)));
        match &mut self.open {
            Some(entry) => entry.add(text),
            None if self.is_in_remains => {}
            None => strays.next().map_or(Ok(()), Err)?,
        }
        Ok(())
    }

    fn stop(&mut self, fault: &str) -> Error {
        self.is_done = true;
        unreadable(self.text().line, format_args!("the XML is damaged ({fault}); mend it or download it again"))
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
        let (opening, stated) = (opening_named(named("rule", "rule")), stated(get("swap"), get("alt")));
        // Only Renju has offered fifth moves.
        let implied = (opening.is_some() || !stated.offers.is_empty()).then_some(Rule::Renju);
        let mut record = hints.record(Some(Size::default()), self.rules.get(get("rule")).copied().or(implied));
        let (Some(moves), None) = (&entry.moves, &entry.fault) else {
            let fault = entry.fault.as_deref().unwrap_or("no <move>");
            let advice = "the only XML that is read is RenjuNet's, with one <move> that lists the points";
            return Err(unreadable(entry.line, format_args!("this <game> has {fault}; {advice}")));
        };
        record.extend(parse_moves(moves).map_err(|error| unreadable(entry.line, error))?);
        if let Some(rule) = opening {
            open_with(&mut record, rule, &stated);
        }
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
            .chain(["id", "round", "alt", "swap", "btime", "wtime"].map(|key| (key, get(key))))
            .for_each(|(key, text)| record.inform(key, text));
        Ok(record)
    }
}
