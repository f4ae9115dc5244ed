//! Tables of players, and one player's profile, for people.

use crate::Color;
use crate::grade::{Errors, Occurrence, Performance, Profile, Repeat, Review, Standing, Tag};
use crate::render::{Glyphs, printable};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::cli::console::{BOLD, Place, wrapped};

const NAME_WIDTH: usize = 22;
const OPENINGS_SHOWN: usize = 10;
const REPEATS_SHOWN: usize = 5;
/// The columns of a bar at 100% accuracy.
const BAR_WIDTH: f64 = 20.0;

const RESULTS: &str = " Games  Won Drawn Lost";
const ACCURACY: &str = " Accuracy";
const ERRORS: &str = " Inacc. Mistakes Blunders";

/// Cut or filled to `width` columns of a terminal.
fn fitted(name: &str, width: usize) -> String {
    let mut used = 0;
    let fits = |letter: &char| {
        used += letter.width().unwrap_or(0);
        used <= width
    };
    let kept: String = printable(name).chars().take_while(fits).collect();
    kept.clone() + &" ".repeat(width.saturating_sub(kept.width()))
}

pub fn accuracy(accuracy: Option<f64>) -> String {
    accuracy.map_or("-".to_owned(), |accuracy| format!("{accuracy:.1}%"))
}

fn heading(first: &str, is_graded: bool, more: &str) -> String {
    let graded = if is_graded { [ACCURACY, more].concat() } else { String::new() };
    format!("{BOLD}{}{RESULTS}{graded}{BOLD:#}", fitted(first, NAME_WIDTH))
}

fn row(name: &str, standing: &Standing, is_graded: bool) -> String {
    let Standing { games, wins, draws, losses, .. } = standing;
    let graded = if is_graded { format!(" {:>8}", accuracy(standing.accuracy())) } else { String::new() };
    format!("{} {games:>5} {wins:>4} {draws:>5} {losses:>4}{graded}", fitted(name, NAME_WIDTH))
}

/// A row for each player.
pub fn table(profiles: &[Profile]) -> Vec<String> {
    let is_graded = profiles.iter().any(|profile| profile.errors.is_some());
    let of_player = |profile: &Profile| {
        let counts = |Errors { inaccuracies, mistakes, blunders, .. }: &Errors| {
            format!(" {inaccuracies:>6} {mistakes:>8} {blunders:>8}")
        };
        row(&profile.player, &profile.all, is_graded) + &profile.errors.as_ref().map(counts).unwrap_or_default()
    };
    [heading("Player", is_graded, ERRORS)].into_iter().chain(profiles.iter().map(of_player)).collect()
}

/// The two sides of one game.
pub fn sides_table(review: &Review) -> Vec<String> {
    let (width, has_decisions) = (NAME_WIDTH + 4, review.decisions.iter().any(|decision| decision.loss().is_some()));
    let side = |color: Color| {
        let Performance { name, inaccuracies, mistakes, blunders, opening_errors, .. } = &review.players[color];
        let name = fitted(&name.as_ref().map_or(color.to_string(), |name| format!("{color}: {name}")), width);
        let opening = if has_decisions { format!(" {opening_errors:>8}") } else { String::new() };
        format!(
            "{name} {:>9} {inaccuracies:>13} {mistakes:>9} {blunders:>9}{opening}",
            accuracy(review.players[color].accuracy)
        )
    };
    let opening = if has_decisions { "  Opening" } else { "" };
    let heading =
        format!("{BOLD}{}  Accuracy  Inaccuracies  Mistakes  Blunders{opening}{BOLD:#}", fitted("Player", width));
    [heading].into_iter().chain(Color::BOTH.map(side)).collect()
}

fn error_lines(errors: &Errors) -> Vec<String> {
    let Errors { inaccuracies, mistakes, blunders, opening_errors, tactics } = errors;
    let mut counts: Vec<(&Tag, &usize)> = tactics.iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let counts: Vec<String> = counts.into_iter().map(|(tag, count)| format!("{} {count}", tag.words())).collect();
    let tactics = if counts.is_empty() { "none overlooked".to_owned() } else { counts.join(", ") };
    let totals = format!(
        "Errors: inaccuracies {inaccuracies}, mistakes {mistakes}, blunders {blunders}, opening decisions {opening_errors}"
    );
    [totals, format!("Tactics: {tactics}")].iter().flat_map(|line| wrapped(line, 79)).collect()
}

fn repeat_lines(repeat: &Repeat) -> Vec<String> {
    let occurrence = |Occurrence { file, game, ply, played, best }: &Occurrence| {
        let place = Place { file: file.clone(), game: *game, ..Place::default() };
        let better = best.as_ref().map(|best| format!(", where {best} was better")).unwrap_or_default();
        printable(&format!("    {place}, move {ply}: {played}{better}"))
    };
    let heading = wrapped(&repeat.to_string(), 77).into_iter().map(|line| format!("  {line}"));
    heading.chain(repeat.occurrences.iter().map(occurrence)).collect()
}

/// All that is known of one player, each part after an empty line.
pub fn profile(profile: &Profile, glyphs: Glyphs) -> Vec<String> {
    let is_graded = profile.errors.is_some();
    let colors = Color::BOTH.map(|color| row(&format!("As {color}"), &profile.by_color[color], is_graded));
    let results =
        [heading(&profile.player, is_graded, ""), row("All games", &profile.all, is_graded)].into_iter().chain(colors);
    let all_openings = profile.openings();
    let left_out = all_openings.len().saturating_sub(OPENINGS_SHOWN);
    let openings = all_openings
        .iter()
        .take(OPENINGS_SHOWN)
        .map(|one| row(&format!("{}, {}", one.opening, one.color), &one.standing, is_graded));
    let more = (left_out > 0).then(|| format!("and {left_out} more, which --json lists"));
    let periods = profile.trend().into_iter().map(|period| {
        let length = (period.standing.accuracy().unwrap_or(0.0) * BAR_WIDTH / 100.0).round() as usize;
        format!("{} {}", row(&period.period, &period.standing, is_graded), glyphs.pick("▇", "#").repeat(length))
            .trim_end()
            .to_owned()
    });
    let mut parts: Vec<Vec<String>> = vec![
        results.collect(),
        [heading("Opening", is_graded, "")].into_iter().chain(openings).chain(more).collect(),
        [heading("Over time", is_graded, "")].into_iter().chain(periods).collect(),
    ];
    parts.extend(profile.errors.as_ref().map(error_lines));
    let repeats: Vec<String> = profile.repeated().into_iter().take(REPEATS_SHOWN).flat_map(repeat_lines).collect();
    if !repeats.is_empty() {
        parts.push([format!("{BOLD}Errors repeated in one position{BOLD:#}")].into_iter().chain(repeats).collect());
    }
    parts.into_iter().flat_map(|part| [String::new()].into_iter().chain(part)).collect()
}
