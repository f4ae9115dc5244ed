//! The report on one game of a file.

use std::sync::Arc;

use serde::Serialize;

use super::Review;
use crate::board::{ByColor, Color, Size};
use crate::error::Error;
use crate::game::{Game, Origin, Problem, Record, Verdict, referee, remarks};
use crate::report::OwnKeys;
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
    /// The fault behind the verdict, if there is one, and then those that leave it alone.
    pub problems: Vec<Problem>,
    /// With a book: the ply of the move that left it, if one did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_book: Option<Option<usize>>,
    #[serde(flatten)]
    pub review: Option<Review>,
    #[serde(flatten)]
    pub keys: OwnKeys,
    /// The sides that are of interest: both, unless one player was asked about.
    #[serde(skip)]
    pub sides: ByColor<bool>,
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
            problems: problem
                .into_iter()
                .chain(known.into_iter().flat_map(|record| remarks(record, lenient)))
                .collect(),
            left_book: None,
            review: None,
            keys: OwnKeys::default(),
            sides: ByColor::from_fn(|_| true),
            game: record.ok().zip(ruling).map(|(record, ruling)| Arc::new(Game::from_ruling(record, ruling))),
        }
    }

    /// What makes the verdict other than `ok`.
    pub fn fault(&self) -> Option<&Problem> {
        self.problems.first().filter(|_| self.verdict != Verdict::Ok)
    }

    /// The problems that leave the verdict alone, such as faults in side variations.
    pub fn remarks(&self) -> &[Problem] {
        &self.problems[usize::from(self.fault().is_some())..]
    }

    pub fn name(&self, color: Color) -> Option<&str> {
        self.game.as_ref()?.record().players[color].as_deref().map(str::trim).filter(|name| !name.is_empty())
    }

    /// The game by its players, Black first, if it names any.
    pub fn title(&self) -> Option<String> {
        let names = Color::BOTH.map(|color| self.name(color));
        let [black, white] = Color::BOTH.map(|color| self.name(color).map_or(color.to_string(), str::to_owned));
        names.iter().any(Option::is_some).then(|| format!("{black} - {white}"))
    }

    /// Which game of which file.
    pub fn place(&self) -> String {
        format!("{}, game {}", if self.file == "-" { "standard input" } else { &self.file }, self.number)
    }

    /// How many moves come before the first illegal one.
    pub(super) fn legal_plies(&self) -> usize {
        let first_illegal =
            self.problems.first().filter(|_| self.verdict == Verdict::Illegal).and_then(|problem| problem.ply);
        self.plies.unwrap_or(0).min(first_illegal.map_or(usize::MAX, |ply| ply.saturating_sub(1)))
    }
}

/// Whether two names are one player's.
pub fn is_same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}
