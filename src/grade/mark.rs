//! What is said of one move.

use serde::{Serialize, Serializer};

use super::words::change;
use crate::board::{Color, Move, Point};

/// A move's grade in a word. The order is from harmless to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Label {
    /// Part of the opening, and not held to the best move.
    Opening,
    /// The block of a four.
    Forced,
    /// No better move was found.
    Best,
    /// Loses less than an inaccuracy.
    Good,
    /// The least of the errors.
    Inaccuracy,
    /// An error that changes the balance.
    Mistake,
    /// The worst of the errors.
    Blunder,
}

impl Label {
    /// The errors, from the least to the worst.
    pub const ERRORS: [Label; 3] = [Label::Inaccuracy, Label::Mistake, Label::Blunder];

    /// Whether this is an inaccuracy or worse.
    pub fn is_error(self) -> bool {
        self >= Label::Inaccuracy
    }

    /// The word in reports.
    pub fn name(self) -> &'static str {
        ["opening", "forced", "best", "good", "inaccuracy", "mistake", "blunder"][self as usize]
    }

    /// The annotator's sign for an error; empty for any other move.
    pub fn sign(self) -> &'static str {
        ["", "", "", "", "?!", "?", "??"][self as usize]
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A tactic that a move overlooked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Tag {
    /// The mover could have made five.
    MissedFive,
    /// The opponent's four could have been blocked.
    IgnoredFour,
    /// The mover gave up a win by fours.
    MissedVcf,
    /// The mover gave up a win by threats.
    MissedVct,
    /// The opponent now wins by fours, and another move held.
    AllowedVcf,
    /// The opponent now wins by threats, and another move held.
    AllowedVct,
    /// The point was forbidden.
    Foul,
    /// The game was lost already, and the move left an open three that could have been stopped.
    IgnoredThree,
}

impl Tag {
    /// Every tag.
    pub const ALL: [Tag; 8] = [
        Tag::MissedFive,
        Tag::MissedVcf,
        Tag::MissedVct,
        Tag::IgnoredFour,
        Tag::IgnoredThree,
        Tag::AllowedVcf,
        Tag::AllowedVct,
        Tag::Foul,
    ];

    /// The tag in words, such as `missed VCF`.
    pub fn words(self) -> &'static str {
        match self {
            Tag::MissedFive => "missed five",
            Tag::IgnoredFour => "ignored four",
            Tag::IgnoredThree => "ignored three",
            Tag::MissedVcf => "missed VCF",
            Tag::MissedVct => "missed VCT",
            Tag::AllowedVcf => "allowed VCF",
            Tag::AllowedVct => "allowed VCT",
            Tag::Foul => "foul",
        }
    }

    /// Whether the mover gave up a win of their own.
    pub fn is_miss(self) -> bool {
        matches!(self, Tag::MissedFive | Tag::MissedVcf | Tag::MissedVct)
    }
}

/// The points of winning chance, out of 100, that each kind of error loses at least.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Thresholds {
    /// For [`Label::Inaccuracy`].
    pub inaccuracy: f64,
    /// For [`Label::Mistake`].
    pub mistake: f64,
    /// For [`Label::Blunder`].
    pub blunder: f64,
}

impl Thresholds {
    /// The default.
    pub const USUAL: Thresholds = Thresholds { inaccuracy: 7.0, mistake: 14.0, blunder: 25.0 };

    pub(super) fn label(self, loss: f64) -> Label {
        let kinds =
            [(self.blunder, Label::Blunder), (self.mistake, Label::Mistake), (self.inaccuracy, Label::Inaccuracy)];
        kinds
            .into_iter()
            .find(|&(least, _)| loss > 0.0 && 100.0 * loss + 1e-9 >= least)
            .map_or(Label::Good, |(_, label)| label)
    }
}

/// What is said of one move.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Grade {
    /// The move's number, from 1.
    pub ply: usize,
    /// The mover.
    pub color: Color,
    /// The move played.
    #[serde(rename = "move")]
    pub turn: Move,
    /// The best move, which may be the one played.
    pub best: Move,
    /// The mover's chance with the best move, from 0 to 1, a draw counting half.
    pub win_before: f64,
    /// The mover's chance with the move played. With the next move's `win_before` it adds up to 1.
    pub win_after: f64,
    /// The grade in a word.
    pub label: Label,
    /// The tactics that the move overlooked.
    pub tags: Vec<Tag>,
    /// Whether the prover vouches for the tags.
    pub proven: bool,
    /// The refutation for a move that only allowed something; otherwise the best line.
    pub line: Vec<Point>,
    /// From the position before the move.
    pub best_line: Vec<Point>,
    /// The opponent's proven win after the move, if there is one.
    pub refutation: Vec<Point>,
    /// What a coach would say, if anything.
    pub comment: Option<String>,
}

impl Grade {
    /// The chance that the move gave away.
    pub fn loss(&self) -> f64 {
        self.win_before - self.win_after
    }

    /// The chances, after the label of an error. Beside an ignored four, "good" would only puzzle.
    pub(crate) fn verdict(&self) -> String {
        let change = change(self.win_before, self.win_after);
        if self.label.is_error() { format!("{}, {change}", self.label.name()) } else { change }
    }
}
