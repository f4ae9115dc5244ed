//! Puzzles from a game's errors: positions with a proven win that was missed, or a threat that was not answered.

use serde::Serialize;

use super::findings::after;
use super::settings::{BUDGET, Effort};
use super::{Checked, Grade, Settings, Tag, spelled};
use crate::board::{ByColor, Color, Move, Point};
use crate::game::{Record, Setup, Tree};
use crate::rules::Board;
use crate::solver::{Status, Threat, WinKind, prove, solve, threat};

/// The prover's effort on each first move.
const EFFORT: Effort = 8 * BUDGET;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    Win,
    Defend,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub board: Board,
    pub last_move: Option<Point>,
    pub goal: Goal,
    /// Where it comes from.
    pub name: String,
    /// The error that was made in the game.
    pub played: Move,
    /// A line for each right first move: every one that is proven to win, or else every one that is not refuted.
    pub answers: Vec<Vec<Point>>,
    /// What the opponent wins with if nothing is done.
    pub threat: Vec<Point>,
    /// The wrong defences that the threat does not beat as it stands, each with the line that does.
    pub refutations: Vec<Vec<Point>>,
}

fn joined(first: Point, rest: &[Point]) -> Vec<Point> {
    [&[first], rest].concat()
}

fn winning_lines(board: &Board, grade: &Grade, settings: &Settings) -> Vec<Vec<Point>> {
    let line = |point: Point| {
        let next = after(board, point.into());
        match next.outcome() {
            _ if grade.best == point.into() => Some(grade.best_line.clone()),
            Some(outcome) => (outcome.winner == Some(board.to_move())).then(|| vec![point]),
            None => {
                let proof = prove(&next, board.to_move(), settings.prover_limits(EFFORT), &settings.weights);
                (proof.status == Status::Win).then(|| joined(point, &proof.line))
            }
        }
    };
    let mut lines: Vec<Vec<Point>> = board.legal_points().filter_map(line).collect();
    lines.sort_by_key(Vec::len);
    lines
}

/// The win of the side to move, if the prover finds one.
fn win_on(board: &Board, settings: &Settings) -> Option<Vec<Point>> {
    let solution =
        board.outcome().is_none().then(|| solve(board, None, settings.prover_limits(EFFORT), &settings.weights))?;
    (solution.status == Status::Win).then_some(solution.line)
}

/// Whether the side to move wins by playing `line` out.
fn wins_as_it_stands(board: &Board, line: &[Point]) -> bool {
    let mut end = board.clone();
    line.iter().all(|&point| end.play_allowing_foul(point.into()).is_ok())
        && end.outcome().is_some_and(|outcome| outcome.winner == Some(board.to_move()))
}

impl Puzzle {
    /// Finds the threat, and what holds against it.
    fn defended(mut self, grade: &Grade, settings: &Settings) -> Option<Puzzle> {
        let Threat { line: threat, mut holds, .. } =
            threat(&self.board, WinKind::Vct, settings.prover_limits(EFFORT), &settings.weights)?;
        holds.retain(|&point| grade.turn != point.into());
        holds.sort_by_key(|&point| grade.best != point.into());
        for point in self.board.legal_points().filter(|point| !holds.contains(point)) {
            let next = after(&self.board, point.into());
            let line = match () {
                () if grade.turn == point.into() => Some(grade.refutation.clone()),
                () if wins_as_it_stands(&next, &threat) => continue,
                () => win_on(&next, settings),
            };
            self.refutations.push(joined(point, &line.unwrap_or_default()));
        }
        (self.answers, self.threat) = (holds.into_iter().map(|point| vec![point]).collect(), threat);
        Some(self)
    }

    pub fn first_moves(&self) -> Vec<Point> {
        self.answers.iter().filter_map(|line| line.first().copied()).collect()
    }

    pub fn task(&self) -> String {
        format!(
            "{} to play and {}.",
            self.board.to_move(),
            if self.goal == Goal::Win { "win" } else { "stop the threat" }
        )
    }

    pub fn setup(&self) -> Setup {
        let stones = |color: Color| {
            self.board.grid().stones().filter(|&(_, stone)| stone == color).map(|(point, _)| point).collect()
        };
        Setup::new(ByColor::from_fn(stones), Some(self.board.to_move()))
    }

    /// The position with its expected answers in `info`, and their lines as variations.
    pub fn to_record(&self) -> Record {
        let mut record = Record { setup: Some(self.setup()), ..Record::new(self.board.size(), self.board.rule()) };
        record.inform("name", &self.name);
        record.inform("best", &spelled(&self.first_moves()));
        record.inform("avoid", &spelled(self.played.point().as_slice()));
        record.tree.annotations_mut(Tree::ROOT).comment = Some(self.task());
        let in_game = self
            .played
            .point()
            .map(|point| self.refutations.iter().find(|line| line[0] == point).cloned().unwrap_or(vec![point]));
        let lines = self
            .answers
            .iter()
            .map(|line| (line, "Right."))
            .chain(in_game.iter().map(|line| (line, "Wrong, and played in the game.")));
        for (line, verdict) in lines {
            let mut node = Tree::ROOT;
            for (index, &point) in line.iter().enumerate() {
                node = record.tree.add_variation(node, point);
                if index == 0 {
                    record.tree.annotations_mut(node).comment = Some(verdict.to_owned());
                }
            }
        }
        record
    }
}

/// The puzzles in the errors of a graded game's chosen sides.
pub fn puzzles(checked: &Checked, settings: &Settings) -> Vec<Puzzle> {
    let (Some(game), Some(review)) = (&checked.game, &checked.review) else { return Vec::new() };
    let puzzle = |(board, grade): (Board, &Grade)| {
        let goal = if grade.tags.iter().any(|tag| tag.is_miss()) { Goal::Win } else { Goal::Defend };
        let mut puzzle = Puzzle {
            last_move: grade.ply.checked_sub(2).and_then(|before| game.moves()[before].point()),
            goal,
            name: format!(
                "{}{}, move {}",
                checked.title().map(|title| title + ", ").unwrap_or_default(),
                checked.place(),
                grade.ply
            ),
            played: grade.turn,
            answers: if goal == Goal::Win { winning_lines(&board, grade, settings) } else { Vec::new() },
            threat: Vec::new(),
            refutations: Vec::new(),
            board,
        };
        if goal == Goal::Defend {
            puzzle = puzzle.defended(grade, settings)?;
        }
        let answers = puzzle.first_moves();
        (!answers.is_empty() && answers.iter().all(|&point| grade.turn != point.into())).then_some(puzzle)
    };
    let is_tactic = |grade: &Grade| grade.label.is_error() && grade.proven && grade.tags != [Tag::Foul];
    game.boards()
        .zip(&review.grades)
        .filter(|(_, grade)| checked.sides[grade.color] && is_tactic(grade))
        .filter_map(puzzle)
        .collect()
}
