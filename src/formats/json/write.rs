//! A record to a JSON object.

use super::notes;
use super::values::{ASSUMED_RULE, FORMAT};
use crate::board::Color;
use crate::game::{Object, Origin, Record, respaced};

pub fn to_object(record: &Record) -> Object {
    let mut game = Object::default();
    game.put("format", FORMAT);
    game.put("size", &record.size);
    game.put("rule", &record.rule);
    if record.rule_origin == Origin::Assumed {
        game.put(ASSUMED_RULE, &record.rule);
    }
    put_setup(&mut game, record);
    game.put("moves", record.moves());
    match record.result {
        Some(_) => put_result(&mut game, record),
        None => game.put("result", &()),
    }
    put_facts(&mut game, record, notes::choices(record), notes::notes(record));
    game
}

/// Adds the keys that `fill` gives under `key`, and then the record's unknown ones.
fn put_section(game: &mut Object, record: &Record, key: &str, fill: impl FnOnce(&mut Object)) {
    let mut known = Object::default();
    fill(&mut known);
    game.put_object(key, &known.followed_by(record.unknown.get(key)));
}

pub fn put_setup(game: &mut Object, record: &Record) {
    if let Some(setup) = &record.setup {
        put_section(game, record, "setup", |known| {
            Color::BOTH.into_iter().for_each(|color| known.put(color.name(), &setup.stones[color]));
            known.put("to_move", &setup.to_move);
        });
    }
}

pub fn put_result(game: &mut Object, record: &Record) {
    if let Some(outcome) = record.result {
        put_section(game, record, "result", |known| {
            known.put("winner", &outcome.winner);
            known.put("reason", &outcome.reason);
        });
    }
}

/// Adds the sections that follow the result. `choices` is JSON text.
pub fn put_facts(game: &mut Object, record: &Record, choices: Option<String>, notes: Object) {
    let named = Color::BOTH.into_iter().filter_map(|color| Some((color, record.players[color].as_ref()?)));
    put_section(game, record, "players", |known| named.for_each(|(color, name)| known.put(color.name(), name)));
    if let Some(undo) = record.undo {
        put_section(game, record, "undo", |known| {
            [("limit", undo.limit), ("used", undo.used)].iter().for_each(|(key, count)| known.put(key, count))
        });
    }
    if let Some(opening) = &record.opening {
        put_section(game, record, "opening", |known| {
            known.put("rule", &opening.rule);
            opening.seats.iter().for_each(|seats| known.put("seats", seats));
            choices.into_iter().for_each(|choices| known.put_text("choices", choices));
        });
    }
    put_section(game, record, "info", |known| record.info.iter().for_each(|(key, text)| known.put(key, text)));
    put_section(game, record, "notes", |known| *known = notes);
    game.0.extend(record.unknown.get("").into_iter().flat_map(|unknown| unknown.0.iter().cloned()));
}

/// One top-level key a line.
pub fn pretty(game: &Object) -> String {
    let line = |(key, value): &(String, String)| {
        format!("  {}: {}", serde_json::Value::from(key.as_str()), respaced(value, true))
    };
    format!("{{\n{}\n}}", game.0.iter().map(line).collect::<Vec<String>>().join(",\n"))
}
