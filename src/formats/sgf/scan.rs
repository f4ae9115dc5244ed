//! Finds where one SGF tree, and each value in it, starts and ends. Nothing here looks past the tree's last bracket,
//! so a game on a pipe is answered as soon as it is whole.

use crate::error::{Error, ErrorCode};
use crate::formats::Text;
use crate::formats::text::{MOST_GAME_BYTES, excerpt, too_large};
use crate::game::{NodeId, Tree, Visit};

/// Other programs read SGF by recursion, and a game of legal moves forks fewer than 1,000 times.
const DEEPEST: usize = 10_000;
/// The longest name, or run of spaces, that is looked through to see what comes next.
const LOOKAHEAD: usize = 64;

/// Text that is in hand, or that is read as it is needed.
pub trait Bytes {
    fn at(&mut self, offset: usize) -> Option<u8>;

    /// The first byte from `offset` on that is not `is_skipped`, and its offset.
    fn after(&mut self, offset: usize, is_skipped: impl Fn(&u8) -> bool) -> Option<(usize, u8)> {
        (offset..offset + LOOKAHEAD).map_while(|at| Some((at, self.at(at)?))).find(|(_, byte)| !is_skipped(byte))
    }
}

impl Bytes for &[u8] {
    #[inline]
    fn at(&mut self, offset: usize) -> Option<u8> {
        self.get(offset).copied()
    }
}

impl Bytes for Text<'_> {
    #[inline]
    fn at(&mut self, offset: usize) -> Option<u8> {
        if offset > MOST_GAME_BYTES { None } else { self.byte(offset) }
    }
}

pub fn starts_here(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('(').map(str::trim_start) else { return false };
    let Some(node) = inside.strip_prefix(';').map(str::trim_start) else {
        // Some programs leave out the root's `;`.
        return matches!(inside.as_bytes(), [b'A'..=b'Z' | b'5', b'A'..=b'Z', b'[', ..]);
    };
    let after_name = node.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
    after_name.trim_start().chars().next().is_none_or(|next| matches!(next, '[' | ';' | '(' | ')'))
}

/// Whether the `(` at `offset` starts a root node, as opposed to a variation or a quotation, whose `]` would be escaped.
fn is_root(text: &mut impl Bytes, offset: usize) -> bool {
    let mut check = || {
        let (name, first) = text.after(offset + 1, |&byte| byte.is_ascii_whitespace() || byte == b';')?;
        let second = matches!(first, b'G' | b'F' | b'S' | b'C').then(|| text.at(name + 1))??;
        let is_named = matches!(&[first, second], b"GM" | b"FF" | b"SZ" | b"CA") && text.at(name + 2)? == b'[';
        Some(is_named && text.after(name + 3, |&byte| byte.is_ascii_alphanumeric() || byte == b'-')?.1 == b']')
    };
    check().unwrap_or(false)
}

/// Whether what stands at `offset` can follow a value.
fn follows_value(text: &mut impl Bytes, offset: usize) -> bool {
    let mut next = |offset: usize, is_skipped: fn(&u8) -> bool| text.after(offset, is_skipped);
    match next(offset, u8::is_ascii_whitespace) {
        None | Some((_, b'[' | b';' | b')')) => true,
        Some((at, b'(')) => next(at + 1, u8::is_ascii_whitespace).is_none_or(|(_, byte)| b";()".contains(&byte)),
        Some((at, first)) if first.is_ascii_uppercase() || first.is_ascii_digit() || b"bw".contains(&first) => {
            let after_name = next(at, u8::is_ascii_alphanumeric).and_then(|(at, _)| next(at, u8::is_ascii_whitespace));
            after_name.is_some_and(|(_, byte)| byte == b'[')
        }
        Some(_) => false,
    }
}

/// The offset of the `]` that closes the value starting at `start`, or else of the end or the next game.
/// Servers write names such as `[Club]One` unescaped, so a `]` that pairs with a `[` of the value belongs to it,
/// unless SGF can go on from there.
#[inline]
pub fn value_end(text: &mut impl Bytes, start: usize) -> Result<usize, usize> {
    let (mut offset, mut open) = (start, 0_usize);
    loop {
        match text.at(offset).ok_or(offset)? {
            b']' if open == 0 || follows_value(text, offset + 1) => return Ok(offset),
            b']' => open -= 1,
            b'[' => open += 1,
            b'\\' => {
                offset += 1;
                open = open.saturating_sub(usize::from(text.at(offset) == Some(b']')));
            }
            b'\n' if text.at(offset + 1) == Some(b'(') && is_root(text, offset + 1) => return Err(offset + 1),
            _ => {}
        }
        offset += 1;
    }
}

/// The length of the tree that starts `text` and how deep it nests, or else the offset at which it breaks off.
fn measure(text: &mut impl Bytes) -> (Result<usize, usize>, usize) {
    let (mut offset, mut depth, mut deepest) = (0, 0_usize, 0);
    loop {
        match text.at(offset) {
            None => return (Err(offset), deepest),
            Some(b'(') if depth > 0 && is_root(text, offset) => return (Err(offset), deepest),
            Some(b'(') => (depth, deepest) = (depth + 1, deepest.max(depth + 1)),
            Some(b')') if depth <= 1 => return (Ok(offset + 1), deepest),
            Some(b')') => depth -= 1,
            Some(b'[') => match value_end(text, offset + 1) {
                Ok(end) => offset = end,
                Err(end) => return (Err(end), deepest),
            },
            Some(_) => {}
        }
        offset += 1;
    }
}

fn too_deep() -> Error {
    ErrorCode::TooLarge.because(format!("variations nest deeper than {DEEPEST} levels, which is the limit; trim them"))
}

/// The refusal that a reader would give to `tree` for its depth, once it is written.
pub fn nests_too_deep(tree: &Tree) -> Option<Error> {
    let mut depth = 1;
    let is_too_deep = |visit: Visit| {
        match visit {
            Visit::Enter(node) => depth += usize::from(is_fork(tree, node)),
            Visit::Leave(node) => depth -= usize::from(is_fork(tree, node)),
        }
        depth > DEEPEST
    };
    (tree.node_count() >= DEEPEST && tree.walk(Tree::ROOT).any(is_too_deep)).then(too_deep)
}

/// Whether each of the node's children stands in brackets.
pub fn is_fork(tree: &Tree, node: NodeId) -> bool {
    tree.children(node).nth(usize::from(node != tree.end())).is_some()
}

/// Whether `text` is one tree that may be read.
pub fn check_whole(text: &str) -> Result<(), Error> {
    match measure(&mut text.as_bytes()) {
        (_, depth) if depth > DEEPEST => Err(too_deep()),
        (length, _) if text.starts_with('(') && length == Ok(text.len()) => Ok(()),
        _ => Err(ErrorCode::Unreadable.because(format!("{} is not a whole SGF tree such as (;B[hh])", excerpt(text)))),
    }
}

/// The length of the tree that starts the text. A tree at fault is consumed, up to the next game.
pub fn extent(text: &mut Text<'_>) -> Result<usize, Error> {
    let (length, error) = match measure(text) {
        (Err(length), _) if length > MOST_GAME_BYTES => {
            text.give_up(too_large());
            return Err(too_large());
        }
        (Ok(length) | Err(length), depth) if depth > DEEPEST => (length, too_deep()),
        (Ok(length), _) => return Ok(length),
        (Err(length), _) => {
            (length, ErrorCode::Unreadable.because("the SGF is cut short, or lacks a closing ] or ); mend it"))
        }
    };
    text.advance(length);
    Err(error)
}
