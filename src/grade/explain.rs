//! An error in a coach's words.

use super::{Grade, Label, Review, Tag};
use crate::board::Point;

/// More moves than this of a line that proves nothing would only distract.
const MOVES_QUOTED: usize = 6;

fn spelled(line: &[Point]) -> String {
    line.iter().map(Point::to_string).collect::<Vec<String>>().join(" ")
}

fn tactic(grade: &Grade, tag: Tag) -> String {
    let (own, theirs, opponent) = (spelled(&grade.best_line), spelled(&grade.refutation), !grade.color);
    match tag {
        Tag::MissedFive => format!("Misses five in a row at {own}."),
        Tag::MissedVcf => format!("Misses a win by fours (VCF): {own}."),
        Tag::MissedVct => format!("Misses a win by threats (VCT): {own}."),
        Tag::IgnoredFour => format!("Ignores a four: {opponent} makes five at {theirs}."),
        Tag::AllowedVcf => format!("Lets {opponent} win by fours (VCF): {theirs}."),
        Tag::AllowedVct => format!("Lets {opponent} win by threats (VCT): {theirs}."),
        Tag::Foul => "A foul: the point is forbidden to Black.".to_owned(),
    }
}

/// What there is to say about a move, if it is an error or lost the game.
pub fn sentence(review: &Review, grade: &Grade) -> Option<String> {
    let is_turning_point = review.turning_point == Some(grade.ply);
    let is_plain_to_see = grade.tags.iter().any(|tag| matches!(tag, Tag::MissedFive | Tag::IgnoredFour | Tag::Foul));
    if grade.label < Label::Inaccuracy && !is_turning_point && !is_plain_to_see {
        return None;
    }
    let mut parts: Vec<String> = is_turning_point.then(|| "This move lost the game.".to_owned()).into_iter().collect();
    parts.extend(grade.tags.iter().map(|&tag| tactic(grade, tag)));
    if !grade.tags.iter().any(|tag| tag.is_miss()) && grade.loss() > 0.0 {
        let line = &grade.best_line[..grade.best_line.len().min(MOVES_QUOTED)];
        let verb = match grade.win_before {
            0.35.. if is_turning_point || !grade.tags.is_empty() => "would have held",
            0.35.. => "was better",
            _ => "was a better defence",
        };
        let sequel = if line.len() > 1 { format!(": {}", spelled(line)) } else { String::new() };
        parts.push(format!("{} {verb}{sequel}.", grade.best));
    }
    Some(parts.join(" "))
}
