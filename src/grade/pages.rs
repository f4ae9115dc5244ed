//! The data of the report's page and of the puzzles' page.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::puzzles::Question;
use super::{Checked, Decision, Profile, Puzzle, Tag};
use crate::board::{Point, Size};
use crate::game::Setup;
use crate::render::{page_data, page_line, page_report};

#[derive(Serialize)]
struct Findings<'a> {
    #[serde(flatten)]
    checked: &'a Checked,
    /// Who made each decision, and what it was.
    deeds: Vec<String>,
    /// The lines to step through, such as `better-12` and `reply-12` for move 12.
    lines: BTreeMap<String, Value>,
}

#[derive(Serialize)]
struct Overview<'a> {
    players: &'a [Profile],
    tactics: Vec<(Tag, &'static str)>,
}

#[derive(Serialize)]
struct Exercise<'a> {
    name: &'a str,
    task: &'static str,
    prompt: String,
    difficulty: usize,
    size: Size,
    rule: &'static str,
    setup: Setup,
    last_move: Option<Point>,
    played: Option<Point>,
    threat: &'a [Point],
    question: &'a Question,
}

pub fn page_of_game(checked: &Checked) -> String {
    let deed = |decision: &Decision| format!("{} {}", decision.player(), decision.deed());
    let deeds = checked.review.iter().flat_map(|review| &review.decisions).map(deed).collect();
    let boards: Vec<_> = checked.game.iter().flat_map(|game| game.boards()).collect();
    let mut lines = BTreeMap::new();
    let grades = checked.review.as_ref().map_or(&[][..], |review| &review.grades);
    for grade in grades.iter().filter(|grade| grade.label.is_error() || grade.comment.is_some()) {
        let better = if grade.best == grade.turn { &[][..] } else { &grade.best_line };
        // Where nothing is proven, the opponent's best line shows what was wrong.
        let next = grades.get(grade.ply).filter(|_| grade.refutation.is_empty() && grade.label.is_error());
        let reply = next.map_or(&grade.refutation, |next| &next.best_line);
        for (name, from, moves) in [("better", grade.ply - 1, better), ("reply", grade.ply, reply)] {
            if let Some(board) = boards.get(from).filter(|_| !moves.is_empty()) {
                lines.insert(format!("{name}-{}", grade.ply), page_line(board.clone(), moves));
            }
        }
    }
    page_report(&checked.place(), checked.game.as_deref(), &Findings { checked, deeds, lines })
}

pub fn page_of_players(players: &[Profile]) -> String {
    page_data("overview", &Overview { players, tactics: Tag::ALL.map(|tag| (tag, tag.words())).to_vec() })
}

pub fn page_of_puzzle(puzzle: &Puzzle) -> String {
    let Puzzle { board, name, threat, question, .. } = puzzle;
    let exercise = Exercise {
        name,
        task: puzzle.task.name(),
        prompt: puzzle.prompt(),
        difficulty: puzzle.difficulty,
        size: board.size(),
        rule: board.rule().name(),
        setup: puzzle.setup(),
        last_move: puzzle.last_move,
        played: puzzle.played,
        threat,
        question,
    };
    page_data("puzzle", &exercise)
}
