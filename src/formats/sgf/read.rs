//! An SGF tree to a record.

use std::collections::HashMap;

use super::tree::{Item, RawProperty, items, property, unescaped};
use super::{overlay, scan, terms};
use crate::board::{ByColor, Color, Move, Point, Size};
use crate::error::{Error, ErrorCode};
use crate::formats::text::{excerpt, unreadable};
use crate::formats::{Hints, Text, json};
use crate::game::{Object, Origin, Problem, Property, Record, Setup};
use crate::rules::Rule;

const STONES: [&str; 5] = ["B", "W", "AB", "AW", "AE"];
/// Read into the record, and written from it.
const ROOT: [&str; 8] = ["FF", "GM", "CA", "SZ", "PB", "PW", "PL", "GX"];

fn bad(message: String) -> Error {
    ErrorCode::Unreadable.because(message)
}

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Option<Result<Record, Error>> {
    let line = scan::seek_tree(text).then_some(text.line)?;
    Some(scan::extent(text).map_err(|error| error.at(format_args!("line {line}"))).and_then(|length| {
        let record = from_tree(&text.rest()[..length], line, hints);
        text.advance(length);
        record
    }))
}

fn kept(raw: &RawProperty<'_>) -> Property {
    Property { name: raw.name.to_owned(), values: raw.values.iter().map(|&value| value.to_owned()).collect() }
}

/// Reads properties that a JSON file keeps for SGF. `None` if they are damaged or would change the game.
pub fn foreign_properties(mut text: &str, ply: usize) -> Option<Vec<Property>> {
    let mut properties = Vec::new();
    while !text.trim().is_empty() {
        let (raw, rest) = property(text.trim_start())?;
        if STONES.contains(&&*raw.id()) || (ply == 0 && ROOT.contains(&&*raw.id())) {
            return None;
        }
        properties.push(kept(&raw));
        text = rest;
    }
    Some(properties)
}

fn point(size: Size, value: &str) -> Result<Point, Error> {
    match value.trim().as_bytes() {
        letters @ [x, y] if letters.iter().all(u8::is_ascii_alphabetic) => {
            let offset = |letter: &u8| i32::from(letter.to_ascii_lowercase() - b'a');
            Ok(size.from_top(offset(x), offset(y)))
        }
        _ => value
            .parse()
            .map_err(|_| bad(format!("{} is not an SGF point; write two letters, such as hh", excerpt(value)))),
    }
}

/// A point, or a rectangle given by two corners.
fn points(size: Size, value: &str) -> Result<Vec<Point>, Error> {
    let (one, other) = value.split_once(':').unwrap_or((value, value));
    let (one, other) = (point(size, one)?, point(size, other)?);
    if let Some(outside) = [one, other].into_iter().find(|&corner| !size.contains(corner)) {
        return Ok(vec![outside]);
    }
    let span = |a: i32, b: i32| a.min(b)..=a.max(b);
    Ok(span(one.row(), other.row())
        .rev()
        .flat_map(|row| span(one.column(), other.column()).map(move |column| Point::new(column, row)))
        .collect())
}

/// A record being filled in, property by property.
struct Builder {
    record: Record,
    stones: ByColor<Vec<Point>>,
    first_mover: Option<Color>,
    overlay: Option<String>,
    /// Where each kept property of the current ply stands, so that a repeated one joins the first.
    places: HashMap<String, usize>,
}

pub(super) fn from_tree(tree: &str, line: usize, hints: &Hints) -> Result<Record, Error> {
    let items =
        items(tree).map_err(|(offset, message)| unreadable(line + tree[..offset].matches('\n').count(), message))?;
    from_items(&items, hints).map_err(|error| error.at(format_args!("line {line}")))
}

fn from_items(items: &[Item<'_>], hints: &Hints) -> Result<Record, Error> {
    let properties = || items.iter().filter_map(|item| if let Item::Property(raw) = item { Some(raw) } else { None });
    let before_moves = || properties().take_while(|raw| !matches!(&*raw.id(), "B" | "W"));
    let root = |id: &str| before_moves().find(|raw| raw.id() == id).map(RawProperty::text);
    let anywhere = |id: &str| properties().find(|raw| raw.id() == id).map(RawProperty::text);
    let size = anywhere("SZ").map(|size| size.parse::<Size>()).transpose().map_err(|error| bad(error.to_string()))?;
    let by_name = || root("GN").filter(|name| terms::names_renju_opening(name)).map(|_| Rule::Renju);
    let mut record = hints.record(size, anywhere("RU").and_then(|rule| terms::rule(&rule)).or_else(by_name));
    let ending = root("TE").unwrap_or_default();
    record.result = anywhere("RE").and_then(|result| terms::outcome(&result, &ending));
    record.omits_foul = !ending.is_empty();
    let mut builder =
        Builder { record, stones: ByColor::default(), first_mover: None, overlay: None, places: HashMap::new() };
    let mut plies_before = Vec::with_capacity(items.len());
    for item in items {
        plies_before.push(builder.record.moves.len());
        match item {
            _ if builder.record.defect.is_some() => {}
            Item::Property(raw) => builder.add(raw)?,
            Item::Variation(fork, text) => {
                builder.record.notes.entry(plies_before[*fork]).or_default().variations.push((*text).to_owned())
            }
        }
    }
    builder.finish(hints)
}

impl Builder {
    fn add(&mut self, raw: &RawProperty<'_>) -> Result<(), Error> {
        let (id, record) = (raw.id(), &mut self.record);
        let (ply, color) = (record.moves.len(), if id.ends_with('B') { Color::Black } else { Color::White });
        let info_key = terms::INFO.iter().find(|(name, _)| *name == id).map(|&(_, key)| key);
        match (&*id, info_key) {
            ("B" | "W", _) => return raw.values.iter().try_for_each(|value| self.play(color, value)),
            ("AB" | "AW" | "AE", _) => return self.set_up(&id, color, raw),
            ("C", _) => {
                raw.values.iter().for_each(|value| record.notes.entry(ply).or_default().add_comment(&unescaped(value)))
            }
            ("FF" | "GM" | "CA" | "SZ", _) => {}
            ("RU", _) if raw.text() == record.rule.name() => {}
            ("RE", _) if record.result.map(terms::result_text) == Some(raw.text()) => {}
            ("RE" | "RU", _) => record.notes.entry(0).or_default().properties.push(kept(raw)),
            ("PB" | "PW", _) => {
                record.players[color] =
                    Some(raw.text()).filter(|name| !name.is_empty()).or(record.players[color].take())
            }
            ("PL", _) if ply == 0 => {
                self.first_mover =
                    Some(if raw.text().trim().starts_with(['W', 'w', '2']) { Color::White } else { Color::Black })
            }
            ("GX", _) if ply == 0 => self.overlay = Some(raw.text()),
            (_, Some(key)) if ply == 0 && raw.values.len() == 1 && !record.info.contains_key(key) => {
                drop(record.info.insert(key.to_owned(), raw.text()))
            }
            _ => {
                let properties = &mut record.notes.entry(ply).or_default().properties;
                let place = *self.places.entry(raw.name.to_owned()).or_insert(properties.len());
                match properties.get_mut(place) {
                    Some(earlier) => earlier.values.extend(kept(raw).values),
                    None => properties.push(kept(raw)),
                }
            }
        }
        Ok(())
    }

    fn play(&mut self, color: Color, value: &str) -> Result<(), Error> {
        let (size, ply) = (self.record.size, self.record.moves.len());
        if ply == 0 {
            self.first_mover = Some(color);
        }
        if (self.first_mover == Some(color)) != ply.is_multiple_of(2) {
            self.refuse(format!("{color} moves twice running; add the missing move or a pass"));
        } else if self.record.defect.is_none() {
            let is_pass = matches!(value.trim(), "" | "pass") || (value == "tt" && size.side() < 20);
            let turn = if is_pass {
                Move::Pass
            } else {
                point(size, value).map_err(|error| error.at(format_args!("move {}", ply + 1)))?.into()
            };
            self.record.moves.push(turn);
            self.places.clear();
        }
        Ok(())
    }

    fn set_up(&mut self, id: &str, color: Color, raw: &RawProperty<'_>) -> Result<(), Error> {
        let size = self.record.size;
        for value in raw.values.iter().filter(|value| !value.trim().is_empty()) {
            let points = points(size, value)?;
            if !self.record.moves.is_empty() {
                self.refuse(
                    "stones are added or removed in mid-game; only a set-up before the first move can be followed"
                        .to_owned(),
                );
            } else if id == "AE" {
                Color::BOTH.into_iter().for_each(|color| self.stones[color].retain(|stone| !points.contains(stone)));
            } else if self.stones[color].len() <= size.area() {
                self.stones[color].extend(points);
            }
        }
        Ok(())
    }

    fn refuse(&mut self, message: String) {
        let ply = self.record.moves.len() + 1;
        self.record.defect.get_or_insert_with(|| Problem::at_move(ply, ErrorCode::OutOfTurn.because(message)));
    }

    fn finish(self, hints: &Hints) -> Result<Record, Error> {
        let mut record = self.record;
        if self.stones != ByColor::default() || self.first_mover == Some(Color::White) {
            record.setup = Some(Setup::new(self.stones, self.first_mover));
        }
        let Some(text) = self.overlay else { return Ok(record) };
        let changes: Object = serde_json::from_str(&text)
            .map_err(|_| bad("the GX property is not a JSON object; mend or remove it".to_owned()))?;
        let mut plain = json::to_object(&record);
        for (key, origin) in [("size", record.size_origin), ("rule", record.rule_origin)] {
            if origin != Origin::Record {
                plain.take(key);
            }
        }
        let merged = json::from_object(overlay::apply(plain, changes), hints).map_err(|error| error.at("in GX"))?;
        Ok(Record { omits_foul: record.omits_foul, defect: record.defect, ..merged })
    }
}
