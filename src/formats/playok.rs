//! PlayOK's text: PGN-style tags, then moves that alternate between two seats, not two colours.

use super::text::{excerpt, unreadable};
use super::{Hints, Text};
use crate::board::{ByColor, Color, Move, Size, narrow, parse_moves};
use crate::error::Error;
use crate::game::{Action, Choice, Opening, OpeningRule, Origin, Record, Seat};
use crate::rules::{Outcome, Reason, Rule};

const SWAP2_GAME: &str = "61";
const INFO: [(&str, &str); 6] = [
    ("Event", "event"),
    ("Site", "place"),
    ("Date", "date"),
    ("Round", "round"),
    ("Time", "time"),
    ("TimeControl", "time_control"),
];

pub fn tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) =
        line.trim().trim_start_matches('\u{feff}').strip_prefix('[')?.strip_suffix(']')?.split_once(' ')?;
    let value = value.trim().strip_prefix('"')?.strip_suffix('"')?;
    name.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some((name, value))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Number(usize),
    Move(Move),
    /// `--`: filler beside a choice, and otherwise a pass.
    Dash,
    Pick(Color),
    /// The seat that won, or `None` for a draw.
    Score(Option<Seat>),
}

fn score(word: &str) -> Option<Option<Seat>> {
    match word {
        "1-0" | "1:0" => Some(Some(Seat::First)),
        "0-1" | "0:1" => Some(Some(Seat::Second)),
        "1/2-1/2" | "½-½" | "0.5-0.5" => Some(None),
        _ => None,
    }
}

/// Reads one word of move text, such as `12.`, `12.h8` or `h8i9`. Returns false if it is none.
pub fn read_word(word: &str, tokens: &mut Vec<Token>) -> bool {
    let word = word.trim_matches([',', ';']);
    let numbered = word
        .split_once(['.', ')', ':'])
        .and_then(|(number, rest)| Some((number.parse().ok()?, rest.trim_start_matches('.'))));
    match (score(word), numbered.or(word.parse().ok().map(|number| (number, "")))) {
        (Some(winner), _) => tokens.push(Token::Score(winner)),
        (_, Some((number, rest))) => {
            tokens.push(Token::Number(number));
            return read_moves(rest, tokens);
        }
        _ => return read_moves(word, tokens),
    }
    true
}

fn read_moves(word: &str, tokens: &mut Vec<Token>) -> bool {
    match (word, Color::from_name(word)) {
        ("" | "*" | "-" | "->", _) => {}
        ("--", _) => tokens.push(Token::Dash),
        (_, Some(color)) => tokens.push(Token::Pick(color)),
        _ => return parse_moves(word).map(|moves| tokens.extend(moves.into_iter().map(Token::Move))).is_ok(),
    }
    true
}

pub fn read_line(number: usize, line: &str, tokens: &mut Vec<Token>) -> Result<(), Error> {
    // Points written as `8, 8` have a space inside them.
    if let Ok(moves) = parse_moves(line) {
        tokens.extend(moves.into_iter().map(Token::Move));
        return Ok(());
    }
    let damaged =
        |word: &str| unreadable(number, format_args!("{} is not a move; write points such as h8", excerpt(word)));
    narrow(line).split_whitespace().find(|word| !read_word(word, tokens)).map_or(Ok(()), |word| Err(damaged(word)))
}

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Option<Result<Record, Error>> {
    if !text.seek_line(|line| tag(line).is_some()) {
        return None;
    }
    let (mut names, mut has_moves, mut has_ended) = (Vec::<String>::new(), false, false);
    let continues = |line: &str| match tag(line) {
        Some((name, _)) => {
            let is_new = !has_moves && names.len() < 100 && names.iter().all(|earlier| earlier != name);
            names.push(name.to_owned());
            is_new
        }
        None => {
            has_moves |= !line.trim().is_empty();
            let ends = line.split_whitespace().last().is_some_and(|word| score(word).is_some());
            !std::mem::replace(&mut has_ended, ends)
        }
    };
    Some(text.take_lines(continues).and_then(|lines| parse(&lines, hints)))
}

fn parse(lines: &[(usize, String)], hints: &Hints) -> Result<Record, Error> {
    let value = |wanted: &str| {
        lines.iter().filter_map(|(_, line)| tag(line)).find(|&(name, _)| name == wanted).map(|(_, value)| value)
    };
    let mut tokens: Vec<Token> = value("Result").and_then(score).map(Token::Score).into_iter().collect();
    for (number, line) in lines.iter().filter(|(_, line)| tag(line).is_none()) {
        read_line(*number, line, &mut tokens)?;
    }
    let mut game_type = value("GameType").unwrap_or_default().split(',').map(str::trim);
    let is_swap2 = game_type.next() == Some(SWAP2_GAME);
    let size = game_type.next().map(str::parse::<Size>).transpose().map_err(|error| unreadable(lines[0].0, error))?;
    let is_renju = !is_swap2 && strip_renju_opening(&mut tokens);
    let mut record = hints.record(
        size,
        [(is_swap2, Rule::Standard), (is_renju, Rule::Renju)].into_iter().find_map(|(is, rule)| is.then_some(rule)),
    );
    if record.rule_origin == Origin::Assumed {
        record.rule = Rule::Standard;
    }
    INFO.into_iter().for_each(|(name, key)| record.inform(key, value(name).unwrap_or_default()));
    let seats = ["Black", "White"].map(|name| value(name).unwrap_or_default().replace("\\\"", "\""));
    let has_picks = tokens.iter().any(|token| matches!(token, Token::Pick(_)));
    let rule = [(is_renju && has_picks, OpeningRule::Swap), (is_swap2 || has_picks, OpeningRule::Swap2)]
        .into_iter()
        .find_map(|(is, rule)| is.then_some(rule));
    record.opening = rule.map(|rule| Opening { seats: Some(seats.clone()), ..Opening::new(rule) });
    let colors = follow(&tokens, &mut record);
    for (seat, name) in Seat::BOTH.into_iter().zip(["BlackElo", "WhiteElo"]) {
        let color = if colors.black == seat { Color::Black } else { Color::White };
        record.inform(&format!("{}_rank", color.name()), value(name).unwrap_or_default());
        record.players[color] = Some(seats[seat as usize].clone()).filter(|name| !name.is_empty());
    }
    Ok(record)
}

/// Old Renju records have filler after the first two stones, and list both offered fifth moves before the chosen one.
fn strip_renju_opening(tokens: &mut Vec<Token>) -> bool {
    let mut said: Vec<Token> =
        tokens.iter().copied().filter(|token| !matches!(token, Token::Number(_) | Token::Score(_))).collect();
    if !matches!(said[..], [Token::Move(_), Token::Dash, Token::Move(_), Token::Dash, ..]) {
        return false;
    }
    let stones: Vec<usize> = (0..said.len()).filter(|&index| matches!(said[index], Token::Move(_))).take(7).collect();
    let offers = stones
        .get(4..6)
        .filter(|offers| stones.get(6).is_some_and(|&chosen| offers.iter().any(|&offer| said[offer] == said[chosen])));
    let end = stones.last().copied().unwrap_or(0).max(4);
    let is_kept = |&(index, token): &(usize, Token)| {
        !(index < end && token == Token::Dash) && offers.is_none_or(|offers| !offers.contains(&index))
    };
    said = said.iter().copied().enumerate().filter(is_kept).map(|(_, token)| token).collect();
    tokens.retain(|token| matches!(token, Token::Score(_)));
    tokens.extend(said);
    true
}

/// Adds the moves, choices and result to `record`. Returns the seat that has each colour.
pub fn follow(tokens: &[Token], record: &mut Record) -> ByColor<Seat> {
    let (mut previous, mut winner) = (None, None);
    for &token in tokens.iter().filter(|token| !matches!(token, Token::Number(_))) {
        match token {
            Token::Move(turn) if record.may_choose(Choice::Extend) => {
                record.extend([Action::Choice(Choice::Extend), Action::Move(turn)])
            }
            Token::Move(turn) => record.push(turn),
            Token::Pick(color) if record.opening.is_some() => record.push(Choice::of(color)),
            Token::Dash
                if record.next().is_some()
                    || (record.opening.is_some() && previous == Some(Token::Pick(Color::White))) => {}
            Token::Dash => record.push(Move::Pass),
            Token::Score(seat) => winner = winner.or(Some(seat)),
            Token::Number(_) | Token::Pick(_) => {}
        }
        previous = Some(token);
    }
    let black = record.seat_of(Color::Black).unwrap_or(Seat::First);
    let color = |seat: Seat| if seat == black { Color::Black } else { Color::White };
    record.result = winner.map(|seat| Outcome { winner: seat.map(color), reason: Reason::Unknown });
    ByColor { black, white: black.other() }
}
