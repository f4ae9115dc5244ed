//! Finds each game's text in JSON Lines, a run of objects or an array, and the way on after a damaged one.

use super::from_object;
use super::read::misspelled_keys;
use crate::error::{Error, ErrorCode};
use crate::formats::between::is_comment;
use crate::formats::text::{MOST_GAME_BYTES, excerpt, too_large, unreadable, warning};
use crate::formats::{Hints, Text};
use crate::game::{Object, Record};

const DEEPEST: usize = 128;
/// How much of a line is searched for the sign of a new game.
const LOOKAHEAD: usize = 400;

fn after(text: &str, opener: char) -> Option<&str> {
    text.strip_prefix(opener).map(str::trim_start)
}

/// Whether the text starts with a bare list of moves, as `[[7,7],[8,6]]`.
fn starts_pairs(text: &str) -> bool {
    let first = after(text, '[').and_then(|rest| after(rest, '['));
    first.is_some_and(|first| first.starts_with(|letter: char| letter.is_ascii_digit() || letter == '-'))
}

pub fn starts_here(text: &str) -> bool {
    let is_object = |text: &str| after(text, '{').is_some_and(|rest| rest.is_empty() || rest.starts_with(['"', '}']));
    is_object(text)
        || starts_pairs(text)
        || after(text, '[').is_some_and(|rest| is_object(rest) || starts_pairs(rest) || rest.trim_end() == "]")
}

/// Whether a pipe has sent one JSON value and no more, which is then a question and no title.
pub fn is_awaited(text: &Text<'_>) -> bool {
    text.is_live && serde_json::from_str::<serde::de::IgnoredAny>(text.rest()).is_ok()
}

#[derive(Debug, Default)]
pub struct Stream {
    /// Whether the last game stood by itself on several lines.
    pub spans_lines: bool,
    /// The last object, if it was JSON but no game.
    pub refused: Object,
    is_in_array: bool,
    has_begun: bool,
    /// Set by a damaged game: the indentation of the line that starts the next one.
    resume_at: Option<usize>,
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether the `[` that starts the text opens an array of games. Waits only while the text in hand cannot tell.
fn opens_array(text: &mut Text<'_>) -> bool {
    let is_undecided = |rest: &str| {
        rest.len() < LOOKAHEAD && rest[1..].bytes().all(|byte| b"{[".contains(&byte) || byte.is_ascii_whitespace())
    };
    while is_undecided(text.rest()) && text.more() {}
    starts_here(text.rest())
}

/// Whether the line at `offset` starts the next game, so that the one before it is cut short. An object that may be
/// a value must name its moves to count. Nothing past the line is waited for.
fn starts_next_game(text: &mut Text<'_>, offset: usize, indent: usize, may_be_value: bool) -> bool {
    let mut line = (offset..offset + LOOKAHEAD).map_while(|offset| text.byte(offset).filter(|&byte| byte != b'\n'));
    let opens_object = (0..indent).all(|_| line.next() == Some(b' ')) && line.next() == Some(b'{');
    opens_object && (!may_be_value || line.collect::<Vec<u8>>().windows(7).any(|window| window == b"\"moves\""))
}

impl Stream {
    pub fn next(&mut self, text: &mut Text<'_>, hints: &Hints) -> Option<Result<Record, Error>> {
        self.refused.0.clear();
        if let Some(indent) = self.resume_at.take() {
            text.skip_line();
            text.seek_line(|line| indentation(line) <= indent && line.trim_start().starts_with(['{', ']']));
        }
        let mut indent = 0;
        loop {
            let Some(letter) = text.ahead(1).chars().next() else {
                let is_cut = std::mem::take(&mut self.is_in_array);
                return is_cut.then(|| Err(unreadable(text.line, "the array is cut short; close it with ]")));
            };
            let opens = letter == '[' && opens_array(text);
            match letter {
                '{' => break,
                '[' if starts_pairs(text.rest()) => break,
                '[' if !self.is_in_array && after(text.rest(), '[').is_some_and(|rest| rest.starts_with(']')) => {
                    let error = unreadable(text.line, "the array holds no game; the least game is {\"moves\":[]}");
                    text.advance(text.rest().find(']').map_or(1, |end| end + 1));
                    self.has_begun = true;
                    return Some(Err(error));
                }
                '[' if !self.is_in_array && (self.has_begun || opens) => self.is_in_array = true,
                ']' if self.is_in_array => self.is_in_array = false,
                ',' | '\u{feff}' | '\u{1a}' | '\u{1e}' => {}
                _ if letter.is_whitespace() => {}
                _ => match self.stray_line(text) {
                    Some(error) => return Some(Err(error)),
                    None => continue,
                },
            }
            indent = if letter == '\n' { 0 } else { indent + 1 };
            text.set_aside(letter.len_utf8());
        }
        self.has_begun = true;
        let line = text.line;
        Some(match extent(text, indent) {
            Ok(length) => {
                let json = &text.rest()[..length];
                let json = if json.starts_with('[') { &format!("{{\"moves\":{json}}}") } else { json };
                let object = || serde_json::from_str(json).map_err(|error| syntax_error(line, &error));
                let record =
                    object().and_then(|object| from_object(object, hints).map_err(|error| error.at_line(line)));
                if record.is_err() {
                    self.refused = object().unwrap_or_default();
                }
                text.advance(length);
                self.spans_lines = text.line > line && !self.is_in_array;
                record.inspect(|record| text.warnings.extend(misspelled_keys(record).map(warning)))
            }
            Err(error) => {
                self.resume_at = Some(indent);
                Err(error.at_line(line))
            }
        })
    }

    /// Consumes a line that starts no game. Above the first game it may be a title. Further down a note must be marked
    /// as one, because there a script waits for an answer to each line.
    fn stray_line(&mut self, text: &mut Text<'_>) -> Option<Error> {
        self.has_begun |= text.peek_line().is_some() && is_awaited(text);
        let (number, line) = (text.line, text.peek_line()?);
        let is_title = !self.has_begun && !self.is_in_array && !line.contains("\":") && !line.ends_with('}');
        if is_title || is_comment(line) {
            return text.set_aside_line().err();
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

/// The length of the object or list that starts the text.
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
                if starts_next_game(text, offset, indent, expects_value) {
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
            b'}' | b']' if open.is_empty() => return Ok(offset),
            _ => {}
        }
        last = if byte.is_ascii_whitespace() { last } else { byte };
    }
    Err(too_large())
}
