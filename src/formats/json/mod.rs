//! The game file in JSON. `docs/file-format.md` defines it.

mod notes;
mod read;
mod stream;
mod write;

pub use notes::{is_note_key, read_choices, take_notes};
pub use read::{check_format, from_object, read_facts, take_assumed_rule, take_rule};
pub use stream::{Stream, starts_here};
pub use write::{pretty, put_facts, put_result, put_setup, to_object};

const FORMAT: &str = "gomoku/1";
/// `rule` is always written. This key repeats it if nobody stated it, and counts only while the two agree.
pub const ASSUMED_RULE: &str = "assumed_rule";
