//! A record to a JSON object.

use super::FORMAT;
use crate::board::Color;
use crate::game::{Chosen, Note, Object, Opening, Record, respaced};

fn object(fill: impl FnOnce(&mut Object)) -> Object {
    let mut object = Object::default();
    fill(&mut object);
    object
}

pub fn to_object(record: &Record) -> Object {
    let mut game = Object::default();
    let section =
        |game: &mut Object, key: &str, known: Object| game.put_object(key, &known.followed_by(record.unknown.get(key)));
    game.put("format", FORMAT);
    game.put("size", &record.size);
    game.put("rule", &record.rule);
    if let Some(setup) = &record.setup {
        let known = object(|known| {
            Color::BOTH.into_iter().for_each(|color| known.put(color.name(), &setup.stones[color]));
            known.put("to_move", &setup.to_move);
        });
        section(&mut game, "setup", known);
    }
    game.put("moves", &record.moves);
    match record.result {
        Some(outcome) => {
            let known = object(|known| {
                known.put("winner", &outcome.winner);
                known.put("reason", &outcome.reason);
            });
            section(&mut game, "result", known);
        }
        None => game.put("result", &()),
    }
    let named = Color::BOTH.into_iter().filter_map(|color| Some((color, record.players[color].as_ref()?)));
    section(&mut game, "players", object(|known| named.for_each(|(color, name)| known.put(color.name(), name))));
    if let Some(undo) = record.undo {
        let known = object(|known| {
            [("limit", undo.limit), ("used", undo.used)].iter().for_each(|(key, count)| known.put(key, count))
        });
        section(&mut game, "undo", known);
    }
    if let Some(rule) = &record.opening {
        section(&mut game, "opening", opening(rule));
    }
    section(&mut game, "info", object(|known| record.info.iter().for_each(|(key, text)| known.put(key, text))));
    let notes =
        object(|known| record.notes.iter().for_each(|(ply, noted)| known.put_object(&ply.to_string(), &note(noted))));
    section(&mut game, "notes", notes);
    game.followed_by(record.unknown.get(""))
}

fn opening(opening: &Opening) -> Object {
    let chosen = |chosen: &Chosen| {
        let known = object(|known| {
            known.put("ply", &chosen.ply);
            known.put("seat", &chosen.seat);
            known.put("choice", &chosen.choice);
        });
        known.followed_by(Some(&chosen.unknown)).to_string()
    };
    object(|known| {
        known.put("rule", &opening.rule);
        opening.seats.iter().for_each(|seats| known.put("seats", seats));
        if opening.rule.swaps() {
            known.put_text(
                "choices",
                format!("[{}]", opening.choices.iter().map(chosen).collect::<Vec<String>>().join(",")),
            );
        }
    })
}

fn note(note: &Note) -> Object {
    let known = object(|known| {
        note.comment.iter().for_each(|comment| known.put("comment", comment));
        if !note.properties.is_empty() {
            let mut marks = String::new();
            note.push_properties(&mut marks);
            known.put("sgf", &marks);
        }
        if !note.variations.is_empty() {
            known.put("variations", &note.variations);
        }
    });
    known.followed_by(Some(&note.unknown))
}

/// One top-level key a line.
pub fn pretty(game: &Object) -> String {
    let line = |(key, value): &(String, String)| {
        format!("  {}: {}", serde_json::Value::from(key.as_str()), respaced(value, true))
    };
    format!("{{\n{}\n}}", game.0.iter().map(line).collect::<Vec<String>>().join(",\n"))
}
