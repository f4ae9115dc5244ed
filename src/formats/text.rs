//! A window on decoded text that holds one game at a time.

use super::Decoder;
use crate::error::{Error, ErrorCode};

/// The most text that one game may take.
pub const MOST_GAME_BYTES: usize = 8 << 20;
const MOST_LOOSE_BYTES: usize = 64 << 10;

pub fn too_large() -> Error {
    ErrorCode::TooLarge
        .because(format!("one game takes more than {} MB, which is the limit; split or trim it", MOST_GAME_BYTES >> 20))
}

pub fn unreadable(line: usize, message: impl std::fmt::Display) -> Error {
    ErrorCode::Unreadable.because(format!("line {line}: {message}"))
}

/// The start of some text, quoted for a message.
pub fn excerpt(text: &str) -> String {
    format!("{:?}", text.trim().chars().take(30).collect::<String>())
}

pub struct Text<'a> {
    decoder: Decoder<'a>,
    buffer: String,
    start: usize,
    /// The line on which `rest` starts, from 1.
    pub line: usize,
    /// A failure to read. To the parsers it looks like the end.
    pub failure: Option<Error>,
    /// Titles and other text outside any game.
    pub loose: String,
}

impl<'a> Text<'a> {
    pub fn new(decoder: Decoder<'a>) -> Text<'a> {
        Text { decoder, buffer: String::new(), start: 0, line: 1, failure: None, loose: String::new() }
    }

    /// The text in hand that has not been consumed.
    pub fn rest(&self) -> &str {
        &self.buffer[self.start..]
    }

    /// Lengthens `rest`, or returns false at the end.
    pub fn more(&mut self) -> bool {
        self.buffer.drain(..std::mem::take(&mut self.start));
        self.decoder.read_into(&mut self.buffer).map_err(|error| self.failure = Some(error)).unwrap_or(false)
    }

    /// At least `length` bytes, unless the text ends sooner.
    pub fn ahead(&mut self, length: usize) -> &str {
        while self.rest().len() < length && self.more() {}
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
        let length = (length..)
            .find(|&end| end >= self.rest().len() || self.rest().is_char_boundary(end))
            .unwrap_or(length)
            .min(self.rest().len());
        self.line += self.rest().as_bytes()[..length].iter().filter(|&&byte| byte == b'\n').count();
        self.start += length;
    }

    /// Consumes text that is no part of a game.
    pub fn set_aside(&mut self, length: usize) {
        if self.loose.len() < MOST_LOOSE_BYTES {
            self.loose.push_str(&self.buffer[self.start..][..length]);
        }
        self.advance(length);
    }

    /// The next line without its end, which is not consumed. One past the limit on a game is cut there.
    pub fn peek_line(&mut self) -> Option<&str> {
        let mut searched = 0;
        let length = loop {
            match self.rest()[searched..].find('\n') {
                Some(offset) => break searched + offset,
                None => searched = self.rest().len(),
            }
            if searched > MOST_GAME_BYTES || !self.more() {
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

    /// Consumes the lines of one game: the first, and each that `continues` accepts. They come with their numbers.
    pub fn take_lines(&mut self, mut continues: impl FnMut(&str) -> bool) -> Result<Vec<(usize, String)>, Error> {
        let (mut lines, mut bytes, first) = (Vec::new(), 0, self.line);
        loop {
            let number = self.line;
            let Some(line) = self.peek_line().filter(|line| continues(line) || bytes == 0) else { break };
            // A line costs memory even if it is short.
            bytes += line.len().max(64);
            let line =
                line.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{1a}'));
            if bytes <= MOST_GAME_BYTES && !line.is_empty() {
                lines.push((number, line.to_owned()));
            }
            self.skip_line();
            if bytes > MOST_GAME_BYTES {
                return Err(too_large().at(format_args!("line {first}")));
            }
        }
        Ok(lines)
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
}
