//! Grades in a coach's words. Every sentence is chosen by the numbers that stand beside it.

use super::decision::Decision;
use super::hindsight::Hindsight;
use super::mark::{Grade, Label, Tag};
use super::story::{Cause, FAIR, HOPELESS, LEVEL, LOSING, Plot};
use super::words::{change, percent};
use crate::board::{Color, Direction, Point, spaced};
use crate::rules::{Board, Reason};

/// More moves than this of a line that proves nothing would only distract.
const MOVES_QUOTED: usize = 6;
/// With this much chance a side is ahead.
const LEAD: f64 = 0.6;

/// The start of a line that proves nothing.
fn quoted(line: &[Point]) -> String {
    spaced(&line[..line.len().min(MOVES_QUOTED)])
}

fn tactic(grade: &Grade, tag: Tag) -> String {
    let (own, theirs, opponent) = (spaced(&grade.best_line), spaced(&grade.refutation), !grade.color);
    match tag {
        Tag::MissedFive => format!("Misses five in a row at {own}."),
        Tag::MissedVcf => format!("Misses a win by fours (VCF): {own}."),
        Tag::MissedVct => format!("Misses a win by threats (VCT): {own}."),
        Tag::IgnoredFour => format!("Ignores a four: {opponent} can make five at {theirs}."),
        Tag::IgnoredThree => {
            format!("Ignores an open three: {opponent} wins by {theirs}.")
        }
        Tag::AllowedVcf => format!("Lets {opponent} win by fours (VCF): {theirs}."),
        Tag::AllowedVct => format!("Lets {opponent} win by threats (VCT): {theirs}."),
        Tag::Foul => "A foul: the point is forbidden to Black.".to_owned(),
    }
}

fn advice(grade: &Grade) -> String {
    let verb = match (grade.win_before, grade.win_after) {
        (1.0.., _) => "would have won by force",
        (LEAD.., ..LEVEL) => "would have kept the lead",
        (FAIR.., ..LOSING) => "would have kept a fair game",
        (FAIR.., _) => "was better",
        _ => "was a better defence",
    };
    let sequel = if grade.best_line.len() > 1 { format!(": {}", quoted(&grade.best_line)) } else { String::new() };
    format!("{} {verb}{sequel}.", grade.best)
}

/// Why a stone that makes five or more in a row does not win.
fn void_line(next: &Board, point: Point) -> Option<String> {
    let (color, rule) = (!next.to_move(), next.rule());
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

/// Why a move that overlooked a tactic is no error.
fn excuse(grade: &Grade) -> Option<&'static str> {
    match (grade.win_before, grade.win_after) {
        (..=0.0, _) => Some("The game was lost already."),
        (..HOPELESS, _) => Some("The game was as good as lost already."),
        (_, 1.0..) => Some("The win is still forced."),
        _ => None,
    }
}

/// What there is to say about a move, if anything.
pub(super) fn comment(game: &Hindsight, grade: &Grade, is_turning_point: bool) -> Option<String> {
    let mut parts: Vec<String> = Vec::new();
    if is_turning_point {
        let mover = grade.color;
        parts.push(match (grade.win_before < LOSING, is_lost_for_good(game, mover, grade.ply)) {
            (false, true) => "This move lost the game.".to_owned(),
            (false, false) => format!("The game turned here, and {mover} never recovered."),
            (true, true) => format!("{mover} was in trouble already, and this move lost the game."),
            (true, false) => format!("{mover} was in trouble already, and never recovered from this move."),
        });
    }
    parts.extend(grade.turn.point().and_then(|point| void_line(game.board(grade.ply), point)));
    let is_plain_to_see = |tag: &Tag| matches!(tag, Tag::MissedFive | Tag::IgnoredFour | Tag::IgnoredThree | Tag::Foul);
    let told: Vec<Tag> =
        grade.tags.iter().copied().filter(|tag| grade.label.is_error() || is_plain_to_see(tag)).collect();
    parts.extend(told.iter().map(|&tag| tactic(grade, tag)));
    if grade.label.is_error() {
        if !grade.refutation.is_empty() && told.iter().all(|&tag| tag.is_miss() || tag == Tag::Foul) {
            parts.push(format!("{} then wins by force: {}.", !grade.color, spaced(&grade.refutation)));
        }
        if !told.iter().any(|tag| tag.is_miss()) && grade.best != grade.turn {
            parts.push(advice(grade));
        }
    } else if !told.is_empty() && grade.label != Label::Opening {
        parts.extend(excuse(grade).map(str::to_owned));
    }
    (!parts.is_empty()).then(|| parts.join(" "))
}

fn is_lost_for_good(game: &Hindsight, loser: Color, index: usize) -> bool {
    game.highest_from(loser, index) < HOPELESS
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
fn opening_left(game: &Hindsight, decisions: &[Decision], loser: Color) -> String {
    let left = percent(game.chance_for(loser, game.opening));
    if game.opening == 0 {
        return format!("the first position gave {loser} {left}");
    }
    let own = decisions.iter().filter(|decision| decision.color == Some(loser) && decision.label.is_error());
    let worst = own.max_by_key(|decision| decision.label).map(|decision| format!(", whose player {}", decision.deed()));
    format!("the first {} moves left {left} to {loser}{}", game.opening, worst.unwrap_or_default())
}

pub(super) fn story_comment(game: &Hindsight, plot: &Plot, decisions: &[Decision]) -> String {
    let story = &plot.story;
    let (loser, chance) = (story.loser, |index: usize| game.chance_for(story.loser, index));
    let numbered = |ply: usize| format!("move {ply} ({})", game.moves[ply - 1]);
    let with_cost =
        |ply: usize| format!("{}, which took {loser} from {}", numbered(ply), change(chance(ply - 1), chance(ply)));
    let verb = |ply: usize| match () {
        () if is_lost_for_good(game, loser, ply) => "was lost",
        () if chance(ply - 1) < LOSING => "slipped further",
        () => "turned",
    };
    let mut parts: Vec<String> = Vec::new();
    match (story.cause, plot.turning_point) {
        (_, Some(ply)) => {
            if (game.opening..ply).all(|index| chance(index) < LOSING) {
                parts.push(format!("The trouble began early: {}.", opening_left(game, decisions, loser)));
            }
            parts.push(format!("The game {} at {}.", verb(ply), with_cost(ply)));
        }
        (Cause::OffBoard, _) => {
            let left = match chance(game.plies()) {
                1.0.. => format!("was a forced win for {loser}"),
                left => format!("still gave {loser} {}", percent(left)),
            };
            parts.push(format!("The game was not lost on the board: the last position {left}."));
        }
        (Cause::Opening, _) => {
            let when = if game.opening == 0 { "from the start" } else { "in the opening" };
            parts.push(format!(
                "The game was {} {when}: {}.",
                if story.sure { "lost" } else { "probably lost" },
                opening_left(game, decisions, loser)
            ));
        }
        _ => parts.push(format!("No single move lost the game: {loser}'s chances slid {}.", decline(game, loser))),
    }
    let later_seal = story.sealed_at.filter(|&ply| Some(ply) != plot.turning_point);
    parts.extend(later_seal.map(|ply| match (game.opening..ply).any(|index| chance(index) == 0.0) {
        true => format!("{} left a proven win untaken, and had one again after {}.", !loser, numbered(ply)),
        false => format!("After {} the loss was forced.", numbered(ply)),
    }));
    let doubt = match (plot.turning_point, plot.runner_up) {
        (Some(_), Some(other)) => format!("The turning point is not sure: it may be {}.", with_cost(other)),
        (Some(ply), None) if chance(ply - 1) < FAIR => {
            "The turning point is not sure: the game may have been lost before it.".to_owned()
        }
        (Some(_), None) => "The turning point is not sure: the game may still have been held after it.".to_owned(),
        (None, _) => "This is not sure: a deeper look may find a move that lost it.".to_owned(),
    };
    parts.extend((!story.sure).then_some(doubt));
    parts.join(" ")
}
