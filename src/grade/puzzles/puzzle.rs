//! A puzzle, and its form in a suite.

use serde::Serialize;

use crate::board::{ByColor, Color, Point, spaced};
use crate::game::{Record, Setup, Tree};
use crate::rules::Board;
use crate::solver::WinKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Win(WinKind),
    Defend,
}

impl Task {
    pub fn name(self) -> &'static str {
        if self == Task::Defend { "defend" } else { "win" }
    }
}

/// What a sentence says that a win is made of.
pub(super) fn means(kind: WinKind) -> &'static str {
    if kind == WinKind::Vcf { "fours (VCF)" } else { "threats (VCT)" }
}

/// One move for the solver to find. Of a point that it does not name, nothing is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Question {
    pub forbidden: Vec<Point>,
    pub right: Vec<Right>,
    pub wrong: Vec<Wrong>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Right {
    /// From the solver's move on.
    pub line: Vec<Point>,
    pub comment: String,
    /// What is asked after the line's first two moves.
    pub next: Option<Question>,
}

/// The moves that one answer proves wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Wrong {
    pub moves: Vec<Point>,
    /// From the opponent's reply on.
    pub line: Vec<Point>,
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub board: Board,
    pub last_move: Option<Point>,
    pub task: Task,
    /// Where it comes from.
    pub name: String,
    /// From 1 to 5.
    pub difficulty: usize,
    /// The game's move.
    pub played: Option<Point>,
    /// What the opponent wins with if nothing is done.
    pub threat: Vec<Point>,
    pub question: Question,
}

impl Question {
    pub fn answers(&self) -> Vec<Point> {
        self.right.iter().map(|right| right.line[0]).collect()
    }

    /// Adds a wrong move to those with the same answer.
    pub(super) fn add_wrong(&mut self, point: Point, line: Vec<Point>, comment: String) {
        match self.wrong.iter_mut().find(|wrong| wrong.line == line && wrong.comment == comment) {
            Some(wrong) => wrong.moves.push(point),
            None => self.wrong.push(Wrong { moves: vec![point], line, comment }),
        }
    }
}

impl Puzzle {
    pub(super) fn new(board: Board, task: Task, difficulty: usize, question: Question) -> Puzzle {
        Puzzle {
            board,
            last_move: None,
            task,
            name: String::new(),
            difficulty,
            played: None,
            threat: Vec::new(),
            question,
        }
    }

    pub fn prompt(&self) -> String {
        match self.task {
            Task::Win(kind) => format!("{} to play and win by {}.", self.board.to_move(), means(kind)),
            Task::Defend => format!("{} to play and stop the threat.", self.board.to_move()),
        }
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
        let in_game = self.played.and_then(|point| {
            let wrong = self.question.wrong.iter().find(|wrong| wrong.moves.contains(&point))?;
            Some(([&[point], &wrong.line[..]].concat(), format!("Wrong, and played in the game. {}", wrong.comment)))
        });
        record.inform("name", &self.name);
        record.inform("task", self.task.name());
        record.inform("difficulty", &self.difficulty.to_string());
        record.inform("best", &spaced(&self.question.answers()));
        in_game.iter().for_each(|(line, _)| record.inform("avoid", &line[0].to_string()));
        record.tree.annotations_mut(Tree::ROOT).comment = Some(self.prompt());
        let right = self.question.right.iter().map(|right| (right.line.clone(), format!("Right. {}", right.comment)));
        for (line, verdict) in right.chain(in_game) {
            let first = record.tree.add_variation(Tree::ROOT, line[0]);
            record.tree.annotations_mut(first).comment = Some(verdict);
            line[1..].iter().fold(first, |node, &point| record.tree.add_variation(node, point));
        }
        record
    }
}
