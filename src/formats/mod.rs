//! Reading and writing game records. Readers stream, and leave the rules to the referee.

mod bdt;
mod between;
mod binary;
mod c5;
#[cfg(feature = "cli")]
mod db;
mod decode;
mod detect;
mod diagram;
mod format;
mod hints;
mod json;
mod movelist;
mod movetext;
mod notation;
mod openings;
mod playok;
mod psq;
mod reader;
mod renjunet;
mod renlib;
mod rewrite;
mod setup;
mod sgf;
mod signatures;
mod table;
#[cfg(test)]
pub mod tests;
mod text;
mod transcript;
mod wording;
mod writer;

#[cfg(feature = "cli")]
pub use db::{Claim, DbEntry, LZ4_MAGIC, read_db, write_db};
pub use decode::{Decoder, Doubt, encoding_named};
pub use detect::Kind;
pub use format::{Format, has_record_extension};
pub use hints::Hints;
pub use notation::{ListLayout, Notation};
pub use openings::read_openings;
pub use reader::Reader;
pub use renlib::Library;
pub use rewrite::Rewrite;
pub use table::{PositionRow, Positions};
pub use text::Text;
pub use writer::{JsonLayout, losses, write_record};
