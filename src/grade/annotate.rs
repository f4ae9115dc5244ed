//! A record with its grades written in, as comments, SGF's move marks and variations.

use super::{Label, Review};
use crate::board::{Color, Move, Point};
use crate::game::{Note, Property, Record, push_move, push_property};

const MOVE_MARKS: [&str; 4] = ["BM", "DO", "TE", "IT"];

/// A note that a record already has is not added again, so a noted file can be checked anew.
fn comment(note: &mut Note, text: &str) {
    if !note.comment.as_ref().is_some_and(|old| old.contains(text)) {
        note.add_comment(text);
    }
}

fn branch(record: &mut Record, after_ply: usize, line: &[Point], title: &str) {
    let mut sgf = String::from("(");
    for (index, &point) in line.iter().enumerate() {
        push_move(&mut sgf, record.size, record.color_after(after_ply + index), point.into());
        if index == 0 {
            push_property(&mut sgf, "C", title);
        }
    }
    sgf.push(')');
    let is_played = line.iter().map(|&point| Move::Place(point)).eq(record
        .moves()
        .iter()
        .copied()
        .skip(after_ply)
        .take(line.len()));
    let variations = &mut record.notes.entry(after_ply).or_default().variations;
    if !is_played && !variations.contains(&sgf) {
        variations.push(sgf);
    }
}

pub fn annotated(mut record: Record, review: &Review) -> Record {
    let accuracy = |color: Color| Some(format!("{color}'s accuracy is {}%.", review.players[color].accuracy?));
    let summary = [format!("Graded by gomoku {}.", review.engine.version)]
        .into_iter()
        .chain(Color::BOTH.into_iter().filter_map(accuracy));
    comment(record.notes.entry(0).or_default(), &summary.collect::<Vec<String>>().join(" "));
    for (grade, text) in review.grades.iter().filter_map(|grade| Some((grade, grade.comment.as_ref()?))) {
        let note = record.notes.entry(grade.ply).or_default();
        let [before, after] = [grade.win_before, grade.win_after].map(|chance| (100.0 * chance).round());
        comment(note, &format!("{} ({before}% to {after}%). {text}", grade.label.name()));
        let mark = [(Label::Inaccuracy, "DO", ""), (Label::Mistake, "BM", "1"), (Label::Blunder, "BM", "2")]
            .into_iter()
            .find(|mark| mark.0 == grade.label);
        // SGF allows a move one mark, and the record's own comes first.
        if let Some((_, name, value)) =
            mark.filter(|_| !note.properties.iter().any(|property| MOVE_MARKS.contains(&property.name.as_str())))
        {
            note.properties.push(Property { name: name.to_owned(), values: vec![value.to_owned()] });
        }
        branch(&mut record, grade.ply - 1, &grade.best_line, "The better line.");
        branch(&mut record, grade.ply, &grade.refutation, "A proven win.");
    }
    record.notes.retain(|_, note| !note.is_empty());
    record
}
