//! Lists of openings, one a line: points, or Gomocup's offsets from the centre.

use std::io::Read;

use super::text::{Role, excerpt, unreadable};
use super::{Decoder, Text, movelist};
use crate::board::{Move, Point, Size, narrow};
use crate::error::{Error, ErrorCode};
use crate::game::Record;
use crate::rules::{Board, Rule};

const MOST_OPENINGS: usize = 1_000_000;

fn offsets(line: &str, size: Size) -> Option<Vec<Point>> {
    let numbers =
        line.split([',', ' ', '\t', ';']).filter(|number| !number.is_empty()).map(|number| number.parse::<i16>().ok());
    let numbers: Vec<i32> = numbers.map(|number| number.map(i32::from)).collect::<Option<_>>()?;
    let ((x, y), (pairs, odd)) = (size.to_top(size.centre()), numbers.as_chunks::<2>());
    odd.is_empty().then(|| pairs.iter().map(|[right, down]| size.from_top(x + right, y + down)).collect())
}

fn is_opening(line: &str) -> bool {
    let line = narrow(line);
    let is_numbers =
        line.contains(',') && line.split([',', ' ', '\t', ';']).filter(|word| word.parse::<i16>().is_ok()).count() > 1;
    is_numbers && !line.trim_start().starts_with(char::is_alphabetic)
        || offsets(&line, Size::default()).is_some_and(|points| !points.is_empty())
        || movelist::is_game(&line)
}

fn points(number: usize, line: &str, size: Size) -> Result<Vec<Point>, Error> {
    let listed = || {
        let record = movelist::one_line(number, line, Record::default()).ok()?;
        record.moves().iter().map(|turn| turn.point()).collect()
    };
    let advice = "write points such as h8i9j10, or offsets from the centre such as 0,0, 1,-1";
    (offsets(&narrow(line), size).or_else(listed).filter(|points: &Vec<Point>| !points.is_empty()))
        .ok_or_else(|| unreadable(number, format_args!("{} is not an opening; {advice}", excerpt(line))))
}

/// Every opening is legal and leaves the game open. Headings, and lines that start with `#`, are passed over.
pub fn read_openings(source: impl Read + Send, size: Size, rule: Rule) -> Result<Vec<Vec<Point>>, Error> {
    let (mut text, mut openings) = (Text::new(Decoder::new(source, None)?), Vec::new());
    while text.seek_game(is_opening)? {
        text.between.clear();
        let lines = text.take_game(|_, _| Role::Last)?;
        let (number, points) = (lines[0].0, points(lines[0].0, &lines[0].1, size)?);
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
