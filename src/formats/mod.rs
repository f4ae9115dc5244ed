//! Reading and writing game records. Readers stream, and leave the rules to the referee.

mod c5;
mod decode;
mod detect;
mod diagram;
mod json;
mod movelist;
mod openings;
mod playok;
mod psq;
mod reader;
mod renjunet;
mod sgf;
mod text;
mod writer;

pub use decode::{Decoder, encoding_named};
pub use detect::{Kind, has_record_extension};
pub use openings::read_openings;
pub use reader::{Hints, Reader};
pub use text::{MOST_GAME_BYTES, Text};
pub use writer::{Format, JsonLayout, losses, write_record};
