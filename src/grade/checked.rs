//! The report on one game of a file.

use std::sync::Arc;

use serde::Serialize;

use super::Review;
use crate::board::Size;
use crate::error::Error;
use crate::game::{Game, Origin, Problem, Record, Verdict, referee};
use crate::rules::{Outcome, Rule};

/// What is not known of an unreadable game is `None`.
#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    pub file: String,
    #[serde(rename = "game")]
    pub number: usize,
    pub size: Option<Size>,
    pub size_source: Option<Origin>,
    pub rule: Option<Rule>,
    pub rule_source: Option<Origin>,
    pub plies: Option<usize>,
    pub verdict: Verdict,
    pub board_result: Option<Outcome>,
    pub claimed_result: Option<Outcome>,
    pub problems: Vec<Problem>,
    #[serde(flatten)]
    pub review: Option<Review>,
    /// The game as far as it is legal.
    #[serde(skip)]
    pub game: Option<Arc<Game>>,
}

impl Checked {
    pub fn new(file: String, number: usize, record: Result<Record, Error>, lenient: bool) -> Checked {
        let ruling = record.as_ref().ok().map(|record| referee(record, lenient));
        let (known, ruled) = (record.as_ref().ok(), ruling.as_ref());
        let problem = record.as_ref().err().map(|error| Problem::new(None, error)).or_else(|| ruled?.problem.clone());
        Checked {
            file,
            number,
            size: known.map(|record| record.size),
            size_source: known.map(|record| record.size_origin),
            rule: known.map(|record| record.rule),
            rule_source: known.map(|record| record.rule_origin),
            plies: known.map(|record| record.moves().len()),
            verdict: ruled.map_or(Verdict::Unreadable, |ruling| ruling.verdict()),
            board_result: ruled.and_then(|ruling| ruling.board.outcome()),
            claimed_result: ruled.and_then(|ruling| ruling.claimed),
            problems: problem.into_iter().collect(),
            review: None,
            game: record.ok().zip(ruling).map(|(record, ruling)| Arc::new(Game::from_ruling(record, ruling))),
        }
    }

    /// How many moves come before the first illegal one.
    pub(super) fn legal_plies(&self) -> usize {
        let first_illegal =
            self.problems.first().filter(|_| self.verdict == Verdict::Illegal).and_then(|problem| problem.ply);
        self.plies.unwrap_or(0).min(first_illegal.map_or(usize::MAX, |ply| ply.saturating_sub(1)))
    }
}
