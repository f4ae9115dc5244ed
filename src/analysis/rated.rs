//! A search's answer, as reports and the library give it.

use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::board::{Move, Point};
use crate::engine::{Analysis, Candidate};

/// A move, and how good it is for the side that plays it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatedMove {
    /// The move.
    #[serde(rename = "move")]
    pub turn: Move,
    /// In the engine's own units, where 0 is even.
    pub score: i32,
    /// The expected result from 0 to 1, a draw counting half.
    pub win_prob: f64,
    /// Plies to the five if one is seen, this move included; negative for a loss.
    pub win_in: Option<i32>,
    /// The principal variation: the expected moves of both sides, starting with this one.
    pub pv: Vec<Point>,
}

impl RatedMove {
    pub(crate) fn of(Candidate { turn, score, line }: &Candidate) -> RatedMove {
        RatedMove {
            turn: *turn,
            score: score.units(),
            win_prob: score.win_prob(),
            win_in: score.win_in(),
            pv: line.clone(),
        }
    }

    /// The chance as a percentage, or the distance to the five.
    pub(crate) fn outlook(&self) -> String {
        match self.win_in {
            Some(1) => "makes five".to_owned(),
            Some(plies) => format!("{} in {} plies", if plies > 0 { "wins" } else { "loses" }, plies.abs()),
            None => format!("{:.1}%", (100.0 * self.win_prob).clamp(0.1, 99.9)),
        }
    }
}

/// What a search has found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Search {
    /// The move to play. A level below full strength may take it from further down the candidates.
    #[serde(flatten)]
    pub chosen: RatedMove,
    /// The best moves, best first.
    pub candidates: Vec<RatedMove>,
    /// The last depth that was searched to its end, in plies.
    pub depth: u32,
    /// The moves that the search made.
    pub nodes: u64,
    /// How long it took.
    #[serde(rename = "time_ms", serialize_with = "as_millis")]
    pub time: Duration,
}

fn as_millis<S: Serializer>(time: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(time.as_millis() as u64)
}

impl Search {
    /// With the first `top` of the candidates.
    pub(crate) fn of(chosen: &Candidate, analysis: &Analysis, top: usize) -> Search {
        let candidates = analysis.candidates.iter().take(top).map(RatedMove::of).collect();
        Search {
            chosen: RatedMove::of(chosen),
            candidates,
            depth: analysis.depth,
            nodes: analysis.nodes,
            time: analysis.time,
        }
    }
}
