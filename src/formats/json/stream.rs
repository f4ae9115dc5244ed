//! Finds each game's text in JSON Lines, a run of objects or an array, and the way on after a damaged one.

use super::from_object;
use crate::error::{Error, ErrorCode};
use crate::formats::text::{MOST_GAME_BYTES, excerpt, too_large, unreadable};
use crate::formats::{Hints, Text};
use crate::game::{Object, Record};

const DEEPEST: usize = 128;
/// How much of a line is searched for the sign of a new game.
const LOOKAHEAD: usize = 400;

pub fn starts_here(text: &str) -> bool {
    let after = |text: &'_ str, opener: char| text.strip_prefix(opener).map(|rest| rest.trim_start().chars().next());
    let is_object = |text: &str| after(text, '{').is_some_and(|next| next != Some('['));
    is_object(text)
        || text.strip_prefix('[').map(str::trim_start).is_some_and(|rest| is_object(rest) || rest.trim_end() == "]")
}

#[derive(Debug, Default)]
pub struct Stream {
    pub has_array: bool,
    is_in_array: bool,
    has_begun: bool,
    /// Set by a damaged game: the indentation of the line that starts the next one.
    resume_at: Option<usize>,
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

impl Stream {
    pub fn next(&mut self, text: &mut Text<'_>, hints: &Hints) -> Option<Result<Record, Error>> {
        if let Some(indent) = self.resume_at.take() {
            text.skip_line();
            text.seek_line(|line| indentation(line) <= indent && line.trim_start().starts_with(['{', ']']));
        }
        let mut indent = 0;
        loop {
            let Some(letter) = text.ahead(4).chars().next() else {
                let is_cut = std::mem::take(&mut self.is_in_array);
                return is_cut.then(|| Err(unreadable(text.line, "the array is cut short; close it with ]")));
            };
            match letter {
                '{' => break,
                '[' if !self.is_in_array && (self.has_begun || starts_here(text.ahead(LOOKAHEAD))) => {
                    (self.is_in_array, self.has_array) = (true, true)
                }
                ']' if self.is_in_array => self.is_in_array = false,
                ',' | '\u{feff}' | '\u{1a}' | '\u{1e}' => {}
                _ if letter.is_whitespace() => {}
                _ => match self.stray_line(text) {
                    Some(error) => return Some(Err(error)),
                    None => continue,
                },
            }
            indent = if letter == '\n' { 0 } else { indent + 1 };
            text.advance(letter.len_utf8());
        }
        self.has_begun = true;
        let line = text.line;
        Some(match extent(text, indent) {
            Ok(length) => {
                let object = serde_json::from_str::<Object>(&text.rest()[..length]);
                text.advance(length);
                let object = object.map_err(|error| syntax_error(line, &error));
                object.and_then(|object| {
                    from_object(object, hints).map_err(|error| error.at(format_args!("line {line}")))
                })
            }
            Err(error) => {
                self.resume_at = Some(indent);
                Err(error.at(format_args!("line {line}")))
            }
        })
    }

    /// Consumes a line that starts no game. Above the first game it is a title, unless it looks like damaged JSON.
    fn stray_line(&mut self, text: &mut Text<'_>) -> Option<Error> {
        let (number, line) = (text.line, text.peek_line()?);
        let is_title = !self.has_begun && !self.is_in_array && !line.contains("\":") && !line.ends_with('}');
        if is_title || line.starts_with("```") {
            let length = line.len();
            text.set_aside(length);
            return None;
        }
        let error = unreadable(
            number,
            format_args!("{} is not a game; each game is a JSON object such as {{\"moves\":[]}}", excerpt(line)),
        );
        self.is_in_array &= !line.trim_end().ends_with(']');
        text.skip_line();
        Some(error)
    }
}

fn syntax_error(first_line: usize, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    unreadable(
        first_line + error.line().saturating_sub(1),
        format_args!("the JSON is damaged ({cause}, column {}); mend it", error.column()),
    )
}

/// The length of the object that starts the text.
fn extent(text: &mut Text<'_>, indent: usize) -> Result<usize, Error> {
    let cut_short =
        || ErrorCode::Unreadable.because("the JSON is cut short, or lacks a closing quote or bracket; mend it");
    let (mut open, mut in_string, mut last) = (Vec::new(), false, b' ');
    let mut offset = 0;
    while offset <= MOST_GAME_BYTES {
        let byte = text.byte(offset).ok_or_else(cut_short)?;
        offset += 1;
        match byte {
            b'\n' if in_string => return Err(cut_short()),
            b'\n' => {
                let expects_value = last == b':' || (open.last() == Some(&b'[') && matches!(last, b'[' | b','));
                let ahead = &text.ahead(offset + LOOKAHEAD).as_bytes()[offset..];
                let line = ahead[..ahead.len().min(LOOKAHEAD)].split(|&byte| byte == b'\n').next().unwrap_or_default();
                let names_moves = || line.windows(7).any(|window| window == b"\"moves\"");
                if line.iter().position(|&byte| byte != b' ') == Some(indent)
                    && line[indent] == b'{'
                    && (!expects_value || names_moves())
                {
                    return Err(cut_short());
                }
            }
            b'\\' if in_string => offset += usize::from(text.byte(offset) != Some(b'\n')),
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' if open.len() == DEEPEST => {
                return Err(ErrorCode::TooLarge
                    .because(format!("the JSON nests deeper than {DEEPEST} levels, which is the limit; flatten it")));
            }
            b'{' | b'[' => open.push(byte),
            b'}' | b']' if open.pop() != Some(byte - 2) => return Err(cut_short()),
            b'}' if open.is_empty() => return Ok(offset),
            _ => {}
        }
        last = if byte.is_ascii_whitespace() { last } else { byte };
    }
    Err(too_large())
}
