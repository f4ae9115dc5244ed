//! SGF. Each fact has one place in a file: a standard property if there is one, and otherwise one of ours.
//! `docs/file-format.md` lists them.

mod annotations;
mod controls;
mod extension;
mod header;
mod lexer;
mod nodes;
mod other_games;
mod points;
mod read;
mod renju;
mod scan;
mod sequence;
mod terms;
mod write;

pub use annotations::{read_properties, write_properties};
pub use nodes::read_variation;
pub use read::next;
pub use scan::{nests_too_deep, starts_here};
pub use sequence::variation_text;
pub use write::to_sgf;
