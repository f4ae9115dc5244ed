//! Piskvork's and the Gomocup judge's `.psq`: a header, a line for each stone, names and a trailer.

use std::fmt::Write;

use super::between::{is_comment, remains_of};
use super::signatures::{is_psq_header, psq_stone};
use super::text::{Line, Role, excerpt, unreadable};
use super::{Hints, Text};
use crate::board::{Color, Point, Size, narrow};
use crate::error::Error;
use crate::game::{OPENING_PLIES, Record};
use crate::rules::{Outcome, Reason, Rule};

/// The judge draws a Renju game at this many stones.
const RENJU_STONE_LIMIT: usize = 200;
/// More stones than this without a thinking time are a file without times, not an opening.
const LONGEST_OPENING: usize = 40;

/// The judge's last line, such as `1,Renju`: the tournament's name.
fn tournament(line: &str) -> Option<&str> {
    let (digit, name) = line.split_once(',')?;
    // A slip in a stone, as in `1,l0,40`, also starts with a letter.
    let letters = name.chars().take_while(|&letter| letter != ',').filter(|letter| letter.is_alphabetic()).count();
    let is_name = name.trim().starts_with(char::is_alphabetic) && letters > 1;
    (matches!(digit.trim(), "0" | "1" | "2") && is_name).then_some(name.trim())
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

/// Piskvork's word on how the game ended, such as 15 for a loss on time.
fn is_end_code(line: &str) -> bool {
    line.parse::<i32>().is_ok_and(|code| (-9..=0).contains(&code) || code == 15)
}

/// Whether a line that is no stone may have been one, and so is not taken for a name.
fn is_broken_stone(line: &str) -> bool {
    let has_number = || line.split(',').any(|field| field.trim().parse::<i64>().is_ok());
    let is_numbers = !line.contains(char::is_alphabetic) && line.contains(char::is_numeric);
    !line.starts_with('_') && (is_numbers || (line.contains(',') && has_number()))
}

/// The games of a file: each under a header, or all of them bare `x,y` lines.
#[derive(Default)]
pub struct Games {
    has_header: bool,
}

impl Games {
    pub fn next(&mut self, text: &mut Text<'_>, hints: &Hints) -> Result<Option<Record>, Error> {
        if !text.seek_game(|line| is_psq_header(line) || (!self.has_header && psq_stone(line).is_some()))? {
            return Ok(None);
        }
        let (mut first, mut has_ended, mut is_after_gap) = (None::<String>, false, false);
        let role = |_, line: &str| match &first {
            None => {
                first = Some(line.to_owned());
                Role::Part
            }
            _ if line.is_empty() || is_comment(line) => {
                is_after_gap = true;
                Role::Aside
            }
            Some(first) if is_psq_header(line) || (std::mem::take(&mut is_after_gap) && line == first) => Role::Beyond,
            _ if tournament(line).is_some() => Role::Last,
            _ if has_ended => Role::Beyond,
            _ if is_end_code(line) => {
                has_ended = true;
                Role::Enough
            }
            _ => Role::Part,
        };
        let title = text.between.lines().next_back().unwrap_or_default().trim().to_ascii_lowercase();
        let lines = text.take_game(role)?;
        let (number, first) = &lines[0];
        if is_psq_header(first) {
            self.has_header = true;
            if !has_ended {
                text.warnings.push(format!("line {number}: the game has no end code, so it may be cut short"));
            }
        } else if lines.iter().any(|(_, line)| matches!(psq_stone(line), Some((_, _, Some(_))))) {
            let others = "Piskvork's .rec and tables of numbers are not read";
            return Err(unreadable(
                *number,
                format_args!("stones with times need a header such as `Piskvorky 15x15`; {others}"),
            ));
        } else if title.contains(',') && !title.contains(' ') && !["x,y", "column,row"].contains(&&*title) {
            let message = format!("the columns are {}, and not x,y; give a table with a moves column", excerpt(&title));
            return Err(unreadable(number - 1, message));
        }
        if let Some(number) = only_gap(&lines).filter(|_| !is_psq_header(first)) {
            text.warnings.push(format!(
                "line {number}: the game is taken to go on after the gap; split the file if it does not"
            ));
        }
        parse(&lines, hints).map(Some)
    }
}

/// The first stone that a gap parts from the one before, unless the file is double-spaced.
fn only_gap(lines: &[Line]) -> Option<usize> {
    let is_parted = |pair: &&[Line]| pair[1].0 > pair[0].0 + 1 && psq_stone(&pair[1].1).is_some();
    let first = lines.windows(2).find(is_parted)?;
    (!lines.windows(2).all(|pair| is_parted(&pair))).then_some(first[1].0)
}

/// The lines between the stones and the end code: two names, or else notes.
fn names(trailer: &[Line]) -> Result<Option<[&str; 2]>, Error> {
    let count = trailer.iter().take_while(|(_, line)| !is_end_code(line) && tournament(line).is_none()).count();
    let lines = &trailer[..count];
    let is_at_fault = |(_, line): &&Line| is_broken_stone(line) || (count != 2 && remains_of(line).is_some());
    if lines.iter().any(|line| is_at_fault(&line)) || (count > 2 && count < trailer.len()) {
        // Where stones follow, the line that breaks them off is the one to mend.
        let goes_on = lines.iter().any(|(_, line)| psq_stone(line).is_some());
        let (number, line) = lines.iter().find(is_at_fault).filter(|_| !goes_on).unwrap_or(&lines[0]);
        let advice = "write column,row,milliseconds, and at most two names after the stones";
        return Err(unreadable(*number, format_args!("{} is not a stone; {advice}", excerpt(line))));
    }
    Ok(if let [(_, one), (_, other)] = lines { Some([one, other]) } else { None })
}

fn parse(lines: &[Line], hints: &Hints) -> Result<Record, Error> {
    let header = lines.first().filter(|(_, line)| is_psq_header(line));
    let size_of = |(number, line): &Line| {
        line[9..]
            .split(',')
            .next()
            .unwrap_or_default()
            .trim()
            .parse::<Size>()
            .map_err(|error| unreadable(*number, error))
    };
    let body = &lines[usize::from(header.is_some())..];
    let stones: Vec<(i32, i32, Option<i64>)> = body.iter().map_while(|(_, line)| psq_stone(line)).collect();
    let trailer = &body[stones.len()..];
    let event = trailer.iter().find_map(|(_, line)| tournament(line));
    let mut record = hints.record(header.map(size_of).transpose()?, event.and_then(rule_of));
    stones.iter().for_each(|&(x, y, _)| record.push(record.size.from_top(x - 1, y - 1)));
    if let Some([one, other]) = names(trailer)? {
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
                    || is_psq_header(&name)
                    || is_broken_stone(name.trim())
                    || is_comment(&name);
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
