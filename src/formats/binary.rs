//! The formats that are not text. Each holds one record, and is read whole.

use std::collections::HashSet;
use std::io::Read;

use super::decode::{Bytes, read_failure};
use super::renlib::{self, Loaded};
use super::text::{MOST_GAME_BYTES, too_large};
use super::{Hints, Kind};
use crate::board::{Move, Size};
use crate::error::{Error, ErrorCode};

const POS_PASS: u8 = 0xf0;

/// RenLib's `.pos`: a count, then for each move 15 times its row from the top plus its column.
fn pos_moves(bytes: &[u8]) -> Option<Vec<Move>> {
    let (&count, moves) = bytes.split_first()?;
    let mv = |&byte: &u8| match byte {
        POS_PASS => Some(Move::Pass),
        0..225 => Some(Size::default().point_from_top(i32::from(byte % 15), i32::from(byte / 15)).into()),
        _ => None,
    };
    moves.iter().map(mv).collect::<Option<Vec<Move>>>().filter(|moves| moves.len() == usize::from(count))
}

/// The only signs of a `.pos` are its name and its length. Lists of moves as text go by that name too.
pub fn detect(head: &[u8], hints: &Hints) -> Option<Kind> {
    let is_named = hints.is_named(".pos");
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let is_text = || std::str::from_utf8(head).is_ok() && !head.iter().any(is_control);
    // Text that happens to have the right length repeats its letters, which a game's points never do.
    let is_game = |moves: Vec<Move>| {
        let mut seen = HashSet::new();
        moves.into_iter().filter_map(Move::point).all(|point| seen.insert(point))
    };
    match head {
        _ if head.starts_with(renlib::MAGIC) => Some(Kind::RenLib),
        [first, ..]
            if is_named && (is_control(first) || pos_moves(head).is_some_and(|moves| !is_text() || is_game(moves))) =>
        {
            Some(Kind::Pos)
        }
        [1..=255, ..] if pos_moves(head).is_some_and(is_game) && !is_text() => Some(Kind::Pos),
        _ => None,
    }
}

pub fn load(source: Bytes<'_>, kind: Kind, hints: &Hints) -> Result<Loaded, Error> {
    let mut bytes = Vec::new();
    source.take(MOST_GAME_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(read_failure)?;
    if bytes.len() > MOST_GAME_BYTES {
        return Err(too_large());
    } else if kind == Kind::RenLib {
        return renlib::read(&bytes, hints);
    }
    let fault = "this .pos file does not hold the moves that its first byte counts; copy it again, or save it as SGF";
    let mut record = hints.record(Some(Size::default()), None);
    record.extend(pos_moves(&bytes).ok_or_else(|| ErrorCode::Unreadable.because(fault))?);
    Ok(Loaded { record, doubt: None, warning: None })
}
