//! RenLib's `.lib`: a tree of 15x15 Renju moves, depth first, with comments, labels and marks.

mod layout;
mod read;
mod write;

pub use layout::{ENCODING_KEY, MAGIC};
pub use read::{Loaded, read};
pub use write::{Library, losses};
