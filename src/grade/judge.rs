//! Grades one move: the search gives the chances, and the prover names the tactics.

use super::mark::chance_of;
use super::{Grade, Label, Tag, Thresholds};
use crate::board::{Move, Point};
use crate::engine::{Candidate, Engine, Limits, Request, Score};
use crate::eval::Weights;
use crate::pattern::{Cell, Position};
use crate::rules::{Board, Reason};
use crate::solver::{Solution, Status, WinKind, prove, solve};

/// A move that keeps this much chance may be a slower win, so it is not said to miss one.
const STILL_WINNING: f64 = 0.8;
/// A VCT is looked for only for a side with at least this much chance.
const HOPEFUL: f64 = 0.5;
/// How many of the engine's defences are put to the prover before a position counts as lost.
const DEFENCES_TRIED: usize = 4;
/// The prover gets this many times the search's budget.
const PROVER_SHARE: u32 = 2;

/// What every move is held to.
#[derive(Clone, Debug)]
pub struct Standard {
    /// For each search.
    pub limits: Limits,
    pub thresholds: Thresholds,
    pub weights: Weights,
}

impl Standard {
    pub const USUAL_NODES: u64 = 25_000;
}

pub(super) struct Judge<'a> {
    standard: &'a Standard,
    engine: Engine,
}

fn after(board: &Board, turn: Move) -> Board {
    let mut next = board.clone();
    // The referee has allowed the move already.
    let _ = next.play_allowing_foul(turn);
    next
}

fn sure(turn: Move, wins: bool, line: Vec<Point>) -> Candidate {
    let score = Score::win_in_plies(line.len().max(1));
    Candidate { turn, score: if wins { score } else { -score }, line }
}

fn is_win(candidate: &Candidate) -> bool {
    candidate.score.win_in().is_some_and(|plies| plies > 0)
}

fn is_loss(candidate: &Candidate) -> bool {
    candidate.score.win_in().is_some_and(|plies| plies < 0)
}

fn tag_of(win: &Solution, [five, vcf, vct]: [Tag; 3]) -> Tag {
    match win.kind {
        _ if win.line.len() == 1 => five,
        WinKind::Vcf => vcf,
        WinKind::Vct => vct,
    }
}

/// The two moves under comparison, and what has been found about them.
struct Case<'a> {
    board: &'a Board,
    best: Candidate,
    played: Candidate,
    tags: Vec<Tag>,
    proven: bool,
    refutation: Vec<Point>,
}

impl Case<'_> {
    fn chance(&self, score: Score) -> f64 {
        chance_of(score, self.board.rule())
    }
}

impl Judge<'_> {
    pub fn new(standard: &Standard) -> Judge<'_> {
        Judge { standard, engine: Engine::new(standard.weights.clone(), 2 * standard.limits.table_bytes(1)) }
    }

    /// The grade depends on the position and the move alone, so moves can be graded in any order.
    pub fn grade(&mut self, board: &Board, turn: Move, ply: usize, is_opening: bool) -> Grade {
        self.engine.clear();
        let mut case = self.compare(board, turn);
        self.find_miss(&mut case);
        self.find_concession(&mut case);
        let Case { best, played, mut tags, proven, refutation, .. } = case;
        let best = if played.score >= best.score && tags.is_empty() { played.clone() } else { best };
        let [win_before, win_after] = [&best, &played].map(|candidate| chance_of(candidate.score, board.rule()));
        let position = Position::new(board);
        let must_block = position.fives(board.to_move()).is_empty()
            && turn.point().is_some_and(|point| position.fives(!board.to_move()).contains(Cell::of(point)));
        let label = match () {
            () if is_opening => Label::Opening,
            () if must_block && (best.turn == turn || is_loss(&best)) => Label::Forced,
            () if best.turn == turn => Label::Best,
            () => self.standard.thresholds.label(win_before - win_after),
        };
        tags.retain(|_| !is_opening);
        let only_allowed = !tags.is_empty() && !tags.iter().any(|tag| tag.is_miss()) && !refutation.is_empty();
        let (line, proven) =
            (if only_allowed { refutation.clone() } else { best.line.clone() }, proven && !tags.is_empty());
        Grade {
            ply,
            color: board.to_move(),
            turn,
            best: best.turn,
            win_before,
            win_after,
            label,
            tags,
            proven,
            line,
            best_line: best.line,
            refutation,
        }
    }

    fn search(&mut self, board: &Board, only: Vec<Point>) -> Candidate {
        self.engine.search(board, &Request { only, ..Request::new(self.standard.limits) }).best().clone()
    }

    /// The score of one move, from a search of that move alone.
    fn rate(&mut self, board: &Board, turn: Move) -> Candidate {
        let next = after(board, turn);
        match (next.outcome().map(|outcome| outcome.winner), turn) {
            (Some(Some(winner)), _) => sure(turn, winner == board.to_move(), turn.point().into_iter().collect()),
            (Some(None), _) => Candidate { turn, score: Score::default(), line: turn.point().into_iter().collect() },
            (None, Move::Place(point)) => self.search(board, vec![point]),
            (None, Move::Pass) => Candidate { turn, score: -self.search(&next, Vec::new()).score, line: Vec::new() },
        }
    }

    fn compare<'b>(&mut self, board: &'b Board, turn: Move) -> Case<'b> {
        let mut best = self.search(board, Vec::new());
        let played = if best.turn == turn { best.clone() } else { self.rate(board, turn) };
        if best.turn != turn && best.score.win_in().is_none() {
            best = self.rate(board, best.turn);
        }
        let is_foul = after(board, turn).outcome().is_some_and(|outcome| outcome.reason == Reason::Foul);
        Case {
            board,
            best,
            played,
            tags: is_foul.then_some(Tag::Foul).into_iter().collect(),
            proven: is_foul,
            refutation: Vec::new(),
        }
    }

    fn prover_limits(&self, times: u32) -> Limits {
        let (Limits { nodes, time, .. }, times) = (self.standard.limits, times * PROVER_SHARE);
        Limits {
            nodes: nodes.map(|nodes| nodes * u64::from(times)),
            time: time.map(|time| time * times),
            ..Limits::default()
        }
    }

    /// A proven win for the side to move, which has `chance` by the search.
    fn win_for(&self, board: &Board, chance: f64) -> Option<Solution> {
        let kind = (chance < HOPEFUL).then_some(WinKind::Vcf);
        let found =
            board.outcome().is_none().then(|| solve(board, kind, self.prover_limits(1), &self.standard.weights));
        found.filter(|solution| solution.status == Status::Win)
    }

    fn find_miss(&mut self, case: &mut Case<'_>) {
        let (board, turn, weights) = (case.board, case.played.turn, &self.standard.weights);
        let Some(win) = (!is_win(&case.played)).then(|| self.win_for(board, case.chance(case.best.score))).flatten()
        else {
            return;
        };
        let Some(&first) = win.line.first() else { return };
        case.best = sure(first.into(), true, win.line.clone());
        let next = after(board, turn);
        let goes_on = next.outcome().is_none();
        if case.best.turn == turn {
            case.played = case.best.clone();
        } else if let Some(kept) = goes_on
            .then(|| prove(&next, board.to_move(), self.prover_limits(3), weights))
            .filter(|kept| kept.status == Status::Win)
        {
            case.played = sure(turn, true, turn.point().into_iter().chain(kept.line).collect());
        } else if win.line.len() == 1 || case.chance(case.played.score) < STILL_WINNING {
            case.tags.push(tag_of(&win, [Tag::MissedFive, Tag::MissedVcf, Tag::MissedVct]));
            // The miss is proven if some reply leaves no win of that kind.
            let answered = if goes_on { after(&next, self.search(&next, Vec::new()).turn) } else { next };
            let again = || solve(&answered, Some(win.kind), self.prover_limits(1), &self.standard.weights).status;
            case.proven = answered.outcome().is_some() || win.line.len() == 1 || again() == Status::None;
        }
    }

    fn find_concession(&mut self, case: &mut Case<'_>) {
        let (board, turn) = (case.board, case.played.turn);
        let can_block =
            || Position::new(board).blocks().into_iter().flatten().any(|cell| board.foul(cell.point()).is_none());
        let next = after(board, turn);
        // In a lost position only a five that could have been stopped is worth naming.
        let was_lost = is_loss(&case.best);
        let chance = if was_lost { 0.0 } else { 1.0 - case.chance(case.played.score) };
        let Some(win) = (!is_win(&case.played)).then(|| self.win_for(&next, chance)).flatten() else { return };
        let tag = tag_of(&win, [Tag::IgnoredFour, Tag::AllowedVcf, Tag::AllowedVct]);
        case.played.score = -Score::win_in_plies(win.line.len() + 1);
        if !was_lost && !is_win(&case.best) {
            case.best = self.defence(board, case.best.clone(), turn).unwrap_or_else(|| case.played.clone());
        }
        if if tag == Tag::IgnoredFour { can_block() } else { !is_loss(&case.best) } {
            case.tags.push(tag);
            (case.proven, case.refutation) = (true, win.line);
        }
    }

    /// The engine's best move that the prover cannot refute, starting from `best`.
    fn defence(&mut self, board: &Board, mut best: Candidate, played: Move) -> Option<Candidate> {
        let near = Position::new(board).surroundings();
        let mut left: Vec<Point> =
            board.legal_points().filter(|&point| near.contains(Cell::of(point)) && played != point.into()).collect();
        for _ in 0..DEFENCES_TRIED {
            if is_loss(&best) || (best.turn != played && self.win_for(&after(board, best.turn), 1.0).is_none()) {
                return Some(best);
            }
            left.retain(|&point| best.turn != point.into());
            left.first()?;
            best = self.search(board, left.clone());
        }
        None
    }
}
