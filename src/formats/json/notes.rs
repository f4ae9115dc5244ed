//! What a game file holds of the tree besides `moves`: the opening's `choices`, and the `notes` by ply.

use std::time::Duration;

use serde::de::DeserializeOwned;

use super::values::{moves, need, parse, take, wrong};
use crate::board::{Move, Point};
use crate::error::{Error, ErrorCode};
use crate::formats::sgf;
use crate::game::{Action, Annotations, Choice, NodeId, Object, Offers, Problem, Record, Seat, Tree};

/// No opening rule has half as many decisions.
const MOST_CHOICES: usize = 16;

/// Removes the notes from the unknown keys, each with its node. Keys that are not a ply of this game stay.
pub fn take_notes(record: &mut Record) -> Vec<(NodeId, String)> {
    let Some(mut section) = record.unknown.remove("notes") else { return Vec::new() };
    let tree = &record.tree;
    let mut nodes: Vec<Option<NodeId>> =
        tree.main_line().filter(|&node| node == Tree::ROOT || tree.mv(node).is_some()).map(Some).collect();
    let mut notes = Vec::new();
    section.0.retain_mut(|(key, json)| {
        let ply = key.parse::<usize>().ok().filter(|ply| ply.to_string() == *key);
        let node = ply.and_then(|ply| nodes.get_mut(ply)?.take());
        notes.extend(node.map(|node| (node, std::mem::take(json))));
        node.is_none()
    });
    record.unknown.extend((!section.is_empty()).then_some(("notes", section)));
    notes
}

pub(super) fn read_notes(record: &mut Record) -> Result<(), Error> {
    take_notes(record).into_iter().try_for_each(|(node, json)| {
        let note = parse(&record.tree.ply(node).to_string(), &json, "an object such as {\"comment\": \"…\"}")?;
        read_note(note, node, record)
    })
}

/// Removes a key if its value is a `T`. With any other value it is somebody else's key.
fn take_if<T: DeserializeOwned>(object: &mut Object, key: &str) -> Option<T> {
    let value = serde_json::from_str(object.get(key)?).ok()?;
    object.take(key).and(Some(value))
}

fn read_note(mut note: Object, node: NodeId, record: &mut Record) -> Result<(), Error> {
    let marks: String = take(&mut note, "sgf", "text")?.unwrap_or_default();
    let mut annotations: Annotations = sgf::read_properties(record.size, &marks, node == Tree::ROOT)
        .ok_or_else(|| wrong("sgf", &marks, "SGF properties other than moves and set-up"))?;
    take::<String>(&mut note, "comment", "text")?.iter().for_each(|comment| annotations.add_comment(comment));
    annotations.time = take_if(&mut note, "time_ms").map(Duration::from_millis).or(annotations.time);
    annotations.score = take_if(&mut note, "score").or(annotations.score);
    for variation in take::<Vec<String>>(&mut note, "variations", "a list of texts")?.unwrap_or_default() {
        sgf::read_variation(record, node, &variation).map_err(|error| error.at("in `variations`"))?;
    }
    annotations.unknown.0.append(&mut note.0);
    record.tree.annotate(node, annotations);
    Ok(())
}

/// Puts the decisions among the moves. One that is out of place, or not its seat's, is the record's defect.
pub fn read_choices(choices: Vec<Object>, record: &mut Record) -> Result<(), Error> {
    let (mut placed, mut last_ply) = (Vec::new(), 0);
    for mut entry in choices {
        let number: u8 = need(&mut entry, "seat", "1 or 2")?;
        let seat = Seat::BOTH.into_iter().find(|seat| seat.number() == number);
        let seat = seat.ok_or_else(|| wrong("seat", &number.to_string(), "1 or 2"))?;
        let (ply, choice): (usize, Choice) = (need(&mut entry, "ply", "a whole number")?, read_choice(&mut entry)?);
        let is_in_order = ply >= std::mem::replace(&mut last_ply, ply) && placed.len() < MOST_CHOICES;
        match is_in_order.then(|| record.insert_choice(ply, choice)).flatten() {
            Some(node) => placed.push((node, seat, entry)),
            None => misplace(record, seat, ply),
        }
    }
    let turns = if placed.is_empty() { Vec::new() } else { record.opening_turns() };
    for (node, seat, mut entry) in placed {
        match turns.iter().find(|turn| turn.node == node && turn.seat != seat) {
            // After a swap that is left out, the record knows the seat and the rule does not.
            Some(turn) if turn.before.omits_swap() => entry.put("seat", &seat),
            Some(turn) => misplace(record, seat, turn.ply),
            None => {}
        }
        read_note(entry, node, record)?;
    }
    Ok(())
}

fn misplace(record: &mut Record, seat: Seat, ply: usize) {
    let message = format!("player {} has no choice at ply {ply}; mend `choices`", seat.number());
    let problem = Problem::new(Some(ply.min(record.moves().len())), &ErrorCode::OpeningRule.because(message));
    record.defect.get_or_insert(problem);
}

fn read_choice(entry: &mut Object) -> Result<Choice, Error> {
    const WORDS: &str = "black, white, extend, declare or offer";
    match need::<String>(entry, "choice", WORDS)?.as_str() {
        "declare" => need(entry, "count", "a whole number").map(Choice::Declare),
        "offer" => {
            let listed = entry.take("points").unwrap_or_else(|| "null".to_owned());
            let points: Option<Vec<Point>> = moves("points", &listed)?.into_iter().map(Move::point).collect();
            let offers = points.and_then(|points| Offers::new(&points).ok());
            offers.map(Choice::Offer).ok_or_else(|| wrong("points", &listed, &format!("1 to {} points", Offers::MOST)))
        }
        word => word.parse().map_err(|_| wrong("choice", &format!("{word:?}"), WORDS)),
    }
}

pub(super) fn notes(record: &Record) -> Object {
    let (tree, mut notes) = (&record.tree, Object::default());
    let is_noted = |&node: &NodeId| !tree.annotations(node).is_empty() || tree.variations(node).next().is_some();
    for node in tree.main_line().filter(is_noted).filter(|&node| node == Tree::ROOT || tree.mv(node).is_some()) {
        notes.put_object(&tree.ply(node).to_string(), &note(record, node, Object::default()));
    }
    notes
}

/// The list of decisions as JSON, if the game's opening rule has any.
pub(super) fn choices(record: &Record) -> Option<String> {
    record.opening.as_ref().filter(|opening| opening.rule.swaps())?;
    let (tree, turns) = (&record.tree, record.opening_turns());
    let entry = |node: NodeId| {
        let (Some(Action::Choice(choice)), mut entry) = (tree.action(node), Object::default()) else { return None };
        entry.put("ply", &tree.ply(node));
        if tree.annotations(node).unknown.get("seat").is_none() {
            entry.put("seat", &turns.iter().find(|turn| turn.node == node).map_or(Seat::First, |turn| turn.seat));
        }
        entry.put("choice", choice.name());
        match choice {
            Choice::Declare(count) => entry.put("count", &count),
            Choice::Offer(offers) => entry.put("points", &*offers),
            Choice::Black | Choice::White | Choice::Extend => {}
        }
        Some(note(record, node, entry).to_string())
    };
    Some(format!("[{}]", tree.main_line().filter_map(entry).collect::<Vec<String>>().join(",")))
}

/// Adds the node's annotations and side variations to `note`.
fn note(record: &Record, node: NodeId, mut note: Object) -> Object {
    let annotations = record.tree.annotations(node);
    annotations.full_comment().iter().for_each(|comment| note.put("comment", comment));
    annotations.time.iter().for_each(|time| note.put("time_ms", &time.as_millis()));
    annotations.score.iter().for_each(|score| note.put("score", score));
    let marks = sgf::write_properties(record.size, annotations);
    if !marks.is_empty() {
        note.put("sgf", &marks);
    }
    let variations: Vec<String> = record.tree.variations(node).map(|top| sgf::variation_text(record, top)).collect();
    if !variations.is_empty() {
        note.put("variations", &variations);
    }
    note.followed_by(Some(&annotations.unknown))
}
