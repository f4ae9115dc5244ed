//! What a record says about one ply besides the move. Marks and side lines are kept in SGF's terms.

use super::Object;
use crate::board::{Color, Move, Size};

/// An SGF property that means nothing to us.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    pub name: String,
    /// As written, escapes included, since only the property's owner knows what they separate.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Note {
    pub comment: Option<String>,
    pub properties: Vec<Property>,
    /// Other ways to go on from here, each a whole SGF tree.
    pub variations: Vec<String>,
    pub unknown: Object,
}

/// Appends `NAME[text]`, escaped so that the text stays text.
pub fn push_property(sgf: &mut String, name: &str, text: &str) {
    sgf.push_str(name);
    sgf.push('[');
    for letter in text.chars().filter(|&letter| !letter.is_control() || matches!(letter, '\n' | '\t')) {
        // A bracket that starts a line could pass for the start of the next game.
        if matches!(letter, ']' | '\\') || (letter == '(' && sgf.ends_with('\n')) {
            sgf.push('\\');
        }
        sgf.push(letter);
    }
    sgf.push(']');
}

/// Appends a node such as `;B[hh]`.
pub fn push_move(sgf: &mut String, size: Size, color: Color, turn: Move) {
    sgf.push_str(if color == Color::Black { ";B[" } else { ";W[" });
    sgf.extend(turn.point().into_iter().flat_map(|point| size.letters(point)));
    sgf.push(']');
}

impl Note {
    pub fn is_empty(&self) -> bool {
        *self == Note::default()
    }

    pub fn add_comment(&mut self, text: &str) {
        match &mut self.comment {
            Some(comment) if !comment.is_empty() => *comment += &format!("\n\n{text}"),
            other => *other = Some(text.to_owned()),
        }
    }

    /// Appends the comment and the properties to a node.
    pub fn push_to(&self, sgf: &mut String) {
        if let Some(comment) = &self.comment {
            push_property(sgf, "C", comment);
        }
        self.push_properties(sgf);
    }

    pub fn push_properties(&self, sgf: &mut String) {
        for property in &self.properties {
            sgf.push_str(&property.name);
            property.values.iter().for_each(|value| sgf.extend(["[", value, "]"]));
        }
    }

    /// The move that this note belongs to, as a side line that loses nothing of the note.
    pub(super) fn into_variation(self, size: Size, color: Color, turn: Move) -> String {
        let mut sgf = String::from("(");
        push_move(&mut sgf, size, color, turn);
        self.push_to(&mut sgf);
        if !self.unknown.is_empty() {
            push_property(&mut sgf, "GX", &self.unknown.to_string());
        }
        match &self.variations[..] {
            [only] => sgf.push_str(&only[1..only.len() - 1]),
            several => sgf.push_str(&several.concat()),
        }
        sgf + ")"
    }
}
