//! A search's answer, as reports and the library give it.

use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::analyst::{Analyst, Effort, NodeId, Rating, Value};
use crate::board::{Move, Point};
use crate::engine::{Analysis, Candidate};
use crate::game::Game;

/// The prover's share of the budget, for the wins and losses that a search believes in.
const CONFIRMING: Effort = Effort(0.25);

/// A move, and how good it is for the side that plays it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatedMove<Deed = Move> {
    /// The move, or the decision of an opening rule.
    #[serde(rename = "move")]
    pub turn: Deed,
    /// In the engine's own units, where 0 is even.
    pub score: i32,
    /// The expected result from 0 to 1, a draw counting half. Only a proof makes it 0 or 1.
    pub win_prob: f64,
    /// Plies to the five if one is seen, this move included; negative for a loss.
    pub win_in: Option<i32>,
    /// The principal variation: the expected moves of both sides, starting with this one.
    pub pv: Vec<Point>,
    /// Whether the result holds against every reply. The search prunes, so its own word proves nothing.
    pub proven: bool,
}

impl<Deed> RatedMove<Deed> {
    pub(super) fn of(Rating { mv, value, line }: Rating<Deed>) -> RatedMove<Deed> {
        let (score, win_prob, proven) = (value.score(), value.chance(), value.is_proven());
        RatedMove { turn: mv, score: score.units(), win_prob, win_in: score.win_in(), pv: line, proven }
    }

    /// A proven result, or else the chance as a percentage.
    pub(crate) fn outlook(&self) -> String {
        match self.win_in {
            _ if !self.proven => format!("{:.1}%", (100.0 * self.win_prob).clamp(0.1, 99.9)),
            None => "draws".to_owned(),
            Some(1) => "makes five".to_owned(),
            Some(plies) => format!("{} in {} plies", if plies > 0 { "wins" } else { "loses" }, plies.abs()),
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
    /// With the first `top` of the candidates, on the search's word alone.
    pub(crate) fn of(chosen: &Candidate, analysis: &Analysis, top: usize) -> Search {
        Search::rated_by(chosen, analysis, top, Rating::from)
    }

    /// The same, with each win or loss put to the prover.
    pub(crate) fn confirmed(
        chosen: &Candidate,
        analysis: &Analysis,
        top: usize,
        game: &Game,
        new_analyst: impl Fn() -> Analyst,
    ) -> Search {
        let mut asked: Option<(NodeId, Analyst)> = None;
        Search::rated_by(chosen, analysis, top, |candidate| {
            if candidate.score.win_in().is_none() {
                return candidate.into();
            }
            let (node, analyst) = asked.get_or_insert_with(|| {
                let mut analyst = new_analyst();
                (analyst.root_of(game), analyst)
            });
            let (mv, share) = (candidate.mv, CONFIRMING / top.min(analysis.candidates.len()));
            let after = analyst.after(*node, mv);
            let is_proven = analyst.is_stored(after)
                || analyst.verify(*node, mv, Value::Estimate(candidate.score), share).is_proven();
            analyst.rating(*node, mv).filter(|_| is_proven).unwrap_or_else(|| candidate.into())
        })
    }

    fn rated_by(
        chosen: &Candidate,
        analysis: &Analysis,
        top: usize,
        mut rate: impl FnMut(Candidate) -> Rating,
    ) -> Search {
        let Analysis { ref candidates, depth, nodes, time } = *analysis;
        let mut rated = |candidate: &Candidate| RatedMove::of(rate(candidate.clone()));
        Search {
            chosen: rated(chosen),
            candidates: candidates.iter().take(top).map(rated).collect(),
            depth,
            nodes,
            time,
        }
    }
}
