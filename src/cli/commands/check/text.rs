//! `check`'s findings for people: a line for each game, and then a full report if it was the only one, or else a
//! table of the players.

use crate::Color;
use crate::board::printable;
use crate::game::{Origin, Verdict};
use crate::grade::{Cause, Checked, Decision, Grade, Label, Review, Roster};
use crate::render::Glyphs;
use anstyle::AnsiColor;

use super::chart::{chart, style_of};
use super::players::{accuracy, profile, sides_table, table};
use crate::cli::console::{Place, wrapped};

const WIDTH: usize = 79;
const INDENT: &str = "      ";

pub fn place_of(checked: &Checked) -> Place {
    Place { file: checked.file.clone(), game: checked.number, ..Place::default() }
}

/// The verdict, and what kind of game it was.
fn headline(checked: &Checked) -> String {
    let style = if checked.verdict == Verdict::Ok { AnsiColor::Green } else { AnsiColor::Red }.on_default();
    let mut line = format!("{}: {style}{}{style:#}", printable(&checked.place()), checked.verdict.name());
    if let Some(title) = checked.title() {
        line += &format!(", {}", printable(&title));
    }
    if let (Some(rule), Some(size), Some(plies)) = (checked.rule, checked.size, checked.plies) {
        let [rule_note, size_note] = [checked.rule_source, checked.size_source]
            .map(|origin| if origin == Some(Origin::Assumed) { " (assumed)" } else { "" });
        line += &format!(", {rule}{rule_note} {size}x{size}{size_note}, {plies} moves");
    }
    match (checked.fault(), checked.board_result.or(checked.claimed_result)) {
        (Some(problem), _) => format!("{line}: {}", printable(&problem.message)),
        (None, Some(outcome)) => format!("{line}, {outcome}"),
        (None, None) => line + ", unfinished",
    }
}

fn one_line(checked: &Checked) -> String {
    let summary = |review: &Review| {
        let [black, white] = Color::BOTH.map(|color| accuracy(review.players[color].accuracy));
        let story = match (review.turning_point, review.story.as_ref().map(|story| story.cause)) {
            (Some(ply), _) => format!("; turned at move {ply}"),
            (None, Some(Cause::Opening)) => "; lost in the opening".to_owned(),
            (None, Some(Cause::Gradual)) => "; lost by no single move".to_owned(),
            (None, Some(Cause::OffBoard)) => "; not lost on the board".to_owned(),
            _ => String::new(),
        };
        let doubt = if review.story.as_ref().is_some_and(|story| !story.sure) { " (not sure)" } else { "" };
        format!("; accuracy {black} and {white}{story}{doubt}")
    };
    let departure = match checked.left_book {
        Some(Some(ply)) => format!("; left the book at move {ply}"),
        Some(None) => "; never left the book".to_owned(),
        None => String::new(),
    };
    format!("{}{}{departure}\n", headline(checked), checked.review.as_ref().map(summary).unwrap_or_default())
}

fn with_comment(heading: String, comment: Option<&String>) -> Vec<String> {
    let lines = comment.into_iter().flat_map(|comment| wrapped(comment, WIDTH - INDENT.len()));
    [heading].into_iter().chain(lines.map(|line| format!("{INDENT}{line}"))).collect()
}

fn move_lines(grade: &Grade) -> Vec<String> {
    let Grade { ply, color, turn: mv, label, .. } = grade;
    let (style, proof) = (style_of(*label), if grade.proven { ", proven" } else { "" });
    let verdict = grade.verdict();
    with_comment(
        format!("{style}{ply:>4}. {color} {mv}{}{style:#} {verdict}{proof}", label.sign()),
        grade.comment.as_ref(),
    )
}

fn decision_lines(decision: &Decision) -> Vec<String> {
    let Some(verdict) = decision.verdict() else { return Vec::new() };
    let style = style_of(decision.label);
    let deed = printable(&format!("{} {}", decision.player(), decision.deed()));
    let heading = format!("{style}{:>4}. {deed}{style:#}: {verdict}", decision.ply);
    with_comment(heading, decision.comment.as_ref())
}

/// The chart, the story, the decisions and moves worth a word, and the two players, each after an empty line.
pub fn details(review: &Review, glyphs: Glyphs) -> Vec<String> {
    if review.grades.is_empty() {
        return Vec::new();
    }
    let story: Vec<String> = review.story.iter().flat_map(|story| wrapped(&story.comment, WIDTH)).collect();
    let decisions: Vec<String> = review.decisions.iter().flat_map(decision_lines).collect();
    let mut moves: Vec<String> =
        review.grades.iter().filter(|grade| grade.comment.is_some()).flat_map(move_lines).collect();
    if review.errors().next().is_none() {
        let has_opening = review.grades[0].label == Label::Opening;
        moves.push(format!("No move{} is an error.", if has_opening { " after the opening" } else { "" }));
    }
    let parts = [chart(&review.grades, glyphs), story, decisions, moves, sides_table(review)];
    parts.into_iter().filter(|part| !part.is_empty()).flat_map(|part| [String::new()].into_iter().chain(part)).collect()
}

#[derive(Debug)]
pub struct Digest {
    glyphs: Glyphs,
    /// Whether each player gets a profile.
    is_per_player: bool,
    /// The first game's, in case it is the only one.
    first: Option<Review>,
    verdicts: [u64; 4],
    roster: Roster,
}

impl Digest {
    pub fn new(glyphs: Glyphs, is_per_player: bool) -> Digest {
        let roster = if is_per_player { Roster::detailed() } else { Roster::brief() };
        Digest { glyphs, is_per_player, first: None, verdicts: [0; 4], roster }
    }

    /// The text that can be printed now.
    pub fn add(&mut self, checked: &Checked) -> String {
        self.verdicts[checked.verdict as usize] += 1;
        self.first = checked.review.as_ref().filter(|_| self.games() == 1).cloned();
        self.roster.add(checked);
        one_line(checked)
    }

    fn games(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    pub fn finish(self) -> String {
        let (games, [ok, illegal, wrong, unreadable]) = (self.games(), self.verdicts);
        let profiles = self.roster.into_profiles();
        let mut lines: Vec<String> = self.first.iter().flat_map(|only| details(only, self.glyphs)).collect();
        if self.is_per_player {
            lines.extend(profiles.iter().flat_map(|player| profile(player, self.glyphs)));
        }
        if games > 1 && profiles.len() > usize::from(self.is_per_player) {
            lines.extend([String::new()].into_iter().chain(table(&profiles)));
        }
        if games > 1 {
            let count = format!(
                "{games} games: {ok} ok, {illegal} illegal, {wrong} with a wrong result, {unreadable} unreadable"
            );
            lines.extend([String::new(), count]);
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}
