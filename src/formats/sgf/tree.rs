//! One balanced SGF tree as the sequence of its main line's properties and the side lines off it.

use std::borrow::Cow;

use super::scan::tree_length;
use crate::formats::text::excerpt;

#[derive(Debug)]
pub struct RawProperty<'a> {
    pub name: &'a str,
    pub values: Vec<&'a str>,
}

impl RawProperty<'_> {
    /// The name without the lower-case letters that old versions of SGF allowed in it.
    pub fn id(&self) -> Cow<'_, str> {
        match self.name.contains(char::is_lowercase) && self.name.contains(char::is_uppercase) {
            true => self.name.chars().filter(|letter| !letter.is_lowercase()).collect(),
            false if matches!(self.name, "b" | "w") => self.name.to_uppercase().into(),
            false => self.name.into(),
        }
    }

    /// The first value, without its escapes.
    pub fn text(&self) -> String {
        unescaped(self.values.first().copied().unwrap_or_default())
    }
}

pub fn unescaped(value: &str) -> String {
    let (mut text, mut letters) = (String::with_capacity(value.len()), value.chars());
    while let Some(letter) = letters.next() {
        text.extend(if letter == '\\' { letters.next().filter(|&next| next != '\n') } else { Some(letter) });
    }
    text
}

#[derive(Debug)]
pub enum Item<'a> {
    Property(RawProperty<'a>),
    /// A side line, and the number of items before the point where it leaves the main line.
    Variation(usize, &'a str),
}

/// Splits off the property that starts `text`.
pub fn property(text: &str) -> Option<(RawProperty<'_>, &str)> {
    let (name, mut rest) = text.split_at(text.find(|letter: char| !letter.is_ascii_alphanumeric())?);
    let mut values = Vec::new();
    while let Some(inside) = rest.trim_start().strip_prefix('[') {
        let mut escaped = false;
        let closes = |byte: u8| {
            let is_end = byte == b']' && !escaped;
            escaped = byte == b'\\' && !escaped;
            is_end
        };
        let end = inside.bytes().position(closes)?;
        values.push(&inside[..end]);
        rest = &inside[end + 1..];
    }
    (!name.is_empty() && !values.is_empty()).then_some((RawProperty { name, values }, rest))
}

/// An error comes with its offset in the tree.
pub fn items(tree: &str) -> Result<Vec<Item<'_>>, (usize, String)> {
    let (mut items, mut forks, mut rest) = (Vec::new(), Vec::new(), tree);
    // Once the main line has ended: where the side lines now being read leave it.
    let mut fork = None;
    loop {
        rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ';');
        let damaged = || {
            (
                tree.len() - rest.len(),
                format!("{} is not an SGF property; a ] inside a text must be written \\]", excerpt(rest)),
            )
        };
        rest = match (rest.bytes().next(), fork) {
            (None, _) => return Ok(items),
            (Some(b'('), None) => {
                forks.push(items.len());
                &rest[1..]
            }
            (Some(b'('), Some(fork)) => {
                let (variation, after) = rest.split_at(tree_length(rest).ok_or_else(damaged)?);
                items.push(Item::Variation(fork, variation));
                after
            }
            (Some(b')'), _) => {
                fork = forks.pop();
                &rest[1..]
            }
            (_, None) => {
                let (found, after) = property(rest).ok_or_else(damaged)?;
                items.push(Item::Property(found));
                after
            }
            (_, Some(_)) => {
                return Err((
                    tree.len() - rest.len(),
                    "a node follows a variation; put it inside the variation's brackets".to_owned(),
                ));
            }
        };
    }
}
