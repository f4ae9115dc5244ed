//! The game file in JSON. `docs/file-format.md` defines it.

mod read;
mod stream;
mod write;

pub use read::from_object;
pub use stream::{Stream, starts_here};
pub use write::{pretty, to_object};

const FORMAT: &str = "gomoku/1";
