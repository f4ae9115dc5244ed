//! What a reader is told beside the bytes.

use std::path::Path;

use encoding_rs::Encoding;

use super::notation::{ListLayout, Notation};
use crate::board::Size;
use crate::game::{Origin, Record};
use crate::rules::Rule;

/// What the user says about records that may not say it themselves.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub rule: Option<Rule>,
    pub size: Option<Size>,
    pub override_rule: Option<Rule>,
    pub encoding: Option<&'static Encoding>,
    pub notation: Option<Notation>,
    pub lines: Option<ListLayout>,
    /// The Gomocup judge puts the winner in the file's name.
    pub file_name: String,
    /// Whether the source is a pipe, whose writer may wait for the answer to one game before it sends the next.
    pub is_live: bool,
}

impl Hints {
    pub fn of_file(self, path: &Path) -> Hints {
        Hints { file_name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(), ..self }
    }

    /// Whether the file's name ends in `extension`, looking past `.gz`.
    pub(super) fn is_named(&self, extension: &str) -> bool {
        self.file_name.to_ascii_lowercase().trim_end_matches(".gz").ends_with(extension)
    }

    /// Whether the user has described the input as a list of moves.
    pub(super) fn is_list(&self) -> bool {
        self.notation.is_some() || self.lines.is_some()
    }

    /// An empty record with the size and rule that the file states, else those of the flags, else the defaults.
    pub(super) fn record(&self, size: Option<Size>, rule: Option<Rule>) -> Record {
        fn settle<T: Default>(stated: Option<T>, flag: Option<T>) -> (T, Origin) {
            let given = stated.map(|value| (value, Origin::Record)).or(flag.map(|value| (value, Origin::Flag)));
            given.unwrap_or((T::default(), Origin::Assumed))
        }
        let (size, size_origin) = settle(size, self.size);
        let (rule, rule_origin) =
            settle(rule.filter(|_| self.override_rule.is_none()), self.override_rule.or(self.rule));
        Record { size_origin, rule_origin, ..Record::new(size, rule) }
    }
}
