//! A record with its grades written in, as notes, marks and variations.

use super::{Decision, Grade, Label, Review};
use crate::board::{Color, Move, Point, printable};
use crate::game::{NodeId, Quality, Record, Tree};

/// Where the better lines and the refutations go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    AsVariations,
    /// Only into the notes, and the record loses its own variations too, for readers that cannot follow any.
    InComments,
}

fn add_note(tree: &mut Tree, node: NodeId, text: String) {
    let note = &mut tree.annotations_mut(node).grading.note;
    *note = Some(note.take().into_iter().chain([text]).collect::<Vec<String>>().join(" "));
}

fn quality(label: Label) -> Option<Quality> {
    match label {
        Label::Inaccuracy => Some(Quality::Doubtful),
        Label::Mistake => Some(Quality::Bad),
        Label::Blunder => Some(Quality::VeryBad),
        _ => None,
    }
}

fn branch(tree: &mut Tree, after_ply: usize, line: &[Point], title: &str) {
    let line: Vec<Move> = line.iter().map(|&point| Move::Place(point)).collect();
    let is_played = tree.moves().get(after_ply..).is_some_and(|rest| rest.starts_with(&line));
    if let Some(fork) = tree.fork_at(after_ply).filter(|_| !is_played) {
        tree.add_grading_line(fork, &line, title);
    }
}

fn note_move(tree: &mut Tree, grade: &Grade) {
    let (Some(node), Some(comment)) = (tree.node_at(grade.ply), &grade.comment) else { return };
    // The note agrees with the move's mark, which viewers call doubtful.
    add_note(tree, node, format!("{}. {comment}", grade.verdict().replace(Label::Inaccuracy.name(), "doubtful")));
    if let Some(quality) = quality(grade.label) {
        tree.annotations_mut(node).grade(quality);
    }
    if grade.best != grade.turn {
        branch(tree, grade.ply - 1, &grade.best_line, "The better line.");
    }
    branch(tree, grade.ply, &grade.refutation, "A proven win.");
}

/// The note goes on the last stone, which every viewer stops at. A decision is no move, so it gets no move's mark.
fn note_decision(tree: &mut Tree, decision: &Decision) {
    let (Some(node), Some(comment)) = (tree.node_at(decision.ply), &decision.comment) else { return };
    let (player, Some(verdict)) = (printable(&decision.player()), decision.verdict()) else { return };
    add_note(tree, node, format!("{player} {}: {verdict}. {comment}", decision.deed()));
}

fn summary(review: &Review) -> String {
    let accuracy = |color: Color| Some(format!("{color}'s accuracy is {}%.", review.players[color].accuracy?));
    let parts = [format!("Graded by gomoku {}.", review.engine.version)]
        .into_iter()
        .chain(Color::BOTH.into_iter().filter_map(accuracy));
    parts.chain(review.story.iter().map(|story| story.comment.clone())).collect::<Vec<String>>().join(" ")
}

/// A `review` replaces an earlier grading's notes, and keeps the user's.
pub fn annotated(mut record: Record, review: Option<&Review>, lines: Lines) -> Record {
    let tree = &mut record.tree;
    if let Some(review) = review {
        tree.remove_grading();
        tree.annotations_mut(Tree::ROOT).grading.note = Some(summary(review));
        review.grades.iter().for_each(|grade| note_move(tree, grade));
        review.decisions.iter().for_each(|decision| note_decision(tree, decision));
    }
    if lines == Lines::InComments {
        let variations: Vec<NodeId> = tree.main_line().flat_map(|node| tree.variations(node)).collect();
        variations.into_iter().for_each(|variation| tree.remove(variation));
    }
    record
}
