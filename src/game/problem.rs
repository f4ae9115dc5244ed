//! A fault in a record, as reports give it.

use serde::Serialize;

use crate::error::{Error, ErrorCode};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The move at fault, from 1; 0 for the set-up; `None` for a game that could not be read.
    pub ply: Option<usize>,
    pub code: ErrorCode,
    pub message: String,
    /// For a fault in a side variation: the actions from the start of the game to it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variation: Vec<String>,
    #[serde(skip)]
    error: Error,
}

impl Problem {
    pub fn new(ply: Option<usize>, error: &Error) -> Problem {
        Problem { ply, code: error.code(), message: error.to_string(), variation: Vec::new(), error: error.clone() }
    }

    pub fn at_move(ply: usize, error: Error) -> Problem {
        Problem::new(Some(ply), &error.at_move(ply))
    }

    pub fn to_error(&self) -> Error {
        self.error.clone()
    }

    /// Changes the error, as a program does to put its remedies into its own words.
    pub fn reword(&mut self, change: impl FnOnce(Error) -> Error) {
        self.error = change(self.to_error());
        self.message = self.error.to_string();
    }
}
