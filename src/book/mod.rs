//! The book: one SQLite file of positions, with their games, notes, analysis and proofs. `docs/book.md` has its tables.

mod adding;
mod analyses;
mod explorer;
mod export;
mod file;
mod growing;
mod position;
mod proofs;

pub use adding::{Added, Addition, Offered};
pub use explorer::{Contents, Entry, Facts};
pub use file::{Book, IfMissing, is_book};
pub use proofs::board_of;
