//! One position put to the analyst: its best moves or decisions, and the opponent's threat.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::Serialize;

use super::rated::RatedMove;
use crate::analyst::{Analyst, BookStore, Care, Danger, Effort, NodeId, Rating, Study};
use crate::board::{Color, Point};
use crate::engine::Limits;
use crate::error::{Error, ErrorCode};
use crate::eval::Weights;
use crate::game::{Action, Game};
use crate::solver::WinKind;

const CANDIDATES: Care = Care { search: Effort(1.0), proof: Effort(0.4) };
/// For the mover's own win, which the policy may hide from the search.
const OWN_WIN: Effort = Effort(0.1);
/// To find the threat and refute the moves that fall to it, to rate the others, and to test those that seem to hold.
const THREAT: Effort = Effort(0.8);
const DEFENCES: Care = Care { search: Effort(0.6), proof: Effort(0.2) };
const HOLDS: Effort = Effort(1.0);

#[derive(Clone, Debug)]
pub struct Question {
    /// For the search of the candidates. The other work is in proportion.
    pub limits: Limits,
    /// How many of the best moves to rate.
    pub top: usize,
    /// If not empty, the moves to rate in place of the best.
    pub moves: Vec<Point>,
    pub weights: Weights,
    pub stop: Option<Arc<AtomicBool>>,
    pub book: Option<Arc<dyn BookStore>>,
}

impl Question {
    pub const USUAL_NODES: u64 = 500_000;
}

/// What is known of a position, from [`Searcher::analyze`](crate::Searcher::analyze).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// The moves played so far.
    pub ply: usize,
    /// The colour of the next stone.
    pub to_move: Color,
    /// The best moves, or the best decisions while an opening rule asks for one. Best first, and never empty.
    pub candidates: Vec<RatedMove<Action>>,
    /// The opponent's proven win if the mover passed.
    pub threat: Vec<Point>,
    /// Under a threat, the best of the moves that keep a real chance and that the prover cannot refute.
    pub holds: Vec<Point>,
    /// Under a threat, the moves that neither hold nor are proven to lose. Every move in neither list loses.
    pub unsettled: Vec<Point>,
    /// The last depth of the search.
    pub depth: u32,
    /// The moves that the search made, without the prover's.
    pub nodes: u64,
}

fn require_legal(game: &Game, point: Point) -> Result<(), Error> {
    game.board().check(point.into()).map_err(|illegal| Error::from(illegal).without_remedies())?;
    match game.opening_state() {
        Some(state) if !state.allows(point) => Err(ErrorCode::OpeningRule
            .because(format!("the opening rule does not allow {point} now; ask for the best candidates"))),
        _ => Ok(()),
    }
}

/// The points to choose among; none if the search may choose. On the empty board it would name only the centre.
fn candidates(game: &Game, top: usize) -> Vec<Point> {
    match game.opening_points() {
        none if none.is_empty() && top > 1 && game.board().grid().stones().next().is_none() => {
            game.size().points().collect()
        }
        allowed => allowed,
    }
}

/// Answers on one thread, so that a budget of nodes always gives the same findings.
pub fn analyze(game: &Game, question: &Question) -> Result<Findings, Error> {
    game.require_open()?;
    question.moves.iter().try_for_each(|&point| require_legal(game, point))?;
    let mut analyst = Analyst::new(question.limits, Effort(2.0), &question.weights, question.stop.clone());
    // A proof of free play says nothing while an opening rule still binds.
    analyst.is_free_play = game.is_free_play();
    analyst.book = question.book.clone().filter(|_| analyst.is_free_play);
    let node = analyst.root_of(game);
    let top = if question.moves.is_empty() { question.top } else { question.moves.len() };
    let mut findings = Findings {
        ply: game.moves().len(),
        to_move: game.board().to_move(),
        candidates: Vec::new(),
        threat: Vec::new(),
        holds: Vec::new(),
        unsettled: Vec::new(),
        depth: 0,
        nodes: 0,
    };
    match game.opening_state().filter(|state| state.next().is_some()) {
        Some(state) => {
            let decisions = analyst.decisions(node, &state, &question.moves, top, CANDIDATES.search);
            findings.candidates = decisions.into_iter().map(RatedMove::of).collect();
        }
        None if !question.moves.is_empty() => {
            analyst.deepen_each(node, &question.moves, CANDIDATES.search);
            findings.rate_moves(&mut analyst, node, &question.moves, top);
        }
        None if findings.recall(&analyst, node, top, question.limits.nodes) => return Ok(findings),
        None => {
            let danger = findings.rate_moves(&mut analyst, node, &candidates(game, top), top);
            let nodes = question.limits.nodes.filter(|_| question.limits.time.is_none()).unwrap_or(analyst.nodes);
            analyst.remember(node, top, Some(nodes), Some(danger));
            // What the book had may be deeper still.
            if findings.recall(&analyst, node, top, Some(nodes + 1)) {
                return Ok(findings);
            }
        }
    }
    Ok(Findings { depth: analyst.depth, nodes: analyst.nodes, ..findings })
}

impl Findings {
    /// Takes the book's findings, if they are of at least `nodes` and have enough moves. Says whether it did.
    fn recall(&mut self, analyst: &Analyst, node: NodeId, top: usize, nodes: Option<u64>) -> bool {
        let wanted = top.min(analyst.board(node).legal_points().count());
        let is_enough =
            |study: &Study| nodes.is_some_and(|nodes| study.nodes >= nodes) && study.ratings.len() >= wanted;
        let Some(Study { nodes, depth, mut ratings, danger: Some(danger), .. }) =
            analyst.recall(node).filter(is_enough)
        else {
            return false;
        };
        let Danger { threat, mut holds, mut unsettled } = danger;
        for defences in [&mut holds, &mut unsettled] {
            defences.retain(|&point| !ratings.iter().any(|rating| rating.mv == point.into() && rating.value.is_loss()));
        }
        ratings.truncate(top);
        (self.threat, self.holds, self.unsettled, self.depth, self.nodes) = (threat, holds, unsettled, depth, nodes);
        self.list(ratings);
        !self.candidates.is_empty()
    }

    fn rate_moves(&mut self, analyst: &mut Analyst, node: NodeId, only: &[Point], top: usize) -> Danger {
        analyst.prove(node, self.to_move, WinKind::Vct, OWN_WIN);
        analyst.shorten(node, OWN_WIN);
        if top > 1 && only.is_empty() && analyst.value(node).is_win() {
            // Nor may the policy hide a win that is as good. A move that threatens nothing costs the prover nothing.
            for point in analyst.board(node).legal_points().collect::<Vec<Point>>() {
                let after = analyst.after(node, point);
                analyst.prove(after, self.to_move, WinKind::Vct, OWN_WIN / 10);
            }
        }
        let threat = analyst.threat(node, THREAT);
        threat.iter().for_each(|threat| analyst.weigh_defences(node, threat, DEFENCES));
        analyst.rank(node, only, top, CANDIDATES);
        if let Some(mut threat) = threat {
            self.holds = analyst.holds(node, &mut threat, HOLDS);
            self.unsettled = threat.unrefuted.into_iter().filter(|point| !self.holds.contains(point)).collect();
            self.threat = threat.line;
            analyst.remember_win(threat.passed);
        }
        self.list(analyst.best(node, only, top));
        Danger { threat: self.threat.clone(), holds: self.holds.clone(), unsettled: self.unsettled.clone() }
    }

    fn list(&mut self, ratings: Vec<Rating>) {
        let as_action = |Rating { mv, value, line }| RatedMove::of(Rating { mv: Action::from(mv), value, line });
        self.candidates = ratings.into_iter().map(as_action).collect();
        // A loss that is not proven leaves some hope, however soon the search sees it.
        self.candidates.sort_by(|one, other| other.win_prob.total_cmp(&one.win_prob));
    }
}
