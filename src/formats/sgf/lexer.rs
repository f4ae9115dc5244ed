//! SGF text as brackets, node marks and properties, and the escapes within values.

use std::borrow::Cow;

use super::scan::value_end;
use crate::formats::text::excerpt;

#[derive(Clone, Copy, Debug)]
pub struct RawProperty<'a> {
    pub name: &'a str,
    /// The first value, as written.
    pub value: &'a str,
    /// The text from the end of the first value on.
    rest: &'a str,
}

impl<'a> RawProperty<'a> {
    /// The name without the lower-case letters that old versions of SGF allowed in it. One that is typed all in lower
    /// case, as in `sz[19]`, is taken for its capitals.
    pub fn id(&self) -> Cow<'a, str> {
        let has = |is: fn(&u8) -> bool| self.name.as_bytes().iter().any(is);
        match has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase) {
            true => self.name.chars().filter(|letter| !letter.is_lowercase()).collect(),
            false if has(u8::is_ascii_lowercase) && self.name.len() <= 2 => self.name.to_uppercase().into(),
            false => self.name.into(),
        }
    }

    /// The values as written.
    pub fn values(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        std::iter::successors(Some((self.value, self.rest)), |&(_, rest)| split_value(rest)).map(|(value, _)| value)
    }

    /// The value as written, if there is only one.
    pub fn only_value(&self) -> Option<&'a str> {
        self.values().nth(1).is_none().then_some(self.value)
    }

    /// The first value, without its escapes.
    pub fn text(&self) -> String {
        unescaped(self.value)
    }
}

fn split_value(text: &str) -> Option<(&str, &str)> {
    let inside = text.trim_start().strip_prefix('[')?;
    let end = value_end(&mut inside.as_bytes(), 0).ok()?;
    Some((&inside[..end], &inside[end + 1..]))
}

pub fn unescaped(value: &str) -> String {
    if !value.contains('\\') {
        return value.to_owned();
    }
    let (mut text, mut letters) = (String::with_capacity(value.len()), value.chars());
    while let Some(letter) = letters.next() {
        text.extend(if letter == '\\' { letters.next().filter(|&next| next != '\n') } else { Some(letter) });
    }
    text
}

/// Whether a value ends in `;B[hh`, as one does that has lost its `]` and so runs on to the end of the next move.
#[inline]
fn ends_in_open_move(value: &str) -> bool {
    matches!(value.as_bytes(), [before @ .., b'B' | b'W', b'[', b'a'..=b'z', b'a'..=b'z']
        if before.trim_ascii_end().ends_with(b";"))
}

/// Appends `[text]`, escaped so that the text stays text.
pub fn push_text(sgf: &mut String, text: &str) {
    sgf.push('[');
    // The reader would take an unclosed `[` for a name's bare bracket, or for a move that the text has run into.
    let depth = |open: usize, byte: u8| (open + usize::from(byte == b'[')).saturating_sub(usize::from(byte == b']'));
    let is_unclosed = text.bytes().fold(0, depth) > 0;
    for letter in text.chars() {
        // A bracket that starts a line could pass for the start of the next game.
        if matches!(letter, ']' | '\\') || (letter == '(' && sgf.ends_with('\n')) || (letter == '[' && is_unclosed) {
            sgf.push('\\');
        }
        sgf.push(letter);
    }
    sgf.push(']');
}

/// A value as written, but with the escape that a bare `]` in it lacked.
pub fn mended(value: &str) -> String {
    let (mut text, mut is_escaped) = (String::with_capacity(value.len()), false);
    for letter in value.chars() {
        text.extend((letter == ']' && !is_escaped).then_some('\\').into_iter().chain([letter]));
        is_escaped = letter == '\\' && !is_escaped;
    }
    text
}

#[derive(Clone, Copy, Debug)]
pub enum Token<'a> {
    Open,
    Close,
    Node,
    Property(RawProperty<'a>),
}

/// Yields the tokens of `rest`, or says what is not one.
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    pub rest: &'a str,
}

impl<'a> Lexer<'a> {
    fn property(&self) -> Option<(Token<'a>, &'a str)> {
        let length = self.rest.bytes().position(|byte| !byte.is_ascii_alphanumeric()).filter(|&length| length > 0)?;
        let (name, after) = self.rest.split_at(length);
        let (value, rest) = split_value(after)?;
        let end = std::iter::successors(Some(rest), |rest| Some(split_value(rest)?.1)).last()?;
        Some((Token::Property(RawProperty { name, value, rest: &rest[..rest.len() - end.len()] }), end))
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Result<Token<'a>, String>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.rest = self.rest.trim_start();
        let found = match self.rest.as_bytes().first()? {
            b'(' => Some((Token::Open, &self.rest[1..])),
            b')' => Some((Token::Close, &self.rest[1..])),
            b';' => Some((Token::Node, &self.rest[1..])),
            _ => self.property(),
        };
        let Some((token, rest)) = found else {
            let shown = excerpt(self.rest);
            return Some(Err(format!("{shown} is not an SGF property; a ] inside a text must be written \\]")));
        };
        if let Token::Property(raw) = token
            && raw.values().any(ends_in_open_move)
        {
            return Some(Err(format!("{} runs on into a move; close its text with ]", excerpt(self.rest))));
        }
        self.rest = rest;
        Some(Ok(token))
    }
}
