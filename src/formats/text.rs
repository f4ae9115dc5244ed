//! A window on decoded text that holds one game at a time, with `\n` line ends.

use std::io::{self, BufRead, Read};

use super::decode::{Decoder, Doubt};
use crate::error::{Error, ErrorCode};

/// The most text that one game of JSON or SGF may take, with all its variations.
pub const MOST_GAME_BYTES: usize = 128 << 20;
/// The most for one line, for a game in a format without variations, and for the text between two games.
pub const MOST_LINE_BYTES: usize = 8 << 20;

fn past_limit(what: &str, limit: usize) -> Error {
    ErrorCode::TooLarge
        .because(format!("{what} takes more than {} MB, which is the limit; split or trim it", limit >> 20))
}

pub fn too_large() -> Error {
    past_limit("one game", MOST_GAME_BYTES)
}

pub fn unreadable(line: usize, message: impl std::fmt::Display) -> Error {
    ErrorCode::Unreadable.because(message.to_string()).at_line(line)
}

/// Something to say of a game that was read all the same. As an error, it can carry a remedy.
pub fn warning(message: String) -> Error {
    ErrorCode::Unreadable.because(message)
}

/// The start of some text, quoted for a message.
pub fn excerpt(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(30).collect::<String>())
}

/// What a line is to the game being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Part,
    /// The game is whole with this line, so a pipe is not waited for; a line that is already there may still add to it.
    Enough,
    Last,
    /// A blank line, a heading or a note.
    Aside,
    /// No part of this game, and left for the next.
    Beyond,
}

/// A trimmed line of a game, and its number.
pub type Line = (usize, String);

pub struct Text<'a> {
    decoder: Decoder<'a>,
    buffer: String,
    start: usize,
    is_after_return: bool,
    /// Whether the first line ended in `\r\n`, once one has ended.
    pub has_crlf: Option<bool>,
    /// Whether the writer may be waiting for an answer before it writes more.
    pub is_live: bool,
    /// The line on which `rest` starts, from 1.
    pub line: usize,
    /// A failure to read. To the parsers it looks like the end.
    pub failure: Option<Error>,
    /// Headings and other text outside any game.
    pub between: String,
    /// Where the text could be read in two ways.
    pub warnings: Vec<Error>,
}

impl<'a> Text<'a> {
    pub fn new(decoder: Decoder<'a>) -> Text<'a> {
        Text {
            decoder,
            buffer: String::new(),
            start: 0,
            is_after_return: false,
            has_crlf: None,
            is_live: false,
            line: 1,
            failure: None,
            between: String::new(),
            warnings: Vec::new(),
        }
    }

    /// About the text that has been taken in so far.
    pub fn doubt(&self) -> Option<Doubt> {
        self.decoder.doubt
    }

    /// The text in hand that has not been consumed.
    pub fn rest(&self) -> &str {
        &self.buffer[self.start..]
    }

    pub fn would_wait(&self) -> bool {
        self.is_live && !self.decoder.is_finished && self.rest().is_empty()
    }

    /// Reads once from the source and adds that to `rest`, or returns false at the end.
    pub fn more(&mut self) -> bool {
        if self.decoder.is_finished {
            return false;
        }
        self.buffer.drain(..std::mem::take(&mut self.start));
        let piece = self.decoder.piece().map_err(|error| self.failure = Some(error)).unwrap_or_default();
        if self.has_crlf.is_none() {
            let follows_return = |end: usize| piece[..end].ends_with('\r') || (end == 0 && self.is_after_return);
            self.has_crlf = piece.find('\n').map(follows_return);
        }
        let fresh = piece.strip_prefix('\n').filter(|_| self.is_after_return).unwrap_or(&piece);
        self.is_after_return = piece.ends_with('\r');
        if fresh.contains('\r') {
            self.buffer.push_str(&fresh.replace("\r\n", "\n").replace('\r', "\n"));
        } else {
            self.buffer.push_str(fresh);
        }
        !self.decoder.is_finished || !piece.is_empty()
    }

    /// At least `length` bytes, unless the text ends sooner.
    pub fn ahead(&mut self, length: usize) -> &str {
        while self.rest().len() < length && self.more() {}
        self.rest()
    }

    /// The same, but of a pipe no more than the lines that its writer has sent.
    pub fn lines_ahead(&mut self, length: usize) -> &str {
        while self.rest().len() < length && !(self.is_live && self.rest().ends_with('\n')) && self.more() {}
        self.rest()
    }

    #[inline]
    pub fn byte(&mut self, offset: usize) -> Option<u8> {
        match self.buffer.as_bytes().get(self.start + offset) {
            Some(&byte) => Some(byte),
            None => self.ahead(offset + 1).as_bytes().get(offset).copied(),
        }
    }

    /// Consumes `length` bytes, or up to the end of the character that they end in.
    pub fn advance(&mut self, length: usize) {
        let length = self.rest().ceil_char_boundary(length);
        self.line += self.rest().as_bytes()[..length].iter().filter(|&&byte| byte == b'\n').count();
        self.start += length;
    }

    /// Consumes text that is no part of a game.
    pub fn set_aside(&mut self, length: usize) {
        if self.between.len() + length > MOST_LINE_BYTES {
            return self.give_up(past_limit("the text between two games", MOST_LINE_BYTES));
        }
        self.between.push_str(&self.buffer[self.start..][..length]);
        self.advance(length);
    }

    /// Ends the text here, since the source may be endless.
    pub fn give_up(&mut self, error: Error) {
        self.failure.get_or_insert(error.at_line(self.line));
        (self.start, self.decoder.is_finished) = (self.buffer.len(), true);
    }

    /// The next line without its end, which is not consumed. One past the limit is cut there.
    pub fn peek_line(&mut self) -> Option<&str> {
        let mut searched = 0;
        let length = loop {
            match self.rest()[searched..].find('\n') {
                Some(offset) => break searched + offset,
                None => searched = self.rest().len(),
            }
            if searched > MOST_LINE_BYTES || !self.more() {
                break Some(searched).filter(|&length| length > 0)?;
            }
        };
        Some(&self.rest()[..length])
    }

    pub fn skip_line(&mut self) {
        while !self.rest().contains('\n') {
            self.advance(self.rest().len());
            if !self.more() {
                return;
            }
        }
        self.advance(self.rest().find('\n').map_or(0, |end| end + 1));
    }

    /// Skips lines until one that `is_start` accepts. Returns false if there is none.
    pub fn seek_line(&mut self, is_start: impl Fn(&str) -> bool) -> bool {
        while let Some(line) = self.peek_line() {
            if is_start(line) {
                return true;
            }
            self.skip_line();
        }
        false
    }

    /// Consumes the lines of one game, as `role` tells them by number and trimmed text. The first is always a part.
    pub fn take_game(&mut self, mut role: impl FnMut(usize, &str) -> Role) -> Result<Vec<Line>, Error> {
        let (mut lines, mut bytes) = (Vec::new(), 0);
        while let (number, Some(whole)) = (self.line, self.peek_line()) {
            // A line costs memory even if it is short.
            bytes += whole.len().max(64);
            if bytes > MOST_LINE_BYTES {
                let error = past_limit("one game", MOST_LINE_BYTES);
                self.give_up(error.clone());
                return Err(error.at_line(number));
            }
            let line =
                whole.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{1a}'));
            let role = role(number, line);
            match role {
                Role::Beyond if !lines.is_empty() => break,
                Role::Aside if !lines.is_empty() => {}
                _ => lines.push((number, line.to_owned())),
            }
            self.skip_line();
            if role == Role::Last || (role == Role::Enough && self.would_wait()) {
                break;
            }
        }
        Ok(lines)
    }
}

/// Feeds a library's parser no more than a line at a time, so that line numbers hold, and stops an endless record.
pub struct Metered<'a> {
    pub text: Text<'a>,
    /// Since the parser's user last set it to 0.
    pub spent: usize,
    /// Bytes of `text` already handed out, which may end inside a character.
    taken: usize,
}

impl<'a> Metered<'a> {
    pub fn new(text: Text<'a>) -> Metered<'a> {
        Metered { text, spent: 0, taken: 0 }
    }
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let ready = self.fill_buf()?;
        let ready = &ready[..ready.len().min(buffer.len())];
        let count = ready.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default().read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Metered<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.spent > MOST_LINE_BYTES {
            self.text.give_up(past_limit("one game", MOST_LINE_BYTES));
            self.taken = 0;
        }
        Ok(&self.text.ahead(self.taken + 1).as_bytes()[self.taken..])
    }

    fn consume(&mut self, count: usize) {
        (self.spent, self.taken) = (self.spent + count, self.taken + count);
        if self.text.rest().is_char_boundary(self.taken) {
            self.text.advance(std::mem::take(&mut self.taken));
        }
    }
}
