//! SGF's words for rules, results and facts about a game, as real writers use them.

use super::lexer::unescaped;
use crate::board::Color;
use crate::formats::wording::rule_named;
use crate::game::Property;
use crate::rules::{Outcome, Reason, Rule};

/// Root properties and their keys in `info`.
pub const INFO: [(&str, &str); 12] = [
    ("GN", "name"),
    ("EV", "event"),
    ("RO", "round"),
    ("DT", "date"),
    ("PC", "place"),
    ("BR", "black_rank"),
    ("WR", "white_rank"),
    ("BT", "black_team"),
    ("WT", "white_team"),
    ("SO", "source"),
    ("AN", "annotator"),
    ("GC", "comment"),
];

/// The first value of the property called `name`.
pub fn text_of(properties: &[Property], name: &str) -> Option<String> {
    properties.iter().find(|property| property.name == name)?.values.first().map(|value| unescaped(value))
}

/// Reads `RU`, where a number is the Gomocup protocol's, as c-gomoku-cli writes it.
pub fn rule(text: &str) -> Option<Rule> {
    text.parse().ok().or_else(|| rule_named(text))
}

/// Reads `RE`, and `TE`, where c-gomoku-cli gives the reason.
pub fn outcome(result: &str, ending: &str) -> Option<Outcome> {
    let (result, ending) = (result.trim().to_lowercase(), ending.to_lowercase());
    let (side, margin) = result.split_once('+').unwrap_or((&result, ""));
    let winner = match side.trim() {
        // RenLib writes a draw so.
        _ if margin.trim() == "draw" => None,
        "b" | "black" | "黑胜" => Some(Color::Black),
        "w" | "white" | "白胜" => Some(Color::White),
        "0" | "1/2" | "1/2-1/2" | "d" | "draw" | "jigo" | "和棋" => None,
        _ => return None,
    };
    let endings = [
        ("five", Reason::Five),
        ("forbidden", Reason::Foul),
        ("illegal", Reason::IllegalMove),
        ("time", Reason::Time),
        ("resign", Reason::Resign),
        ("adjudication", Reason::Adjudicated),
    ];
    let reason = match margin.trim() {
        "r" | "resign" => Reason::Resign,
        "t" | "time" => Reason::Time,
        "five" => Reason::Five,
        _ => endings.into_iter().find(|(word, _)| ending.contains(word)).map_or(Reason::Unknown, |(_, reason)| reason),
    };
    Some(Outcome { winner, reason })
}

pub fn result_text(outcome: Outcome) -> String {
    let margin = match outcome.reason {
        Reason::Resign => "R",
        Reason::Time => "T",
        Reason::Foul | Reason::IllegalMove => "F",
        _ => "",
    };
    outcome
        .winner
        .map_or("0".to_owned(), |winner| format!("{}+{margin}", if winner == Color::Black { 'B' } else { 'W' }))
}
