//! What is said of one move.

use serde::{Serialize, Serializer};

use crate::board::{Color, Move, Point};
use crate::engine::Score;
use crate::rules::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Opening,
    Forced,
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Label {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tag {
    MissedFive,
    IgnoredFour,
    MissedVcf,
    MissedVct,
    AllowedVcf,
    AllowedVct,
    Foul,
}

impl Tag {
    pub fn is_miss(self) -> bool {
        matches!(self, Tag::MissedFive | Tag::MissedVcf | Tag::MissedVct)
    }
}

/// The points of winning chance, out of 100, that each kind of error loses at least.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Thresholds {
    pub inaccuracy: f64,
    pub mistake: f64,
    pub blunder: f64,
}

impl Thresholds {
    pub const USUAL: Thresholds = Thresholds { inaccuracy: 7.0, mistake: 14.0, blunder: 25.0 };

    pub(super) fn label(self, loss: f64) -> Label {
        let kinds =
            [(self.blunder, Label::Blunder), (self.mistake, Label::Mistake), (self.inaccuracy, Label::Inaccuracy)];
        kinds.into_iter().find(|&(least, _)| 100.0 * loss + 1e-9 >= least).map_or(Label::Good, |(_, label)| label)
    }
}

/// The winning chance of a score, on the curve fitted to each rule's self-play results.
pub(super) fn chance_of(score: Score, rule: Rule) -> f64 {
    score.win_prob_on(match rule {
        Rule::Freestyle | Rule::Standard => 330.0,
        Rule::Renju => 370.0,
        Rule::Caro | Rule::CaroOverline | Rule::CaroSix => 690.0,
    })
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Grade {
    pub ply: usize,
    pub color: Color,
    #[serde(rename = "move")]
    pub turn: Move,
    pub best: Move,
    pub win_before: f64,
    pub win_after: f64,
    pub label: Label,
    pub tags: Vec<Tag>,
    /// Whether the prover vouches for the tags.
    pub proven: bool,
    /// The refutation for a move that only allowed something; otherwise the best line.
    pub line: Vec<Point>,
    /// From the position before the move.
    pub best_line: Vec<Point>,
    /// The opponent's proven win after the move, if there is one.
    pub refutation: Vec<Point>,
}

impl Grade {
    pub fn loss(&self) -> f64 {
        self.win_before - self.win_after
    }
}
