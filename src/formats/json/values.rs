//! The values under a game file's keys, and what is said of a wrong one.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::board::{Move, Size};
use crate::error::{Error, ErrorCode};
use crate::formats::notation::{Notation, Signs, Spelling, Written, hex_moves};
use crate::game::Object;

pub const FORMAT: &str = "gomoku/1";
/// `rule` is always written. This key repeats it if nobody stated it, and counts only while the two agree.
pub const ASSUMED_RULE: &str = "assumed_rule";

pub fn bad(message: impl Into<String>) -> Error {
    ErrorCode::Unreadable.because(message)
}

pub fn wrong(key: &str, json: &str, wanted: &str) -> Error {
    let found: String = json.chars().take(30).collect();
    bad(format!("`{key}` is {found}, but must be {wanted}"))
}

pub fn parse<'a, T: Deserialize<'a>>(key: &str, json: &'a str, wanted: &str) -> Result<T, Error> {
    // Other programs write a whole number as 3.0 or "3".
    let whole = json.trim_matches('"').trim_end_matches(".0");
    let as_whole = || whole.parse::<u32>().ok().and_then(|_| serde_json::from_str(whole).ok());
    serde_json::from_str(json).ok().or_else(as_whole).ok_or_else(|| wrong(key, json, wanted))
}

/// Removes a key and reads its value.
pub fn take<T: for<'a> Deserialize<'a>>(object: &mut Object, key: &str, wanted: &str) -> Result<Option<T>, Error> {
    let value = object.take(key).map(|json| parse(key, &json, wanted)).transpose()?;
    if object.get(key).is_some() { Err(bad(format!("`{key}` is given twice; keep one"))) } else { Ok(value) }
}

pub fn need<T: for<'a> Deserialize<'a>>(object: &mut Object, key: &str, wanted: &str) -> Result<T, Error> {
    take(object, key, wanted)?.ok_or_else(|| bad(format!("`{key}` is missing; it must be {wanted}")))
}

/// A string that borrows from the JSON where it can.
#[derive(Deserialize)]
struct Token<'a>(#[serde(borrow)] Cow<'a, str>);

pub fn moves(key: &str, json: &str) -> Result<Vec<Move>, Error> {
    let tokens: Vec<Token<'_>> = parse(key, json, "a list of points such as [\"h8\", \"i9\"]")?;
    let read = |(index, token): (usize, &Token<'_>)| {
        token.0.parse().map_err(|error| bad(format!("item {} of `{key}`: {error}", index + 1)))
    };
    tokens.iter().enumerate().map(read).collect()
}

/// Whether a list's first point is a pair of numbers.
pub fn is_numbers(json: &str) -> bool {
    json.trim_start_matches(['[', '"', '-']).starts_with(|letter: char| letter.is_ascii_digit())
}

/// Like [`moves`], for a list that another program may have written, with points such as `[7,7]` or in the user's notation.
pub fn listed_moves(key: &str, json: &str, signs: &mut Signs, size: Size) -> Result<Vec<Move>, Error> {
    if signs.given.is_none() && !is_numbers(json) {
        return moves(key, json);
    }
    let wanted = "a list of points such as [\"h8\", \"i9\"] or [[7, 7], [8, 6]]";
    let read = |item: &RawValue| {
        let text = &item.get().replace(['"', '[', ']'], "").replace(".0", "");
        let spelling = if item.get().starts_with('[') { Spelling::Bracketed } else { Spelling::Pair };
        let hex = || hex_moves(text).filter(|moves| moves.len() == 1 && signs.given == Some(Notation::Hex))?.pop();
        Written::parse_pair(text, spelling).or_else(hex).or_else(|| Some(Written::of(text.parse().ok()?, text)))
    };
    let written: Option<Vec<Written>> = parse::<Vec<&RawValue>>(key, json, wanted)?.into_iter().map(read).collect();
    signs.read(&written.ok_or_else(|| wrong(key, json, wanted))?, false, size)
}
