//! Grades in a coach's words. Every sentence is chosen by the numbers that stand beside it.

use super::findings::after;
use super::hindsight::Hindsight;
use super::story::LOSING;
use super::{Cause, Grade, Label, Story, Tag};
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
        (0.4..0.65, ..LOSING) => "would have held",
        (0.4.., _) => "was better",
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
    let fair = (game.opening..game.plies()).rfind(|&index| chance(index) >= 0.4);
    let from = fair.or((game.opening..game.plies()).rfind(|&index| chance(index) >= LOSING)).unwrap_or(game.opening);
    let to = (from..game.plies()).find(|&index| chance(index) < HOPELESS).unwrap_or(game.plies());
    format!("from {} after move {from} to {} after move {to}", percent(chance(from)), percent(chance(to)))
}

pub(super) fn story_comment(
    game: &Hindsight,
    story: &Story,
    turning_point: Option<&Grade>,
    grades: &[Grade],
) -> String {
    let (loser, chance) = (story.loser, |index: usize| percent(game.chance_for(story.loser, index)));
    let numbered = |grade: &Grade| format!("{}. {}", grade.ply, grade.turn);
    let told = match (story.cause, turning_point) {
        (_, Some(grade)) => {
            let (before, after) = (percent(grade.win_before), percent(grade.win_after));
            format!("{loser}'s costliest lasting error was {}, from {before} to {after}.", numbered(grade))
        }
        (Cause::OffBoard, _) => {
            format!("{loser} did not lose on the board: the last position still gave {loser} {}.", chance(game.plies()))
        }
        (Cause::Opening, _) if game.opening == 0 => format!("{loser} was losing from the start, with {}.", chance(0)),
        (Cause::Opening, _) => {
            let left = chance(game.opening);
            format!("The game was lost in the opening, which left {loser} {left} after move {}.", game.opening)
        }
        _ => format!("No single move lost the game: {loser}'s chances slid {}.", decline(game, loser)),
    };
    let doubt = match story.runner_up.map(|ply| &grades[ply - 1]) {
        Some(second) => format!(" This is not sure: {} cost nearly as much.", numbered(second)),
        None if story.sure => String::new(),
        None => " This is not sure: a deeper look may judge otherwise.".to_owned(),
    };
    told + &doubt
}
