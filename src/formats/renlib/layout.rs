//! After the header each node is a point byte, a flag byte and the parts that the flags announce: two more flag bytes,
//! a comment, a label. A text ends in a zero and is padded to an even length.

use crate::board::{Move, Size};

pub const MAGIC: &[u8] = b"\xffRenLib\xff";
pub const HEADER_BYTES: usize = 20;
/// The latest version, major and minor.
pub const VERSION: [u8; 2] = [3, 4];

pub const HAS_SIBLING: u8 = 0x80;
pub const IS_LEAF: u8 = 0x40;
/// Seven-bit text whose last byte has its top bit set.
pub const HAS_OLD_COMMENT: u8 = 0x20;
pub const IS_MARKED: u8 = 0x10;
pub const HAS_COMMENT: u8 = 0x08;
pub const IS_START: u8 = 0x04;
/// The node only carries a label for its parent's position.
pub const IS_NO_MOVE: u8 = 0x02;
pub const HAS_EXTENSION: u8 = 0x01;
/// In the second byte of the extension.
pub const HAS_LABEL: u8 = 0x01;

/// Parts a comment's title from its body.
pub const TITLE_END: char = '\u{8}';
/// The private property for the node at which RenLib opens the library.
pub const START_PROPERTY: &str = "XS";
/// The `info` key for a library's encoding. RenLib knows only its system's, so a library is written as it was read.
pub const ENCODING_KEY: &str = "renlib_encoding";

/// The column from 1 in the low four bits, and the row from the top in the high four. Zero is a pass.
pub fn move_of(byte: u8) -> Option<Move> {
    match (i32::from(byte & 0xf), i32::from(byte >> 4)) {
        (0, 0) => Some(Move::Pass),
        (0, _) | (_, 15) => None,
        (column, row) => Some(Size::default().point_from_top(column - 1, row).into()),
    }
}

pub fn byte_of(mv: Move) -> Option<u8> {
    let Some(point) = mv.point() else { return Some(0) };
    let (column, row) = Size::default().to_top(point);
    Size::default().contains(point).then(|| (row << 4 | (column + 1)) as u8)
}
