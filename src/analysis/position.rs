//! The engine's candidates for one position, each put to the prover, and the opponent's threat.

use std::cmp::Reverse;

use serde::Serialize;

use super::RatedMove;
use crate::board::{Color, Point};
use crate::engine::{Candidate, Engine, Limits, Request, Score};
use crate::error::{Error, ErrorCode};
use crate::eval::Weights;
use crate::game::Game;
use crate::rules::Board;
use crate::solver::{Solution, Status, Threat, WinKind, prove, solve, threat};

/// Each question to the prover gets one part in this many of the search's budget.
const PROVING_PARTS: u32 = 25;
/// Even the smallest budget leaves the prover enough for a short win.
const LEAST_PROVING_NODES: u64 = 2000;

#[derive(Clone, Debug)]
pub struct Question {
    /// For the search.
    pub limits: Limits,
    /// How many of the best moves to rate.
    pub top: usize,
    /// If not empty, the moves to rate in place of the best.
    pub moves: Vec<Point>,
    pub weights: Weights,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Appraisal {
    #[serde(flatten)]
    pub rated: RatedMove,
    /// Whether the win or loss holds against every reply. The search prunes, so its own word proves nothing.
    pub proven: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Findings {
    pub ply: usize,
    pub to_move: Color,
    /// Best first, and never empty.
    pub candidates: Vec<Appraisal>,
    /// The opponent's proven win if the mover passed.
    pub threat: Vec<Point>,
    /// Under a threat, the moves that the prover cannot refute.
    pub holds: Vec<Point>,
    pub depth: u32,
    /// Of the search alone.
    pub nodes: u64,
}

/// Answers on one thread, so that a budget of nodes always gives the same findings.
pub fn analyze(game: &Game, question: &Question) -> Result<Findings, Error> {
    game.require_open()?;
    let (board, allowed) = (game.board(), game.opening_points());
    let is_allowed = |point: &Point| allowed.is_empty() || allowed.contains(point);
    for &point in &question.moves {
        board.check(point.into()).map_err(|illegal| Error::from(illegal).without_remedies())?;
        if !is_allowed(&point) {
            return Err(ErrorCode::OpeningRule
                .because(format!("the opening rule does not allow {point}; ask about another point")));
        }
    }
    let mut analyst = Analyst::new(board, question);
    let (threat, holds) = analyst.threat();
    let is_open_question = question.moves.is_empty();
    let top = if is_open_question { question.top } else { question.moves.len() };
    let depth = analyst.search(if is_open_question { &allowed } else { &question.moves }, top);
    if is_open_question && allowed.is_empty() {
        analyst.add_own_win();
        // The search may have pruned the only defence.
        if analyst.appraisals.iter().all(Appraisal::is_refuted) && !holds.is_empty() {
            analyst.search(&holds, top);
        }
    }
    let Analyst { appraisals: mut candidates, nodes, .. } = analyst;
    let is_refuted =
        |point: Point| candidates.iter().any(|known| known.rated.turn == point.into() && known.is_refuted());
    let holds = holds.into_iter().filter(|&point| is_allowed(&point) && !is_refuted(point)).collect();
    candidates.sort_by_key(|appraisal| Reverse(appraisal.merit()));
    candidates.truncate(top);
    Ok(Findings { ply: game.moves().len(), to_move: board.to_move(), candidates, threat, holds, depth, nodes })
}

impl Appraisal {
    fn is_refuted(&self) -> bool {
        self.proven && self.rated.score < 0
    }

    /// A proven win is better than any that the search only believes in, and a proven loss worse.
    fn merit(&self) -> (i32, i32) {
        (if self.proven { self.rated.score.signum() } else { 0 }, self.rated.score)
    }
}

struct Analyst<'a> {
    board: &'a Board,
    question: &'a Question,
    engine: Engine,
    proving: Limits,
    appraisals: Vec<Appraisal>,
    nodes: u64,
}

fn won_line(solution: Solution) -> Option<Vec<Point>> {
    (solution.status == Status::Win).then_some(solution.line)
}

/// The score of a line that ends in the five, or in the foul that the loser makes to stop it.
fn score_of(line: &[Point], is_won: bool) -> Score {
    match is_won {
        true => Score::win_in_plies(line.len() | 1),
        false => -Score::win_in_plies(line.len().next_multiple_of(2)),
    }
}

impl<'a> Analyst<'a> {
    fn new(board: &'a Board, question: &'a Question) -> Analyst<'a> {
        let Limits { nodes, time, .. } = question.limits;
        let proving = Limits {
            nodes: nodes.map(|nodes| (nodes / u64::from(PROVING_PARTS)).max(LEAST_PROVING_NODES)),
            time: time.map(|time| time / PROVING_PARTS),
            ..Limits::default()
        };
        let engine = Engine::new(question.weights.clone(), question.limits.table_bytes(1));
        Analyst { board, question, engine, proving, appraisals: Vec::new(), nodes: 0 }
    }

    fn win_for_mover(&self, board: &Board) -> Option<Vec<Point>> {
        won_line(solve(board, None, self.proving, &self.question.weights))
    }

    /// The opponent's win after a pass, and the moves that hold against it.
    fn threat(&self) -> (Vec<Point>, Vec<Point>) {
        threat(self.board, WinKind::Vct, self.proving, &self.question.weights)
            .map(|Threat { line, holds, .. }| (line, holds))
            .unwrap_or_default()
    }

    fn is_appraised(&self, candidate: &Candidate) -> bool {
        self.appraisals.iter().any(|known| known.rated.turn == candidate.turn)
    }

    /// Appraises the best `top` of the points `only`, or of all if there are none. Returns the search's depth.
    fn search(&mut self, only: &[Point], top: usize) -> u32 {
        let request = Request { top, only: only.to_vec(), ..Request::new(self.question.limits) };
        let analysis = self.engine.search(self.board, &request);
        self.nodes += analysis.nodes;
        for candidate in analysis.candidates {
            if !self.is_appraised(&candidate) {
                self.appraisals.push(self.appraise(candidate));
            }
        }
        analysis.depth
    }

    /// Adds a win that the prover finds and the search has missed.
    fn add_own_win(&mut self) {
        if self.appraisals.iter().any(|known| known.proven && known.rated.score > 0) {
            return;
        }
        if let Some(line) = self.win_for_mover(self.board).filter(|line| !line.is_empty()) {
            let rated = RatedMove::of(&Candidate { turn: line[0].into(), score: score_of(&line, true), line });
            self.appraisals.retain(|known| known.rated.turn != rated.turn);
            self.appraisals.push(Appraisal { rated, proven: true });
        }
    }

    fn appraise(&self, candidate: Candidate) -> Appraisal {
        let (mover, mut after) = (self.board.to_move(), self.board.clone());
        let unproven = Appraisal { rated: RatedMove::of(&candidate), proven: false };
        let Some(point) = candidate.turn.point().filter(|&point| after.play(point.into()).is_ok()) else {
            return unproven;
        };
        let lost = || self.win_for_mover(&after).map(|rest| (false, rest));
        let won = || won_line(prove(&after, mover, self.proving, &self.question.weights)).map(|rest| (true, rest));
        let (score, line) = match after.outcome() {
            Some(outcome) if outcome.winner.is_none() => (Score::default(), vec![point]),
            Some(_) => (Score::win_in_plies(1), vec![point]),
            None => {
                let Some((is_won, rest)) = lost().or_else(won) else { return unproven };
                let line = [vec![point], rest].concat();
                (score_of(&line, is_won), line)
            }
        };
        Appraisal { rated: RatedMove::of(&Candidate { score, line, ..candidate }), proven: true }
    }
}
