//! A game as text, and what of it a format cannot hold.

use std::str::FromStr;

use super::text::{MOST_GAME_BYTES, too_large};
use super::{Format, Hints, Reader, json, psq, renlib, setup, sgf};
use crate::board::{ByColor, Size, spaced};
use crate::error::{Error, ErrorCode};
use crate::game::{Game, Origin, Record, Tree};
use crate::rules::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonLayout {
    OneLine,
    KeyPerLine,
}

/// One game, with a line end after it.
pub fn write_record(record: &Record, format: Format, layout: JsonLayout) -> Result<String, Error> {
    let text = match format {
        Format::Json if layout == JsonLayout::OneLine => json::to_object(record).to_string(),
        Format::Json => json::pretty(&json::to_object(record)),
        Format::Sgf => sgf::to_sgf(record),
        Format::Psq => psq::write(record, &setup::as_moves(record, record.rule)?)?,
        Format::Moves => spaced(&[&setup::as_moves(record, record.rule)?, record.moves()].concat()),
        _ => return Err(ErrorCode::Usage.because(format!("{} is not written a game at a time", format.name()))),
    };
    // A game can grow past the limits by a step, by notes, or by a wordier format.
    let refusal = match format {
        _ if text.len() > MOST_GAME_BYTES => Some(too_large()),
        _ if record.tree.node_count() > Tree::MOST_NODES => Some(Tree::too_large()),
        Format::Sgf | Format::Json => sgf::nests_too_deep(&record.tree),
        _ => None,
    };
    refusal.map_or(Ok(text + "\n"), |error| Err(error.at("the game could not be read back, so it is not written")))
}

/// What of the record is left out when it is written as `format`.
pub fn losses(record: &Record, format: Format) -> Vec<&'static str> {
    if matches!(format, Format::Json | Format::Sgf) {
        return Vec::new();
    }
    let [is_psq, is_list, is_library] = [Format::Psq, Format::Moves, Format::Lib].map(|other| format == other);
    let parts = [
        (record.setup.is_some(), "the set-up (its stones become moves)"),
        (is_list && record.is_timed(), "the moves' times"),
        (is_list && record.moves().is_empty(), "a game without moves"),
        (is_list && record.size != Size::default(), "the board size"),
        (is_list && record.rule != Rule::default(), "the rule"),
        (is_library && record.rule != Rule::Renju && record.rule_origin != Origin::Assumed, "a rule other than Renju"),
        (!is_psq && record.players != ByColor::default(), "the players' names"),
        (
            record
                .result
                .is_some_and(|outcome| !(outcome.reason.is_on_board() || is_psq && outcome == psq::timeout(record))),
            "the result",
        ),
        (record.opening.is_some(), "the opening rule"),
        (record.undo.is_some(), "the undo limit"),
        (
            record.info.keys().any(|key| key != renlib::ENCODING_KEY && !(is_psq && psq::holds(record, key))),
            "the game's info",
        ),
        (!is_library && record.is_annotated(), "comments, marks and variations"),
        (!record.unknown.is_empty(), "unknown keys"),
    ];
    let lost = parts.into_iter().filter_map(|(is_there, name)| is_there.then_some(name));
    lost.chain(if is_library { renlib::losses(&record.tree) } else { Vec::new() }).collect()
}

impl Game {
    /// The game file, as one line of JSON.
    pub fn to_json(&self) -> String {
        json::to_object(self.record()).to_string()
    }

    /// The same game as SGF.
    pub fn to_sgf(&self) -> String {
        sgf::to_sgf(self.record())
    }
}

impl FromStr for Game {
    type Err = Error;

    /// Reads exactly one legal game, in any format that the command line reads.
    fn from_str(text: &str) -> Result<Game, Error> {
        let mut records = Reader::new(text.as_bytes(), Hints::default())?;
        match (records.next().transpose()?, records.next()) {
            (Some(record), None) => Game::from_record(record),
            _ => Err(ErrorCode::Unreadable.because("the text holds more than one game; give one")),
        }
    }
}
