//! Text properties, and the control characters that SGF cannot carry or that a terminal would obey.
//!
//! These are left out of the text and listed in the node's `GK` property, as `GK[C 9f03a1c2 3:27]`: the property, a
//! checksum of its text, and each character's offset and code. Text that has been edited is taken as it is.

use super::lexer::{RawProperty, push_text};
use crate::board::mix;

pub const PROPERTY: &str = "GK";

/// Byte 8 parts a title from its comment in RenLib's files, and stays in place for RenLib.
pub fn is_carried(letter: char) -> bool {
    !letter.is_control() || matches!(letter, '\n' | '\t' | '\u{8}')
}

fn checksum(text: &str) -> String {
    format!("{:08x}", text.bytes().fold(0, |sum, byte| mix(sum ^ u64::from(byte))) >> 32)
}

/// What one node's texts leave out.
#[derive(Debug, Default)]
pub struct Controls(Vec<String>);

impl Controls {
    /// Appends `NAME[text]`.
    pub fn push_property(&mut self, sgf: &mut String, name: &str, text: &str) {
        sgf.push_str(name);
        if text.chars().all(is_carried) {
            return push_text(sgf, text);
        }
        let (mut plain, mut places) = (String::new(), String::new());
        for letter in text.chars() {
            if is_carried(letter) {
                plain.push(letter);
            } else {
                places += &format!(" {}:{}", plain.len(), u32::from(letter));
            }
        }
        push_text(sgf, &plain);
        self.0.push(format!("{name} {}{places}", checksum(&plain)));
    }

    pub fn push_to(self, sgf: &mut String) {
        sgf.push_str(if self.0.is_empty() { "" } else { PROPERTY });
        self.0.iter().for_each(|value| push_text(sgf, value));
    }
}

/// Puts back into the text of the property `name` what `listed` says was left out.
pub fn restored(listed: Option<&RawProperty<'_>>, name: &str, plain: String) -> String {
    let restore = |value: &str| {
        let mut words = value.strip_prefix(name)?.strip_prefix(' ')?.split(' ');
        words.next().filter(|&stated| stated == checksum(&plain))?;
        let (mut text, mut copied) = (String::new(), 0);
        for word in words {
            let (offset, code) = word.split_once(':')?;
            let offset: usize = offset.parse().ok()?;
            text.push_str(plain.get(std::mem::replace(&mut copied, offset)..offset)?);
            text.push(char::from_u32(code.parse().ok()?)?);
        }
        Some(text + &plain[copied..])
    };
    // A node has fewer texts of ours than this.
    listed.and_then(|listed| listed.values().take(20).find_map(restore)).unwrap_or(plain)
}
