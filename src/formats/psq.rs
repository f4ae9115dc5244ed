//! Piskvork's and the Gomocup judge's `.psq`: a header, a line for each stone, names and a trailer.

use std::fmt::Write;
use std::time::Duration;

use super::between::{is_comment, remains_of};
use super::notation::{Notation, Signs, Spelling, Written};
use super::signatures::{is_psq_header, psq_stone};
use super::text::{Line, Role, excerpt, unreadable};
use super::{Hints, Text};
use crate::board::{Color, Move, Size, narrow};
use crate::error::{Error, ErrorCode, Remedy};
use crate::game::{OPENING_PLIES, Origin, Record};
use crate::rules::{Outcome, Reason, Rule};

/// The judge draws a Renju game at this many stones.
const RENJU_STONE_LIMIT: usize = 200;
/// Piskvork's end code for a loss on time, by the side to move.
const TIMEOUT: &str = "15";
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

/// Piskvork's word on how the game ended.
fn is_end_code(line: &str) -> bool {
    line.parse::<i32>().is_ok_and(|code| (-9..=0).contains(&code)) || line == TIMEOUT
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
    signs: Signs,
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
                text.warnings.push(unreadable(*number, "the game has no end code, so it may be cut short"));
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
            text.warnings
                .push(unreadable(number, "the game is taken to go on after the gap").suggest(Remedy::NameListLayout));
        }
        parse(&lines, hints, &mut self.signs).map(Some)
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

fn parse(lines: &[Line], hints: &Hints, signs: &mut Signs) -> Result<Record, Error> {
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
    let written: Vec<Written> =
        stones.iter().map(|&(x, y, _)| Written::pair(x as i16, y as i16, Spelling::Pair)).collect();
    // Bare lines may as well be a bot's, which counts from 0.
    let notation = match header.is_some() || hints.is_named(".psq") {
        true => Notation::From1,
        false => signs.notation(&written, false, record.size).map_err(|error| error.at_line(lines[0].0))?,
    };
    for (&(x, y, time), written) in stones.iter().zip(written) {
        let other = notation.apply(written, record.size).filter(|_| notation != Notation::From1);
        record.push(other.unwrap_or(record.size.point_from_top(x - 1, y - 1).into()));
        if let Some(millis @ 1..) = time {
            record.tree.annotations_mut(record.tree.end()).time = Some(Duration::from_millis(millis.unsigned_abs()));
        }
    }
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
    if trailer.iter().any(|(_, line)| line == TIMEOUT) {
        record.result = Some(timeout(&record));
    }
    Ok(record)
}

/// The result if the side to move runs out of time.
pub fn timeout(record: &Record) -> Outcome {
    Outcome::win(!record.color_after(record.moves().len()), Reason::Time)
}

/// Whether a written file gives back this key of the record's `info`.
pub fn holds(record: &Record, key: &str) -> bool {
    let is_trailer = |event: &String| {
        !event.contains(char::is_control) && tournament(&format!("0,{event}")).and_then(rule_of) == Some(record.rule)
    };
    match key {
        "event" => record.info.get(key).is_some_and(is_trailer),
        _ => key == OPENING_PLIES && record.is_timed(),
    }
}

/// `laid` are the moves that stand for the set-up.
pub fn write(record: &Record, laid: &[Move]) -> Result<String, Error> {
    let mut text = format!("Piskvorky {0}x{0}, 11:11, 0\n", record.size);
    let tree = &record.tree;
    let played = tree.main_line().filter_map(|node| Some((tree.mv(node)?, tree.annotations(node).time)));
    for (mv, time) in laid.iter().map(|&mv| (mv, None)).chain(played) {
        let refusal =
            || ErrorCode::Usage.because(".psq holds only stones that alternate, and no pass; use JSON or SGF");
        let (x, y) = record.size.to_top(mv.point().ok_or_else(refusal)?);
        let _ = writeln!(text, "{},{},{}", x + 1, y + 1, time.unwrap_or_default().as_millis());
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
    text += if record.result == Some(timeout(record)) { TIMEOUT } else { "-1" };
    // The judge counts from the side that moves first after the opening.
    let first = record.color_after(record.opening_plies().unwrap_or(0));
    let digit = record.result.and_then(|outcome| outcome.winner).map_or(0, |winner| 1 + u8::from(winner != first));
    let event = record.info.get("event").filter(|_| holds(record, "event"));
    // The trailer would state a rule that nobody has stated.
    if record.rule_origin != Origin::Assumed || record.rule != Rule::default() {
        let _ = write!(text, "\n{digit},{}", event.map_or(record.rule.name(), String::as_str));
    }
    Ok(text)
}
