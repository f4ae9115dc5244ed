//! Lists of openings, one a line: points, or Gomocup's offsets from the centre.

use std::io::Read;

use super::text::{excerpt, unreadable};
use super::{Decoder, Text};
use crate::board::{Move, Point, Size, narrow, parse_moves};
use crate::error::{Error, ErrorCode};
use crate::rules::{Board, Rule};

const MOST_OPENINGS: usize = 1_000_000;

fn offsets(line: &str, size: Size) -> Option<Vec<Point>> {
    let numbers =
        line.split([',', ' ', '\t', ';']).filter(|number| !number.is_empty()).map(|number| number.parse::<i16>().ok());
    let numbers: Vec<i32> = numbers.map(|number| number.map(i32::from)).collect::<Option<_>>()?;
    let ((x, y), (pairs, odd)) = (size.to_top(size.centre()), numbers.as_chunks::<2>());
    odd.is_empty().then(|| pairs.iter().map(|[right, down]| size.from_top(x + right, y + down)).collect())
}

/// Every opening is legal and leaves the game open. Lines that start with `#`, and a title, are skipped.
pub fn read_openings(source: impl Read, size: Size, rule: Rule) -> Result<Vec<Vec<Point>>, Error> {
    let (mut text, mut openings, mut may_be_title) = (Text::new(Decoder::new(source, None)?), Vec::new(), true);
    while text.seek_line(|line| !narrow(line).trim().is_empty() && !narrow(line).trim().starts_with('#')) {
        let Some((number, line)) = text.take_lines(|_| false)?.pop() else { continue };
        let line = narrow(&line);
        let points = offsets(&line, size).or_else(|| parse_moves(&line).ok()?.into_iter().map(Move::point).collect());
        if std::mem::take(&mut may_be_title) && points.is_none() && !super::movelist::is_game(&line) {
            continue;
        }
        let advice = "write points such as h8i9j10, or offsets from the centre such as 0,0, 1,-1";
        let points =
            points.ok_or_else(|| unreadable(number, format_args!("{} is not an opening; {advice}", excerpt(&line))))?;
        let mut board = Board::new(size, rule);
        let played =
            points.iter().try_for_each(|&point| board.play(point.into())).and_then(|()| board.check(Move::Pass));
        played.map_err(|illegal| {
            unreadable(number, format_args!("the opening does not fit {rule} on {size}x{size}: {illegal}"))
        })?;
        openings.push(points);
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
