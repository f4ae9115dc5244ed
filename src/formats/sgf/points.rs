//! Points as SGF spells them: a column letter and a row letter, `aa` at the top left.

use crate::board::{Move, Point, Size};
use crate::error::{Error, ErrorCode};
use crate::formats::text::excerpt;

pub fn point(size: Size, value: &str) -> Result<Point, Error> {
    match value.trim().as_bytes() {
        letters @ [x, y] if letters.iter().all(u8::is_ascii_alphabetic) => {
            let offset = |letter: &u8| i32::from(letter.to_ascii_lowercase() - b'a');
            Ok(size.point_from_top(offset(x), offset(y)))
        }
        _ => value.parse().map_err(|_| {
            ErrorCode::Unreadable
                .because(format!("{} is not an SGF point; write two letters, such as hh", excerpt(value)))
        }),
    }
}

/// A point of the board that is spelled just as we would spell it.
pub fn plain_point(size: Size, value: &str) -> Option<Point> {
    let is_plain = value.len() == 2 && value.bytes().all(|byte| byte.is_ascii_lowercase());
    is_plain.then(|| point(size, value).ok())?.filter(|&point| size.contains(point))
}

pub fn mv(size: Size, value: &str) -> Result<Move, Error> {
    let is_pass = matches!(value.trim(), "" | "pass") || (value == "tt" && size.side() < 20);
    if is_pass { Ok(Move::Pass) } else { point(size, value).map(Move::Place) }
}

/// A point, or a rectangle given by two corners.
pub fn points(size: Size, value: &str) -> Result<Vec<Point>, Error> {
    let (one, other) = value.split_once(':').unwrap_or((value, value));
    let (one, other) = (point(size, one)?, point(size, other)?);
    if let Some(outside) = [one, other].into_iter().find(|&corner| !size.contains(corner)) {
        return Ok(vec![outside]);
    }
    let span = |a: i32, b: i32| a.min(b)..=a.max(b);
    Ok(span(one.row(), other.row())
        .rev()
        .flat_map(|row| span(one.column(), other.column()).map(move |column| Point::new(column, row)))
        .collect())
}

/// A point off the board that two letters cannot spell is written as people type it, which `point` reads.
pub fn push_point(sgf: &mut String, size: Size, point: Point) {
    match size.to_top(point) {
        (x @ 0..26, y @ 0..26) if size.contains(point) || (x, y) != (19, 19) => sgf.extend(size.letters(point)),
        _ => sgf.push_str(&point.to_string()),
    }
}

/// Appends `NAME[aa][bb]`, or nothing if there are no points.
pub fn push_points(sgf: &mut String, size: Size, name: &str, points: impl IntoIterator<Item = Point>) {
    for (index, point) in points.into_iter().enumerate() {
        sgf.extend([if index == 0 { name } else { "" }, "["]);
        push_point(sgf, size, point);
        sgf.push(']');
    }
}
