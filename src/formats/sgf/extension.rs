//! The root's `GX` property: the facts that SGF has no property for, as the JSON of a game file.
//!
//! Version 0.1.0 also copied there any text that held a control character, and the decisions of an opening. Such a
//! copy counts only while the standard property still says the same, so that an edit to that is never reverted.

use super::annotations::is_note_key;
use super::terms;
use crate::board::{ByColor, Color};
use crate::error::{Error, ErrorCode};
use crate::formats::json;
use crate::formats::notation::Signs;
use crate::formats::wording::iso_date;
use crate::game::{Object, Opening, OpeningRule, Origin, Problem, Record, Seat, Setup, Tree};
use crate::rules::{Reason, Rule};

pub struct Extension {
    pub rule: Option<Rule>,
    assumed_rule: Option<Rule>,
    facts: Record,
    choices: Option<Vec<Object>>,
}

fn is_copy_of(copy: &str, text: Option<&String>) -> bool {
    let plain = copy.chars().filter(|&letter| !letter.is_control() || matches!(letter, '\n' | '\t'));
    plain.eq(text.map_or("", String::as_str).chars())
}

fn has_property(key: &str) -> bool {
    terms::INFO.iter().any(|&(_, known)| known == key)
}

fn empty_setup() -> Option<Setup> {
    Some(Setup::new(ByColor::default(), Some(Color::Black)))
}

impl Extension {
    pub fn read(text: &str) -> Result<Extension, Error> {
        let mut object: Object = serde_json::from_str(text)
            .map_err(|_| ErrorCode::Unreadable.because("the GX property is not a JSON object; mend or remove it"))?;
        let mut facts = Record::default();
        let mut read = || {
            json::check_format(&mut object)?;
            ["size", "moves"].into_iter().for_each(|key| drop(object.take(key)));
            let (rule, assumed_rule) = (json::take_rule(&mut object)?, json::take_assumed_rule(&mut object));
            Ok((rule, assumed_rule, json::read_facts(std::mem::take(&mut object), &mut facts, &mut Signs::default())?))
        };
        let (rule, assumed_rule, choices) = read().map_err(|error: Error| error.at("in GX"))?;
        Ok(Extension { rule, assumed_rule, facts, choices })
    }

    pub fn apply(self, record: &mut Record) {
        let Extension { mut facts, choices, .. } = self;
        if let Some(rule) = self.assumed_rule.filter(|_| record.rule_origin == Origin::Assumed) {
            record.rule = rule;
        }
        // The stored reason is for a result that is gone if another program has changed `RE`.
        let stands = |read| facts.result.is_some_and(|stored| terms::result_text(stored) == terms::result_text(read));
        let is_bare = record.result.is_some_and(|read| read.reason == Reason::Unknown);
        let has_same_winner = record.result.map(|read| read.winner) == facts.result.map(|stored| stored.winner);
        if record.result.is_some_and(stands) || (is_bare && has_same_winner) {
            record.result = facts.result;
        } else {
            facts.unknown.remove("result");
        }
        if record.setup.is_none() && facts.setup == empty_setup() {
            record.setup = facts.setup;
        }
        for color in Color::BOTH {
            let copy = facts.players[color].take().filter(|copy| is_copy_of(copy, record.players[color].as_ref()));
            record.players[color] = copy.or(record.players[color].take());
        }
        facts.info.retain(|key, copy| {
            let text = record.info.get(key);
            !has_property(key) || is_copy_of(copy, text) || (key == "date" && iso_date(copy).as_ref() == text)
        });
        record.info.append(&mut facts.info);
        (record.undo, record.opening, record.unknown) = (facts.undo, facts.opening, facts.unknown);
        add_notes(record);
        if let Some(choices) = choices {
            if let Err(error) = json::read_choices(choices, record) {
                record.defect.get_or_insert(Problem::new(Some(0), &error.at("in GX")));
            }
            // The seats were copies of the players.
            seats_with_players(record).filter(|(_, name)| name.is_some()).for_each(|(seat, _)| seat.clear());
        }
    }
}

/// Moves the unknown keys of notes to their nodes.
fn add_notes(record: &mut Record) {
    for (node, json) in json::take_notes(record) {
        let Ok(mut note) = serde_json::from_str::<Object>(&json) else { continue };
        let annotations = record.tree.annotations_mut(node);
        let copy = note.take("comment").and_then(|json| serde_json::from_str::<String>(&json).ok());
        annotations.comment =
            copy.filter(|copy| is_copy_of(copy, annotations.comment.as_ref())).or(annotations.comment.take());
        note.0.retain(|(key, _)| !is_note_key(key));
        annotations.unknown.0.append(&mut note.0);
    }
}

/// Once the colours are known the names stand in `PB` and `PW`, and the seats are written blank.
pub fn name_seats(record: &mut Record) {
    seats_with_players(record)
        .filter(|(seat, _)| seat.is_empty())
        .for_each(|(seat, name)| *seat = name.unwrap_or_default());
}

fn seats_with_players(record: &mut Record) -> impl Iterator<Item = (&mut String, Option<String>)> {
    let names = seat_players(record);
    record.opening.as_mut().and_then(|opening| opening.seats.as_mut()).into_iter().flatten().zip(names)
}

fn seat_players(record: &Record) -> [Option<String>; 2] {
    let black = record.seat_of(Color::Black);
    let color = |seat: Seat| black.map(|black| if black == seat { Color::Black } else { Color::White });
    Seat::BOTH.map(|seat| record.players[color(seat)?].clone())
}

/// What the other properties of the root say, as a reader will take them.
pub struct Said {
    pub date: Option<String>,
    pub rule: Option<Rule>,
    pub reason: Option<Reason>,
    pub opening: Option<OpeningRule>,
}

/// The facts of `record` that its other properties do not hold.
pub fn unsaid(record: &Record, said: &Said) -> Object {
    let mut facts = Record { undo: record.undo, unknown: record.unknown.clone(), ..Record::default() };
    let has_keys = |section: &str| record.unknown.contains_key(section);
    let is_said =
        |reason: Reason| said.reason == Some(reason) || (reason.is_on_board() && said.reason == Some(Reason::Unknown));
    facts.result = record.result.filter(|outcome| !is_said(outcome.reason) || has_keys("result"));
    facts.setup = empty_setup().filter(|_| record.setup == empty_setup() || has_keys("setup"));
    facts.players = ByColor::from_fn(|color| record.players[color].clone().filter(String::is_empty));
    facts.info = record
        .info
        .iter()
        .filter(|&(key, text)| !has_property(key) || (key == "date" && said.date.as_ref() != Some(text)))
        .map(|(key, text)| (key.clone(), text.clone()))
        .collect();
    let is_implied =
        |opening: &Opening| Some(opening.rule) == said.opening && opening.seats.is_none() && !has_keys("opening");
    facts.opening = record.opening.clone().filter(|opening| !is_implied(opening));
    let seats = facts.opening.as_mut().and_then(|opening| opening.seats.as_mut()).into_iter().flatten();
    seats
        .zip(seat_players(record))
        .filter(|(seat, name)| Some(&**seat) == name.as_ref())
        .for_each(|(seat, _)| seat.clear());
    let (mut object, mut notes) = (Object::default(), Object::default());
    match record.rule_origin {
        Origin::Assumed if record.rule != Rule::default() => object.put(json::ASSUMED_RULE, &record.rule),
        Origin::Record | Origin::Flag if said.rule != Some(record.rule) => object.put("rule", &record.rule),
        _ => {}
    }
    json::put_setup(&mut object, &facts);
    json::put_result(&mut object, &facts);
    notes.put_object("0", &record.tree.annotations(Tree::ROOT).unknown);
    json::put_facts(&mut object, &facts, None, notes);
    object
}
