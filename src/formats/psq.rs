//! Piskvork's and the Gomocup judge's `.psq`: a header, a line for each stone, names and a trailer.

use std::fmt::Write;

use super::text::{excerpt, unreadable};
use super::{Hints, Text};
use crate::board::{Color, Point, Size, narrow};
use crate::error::Error;
use crate::game::{OPENING_PLIES, Record};
use crate::rules::{Outcome, Reason, Rule};

/// The judge draws a Renju game at this many stones.
const RENJU_STONE_LIMIT: usize = 200;
/// More stones than this without a thinking time are a file without times, not an opening.
const LONGEST_OPENING: usize = 40;

pub fn is_header(line: &str) -> bool {
    line.trim_start().get(..9).is_some_and(|word| word.eq_ignore_ascii_case("piskvorky"))
        && line.contains(['x', 'X'])
        && line.contains(|letter: char| letter.is_ascii_digit())
}

/// Column and row from 1 at the top left, and the milliseconds if they are given.
pub fn stone(line: &str) -> Option<(i32, i32, Option<i64>)> {
    let line = narrow(line);
    let mut numbers = line.trim().trim_end_matches(',').split(',').map(|number| number.trim().parse::<i64>().ok());
    let coordinate = |number: i64| number.clamp(-999, 999) as i32;
    let (x, y) = (coordinate(numbers.next()??), coordinate(numbers.next()??));
    let time = numbers.next().map_or(Some(None), |time| time.map(Some))?;
    numbers.next().is_none().then_some((x, y, time))
}

/// The judge's last line, such as `1,Renju`: the tournament's name.
fn tournament(line: &str) -> Option<&str> {
    let (digit, name) = line.split_once(',')?;
    (matches!(digit.trim(), "0" | "1" | "2") && name.trim().starts_with(char::is_alphabetic)).then_some(name.trim())
}

fn rule_of(tournament: &str) -> Option<Rule> {
    let name = tournament.to_ascii_lowercase();
    let by_name = Rule::ALL.into_iter().rev().find(|rule| name.contains(rule.name()));
    by_name.or(name.contains("fastgame").then_some(Rule::Freestyle))
}

/// The result in a name such as `3_9_7_1.psq`. The trailer's own digit is not a colour, so it is not used.
fn judged_winner(file_name: &str) -> Option<Option<Color>> {
    let parts: Vec<&str> = file_name.split('.').next()?.split('_').collect();
    let is_number = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    match parts[..] {
        _ if !parts.iter().all(is_number) => None,
        [_, _, _, "0"] => Some(None),
        [_, _, _, "1"] => Some(Some(Color::Black)),
        [_, _, _, "2"] => Some(Some(Color::White)),
        _ => None,
    }
}

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Option<Result<Record, Error>> {
    let is_start = |line: &str| is_header(line) || stone(line).is_some();
    text.seek_line(|line| is_start(line.trim_start_matches('\u{feff}')))
        .then(|| parse(&text.take_lines(|line| !is_header(line))?, hints))
}

fn parse(lines: &[(usize, String)], hints: &Hints) -> Result<Record, Error> {
    let header = lines.first().filter(|(_, line)| is_header(line));
    let size_of = |(number, line): &(usize, String)| {
        line[9..]
            .split(',')
            .next()
            .unwrap_or_default()
            .trim()
            .parse::<Size>()
            .map_err(|error| unreadable(*number, error))
    };
    let body = &lines[usize::from(header.is_some())..];
    let stones: Vec<(i32, i32, Option<i64>)> = body.iter().map_while(|(_, line)| stone(line)).collect();
    let trailer = &body[stones.len()..];
    let is_broken_stone = |line: &str| {
        line.starts_with(|letter: char| letter.is_ascii_digit()) && line.contains(',') && tournament(line).is_none()
    };
    if let Some((number, line)) = trailer.first().filter(|_| trailer.iter().any(|(_, line)| is_broken_stone(line))) {
        return Err(unreadable(
            *number,
            format_args!("{} is not a stone; write column,row,milliseconds", excerpt(line)),
        ));
    }
    let event = trailer.iter().find_map(|(_, line)| tournament(line));
    let mut record = hints.record(header.map(size_of).transpose()?, event.and_then(rule_of));
    stones.iter().for_each(|&(x, y, _)| record.push(record.size.from_top(x - 1, y - 1)));
    let names: Vec<&str> = trailer
        .iter()
        .map(|(_, line)| line.as_str())
        .take_while(|line| line.parse::<i32>().is_err() && tournament(line).is_none())
        .collect();
    if let [one, other] = names[..] {
        let starter = header.and_then(|(_, line)| line.split(',').nth(2)).map(str::trim);
        let [black, white] = if starter == Some("1") { [other, one] } else { [one, other] }
            .map(|name| (name != "?").then(|| name.to_owned()));
        (record.players.black, record.players.white) = (black, white);
    }
    // Piskvork gives the first stone of an opening a time, and the judge does not.
    let untimed = 1 + stones.iter().skip(1).take_while(|stone| stone.2 == Some(0)).count();
    if (2..=LONGEST_OPENING).contains(&untimed) && untimed < stones.len() {
        record.inform(OPENING_PLIES, &untimed.to_string());
    }
    if let Some(event) = event {
        record.inform("event", if event == record.rule.name() { "" } else { event });
        let is_at_limit = record.rule == Rule::Renju && stones.len() == RENJU_STONE_LIMIT;
        let reason =
            |winner: Option<Color>| if winner.is_none() && is_at_limit { Reason::MoveLimit } else { Reason::Unknown };
        record.result = judged_winner(&hints.file_name).map(|winner| Outcome { winner, reason: reason(winner) });
    }
    Ok(record)
}

pub fn write(record: &Record, stones: &[Point]) -> String {
    let mut text = format!("Piskvorky {0}x{0}, 11:11, 0\n", record.size);
    for (x, y) in stones.iter().map(|&point| record.size.to_top(point)) {
        let _ = writeln!(text, "{},{},0", x + 1, y + 1);
    }
    if record.players.black.is_some() || record.players.white.is_some() {
        for color in Color::BOTH {
            let name = record.players[color].as_deref().unwrap_or_default().replace(char::is_control, " ");
            // A name must not pass for a stone, an end code or a header.
            let is_ambiguous =
                narrow(&name).trim().starts_with(|letter: char| letter.is_ascii_digit() || "+-".contains(letter))
                    || is_header(&name);
            let _ = writeln!(
                text,
                "{}{}",
                if is_ambiguous { "_" } else { "" },
                if name.trim().is_empty() { "?" } else { name.trim() }
            );
        }
    }
    let digit = record.result.and_then(|outcome| outcome.winner).map_or(0, |winner| winner as u8 + 1);
    text + &format!("-1\n{digit},{}", record.rule)
}
