//! The text outside games. A heading or a note is kept; what looks like a piece of a record is an error.

use super::movetext::{Token, after_game_number, count_moves, starts_with_move, tokens};
use super::signatures::{bdt_parts, is_diagram_header, is_diagram_row, is_psq_header, psq_stone, starts_c5};
use super::text::{excerpt, unreadable};
use super::{Text, sgf};
use crate::error::Error;

/// How much of a line is searched for the signs of a record.
const SEARCHED: usize = 4 << 10;
/// Enough text to tell the start of an SGF tree.
const LOOKAHEAD: usize = 256;

pub fn beginning(line: &str) -> &str {
    &line[..line.floor_char_boundary(SEARCHED)]
}

/// Whether the writer has marked the line as no part of a game. In `#2 h8 i9` the sign only numbers one.
pub fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    let is_game = |rest: &str| {
        let tokens = tokens(beginning(rest));
        sgf::starts_here(rest) || (starts_with_move(&tokens) && count_moves(&tokens) > 1)
    };
    ["#", "//", "```"].iter().any(|mark| line.starts_with(mark)) && !after_game_number(line).is_some_and(is_game)
}

/// Whether `offset` lies in a note that starts `text` and runs to the end of its line.
fn is_in_note(text: &str, offset: usize) -> bool {
    text[..offset].trim_start().starts_with(['#', '/']) && is_comment(text)
}

/// An SGF property such as `B[hh]`, or a bracket that closes nothing.
fn has_sgf(line: &str) -> bool {
    let names_property = |(index, _): (usize, &str)| {
        let name = line[..index].rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
        (1..=2).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    line.match_indices('[').any(names_property)
        || line.matches(']').count() > line.matches('[').count()
        || line.chars().all(|letter| "();".contains(letter) || letter.is_whitespace())
}

/// The format that the line looks like a piece of, apart from move lists.
pub fn syntax_of(line: &str) -> Option<&'static str> {
    let line = beginning(line).trim();
    let is_tag = || line.starts_with('[') && line.contains(" \"") || line.ends_with("\"]");
    let is_json = || line.contains("\":") && (line.starts_with(['"', ',']) || line.contains(['{', '[', '}']));
    match line {
        _ if line.is_empty() || is_comment(line) => None,
        _ if is_json() || matches!(line, "{" | "}" | "}," | "[]") => Some("JSON"),
        _ if starts_c5(line) => Some("a C5 record"),
        _ if is_tag() && count_moves(&tokens(line)) == 0 => Some("PlayOK text"),
        _ if bdt_parts(line).is_some() => Some("a .bdt record"),
        _ if has_sgf(line) => Some("SGF"),
        _ if is_psq_header(line) => Some("a .psq record"),
        _ if is_diagram_header(line) || is_diagram_row(line) => Some("a board diagram"),
        _ if ["<game", "<move", "</game", "</move"].iter().any(|tag| line.contains(tag)) => Some("XML"),
        _ => None,
    }
}

/// The format that the line looks like a piece of. A single point may be a heading, as the name of an opening is.
pub fn remains_of(line: &str) -> Option<&'static str> {
    syntax_of(line).or_else(|| {
        let tokens = Some(beginning(line)).filter(|line| !line.is_empty() && !is_comment(line)).map(tokens)?;
        let words = tokens.iter().filter(|token| matches!(token, Token::Word(word) if word.len() > 1)).count();
        let said = tokens.iter().filter(|token| !matches!(token, Token::Remark(_) | Token::Comma)).count();
        let is_joined = matches!(&tokens[..], [Token::Damaged(word)] if word.len() > 4);
        let is_list = starts_with_move(&tokens) && said > 1 && count_moves(&tokens) > 2 * words;
        (is_list || is_joined || psq_stone(line).is_some()).then_some("a list of moves")
    })
}

pub fn stray(number: usize, line: &str, format: &str) -> Error {
    let advice = "mend it, or start it with # if it is a note";
    unreadable(
        number,
        format_args!("{} looks like part of {format}, but belongs to no game here; {advice}", excerpt(line)),
    )
}

impl Text<'_> {
    /// Consumes the rest of the line, which starts no game, and keeps it if it is a heading or a note.
    pub fn set_aside_line(&mut self) -> Result<(), Error> {
        let number = self.line;
        let Some(line) = self.peek_line() else { return Ok(()) };
        let (length, fault) = (line.len(), remains_of(line).map(|format| stray(number, line, format)));
        self.set_aside((length + 1).min(self.rest().len()));
        fault.map_or(Ok(()), Err)
    }

    /// Consumes lines up to one that `is_start` accepts, and returns false if there is none. The remains of a record
    /// are one error, however many lines they take.
    pub fn seek_game(&mut self, is_start: impl Fn(&str) -> bool) -> Result<bool, Error> {
        let mut outcome = Ok(());
        loop {
            if outcome.is_err() && self.would_wait() {
                return outcome.map(|()| false);
            }
            match self.peek_line().map(|line| !is_comment(line) && is_start(beginning(line))) {
                Some(false) => outcome = outcome.and(self.set_aside_line()),
                found => return outcome.map(|()| found.is_some()),
            }
        }
    }

    /// The same for SGF, whose trees may start anywhere in a line.
    pub fn seek_tree(&mut self) -> Result<bool, Error> {
        let (mut outcome, mut searched, mut is_note) = (Ok(()), 0, false);
        loop {
            let ends: &[char] = if is_note { &['\n'] } else { &['(', '\n'] };
            let found = self.rest()[searched..].find(ends).map(|offset| searched + offset);
            let (length, is_tree) = match found {
                Some(end) if self.rest().as_bytes()[end] == b'\n' => (end + 1, false),
                Some(start) if self.opens_tree(start) => {
                    is_note = is_in_note(self.rest(), start);
                    if is_note {
                        continue;
                    }
                    (start, true)
                }
                Some(other) => {
                    searched = other + 1;
                    continue;
                }
                None if self.rest().is_empty() && outcome.is_err() && self.would_wait() => (0, false),
                None => {
                    searched = self.rest().len();
                    if searched <= super::text::MOST_LINE_BYTES && self.more() {
                        continue;
                    }
                    (searched, false)
                }
            };
            let piece = &self.rest()[..length];
            outcome = outcome.and(remains_of(piece).map_or(Ok(()), |format| Err(stray(self.line, piece, format))));
            self.set_aside(length);
            (searched, is_note) = (0, false);
            if is_tree || length == 0 {
                return outcome.map(|()| is_tree);
            }
        }
    }

    /// Whether the bracket at `offset` starts a tree. Waits only while the text in hand cannot tell.
    pub(super) fn opens_tree(&mut self, offset: usize) -> bool {
        let is_open = |after: &str| {
            after.len() < LOOKAHEAD
                && after.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"; \t\n".contains(&byte))
        };
        while is_open(&self.rest()[offset + 1..]) && self.more() {}
        sgf::starts_here(&self.rest()[offset..])
    }
}
