//! A record to an SGF tree.

use super::tree::unescaped;
use super::{overlay, read, terms};
use crate::board::Color;
use crate::formats::{Hints, json};
use crate::game::{Note, Object, Origin, Record, push_move, push_property};
use crate::rules::{Outcome, Reason};

const LINE_LENGTH: usize = 72;

pub fn to_sgf(record: &Record) -> String {
    let plain = tree(record, &Object::default());
    let Ok(mut read_back) = read::from_tree(&plain, 1, &Hints::default()) else { return plain };
    // An ending that the board shows needs no note.
    if let Some((read, real)) =
        read_back.result.as_mut().zip(record.result).filter(|(_, real)| real.reason.is_on_board())
    {
        read.reason = if read.reason == Reason::Unknown { real.reason } else { read.reason };
    }
    let mut found = json::to_object(&read_back);
    if read_back.rule_origin == Origin::Assumed {
        found.take("rule");
    }
    match overlay::difference(&json::to_object(record), &found) {
        changes if changes.is_empty() => plain,
        changes => tree(record, &changes),
    }
}

fn root(record: &Record, overlay: &Object) -> String {
    let mut sgf = format!("(;FF[4]GM[4]CA[UTF-8]SZ[{}]", record.size);
    let mut note =
        record.notes.get(&0).map_or_else(Note::default, |note| Note { variations: Vec::new(), ..note.clone() });
    // Another writer's wording of the rule or the result stays for as long as it is not untrue.
    let winner = |outcome: Option<Outcome>| outcome.map(|outcome| outcome.winner);
    note.properties.retain(|property| match (property.name.as_str(), unescaped(&property.values.concat())) {
        ("RU", text) => terms::rule(&text).is_none_or(|rule| rule == record.rule),
        ("RE", text) => winner(terms::outcome(&text, "")) == winner(record.result),
        _ => true,
    });
    let mut own = vec![("RU", Some(record.rule.name().to_owned())), ("RE", record.result.map(terms::result_text))];
    own.retain(|(name, _)| note.properties.iter().all(|property| property.name != *name));
    own.extend([("PB", record.players.black.clone()), ("PW", record.players.white.clone())]);
    own.extend(terms::INFO.map(|(name, key)| (name, record.info.get(key).cloned())));
    own.push(("GX", (!overlay.is_empty()).then(|| overlay.to_string().chars().map(json_escaped).collect())));
    own.into_iter().for_each(|(name, text)| text.into_iter().for_each(|text| push_property(&mut sgf, name, &text)));
    if let Some(setup) = &record.setup {
        for (name, stones) in [("AB", &setup.stones.black), ("AW", &setup.stones.white)] {
            sgf.push_str(if stones.is_empty() { "" } else { name });
            sgf.extend(stones.iter().map(|&point| record.size.letters(point)).flat_map(|[x, y]| ['[', x, y, ']']));
        }
        sgf.push_str(if setup.to_move == Color::Black { "PL[B]" } else { "PL[W]" });
    }
    note.push_to(&mut sgf);
    sgf
}

/// JSON leaves some control characters bare, and SGF text drops them.
fn json_escaped(letter: char) -> String {
    if letter.is_control() { format!("\\u{:04x}", u32::from(letter)) } else { letter.to_string() }
}

fn tree(record: &Record, overlay: &Object) -> String {
    let (mut sgf, mut line_start) = (root(record, overlay), None);
    let variations = |ply: usize| record.notes.get(&ply).map_or(&[][..], |note| &note.variations);
    for (ply, &turn) in record.moves.iter().enumerate() {
        if line_start.is_none_or(|start| sgf.len() >= start + LINE_LENGTH) {
            sgf.push('\n');
            line_start = Some(sgf.len());
        }
        sgf.push_str(if variations(ply).is_empty() { "" } else { "(" });
        push_move(&mut sgf, record.size, record.color_after(ply), turn);
        record.notes.get(&(ply + 1)).into_iter().for_each(|note| note.push_to(&mut sgf));
    }
    for ply in (0..=record.moves.len()).rev().filter(|&ply| !variations(ply).is_empty()) {
        // An empty first variation ends the main line, so that no side line takes its place.
        sgf.push_str(if ply == record.moves.len() { "(;)" } else { ")" });
        variations(ply).iter().for_each(|variation| sgf.extend(["\n", variation]));
    }
    sgf + ")"
}
