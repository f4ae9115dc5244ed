//! `check`'s findings for people: a full report on one game, or a line for each of many and a table of players.

use std::collections::BTreeMap;

use anstyle::{AnsiColor, Style};
use gomoku::Color;
use gomoku::game::{Origin, Verdict};
use gomoku::grade::{Checked, Grade, Label, Performance, Review};
use gomoku::render::{Glyphs, printable};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::console::{BOLD, Place, wrapped};

const CHART_ROWS: usize = 8;
const CHART_COLUMNS: usize = 72;
const SENTENCE_WIDTH: usize = 73;
const NAME_WIDTH: usize = 28;

pub fn place_of(checked: &Checked) -> Place {
    Place { file: checked.file.clone(), game: checked.number, ..Place::default() }
}

fn style_of(label: Label) -> Style {
    match label {
        Label::Blunder => AnsiColor::Red.on_default().bold(),
        Label::Mistake => AnsiColor::Magenta.on_default().bold(),
        Label::Inaccuracy => AnsiColor::Blue.on_default().bold(),
        _ => BOLD,
    }
}

/// Cut or filled to `NAME_WIDTH` columns of a terminal.
fn fitted(name: &str) -> String {
    let mut width = 0;
    let fits = |letter: &char| {
        width += letter.width().unwrap_or(0);
        width <= NAME_WIDTH
    };
    let kept: String = printable(name).chars().take_while(fits).collect();
    kept.clone() + &" ".repeat(NAME_WIDTH.saturating_sub(kept.width()))
}

fn percent(accuracy: Option<f64>) -> String {
    accuracy.map_or("-".to_owned(), |accuracy| format!("{accuracy:.1}%"))
}

/// The verdict, and what kind of game it was.
fn headline(checked: &Checked) -> String {
    let style = if checked.verdict == Verdict::Ok { AnsiColor::Green } else { AnsiColor::Red }.on_default();
    let mut line = format!("{}: {style}{}{style:#}", printable(&place_of(checked).to_string()), checked.verdict.name());
    if let (Some(rule), Some(size), Some(plies)) = (checked.rule, checked.size, checked.plies) {
        let [rule_note, size_note] = [checked.rule_source, checked.size_source]
            .map(|origin| if origin == Some(Origin::Assumed) { " (assumed)" } else { "" });
        line += &format!(", {rule}{rule_note} {size}x{size}{size_note}, {plies} moves");
    }
    match (checked.problems.first(), checked.board_result.or(checked.claimed_result)) {
        (Some(problem), _) => format!("{line}: {}", printable(&problem.message)),
        (None, Some(outcome)) => format!("{line}, {outcome}"),
        (None, None) => line + ", unfinished",
    }
}

/// Black's chances after each move as columns, over a row of signs for the errors.
fn chart(grades: &[Grade], glyphs: Glyphs) -> Vec<String> {
    let (per_column, width) = (grades.len().div_ceil(CHART_COLUMNS), (CHART_COLUMNS / grades.len()).clamp(1, 2));
    let columns = || grades.chunks(per_column);
    let eighths = |moves: &[Grade]| {
        let chance = moves
            .last()
            .map_or(0.5, |last| if last.color == Color::Black { last.win_after } else { 1.0 - last.win_after });
        (chance * 8.0 * CHART_ROWS as f64).round() as usize
    };
    let blocks =
        glyphs.pick([' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'], [' ', ' ', '.', '.', ':', ':', ':', '#', '#']);
    let row = |row: usize| {
        let label = [(CHART_ROWS - 1, "100%"), (CHART_ROWS / 2 - 1, "50%"), (0, "0%")]
            .into_iter()
            .find(|&(at, _)| at == row)
            .map_or("", |(_, label)| label);
        let bars: String = columns()
            .map(|moves| blocks[eighths(moves).saturating_sub(8 * row).min(8)].to_string().repeat(width))
            .collect();
        format!("{label:>5} {}{}", glyphs.pick('│', '|'), bars.trim_end())
    };
    let signs = columns().map(|moves| {
        let worst = moves.iter().map(|grade| grade.label).max().unwrap_or(Label::Good);
        let (style, letter) = (style_of(worst), worst.name().chars().next().filter(|_| worst >= Label::Inaccuracy));
        let rule = glyphs.pick("─", "-");
        letter.map_or(rule.repeat(width), |letter| {
            format!("{style}{}{style:#}{}", letter.to_ascii_uppercase(), rule.repeat(width - 1))
        })
    });
    let ticks = (0..columns().count()).step_by(10).map(|column| format!("{:<1$}", column * per_column + 1, 10 * width));
    let axis = [
        format!("      {}{}", glyphs.pick('└', '+'), signs.collect::<String>()),
        format!(" move  {}", ticks.collect::<String>().trim_end()),
    ];
    ["Black's winning chances".to_owned()].into_iter().chain((0..CHART_ROWS).rev().map(row)).chain(axis).collect()
}

fn error_lines(grade: &Grade, sentence: &str) -> Vec<String> {
    let (style, [before, after]) =
        (style_of(grade.label), [grade.win_before, grade.win_after].map(|chance| (100.0 * chance).round()));
    let Grade { ply, color, turn, label, .. } = grade;
    let proof = if grade.proven { ", proven" } else { "" };
    let mut lines = vec![format!(
        "{style}{ply:>4}. {color} {turn}{}{style:#} {}, {before}% to {after}%{proof}",
        label.sign(),
        label.name()
    )];
    lines.extend(wrapped(sentence, SENTENCE_WIDTH).into_iter().map(|line| format!("      {line}")));
    lines
}

/// One player's games added up.
#[derive(Debug, Default)]
struct Totals {
    games: u64,
    accuracies: (f64, u32),
    errors: [usize; 3],
}

impl Totals {
    fn add(&mut self, Performance { accuracy, inaccuracies, mistakes, blunders, .. }: &Performance) {
        self.games += 1;
        self.accuracies =
            accuracy.map_or(self.accuracies, |accuracy| (self.accuracies.0 + accuracy, self.accuracies.1 + 1));
        self.errors.iter_mut().zip([inaccuracies, mistakes, blunders]).for_each(|(total, more)| *total += more);
    }

    fn accuracy(&self) -> Option<f64> {
        (self.accuracies.1 > 0).then(|| self.accuracies.0 / f64::from(self.accuracies.1))
    }
}

fn table(rows: &[(String, Totals)]) -> Vec<String> {
    let row = |(name, totals): &(String, Totals)| {
        let ([inaccuracies, mistakes, blunders], games) = (totals.errors, totals.games);
        format!(
            "{} {games:>6} {:>9} {inaccuracies:>13} {mistakes:>9} {blunders:>9}",
            fitted(name),
            percent(totals.accuracy())
        )
    };
    [format!("{BOLD}{}  Games  Accuracy  Inaccuracies  Mistakes  Blunders{BOLD:#}", fitted("Player"))]
        .into_iter()
        .chain(rows.iter().map(row))
        .collect()
}

fn details(review: &Review, glyphs: Glyphs) -> Vec<String> {
    let players = Color::BOTH.map(|color| {
        let (mut totals, performance) = (Totals::default(), &review.players[color]);
        totals.add(performance);
        (performance.name.as_ref().map_or(color.to_string(), |name| format!("{color}: {name}")), totals)
    });
    let mut errors: Vec<String> =
        review.grades.iter().filter_map(|grade| Some(error_lines(grade, grade.comment.as_ref()?))).flatten().collect();
    errors.extend(review.story.iter().flat_map(|story| wrapped(&story.comment, 79)));
    if errors.is_empty() {
        errors.push("No errors were found.".to_owned());
    }
    [chart(&review.grades, glyphs), errors, table(&players)]
        .into_iter()
        .flat_map(|part| [String::new()].into_iter().chain(part))
        .collect()
}

pub fn full_report(checked: &Checked, glyphs: Glyphs) -> String {
    let review = checked.review.as_ref().filter(|review| !review.grades.is_empty());
    [headline(checked)]
        .into_iter()
        .chain(review.into_iter().flat_map(|review| details(review, glyphs)))
        .map(|line| line + "\n")
        .collect()
}

fn one_line(checked: &Checked) -> String {
    let accuracy = |review: &Review| {
        let [black, white] = Color::BOTH.map(|color| percent(review.players[color].accuracy));
        let turning_point = review.turning_point.map(|ply| format!("; lost at move {ply}")).unwrap_or_default();
        format!("; accuracy {black} and {white}{turning_point}")
    };
    format!("{}{}\n", headline(checked), checked.review.as_ref().map(accuracy).unwrap_or_default())
}

/// Holds the first game back until it is known whether it is the only one.
#[derive(Debug)]
pub struct Digest {
    glyphs: Glyphs,
    first: Option<Checked>,
    verdicts: [u64; 4],
    players: BTreeMap<String, Totals>,
}

impl Digest {
    pub fn new(glyphs: Glyphs) -> Digest {
        Digest { glyphs, first: None, verdicts: [0; 4], players: BTreeMap::new() }
    }

    /// The text that can be printed now.
    pub fn add(&mut self, checked: &Checked) -> String {
        self.verdicts[checked.verdict as usize] += 1;
        for (review, color) in checked.review.iter().flat_map(|review| Color::BOTH.map(|color| (review, color))) {
            let name = review.players[color].name.clone().unwrap_or_else(|| format!("({color}, unnamed)"));
            self.players.entry(name).or_default().add(&review.players[color]);
        }
        if self.verdicts.iter().sum::<u64>() == 1 {
            self.first = Some(checked.clone());
            return String::new();
        }
        self.first.take().iter().chain([checked]).map(one_line).collect()
    }

    pub fn finish(self) -> String {
        if let Some(only) = &self.first {
            return full_report(only, self.glyphs);
        }
        let ([ok, illegal, wrong, unreadable], mut players) = (self.verdicts, Vec::from_iter(self.players));
        players.sort_by(|one, other| other.1.accuracy().unwrap_or(-1.0).total_cmp(&one.1.accuracy().unwrap_or(-1.0)));
        let table = if players.is_empty() { String::new() } else { table(&players).join("\n") + "\n\n" };
        format!(
            "\n{table}{} games: {ok} ok, {illegal} illegal, {wrong} with a wrong result, {unreadable} unreadable\n",
            ok + illegal + wrong + unreadable
        )
    }
}
