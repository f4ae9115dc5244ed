//! Finds where one SGF tree starts and ends.

use crate::error::{Error, ErrorCode};
use crate::formats::Text;
use crate::formats::text::{MOST_GAME_BYTES, too_large};

const DEEPEST: usize = 10_000;
/// Enough text to tell the start of a game.
const LOOKAHEAD: usize = 256;

pub fn starts_here(text: &str) -> bool {
    let Some(node) = text.strip_prefix('(').and_then(|rest| rest.trim_start().strip_prefix(';')) else { return false };
    let after_name = node.trim_start().trim_start_matches(|letter: char| letter.is_ascii_alphanumeric());
    after_name.trim_start().chars().next().is_none_or(|next| matches!(next, '[' | ';' | '(' | ')'))
}

/// Whether a root node starts here, as opposed to a variation or a quotation, whose `]` would be escaped.
fn is_root(text: &[u8]) -> bool {
    let Some(node) = text.strip_prefix(b"(").and_then(|rest| rest.trim_ascii_start().strip_prefix(b";")) else {
        return false;
    };
    let value =
        [b"GM[", b"FF[", b"SZ[", b"CA["].into_iter().find_map(|name| node.trim_ascii_start().strip_prefix(name));
    value.is_some_and(|value| {
        value.iter().take(16).find(|&&byte| !byte.is_ascii_alphanumeric() && byte != b'-') == Some(&b']')
    })
}

/// Follows brackets and escapes, a byte at a time.
#[derive(Default)]
pub struct Nesting {
    pub depth: usize,
    pub in_value: bool,
    escaped: bool,
}

impl Nesting {
    #[inline]
    pub fn feed(&mut self, byte: u8) {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'\\' if self.in_value => self.escaped = true,
            b']' => self.in_value = false,
            _ if self.in_value => {}
            b'[' => self.in_value = true,
            b'(' => self.depth += 1,
            b')' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }
}

/// The length of the tree that starts `text`.
pub fn tree_length(text: &str) -> Option<usize> {
    let mut nesting = Nesting::default();
    let closes = |byte: u8| {
        nesting.feed(byte);
        nesting.depth == 0
    };
    text.bytes().position(closes).map(|last| last + 1)
}

pub fn is_one_tree(text: &str) -> bool {
    text.starts_with('(') && tree_length(text) == Some(text.len())
}

/// Consumes the text before the next tree. Returns false if there is none.
pub fn seek_tree(text: &mut Text<'_>) -> bool {
    loop {
        match text.rest().find('(') {
            Some(offset) => text.set_aside(offset),
            None => text.set_aside(text.rest().len()),
        }
        match text.ahead(LOOKAHEAD) {
            "" => return false,
            ahead if starts_here(ahead) => return true,
            ahead if ahead.starts_with('(') => text.set_aside(1),
            _ => {}
        }
    }
}

/// The length of the tree that starts the text. A tree at fault is consumed, up to the next game.
pub fn extent(text: &mut Text<'_>) -> Result<usize, Error> {
    let (mut nesting, mut offset, mut last, mut fault) = (Nesting::default(), 0, b'\n', None);
    while let Some(byte) = text.byte(offset) {
        let may_be_root = byte == b'(' && nesting.depth > 0 && (!nesting.in_value || last == b'\n');
        if may_be_root && is_root(&text.ahead(offset + LOOKAHEAD).as_bytes()[offset..]) {
            break;
        }
        nesting.feed(byte);
        (offset, last) = (offset + 1, byte);
        if nesting.depth == 0 && fault.is_none() {
            return Ok(offset);
        } else if nesting.depth == 0 {
            break;
        } else if nesting.depth > DEEPEST && fault.is_none() {
            fault = Some(
                ErrorCode::TooLarge
                    .because(format!("variations nest deeper than {DEEPEST} levels, which is the limit; trim them")),
            );
        } else if offset > MOST_GAME_BYTES {
            fault = fault.or_else(|| Some(too_large()));
            text.advance(std::mem::take(&mut offset));
        }
    }
    text.advance(offset);
    Err(fault
        .unwrap_or_else(|| ErrorCode::Unreadable.because("the SGF is cut short, or lacks a closing ] or ); mend it")))
}
