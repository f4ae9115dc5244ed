//! A JSON object to a record.

use std::borrow::Cow;

use serde::Deserialize;

use super::FORMAT;
use crate::board::{ByColor, Color, Move, Point, Size};
use crate::error::{Error, ErrorCode};
use crate::formats::text::excerpt;
use crate::formats::{Hints, sgf};
use crate::game::{Chosen, Note, Object, Opening, Record, Seat, Setup, UndoAllowance};
use crate::rules::{Outcome, Reason, Rule};

const KEYS: [&str; 11] =
    ["format", "size", "rule", "moves", "result", "setup", "players", "undo", "opening", "info", "notes"];

fn bad(message: impl Into<String>) -> Error {
    ErrorCode::Unreadable.because(message)
}

fn wrong(key: &str, json: &str, wanted: &str) -> Error {
    let found: String = json.chars().take(30).collect();
    bad(format!("`{key}` is {found}, but must be {wanted}"))
}

fn parse<'a, T: Deserialize<'a>>(key: &str, json: &'a str, wanted: &str) -> Result<T, Error> {
    // Other programs write a whole number as 3.0 or "3".
    let whole = json.trim_matches('"').trim_end_matches(".0");
    let as_whole = || whole.parse::<u32>().ok().and_then(|_| serde_json::from_str(whole).ok());
    serde_json::from_str(json).ok().or_else(as_whole).ok_or_else(|| wrong(key, json, wanted))
}

/// Removes a key and reads its value.
fn take<T: for<'a> Deserialize<'a>>(object: &mut Object, key: &str, wanted: &str) -> Result<Option<T>, Error> {
    let value = object.take(key).map(|json| parse(key, &json, wanted)).transpose()?;
    if object.get(key).is_some() { Err(bad(format!("`{key}` is given twice; keep one"))) } else { Ok(value) }
}

fn need<T: for<'a> Deserialize<'a>>(object: &mut Object, key: &str, wanted: &str) -> Result<T, Error> {
    take(object, key, wanted)?.ok_or_else(|| bad(format!("`{key}` is missing; it must be {wanted}")))
}

/// A string that borrows from the JSON where it can.
#[derive(Deserialize)]
struct Token<'a>(#[serde(borrow)] Cow<'a, str>);

fn moves(key: &str, json: &str) -> Result<Vec<Move>, Error> {
    let tokens: Vec<Token<'_>> = parse(key, json, "a list of points such as [\"h8\", \"i9\"]")?;
    let read = |(index, token): (usize, &Token<'_>)| {
        token.0.parse().map_err(|error| bad(format!("item {} of `{key}`: {error}", index + 1)))
    };
    tokens.iter().enumerate().map(read).collect()
}

pub fn from_object(mut object: Object, hints: &Hints) -> Result<Record, Error> {
    if let Some(key) = KEYS.iter().find(|&key| object.0.iter().filter(|(name, _)| name == key).count() > 1) {
        return Err(bad(format!("`{key}` is given twice; keep one")));
    }
    match take::<String>(&mut object, "format", "\"gomoku/1\"")?.as_deref() {
        None | Some(FORMAT) => {}
        Some(report) if report.starts_with("gomoku-report/") => {
            return Err(bad("this is a report, not a game; drop --json from the command that wrote it"));
        }
        Some(later) if later.starts_with("gomoku/") => {
            return Err(bad(format!(
                "the format {} is not known to this version, which reads {FORMAT}; upgrade gomoku",
                excerpt(later)
            )));
        }
        Some(other) => return Err(bad(format!("the format {} is not a game; give a {FORMAT} file", excerpt(other)))),
    }
    let size = object.take("size").map(|json| json.trim_matches('"').trim_end_matches(".0").parse::<Size>());
    let rule = object.take("rule").map(|json| json.trim_matches('"').parse::<Rule>());
    let size = size.transpose().map_err(|error| bad(error.to_string()))?;
    let mut record = hints.record(size, rule.transpose().map_err(|error| bad(error.to_string()))?);
    let listed = object
        .take("moves")
        .ok_or_else(|| bad("this object has no `moves`, so it is not a game; the least game is {\"moves\":[]}"))?;
    record.moves = moves("moves", &listed)?;
    type Section = fn(&mut Object, &mut Record) -> Result<(), Error>;
    let sections: [(&str, Section); 7] = [
        ("result", result),
        ("setup", setup),
        ("players", players),
        ("undo", undo),
        ("opening", opening),
        ("info", info),
        ("notes", notes),
    ];
    for (key, read) in sections {
        if let Some(mut section) = take::<Object>(&mut object, key, "an object")? {
            read(&mut section, &mut record).map_err(|error| error.at(format_args!("in `{key}`")))?;
            record.unknown.extend((!section.is_empty()).then_some((key, section)));
        }
    }
    record.unknown.extend((!object.is_empty()).then_some(("", object)));
    Ok(record)
}

fn result(section: &mut Object, record: &mut Record) -> Result<(), Error> {
    let winner = take(section, "winner", "\"black\", \"white\" or null")?;
    let reasons =
        "five, full-board, passes, foul, resign, time, illegal-move, agreement, move-limit, adjudicated or unknown";
    record.result = Some(Outcome { winner, reason: take(section, "reason", reasons)?.unwrap_or(Reason::Unknown) });
    Ok(())
}

fn setup(section: &mut Object, record: &mut Record) -> Result<(), Error> {
    let mut stones = ByColor::<Vec<Point>>::default();
    for color in Color::BOTH {
        let listed = section.take(color.name()).map_or(Ok(Vec::new()), |json| moves(color.name(), &json))?;
        stones[color] = listed
            .into_iter()
            .map(Move::point)
            .collect::<Option<_>>()
            .ok_or_else(|| bad("a pass is not a stone; remove it"))?;
    }
    record.setup = Some(Setup::new(stones, take(section, "to_move", "\"black\" or \"white\"")?));
    Ok(())
}

fn players(section: &mut Object, record: &mut Record) -> Result<(), Error> {
    record.players = ByColor { black: take(section, "black", "text")?, white: take(section, "white", "text")? };
    Ok(())
}

fn undo(section: &mut Object, record: &mut Record) -> Result<(), Error> {
    let (limit, used) = (need(section, "limit", "a whole number")?, take(section, "used", "a whole number")?);
    record.undo = Some(UndoAllowance { limit, used: used.unwrap_or(0) });
    Ok(())
}

fn opening(section: &mut Object, record: &mut Record) -> Result<(), Error> {
    let mut opening =
        Opening::new(need(section, "rule", "pro, long-pro, swap or swap2; a later version may know more")?);
    opening.seats =
        take::<[Option<String>; 2]>(section, "seats", "two names")?.map(|seats| seats.map(Option::unwrap_or_default));
    for mut unknown in take::<Vec<Object>>(section, "choices", "a list of objects")?.unwrap_or_default() {
        let number: u8 = need(&mut unknown, "seat", "1 or 2")?;
        let seat = Seat::BOTH
            .into_iter()
            .find(|seat| seat.number() == number)
            .ok_or_else(|| wrong("seat", &number.to_string(), "1 or 2"))?;
        let (ply, choice) =
            (need(&mut unknown, "ply", "a whole number")?, need(&mut unknown, "choice", "black, white or extend")?);
        opening.choices.push(Chosen { ply, seat, choice, unknown });
    }
    record.opening = Some(opening);
    Ok(())
}

/// Values that are not text stay among the unknown keys.
fn info(section: &mut Object, record: &mut Record) -> Result<(), Error> {
    section
        .0
        .retain(|(key, json)| serde_json::from_str(json).map(|text| record.info.insert(key.clone(), text)).is_err());
    Ok(())
}

/// Keys that are not a ply of this game stay among the unknown keys.
fn notes(section: &mut Object, record: &mut Record) -> Result<(), Error> {
    for (key, json) in std::mem::take(&mut section.0) {
        let is_new_ply =
            |ply: &usize| *ply <= record.moves.len() && ply.to_string() == key && !record.notes.contains_key(ply);
        let Some(ply) = key.parse().ok().filter(is_new_ply) else {
            section.put_text(&key, json);
            continue;
        };
        let mut unknown: Object = parse(&key, &json, "an object such as {\"comment\": \"…\"}")?;
        let comment = take(&mut unknown, "comment", "text")?;
        let marks: String = take(&mut unknown, "sgf", "text")?.unwrap_or_default();
        let properties = sgf::foreign_properties(&marks, ply)
            .ok_or_else(|| wrong("sgf", &marks, "SGF properties other than moves and set-up"))?;
        let variations: Vec<String> = take(&mut unknown, "variations", "a list of texts")?.unwrap_or_default();
        if let Some(broken) = variations.iter().find(|variation| !sgf::is_one_tree(variation)) {
            return Err(wrong("variations", broken, "whole SGF trees such as (;B[hh])"));
        }
        record.notes.insert(ply, Note { comment, properties, variations, unknown });
    }
    Ok(())
}
