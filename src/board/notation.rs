//! Points and moves as people type them. Whether a point is on the board is left to the rules.

use std::borrow::Cow;
use std::str::FromStr;

use super::{Move, Point};

/// Text that is not a point.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a point; write a column letter and a row number such as h8, or column,row such as 8,8")]
pub struct BadPoint(String);

impl BadPoint {
    fn new(text: &str) -> BadPoint {
        BadPoint(text.chars().take(24).collect())
    }
}

/// Turns full-width characters and unusual spaces into their ASCII forms.
pub fn narrow(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    text.chars()
        .map(|letter| match letter {
            '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(letter) - 0xfee0) as u8),
            '、' => ',',
            // Invisible marks that come along with text copied from a page or a chat.
            '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => ' ',
            _ if letter.is_whitespace() && !letter.is_ascii() => ' ',
            _ => letter,
        })
        .collect()
}

/// Reads any number of moves, joined (`h8i9`) or separated by spaces, commas or semicolons.
pub fn parse_moves(text: &str) -> Result<Vec<Move>, BadPoint> {
    let plain = narrow(text);
    let mut rest: &str = &plain;
    let mut moves = Vec::new();
    loop {
        rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || matches!(letter, ',' | ';'));
        if rest.is_empty() {
            return Ok(moves);
        }
        let word = || rest.split_whitespace().next().unwrap_or(rest);
        let (found, after) = leading_move(rest).ok_or_else(|| BadPoint::new(word()))?;
        moves.push(found);
        rest = after;
    }
}

/// Points, moves or actions with a space between them.
pub fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<String>>().join(" ")
}

fn leading_move(text: &str) -> Option<(Move, &str)> {
    let first = text.bytes().next()?;
    if first.is_ascii_alphabetic() {
        if let Some((row, rest)) = leading_number(&text[1..]) {
            let column = i32::from(first.to_ascii_lowercase() - b'a');
            return Some((Point::new(column, row - 1).into(), rest));
        }
        return text.get(..4)?.eq_ignore_ascii_case("pass").then(|| (Move::Pass, &text[4..]));
    }
    let (column, rest) = leading_number(text)?;
    let (row, rest) = leading_number(rest.trim_start().strip_prefix(',')?.trim_start())?;
    Some((Point::new(column - 1, row - 1).into(), rest))
}

fn leading_number(text: &str) -> Option<(i32, &str)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let value = text.bytes().take(digits).fold(0, |value, digit| (value * 10 + i32::from(digit - b'0')).min(99_999));
    (digits > 0).then(|| (value, &text[digits..]))
}

impl FromStr for Move {
    type Err = BadPoint;

    /// Reads `h8`, `H8`, `8,8`, their full-width forms, or `pass`.
    fn from_str(text: &str) -> Result<Move, BadPoint> {
        match leading_move(narrow(text).trim()) {
            Some((found, "")) => Ok(found),
            _ => Err(BadPoint::new(text)),
        }
    }
}

impl FromStr for Point {
    type Err = BadPoint;

    fn from_str(text: &str) -> Result<Point, BadPoint> {
        text.parse::<Move>()?.point().ok_or_else(|| BadPoint::new(text))
    }
}

/// A user's text on one line, with nothing that a terminal or an XML reader would act on.
pub fn printable(text: &str) -> String {
    let is_active = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.chars()
        .map(|letter| {
            if !is_active(letter) {
                letter
            } else if letter.is_whitespace() {
                ' '
            } else {
                '?'
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_point_agrees() {
        for text in ["h8", "H8", "8,8", " 8, 8 ", "Ｈ８", "8，8", "h08"] {
            assert_eq!(text.parse(), Ok(Point::new(7, 7)), "{text}");
        }
    }

    #[test]
    fn moves_may_be_joined_or_separated() {
        let wanted = [Point::new(7, 7).into(), Move::Pass, Point::new(8, 9).into()];
        for text in ["h8passi10", "h8 PASS i10", "h8,pass,i10", "8,8 pass 9,10"] {
            assert_eq!(parse_moves(text).unwrap(), wanted, "{text}");
        }
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["hh", "8", "h", "8,", "h8x", "é8", "h-1", "pa€"] {
            assert!(parse_moves(text).is_err(), "{text}");
        }
    }
}
