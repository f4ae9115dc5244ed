//! The game file in JSON. `docs/file-format.md` defines it.

mod notes;
mod read;
mod stream;
mod values;
mod write;

pub use notes::{read_choices, take_notes};
pub use read::{check_format, from_object, read_facts, take_assumed_rule, take_rule};
pub use stream::{Stream, is_awaited, starts_here};
pub use values::ASSUMED_RULE;
pub use write::{pretty, put_facts, put_result, put_setup, to_object};
