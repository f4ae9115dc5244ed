//! What the search and the prover have found in one position of a game.
//!
//! The move that was played is never searched, since the rest of the game tells more about it than a search could.
//! The work goes into its rival: the best of the other moves.

use super::Settings;
use super::settings::{BUDGET, Effort};
use crate::board::{Move, Point};
use crate::engine::{Analysis, Candidate, Engine, Request, Score};
use crate::pattern::{Cell, Position};
use crate::rules::Board;
use crate::solver::{Solution, Status, WinKind, prove, solve};

/// Once the prover has refuted this many rivals, the position is taken to have no better move than the one played.
const MOST_REFUTED: usize = 16;

/// The effort for each question about a position: what is wanted, or what has been spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Efforts {
    /// The search for the rival.
    pub search: Effort,
    /// The proof that the mover wins.
    pub win: Effort,
    /// The proof that the mover loses, whatever they play.
    pub loss: Effort,
    /// The proof that the rival loses.
    pub refutation: Effort,
}

#[derive(Clone, Debug)]
pub(super) struct Findings {
    pub board: Board,
    /// `None` in the game's last position.
    pub played: Option<Move>,
    /// `None` if every other move is known to be worse.
    pub rival: Option<Candidate>,
    pub win: Option<Solution>,
    pub is_lost: bool,
    pub done: Efforts,
    /// All the work so far, in units of [`Effort`].
    pub spent: f64,
    refuted: Vec<Point>,
}

pub(super) fn after(board: &Board, turn: Move) -> Board {
    let mut next = board.clone();
    // Only the referee's and the engine's moves come here, and both are legal.
    let _ = next.play_allowing_foul(turn);
    next
}

pub(super) fn is_win(score: Score) -> bool {
    score.win_in().is_some_and(|plies| plies > 0)
}

pub(super) fn is_loss(score: Score) -> bool {
    is_win(-score)
}

/// A search of `only`, or of every move, that depends on no earlier one.
pub(super) fn search(board: &Board, only: Vec<Point>, top: usize, effort: Effort, settings: &Settings) -> Analysis {
    let limits = settings.search_limits(effort);
    let mut engine = Engine::new(settings.weights.clone(), limits.table_bytes(1));
    engine.search(board, &Request { only, top, ..Request::new(limits) })
}

impl Findings {
    pub fn new(board: Board, played: Option<Move>) -> Findings {
        let done = Efforts::default();
        Findings { board, played, rival: None, win: None, is_lost: false, done, spent: 0.0, refuted: Vec::new() }
    }

    pub fn is_proven(&self) -> bool {
        self.win.is_some() || self.is_lost
    }

    /// Whether [`Findings::pursue`] would do anything.
    pub fn lacks(&self, wanted: Efforts) -> bool {
        let (done, is_open) = (self.done, !self.is_proven() && self.board.outcome().is_none());
        let can_refute = self.rival.as_ref().is_some_and(|rival| !is_loss(rival.score));
        is_open
            && (wanted.search > done.search
                || wanted.win > done.win
                || wanted.loss > done.loss
                || (wanted.refutation > done.refutation && can_refute))
    }

    /// Brings the work up to `wanted`, unless a proof settles the position first.
    pub fn pursue(&mut self, wanted: Efforts, settings: &Settings) {
        if self.done.search == 0 {
            let solution = solve(&self.board, Some(WinKind::Vcf), settings.prover_limits(BUDGET), &settings.weights);
            self.take_win(solution, BUDGET, settings);
        }
        if wanted.win > self.done.win && !self.is_proven() {
            let solution = solve(&self.board, None, settings.prover_limits(wanted.win), &settings.weights);
            self.done.win = settled(&solution, wanted.win);
            self.take_win(solution, wanted.win, settings);
        }
        if wanted.loss > self.done.loss && !self.is_proven() {
            let attacker = !self.board.to_move();
            let solution = prove(&self.board, attacker, settings.prover_limits(wanted.loss), &settings.weights);
            self.done.loss = settled(&solution, wanted.loss);
            self.spent += settings.spent(solution.nodes, wanted.loss);
            if solution.status == Status::Win {
                self.take_loss(solution.line);
            }
        }
        if wanted.search > self.done.search && !self.is_proven() {
            self.find_rival(wanted.search, settings);
        }
        while self.lacks(Efforts { refutation: wanted.refutation, ..Efforts::default() }) {
            self.refute_rival(wanted.refutation, settings);
        }
    }

    /// Notes that the position is lost, with the proof's longest resistance.
    pub fn take_loss(&mut self, line: Vec<Point>) {
        self.is_lost = true;
        self.rival = self.unless_played(-Score::win_in_plies(line.len()), line);
    }

    fn take_win(&mut self, solution: Solution, effort: Effort, settings: &Settings) {
        self.spent += settings.spent(solution.nodes, effort);
        if solution.status == Status::Win {
            self.rival = self.unless_played(Score::win_in_plies(solution.line.len()), solution.line.clone());
            self.win = Some(solution);
        }
    }

    fn unless_played(&self, score: Score, line: Vec<Point>) -> Option<Candidate> {
        let turn = Move::Place(*line.first()?);
        (self.played != Some(turn) && self.board.check(turn).is_ok()).then_some(Candidate { turn, score, line })
    }

    /// The moves that may be the rival.
    fn other_moves(&self) -> Vec<Point> {
        let position = Position::new(&self.board);
        let near = match position.fives(!self.board.to_move()).is_empty() {
            true => position.surroundings(),
            false => position.blocks().into_iter().flatten().collect(),
        };
        let is_near = |point: Point| near.contains(Cell::of(point)) || point == self.board.size().centre();
        let is_new = |point: Point| self.played != Some(point.into()) && !self.refuted.contains(&point);
        let free = self.board.grid().free_points();
        free.filter(|&point| is_near(point) && is_new(point) && self.board.foul(point).is_none()).collect()
    }

    fn find_rival(&mut self, effort: Effort, settings: &Settings) {
        let moves = self.other_moves();
        let is_last = self.played.is_none();
        if self.refuted.len() >= MOST_REFUTED || (moves.is_empty() && !is_last) {
            (self.rival, self.done.search) = (None, Effort::MAX);
            return;
        }
        let analysis = search(&self.board, moves, 1, effort, settings);
        let (rival, before) = (analysis.best().clone(), self.rival.as_ref().map(|rival| rival.turn));
        self.spent += settings.spent(analysis.nodes, effort);
        self.done.search = if rival.score.win_in().is_some() { Effort::MAX } else { effort };
        if before != Some(rival.turn) {
            self.done.refutation = 0;
        }
        self.rival = Some(rival);
    }

    /// Puts the rival to the prover. If it loses, a quick search finds the next.
    fn refute_rival(&mut self, effort: Effort, settings: &Settings) {
        self.done.refutation = Effort::MAX;
        let Some(point) = self.rival.as_ref().and_then(|rival| rival.turn.point()) else { return };
        let next = after(&self.board, point.into());
        if next.outcome().is_some() {
            return;
        }
        let solution = solve(&next, None, settings.prover_limits(effort), &settings.weights);
        self.spent += settings.spent(solution.nodes, effort);
        self.done.refutation = settled(&solution, effort);
        if solution.status == Status::Win {
            self.refuted.push(point);
            self.find_rival(BUDGET, settings);
        }
    }
}

/// The effort that an answer stands for: no further effort changes a proof.
fn settled(solution: &Solution, effort: Effort) -> Effort {
    if solution.status == Status::Unknown { effort } else { Effort::MAX }
}
