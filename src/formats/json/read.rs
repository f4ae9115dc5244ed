//! A JSON object to a record.

use super::notes;
use super::values::{ASSUMED_RULE, FORMAT, bad, is_numbers, listed_moves, need, take};
use crate::board::{ByColor, Color, Move, Point, Size};
use crate::error::{Error, Remedy};
use crate::formats::Hints;
use crate::formats::notation::Signs;
use crate::formats::text::excerpt;
use crate::game::{Object, Opening, OpeningRule, Origin, Record, Setup, UndoAllowance};
use crate::rules::{Outcome, Reason, Rule};

const KEYS: [&str; 11] =
    ["format", "size", "rule", "moves", "result", "setup", "players", "undo", "opening", "info", "notes"];

pub fn from_object(mut object: Object, hints: &Hints) -> Result<Record, Error> {
    if let Some(key) = KEYS.iter().find(|&key| object.0.iter().filter(|(name, _)| name == key).count() > 1) {
        return Err(bad(format!("`{key}` is given twice; keep one")));
    }
    let is_ours = object.get("format").is_some();
    check_format(&mut object)?;
    let size = object.take("size").map(|json| json.trim_matches('"').trim_end_matches(".0").parse::<Size>());
    let size = size.transpose().map_err(|error| bad(error.to_string()))?;
    let (rule, assumed) = (take_rule(&mut object)?, take_assumed_rule(&mut object));
    let mut record = hints.record(size, rule.filter(|_| rule != assumed));
    if let Some(rule) = rule.filter(|_| record.rule_origin == Origin::Assumed) {
        record.rule = rule;
    }
    let listed = object
        .take("moves")
        .ok_or_else(|| bad("this object has no `moves`, so it is not a game; the least game is {\"moves\":[]}"))?;
    // What gomoku has written is in letters, whatever its source was in.
    let mut signs = Signs::new(hints.notation.filter(|_| !is_ours || is_numbers(&listed)));
    record.extend(listed_moves("moves", &listed, &mut signs, record.size)?);
    let choices = read_facts(object, &mut record, &mut signs)?;
    notes::read_choices(choices.unwrap_or_default(), &mut record).map_err(|error| error.at("in `opening`"))?;
    notes::read_notes(&mut record).map_err(|error| error.at("in `notes`"))?;
    Ok(record)
}

/// Warnings about unknown keys that were probably meant as ours, such as `Rule` or `board_size`.
pub fn misspelled_keys(record: &Record) -> impl Iterator<Item = String> {
    let keys = record.unknown.iter().flat_map(|(&section, keys)| keys.0.iter().map(move |(key, _)| (section, key)));
    keys.filter(|(_, key)| !key.starts_with("x-")).filter_map(|(section, key)| {
        let meant = match (section, key.to_lowercase().replace(['_', '-', ' '], "").as_str()) {
            ("", "rule" | "rules" | "ruleset") if record.rule_origin == Origin::Assumed => "rule",
            ("", "size" | "boardsize") if record.size_origin == Origin::Assumed => "size",
            ("", "setup") => "setup",
            ("", "result") => "result",
            ("setup" | "players", "black") => "black",
            ("setup" | "players", "white") => "white",
            ("setup", "tomove") => "to_move",
            _ => return None,
        };
        Some(format!("the key {} is kept but not read; write `{meant}` if that is meant", excerpt(key)))
    })
}

pub fn check_format(object: &mut Object) -> Result<(), Error> {
    match take::<String>(object, "format", "\"gomoku/1\"")?.as_deref() {
        None | Some(FORMAT) => Ok(()),
        Some(report) if report.starts_with("gomoku-report/") => {
            Err(bad("this is a report, not a game").suggest(Remedy::GiveGameNotReport))
        }
        Some(later) if later.starts_with("gomoku/") => Err(bad(format!(
            "the format {} is not known to this version, which reads {FORMAT}; upgrade gomoku",
            excerpt(later)
        ))),
        Some(other) => Err(bad(format!("the format {} is not a game; give a {FORMAT} file", excerpt(other)))),
    }
}

pub fn take_rule(object: &mut Object) -> Result<Option<Rule>, Error> {
    let rule = object.take("rule").map(|json| json.trim_matches('"').parse::<Rule>());
    rule.transpose().map_err(|error| bad(error.to_string()))
}

pub fn take_assumed_rule(object: &mut Object) -> Option<Rule> {
    let rule = object.get(ASSUMED_RULE)?.trim_matches('"').parse().ok()?;
    object.take(ASSUMED_RULE).and(Some(rule))
}

/// Reads all that is not in the tree. Returns the opening's `choices`, and leaves `notes` among the unknown keys.
pub fn read_facts(mut object: Object, record: &mut Record, signs: &mut Signs) -> Result<Option<Vec<Object>>, Error> {
    let mut choices = None;
    for key in ["result", "setup", "players", "undo", "opening", "info", "notes"] {
        if let Some(mut section) = take::<Object>(&mut object, key, "an object")? {
            let in_section = |error: Error| error.at(format_args!("in `{key}`"));
            match key {
                "result" => result(&mut section, record),
                "setup" => setup(&mut section, record, signs),
                "players" => players(&mut section, record),
                "undo" => undo(&mut section, record),
                "opening" => opening(&mut section, record),
                "info" => info(&mut section, record),
                _ => Ok(()),
            }
            .map_err(in_section)?;
            if key == "opening" {
                choices = take(&mut section, "choices", "a list of objects").map_err(in_section)?;
            }
            record.unknown.extend((!section.is_empty()).then_some((key, section)));
        }
    }
    record.unknown.extend((!object.is_empty()).then_some(("", object)));
    Ok(choices)
}

fn result(section: &mut Object, record: &mut Record) -> Result<(), Error> {
    const WINNERS: &str = "\"black\", \"white\" or null";
    if section.is_empty() {
        return Ok(());
    }
    let (names_winner, winner) = (section.get("winner").is_some(), take(section, "winner", WINNERS)?);
    let reasons =
        "five, full-board, passes, foul, resign, time, illegal-move, agreement, move-limit, adjudicated or unknown";
    let reason = take(section, "reason", reasons)?.unwrap_or(Reason::Unknown);
    if !names_winner && !matches!(reason, Reason::FullBoard | Reason::Passes | Reason::Agreement | Reason::MoveLimit) {
        return Err(bad(format!("`winner` is missing; it must be {WINNERS}")));
    }
    record.result = Some(Outcome { winner, reason });
    Ok(())
}

fn setup(section: &mut Object, record: &mut Record, signs: &mut Signs) -> Result<(), Error> {
    let mut stones = ByColor::<Vec<Point>>::default();
    for color in Color::BOTH {
        let listed = section
            .take(color.name())
            .map_or(Ok(Vec::new()), |json| listed_moves(color.name(), &json, signs, record.size))?;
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
    let names = || OpeningRule::ALL.iter().map(|rule| rule.name()).collect::<Vec<&str>>().join(", ");
    let mut opening =
        Opening::new(need(section, "rule", &format!("one of {}; a later version may know more", names()))?);
    opening.seats =
        take::<[Option<String>; 2]>(section, "seats", "two names")?.map(|seats| seats.map(Option::unwrap_or_default));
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
