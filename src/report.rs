//! What every report has around its own fields, and the report of a failure.

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::board::Point;
use crate::error::{Error, ErrorCode};
use crate::game::{Object, Record};

const FORMAT: &str = "gomoku-report/1";

/// A game's top-level `x-` keys, each with its value as JSON text. They belong to the user.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct OwnKeys(Vec<(String, String)>);

impl OwnKeys {
    pub fn of(record: &Record) -> OwnKeys {
        OwnKeys::among(record.unknown.get(""))
    }

    pub fn among(top_level: Option<&Object>) -> OwnKeys {
        let top_level = top_level.into_iter().flat_map(|object| &object.0);
        OwnKeys(top_level.filter(|(key, _)| key.starts_with("x-")).cloned().collect())
    }
}

impl Serialize for OwnKeys {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len()))?;
        for (key, json) in &self.0 {
            map.serialize_entry(key, serde_json::from_str::<&RawValue>(json).map_err(S::Error::custom)?)?;
        }
        map.end()
    }
}

/// One line of output for scripts.
#[derive(Debug, Serialize)]
pub struct Report<'a, Body> {
    format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<usize>,
    #[serde(flatten)]
    body: Body,
    #[serde(flatten)]
    keys: Option<&'a OwnKeys>,
}

impl<'a, Body: Serialize> Report<'a, Body> {
    pub fn new(body: Body) -> Report<'a, Body> {
        Report { format: FORMAT, game: None, body, keys: None }
    }

    /// Says which game of the input, from 1, the report answers.
    pub fn about(self, game: usize, keys: &'a OwnKeys) -> Report<'a, Body> {
        Report { game: Some(game), keys: Some(keys), ..self }
    }

    pub fn to_line(&self) -> Vec<u8> {
        let mut line = Vec::with_capacity(1024);
        // A vector cannot refuse a write, and every key of a report is text.
        let _ = serde_json::to_writer(&mut line, self);
        line.push(b'\n');
        line
    }
}

/// The body of a report on something that was refused.
#[derive(Debug, Serialize)]
pub struct Failure {
    error: Cause,
}

#[derive(Debug, Serialize)]
struct Cause {
    code: ErrorCode,
    message: String,
    file: Option<String>,
    game: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ply: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    point: Option<Point>,
}

impl Failure {
    pub fn of(error: &Error) -> Failure {
        let (code, message, file) = (error.code(), error.to_string(), None);
        let (line, ply, point) = (error.line(), error.ply(), error.point());
        Failure { error: Cause { code, message, file, game: None, line, ply, point } }
    }

    pub fn in_game(self, file: &str, game: usize) -> Failure {
        Failure { error: Cause { file: Some(file.to_owned()), game: Some(game), ..self.error } }
    }
}
