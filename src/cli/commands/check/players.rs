//! Tables of players, and one player's profile, for people.

use crate::Color;
use crate::board::printable;
use crate::grade::{Errors, Occurrence, Performance, Profile, Repeat, Review, Standing, Tag};
use crate::render::Glyphs;

use crate::cli::console::{self, BOLD, Place, wrapped};

const NAME_WIDTH: usize = 24;
const OPENINGS_SHOWN: usize = 10;
const REPEATS_SHOWN: usize = 5;
/// The columns of a bar at 100% accuracy.
const BAR_WIDTH: f64 = 20.0;

/// Cut to fit its column.
fn fitted(name: &str) -> String {
    textwrap::core::Word::from(&printable(name))
        .break_apart(NAME_WIDTH)
        .next()
        .map_or("", |start| start.word)
        .to_owned()
}

pub fn accuracy(accuracy: Option<f64>) -> String {
    accuracy.map_or("-".to_owned(), |accuracy| format!("{accuracy:.1}%"))
}

fn cells(first: &str, rest: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    [fitted(first)].into_iter().chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}

/// A row for each standing under the heading `first`. Grades fill the columns of `more`.
fn standings<'a>(
    first: &str,
    is_graded: bool,
    more: &[&str],
    rows: impl IntoIterator<Item = (String, &'a Standing, Vec<usize>)>,
) -> Vec<String> {
    let graded = ["Accuracy"].iter().chain(more).filter(|_| is_graded);
    let row = |(name, standing, counts): (String, &Standing, Vec<usize>)| {
        let mut row = cells(&name, [standing.games, standing.wins, standing.draws, standing.losses]);
        row.extend(is_graded.then(|| accuracy(standing.accuracy())));
        row.into_iter().chain(counts.iter().map(usize::to_string)).collect()
    };
    // Tables that stand one below the other line up.
    let heading = cells(&format!("{first:NAME_WIDTH$}"), ["Games", "Won", "Drawn", "Lost"].iter().chain(graded));
    console::table([heading].into_iter().chain(rows.into_iter().map(row)), 0, 1)
}

/// A row for each player.
pub fn table(profiles: &[Profile]) -> Vec<String> {
    let counts = |errors: &Errors| vec![errors.inaccuracies, errors.mistakes, errors.blunders];
    let rows = profiles.iter().map(|one| (one.player.clone(), &one.all, one.errors.iter().flat_map(counts).collect()));
    standings("Player", profiles.iter().any(|one| one.errors.is_some()), &["Inacc.", "Mistakes", "Blunders"], rows)
}

/// The two sides of one game.
pub fn sides_table(review: &Review) -> Vec<String> {
    let columns = 4 + usize::from(review.decisions.iter().any(|decision| decision.loss().is_some()));
    let side = |color: Color| {
        let Performance { name, inaccuracies, mistakes, blunders, opening_errors, .. } = &review.players[color];
        let counts = [inaccuracies, mistakes, blunders, opening_errors].map(ToString::to_string);
        let name = name.as_ref().map_or(color.to_string(), |name| format!("{color}: {name}"));
        cells(&name, [accuracy(review.players[color].accuracy)].into_iter().chain(counts).take(columns))
    };
    let heading = cells("Player", &["Accuracy", "Inaccuracies", "Mistakes", "Blunders", "Opening"][..columns]);
    console::table([heading].into_iter().chain(Color::BOTH.map(side)), 0, 2)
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
    let (is_graded, openings, trend) = (profile.errors.is_some(), profile.openings(), profile.trend());
    let colors = Color::BOTH.map(|color| (format!("As {color}"), &profile.by_color[color], Vec::new()));
    let results = [("All games".to_owned(), &profile.all, Vec::new())].into_iter().chain(colors);
    let shown = openings.iter().take(OPENINGS_SHOWN);
    let shown = shown.map(|one| (format!("{}, {}", one.opening, one.color), &one.standing, Vec::new()));
    let periods = trend.iter().map(|one| (one.period.clone(), &one.standing, Vec::new()));
    let mut parts = vec![
        standings(&profile.player, is_graded, &[], results),
        standings("Opening", is_graded, &[], shown),
        standings("Over time", is_graded, &[], periods),
    ];
    let left_out = openings.len().saturating_sub(OPENINGS_SHOWN);
    parts[1].extend((left_out > 0).then(|| format!("and {left_out} more, which --json lists")));
    for (line, accuracy) in parts[2][1..].iter_mut().zip(trend.iter().map(|period| period.standing.accuracy())) {
        let bar = |accuracy: f64| glyphs.pick("▇", "#").repeat((accuracy * BAR_WIDTH / 100.0).round() as usize);
        line.extend(accuracy.map(|accuracy| format!(" {}", bar(accuracy))));
    }
    parts.extend(profile.errors.as_ref().map(error_lines));
    let repeats: Vec<String> = profile.repeated().into_iter().take(REPEATS_SHOWN).flat_map(repeat_lines).collect();
    if !repeats.is_empty() {
        parts.push([format!("{BOLD}Errors repeated in one position{BOLD:#}")].into_iter().chain(repeats).collect());
    }
    parts.into_iter().flat_map(|part| [String::new()].into_iter().chain(part)).collect()
}
