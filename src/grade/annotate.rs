//! A record with its grades written in, as comments, SGF's move marks and variations.

use super::{Label, Review};
use crate::board::{Color, Move, Point};
use crate::game::{Quality, Record, Tree};

fn branch(record: &mut Record, after_ply: usize, line: &[Point], title: &str) {
    let line: Vec<Move> = line.iter().map(|&point| Move::Place(point)).collect();
    let is_played = record.moves().get(after_ply..).is_some_and(|rest| rest.starts_with(&line));
    if let Some(fork) = record.tree.fork_at(after_ply).filter(|_| !is_played) {
        record.tree.add_grading_line(fork, &line, title);
    }
}

/// An earlier grading's notes are replaced, and the user's are kept.
pub fn annotated(mut record: Record, review: &Review) -> Record {
    record.tree.remove_grading();
    let accuracy = |color: Color| Some(format!("{color}'s accuracy is {}%.", review.players[color].accuracy?));
    let summary = [format!("Graded by gomoku {}.", review.engine.version)]
        .into_iter()
        .chain(Color::BOTH.into_iter().filter_map(accuracy));
    record.tree.annotations_mut(Tree::ROOT).grading.note = Some(summary.collect::<Vec<String>>().join(" "));
    for (grade, text) in review.grades.iter().filter_map(|grade| Some((grade, grade.comment.as_ref()?))) {
        let Some(node) = record.tree.node_at(grade.ply) else { continue };
        let annotations = record.tree.annotations_mut(node);
        let [before, after] = [grade.win_before, grade.win_after].map(|chance| (100.0 * chance).round());
        annotations.grading.note = Some(format!("{} ({before}% to {after}%). {text}", grade.label.name()));
        match grade.label {
            Label::Inaccuracy => annotations.grade(Quality::Doubtful),
            Label::Mistake => annotations.grade(Quality::Bad),
            Label::Blunder => annotations.grade(Quality::VeryBad),
            _ => {}
        }
        branch(&mut record, grade.ply - 1, &grade.best_line, "The better line.");
        branch(&mut record, grade.ply, &grade.refutation, "A proven win.");
    }
    record
}
