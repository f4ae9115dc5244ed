//! Lists of openings: a list of moves, by default with an opening a line and with Gomocup's offsets for numbers.

use std::io::Read;

use super::movelist::List;
use super::notation::{ListLayout, Signs};
use super::text::unreadable;
use super::{Decoder, Hints, Text};
use crate::board::{Move, Point};
use crate::error::{Error, ErrorCode};
use crate::game::Record;
use crate::rules::Board;

const MOST_OPENINGS: usize = 1_000_000;

/// The stones of an opening that is legal and leaves the game open.
fn stones(record: &Record) -> Result<Vec<Point>, String> {
    let (size, rule, mut board) = (record.size, record.rule, Board::new(record.size, record.rule));
    let played = record.moves().iter().try_for_each(|&mv| board.play(mv)).and_then(|()| board.check(Move::Pass));
    played.map_err(|illegal| format!("the opening does not fit {rule} on {size}x{size}: {illegal}"))?;
    let stones: Option<Vec<Point>> = record.moves().iter().map(|mv| mv.point()).collect();
    stones.filter(|stones| !stones.is_empty()).ok_or_else(|| "an opening is stones, with no pass; mend it".to_owned())
}

/// Headings, and lines that start with `#`, are passed over.
pub fn read_openings(source: impl Read + Send, hints: &Hints) -> Result<Vec<Vec<Point>>, Error> {
    let (mut text, mut openings) = (Text::new(Decoder::new(source, hints.encoding)?), Vec::new());
    let mut list = List::new(Signs::of_openings(hints.notation), hints.lines.or(Some(ListLayout::Games)));
    while let Some(record) = list.next(&mut text, hints)? {
        text.between.clear();
        openings.push(stones(&record).map_err(|cause| unreadable(list.line, cause))?);
        if openings.len() > MOST_OPENINGS {
            return Err(ErrorCode::TooLarge
                .because(format!("there are more than {MOST_OPENINGS} openings, which is the limit; split the file")));
        }
    }
    match text.failure {
        Some(failure) => Err(failure),
        None if openings.is_empty() => {
            Err(ErrorCode::Unreadable.because("there are no openings here; write one a line, such as h8i9j10"))
        }
        None => Ok(openings),
    }
}
