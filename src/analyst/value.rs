//! What a position or a move is worth, and on whose word.

use std::cmp::Ordering;
use std::ops::Neg;

use crate::board::{Color, Move, Point};
use crate::engine::{Candidate, Score};
use crate::rules::Outcome;

/// The chances nearest to 0 and 1 that an estimate may claim.
const LEAST_ESTIMATE: f64 = 0.0001;
const MOST_ESTIMATE: f64 = 0.9999;

/// For the side to move. A win or a loss counts the plies to the five.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win(usize),
    Draw,
    Loss(usize),
    /// The search's word. It prunes, so even a mate score is no more than this.
    Estimate(Score),
}

impl Value {
    pub const LEVEL: Value = Value::Estimate(Score::LEVEL);

    /// A line that ends in the loser's foul counts as if the five had followed.
    pub fn of_line(mover_wins: bool, plies: usize) -> Value {
        if mover_wins { Value::Win(plies | 1) } else { Value::Loss(plies.next_multiple_of(2)) }
    }

    pub fn of_end(outcome: Outcome, mover: Color) -> Value {
        outcome.winner.map_or(Value::Draw, |winner| if winner == mover { Value::Win(0) } else { Value::Loss(0) })
    }

    pub fn is_proven(self) -> bool {
        !matches!(self, Value::Estimate(_))
    }

    pub fn is_win(self) -> bool {
        matches!(self, Value::Win(_))
    }

    pub fn is_loss(self) -> bool {
        matches!(self, Value::Loss(_))
    }

    pub fn score(self) -> Score {
        match self {
            Value::Win(plies) => Score::win_in_plies(plies),
            Value::Draw => Score::LEVEL,
            Value::Loss(plies) => -Score::win_in_plies(plies),
            Value::Estimate(score) => score,
        }
    }

    /// The expected result, a draw counting half. Only a proof makes it 0 or 1.
    pub fn chance(self) -> f64 {
        let chance = self.score().win_prob();
        if self.is_proven() { chance } else { chance.clamp(LEAST_ESTIMATE, MOST_ESTIMATE) }
    }

    /// The same, no longer vouched for.
    pub fn unproven(self) -> Value {
        Value::Estimate(self.score())
    }

    /// The value of the move that leads to this position.
    pub fn one_ply_earlier(self) -> Value {
        match self {
            Value::Win(plies) => Value::Loss(plies + 1),
            Value::Draw => Value::Draw,
            Value::Loss(plies) => Value::Win(plies + 1),
            Value::Estimate(score) => Value::Estimate(score.one_ply_earlier()),
        }
    }
}

impl Neg for Value {
    type Output = Value;

    fn neg(self) -> Value {
        match self {
            Value::Win(plies) => Value::Loss(plies),
            Value::Draw => Value::Draw,
            Value::Loss(plies) => Value::Win(plies),
            Value::Estimate(score) => Value::Estimate(-score),
        }
    }
}

/// By score, but a proven win is better than any that the search only believes in.
impl Ord for Value {
    fn cmp(&self, other: &Value) -> Ordering {
        let merit = |value: &Value| (value.is_win(), value.score(), value.is_proven());
        merit(self).cmp(&merit(other))
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A move, or an opening rule's decision, with its value for whoever makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rating<Deed = Move> {
    pub mv: Deed,
    pub value: Value,
    /// The expected stones, from this move on.
    pub line: Vec<Point>,
}

impl From<Candidate> for Rating {
    fn from(Candidate { mv, score, line }: Candidate) -> Rating {
        Rating { mv, value: Value::Estimate(score), line }
    }
}
