//! What a record says about a node besides its action.

use std::time::Duration;

use super::Object;
use crate::board::Point;

/// In a file, our note stands in the comment between these, where every viewer shows it and no editor drops it.
const NOTE_START: &str = "{gomoku: ";
const NOTE_END: char = '}';

/// A shape drawn on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    Cross,
    Triangle,
    Square,
    Circle,
}

/// A verdict on a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quality {
    /// `!!`
    Brilliant,
    /// `!`
    Good,
    /// `!?`
    Interesting,
    /// `?!`
    Doubtful,
    /// `?`
    Bad,
    /// `??`
    VeryBad,
}

/// What a grading added to a node, so that the next one can replace it and keep the user's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Grading {
    /// One line.
    pub note: Option<String>,
    pub owns_quality: bool,
    /// On the first node of a variation that the grading added: how many moves it had.
    pub line_length: Option<u32>,
}

/// Another program's property, which is kept as it was written since only its owner knows what the values mean.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Property {
    pub name: String,
    pub values: Vec<String>,
    pub bearing: Bearing,
}

/// What a foreign property has to do with the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Bearing {
    #[default]
    None,
    /// It words the result, and goes when that is taken back.
    Result,
    /// It changes the stones of a variation, which the rules cannot follow from there.
    Stones,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Annotations {
    /// The user's.
    pub comment: Option<String>,
    pub title: Option<String>,
    pub labels: Vec<(Point, String)>,
    pub marks: Vec<(Mark, Point)>,
    /// Whether the node itself is marked as one to look at.
    pub is_hotspot: bool,
    pub quality: Option<Quality>,
    /// How long the action took. Files keep whole milliseconds.
    pub time: Option<Duration>,
    /// The engine's score, for the player who acted.
    pub score: Option<i32>,
    pub grading: Grading,
    pub foreign: Vec<Property>,
    pub unknown: Object,
}

impl Annotations {
    pub(super) const NONE: Annotations = Annotations {
        comment: None,
        title: None,
        labels: Vec::new(),
        marks: Vec::new(),
        is_hotspot: false,
        quality: None,
        time: None,
        score: None,
        grading: Grading { note: None, owns_quality: false, line_length: None },
        foreign: Vec::new(),
        unknown: Object(Vec::new()),
    };

    pub fn is_empty(&self) -> bool {
        *self == Annotations::NONE
    }

    /// The user's comment and then our note, as a file holds them.
    pub fn full_comment(&self) -> Option<String> {
        let Some(note) = &self.grading.note else { return self.comment.clone() };
        let note = format!("{NOTE_START}{}{NOTE_END}", note.replace('{', "(").replace('}', ")").replace('\n', " "));
        Some(self.comment.as_ref().map_or_else(|| note.clone(), |comment| format!("{comment}\n\n{note}")))
    }

    /// Adds a comment from a file, as a paragraph after any other. Our note at its end is set apart.
    pub fn add_comment(&mut self, text: &str) {
        if self.grading.note.is_some() {
            (self.comment, self.grading.note) = (self.full_comment(), None);
        }
        let parts = text.strip_suffix(NOTE_END).and_then(|open| open.rsplit_once(NOTE_START));
        let own = match parts.filter(|(own, note)| (own.is_empty() || own.ends_with("\n\n")) && is_note(note)) {
            Some((own, note)) => {
                self.grading.note = Some(note.to_owned());
                own.strip_suffix("\n\n")
            }
            None => Some(text),
        };
        match (&mut self.comment, own) {
            (Some(earlier), Some(own)) if !earlier.is_empty() => earlier.extend(["\n\n", own]),
            (comment, Some(own)) => *comment = Some(own.to_owned()),
            (_, None) => {}
        }
    }

    /// Gives our verdict, unless the user has given one.
    pub fn grade(&mut self, quality: Quality) {
        if self.quality.is_none() || self.grading.owns_quality {
            (self.quality, self.grading.owns_quality) = (Some(quality), true);
        }
    }

    pub(super) fn has_grading(&self) -> bool {
        self.grading != Grading::default() || self.comment.as_ref().is_some_and(|text| text.contains(NOTE_START))
    }

    /// Also finds a note of ours that the user has written around.
    pub(super) fn remove_grading(&mut self) {
        if std::mem::take(&mut self.grading).owns_quality {
            self.quality = None;
        }
        let rest = self.comment.as_ref().and_then(|comment| {
            let (before, open) = comment.split_once(NOTE_START)?;
            let (_, after) = open.split_once(NOTE_END).filter(|(note, _)| is_note(note))?;
            Some(format!("{before}{}", after.trim_start()).trim_end().to_owned())
        });
        if let Some(rest) = rest {
            self.comment = Some(rest).filter(|rest| !rest.is_empty());
        }
    }
}

fn is_note(text: &str) -> bool {
    !text.contains(['{', '}', '\n'])
}
