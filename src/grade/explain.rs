//! Grades in a coach's words. Every sentence is chosen by the numbers that stand beside it.

use super::findings::after;
use super::hindsight::Hindsight;
use super::story::{FAIR, LOSING};
use super::{Cause, Grade, Label, Review, Story, Tag};
use crate::board::{Color, Direction, Point};
use crate::rules::{Board, Reason};

/// More moves than this of a line that proves nothing would only distract.
const MOVES_QUOTED: usize = 6;
/// With less chance than this the game is as good as lost.
const HOPELESS: f64 = 0.1;

pub fn spelled(line: &[Point]) -> String {
    line.iter().map(Point::to_string).collect::<Vec<String>>().join(" ")
}

/// A chance in whole percent. Only a forced result is 0% or 100%.
pub fn percent(chance: f64) -> String {
    let rounded = (100.0 * chance).round();
    format!("{}%", if chance > 0.0 && chance < 1.0 { rounded.clamp(1.0, 99.0) } else { rounded })
}

fn tactic(grade: &Grade, tag: Tag) -> String {
    let (own, theirs, opponent) = (spelled(&grade.best_line), spelled(&grade.refutation), !grade.color);
    match tag {
        Tag::MissedFive => format!("Misses five in a row at {own}."),
        Tag::MissedVcf => format!("Misses a win by fours (VCF): {own}."),
        Tag::MissedVct => format!("Misses a win by threats (VCT): {own}."),
        Tag::IgnoredFour => format!("Ignores a four: {opponent} can make five at {theirs}."),
        Tag::AllowedVcf => format!("Lets {opponent} win by fours (VCF): {theirs}."),
        Tag::AllowedVct => format!("Lets {opponent} win by threats (VCT): {theirs}."),
        Tag::Foul => "A foul: the point is forbidden to Black.".to_owned(),
    }
}

fn advice(grade: &Grade) -> String {
    let line = &grade.best_line[..grade.best_line.len().min(MOVES_QUOTED)];
    let verb = match (grade.win_before, grade.win_after) {
        (1.0.., _) => "would have won",
        (0.65.., ..0.65) => "would have kept the lead",
        (FAIR..0.65, ..LOSING) => "would have held",
        (FAIR.., _) => "was better",
        _ => "was a better defence",
    };
    let sequel = if line.len() > 1 { format!(": {}", spelled(line)) } else { String::new() };
    format!("{} {verb}{sequel}.", grade.best)
}

/// Why a stone that makes five or more in a row does not win.
fn void_line(board: &Board, point: Point) -> Option<String> {
    let (next, color, rule) = (after(board, point.into()), board.to_move(), board.rule());
    if next.outcome().is_some_and(|outcome| outcome.reason == Reason::Five) {
        return None;
    }
    let run = |direction: Direction| {
        1 + next.grid().run(point, color, direction, -1) + next.grid().run(point, color, direction, 1)
    };
    let length = Direction::ALL.into_iter().map(run).max().filter(|&length| length >= 5)?;
    let line = ["Five", "Six", "Seven", "Eight", "Nine"]
        .get(length as usize - 5)
        .map_or(length.to_string(), |&word| word.to_owned());
    let reason = match () {
        () if rule.run_wins(color, length, false) => "the line is closed at both ends".to_owned(),
        () if rule.has_fouls(color) => "Black needs exactly five, and an overline is a foul".to_owned(),
        () => "it takes exactly five".to_owned(),
    };
    Some(format!("{line} in a row does not win under the {rule} rule: {reason}."))
}

/// What there is to say about the move played on `board`, if anything.
pub(super) fn comment(board: &Board, grade: &Grade, is_turning_point: bool) -> Option<String> {
    let mut parts: Vec<String> = Vec::new();
    if is_turning_point {
        parts.push(match grade.win_after < HOPELESS {
            true => "This move lost the game.".to_owned(),
            false => format!("The game turned here, and {} never recovered.", grade.color),
        });
    }
    parts.extend(grade.turn.point().and_then(|point| void_line(board, point)));
    let is_plain_to_see = |tag: &Tag| matches!(tag, Tag::MissedFive | Tag::IgnoredFour | Tag::Foul);
    let told: Vec<Tag> =
        grade.tags.iter().copied().filter(|tag| grade.label.is_error() || is_plain_to_see(tag)).collect();
    parts.extend(told.iter().map(|&tag| tactic(grade, tag)));
    if grade.label.is_error() && !told.iter().any(|tag| tag.is_miss()) && grade.best != grade.turn {
        parts.push(advice(grade));
    } else if !told.is_empty()
        && !grade.label.is_error()
        && grade.label != Label::Opening
        && grade.win_before < HOPELESS
    {
        parts.push("The game was as good as lost already.".to_owned());
    }
    (!parts.is_empty()).then(|| parts.join(" "))
}

/// The loser's chances from the position after which they were never level again.
fn decline(game: &Hindsight, loser: Color) -> String {
    let chance = |index: usize| game.chance_for(loser, index);
    let fair = (game.opening..game.plies()).rfind(|&index| chance(index) >= FAIR);
    let from = fair.or((game.opening..game.plies()).rfind(|&index| chance(index) >= LOSING)).unwrap_or(game.opening);
    let to = (from..game.plies()).find(|&index| chance(index) < HOPELESS).unwrap_or(game.plies());
    format!("from {} after move {from} to {} after move {to}", percent(chance(from)), percent(chance(to)))
}

/// What the opening left the loser, and their worst decision in it.
fn opening_left(game: &Hindsight, review: &Review, loser: Color) -> String {
    let left = percent(game.chance_for(loser, game.opening));
    if game.opening == 0 {
        return format!("the first position gave {loser} {left}");
    }
    let own = review.decisions.iter().filter(|decision| decision.color == Some(loser) && decision.label.is_error());
    let worst = own.max_by_key(|decision| decision.label).map(|decision| format!(", whose player {}", decision.deed()));
    format!("the first {} moves left {left} to {loser}{}", game.opening, worst.unwrap_or_default())
}

pub(super) fn story_comment(game: &Hindsight, story: &Story, review: &Review) -> String {
    let (loser, chance) = (story.loser, |index: usize| game.chance_for(story.loser, index));
    let numbered = |ply: usize| format!("move {ply} ({})", review.grades[ply - 1].turn);
    let mut parts: Vec<String> = Vec::new();
    match (story.cause, review.turning_point) {
        (_, Some(ply)) => {
            if (game.opening..ply).all(|index| chance(index) < LOSING) {
                parts.push(format!("The trouble began early: {}.", opening_left(game, review, loser)));
            }
            let verb = if chance(ply) < HOPELESS { "was lost" } else { "turned" };
            let (before, after) = (percent(chance(ply - 1)), percent(chance(ply)));
            parts.push(format!("The game {verb} at {}, which took {loser} from {before} to {after}.", numbered(ply)));
        }
        (Cause::OffBoard, _) => {
            let left = percent(chance(game.plies()));
            parts.push(format!("The game was not lost on the board: the last position still gave {loser} {left}."));
        }
        (Cause::Opening, _) => {
            let when = if game.opening == 0 { "from the start" } else { "in the opening" };
            parts.push(format!("The game was lost {when}: {}.", opening_left(game, review, loser)));
        }
        _ => parts.push(format!("No single move lost the game: {loser}'s chances slid {}.", decline(game, loser))),
    }
    let later_seal = story.sealed_at.filter(|&ply| Some(ply) != review.turning_point);
    parts.extend(later_seal.map(|ply| format!("After {} the loss was forced.", numbered(ply))));
    if !story.sure {
        parts.push(
            match review.turning_point {
                Some(ply) if chance(ply - 1) < FAIR => {
                    "The turning point is not sure: the game may have been lost before it."
                }
                Some(_) => "The turning point is not sure: the game may still have been held after it.",
                None => "This is not sure: a deeper look may find a move that lost it.",
            }
            .to_owned(),
        );
    }
    parts.join(" ")
}
