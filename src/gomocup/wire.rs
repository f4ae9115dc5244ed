//! Lines and coordinates as the protocol writes them: `x,y` from 0 at the top left.

use std::io::{BufRead, Read};

use crate::board::{Move, Point, Size};

pub const LONGEST_LINE: usize = 16 << 10;

/// The next line that is not blank, trimmed and cut to a sane length. It ends at CR, LF or both, as the protocol
/// allows. `None` at the end of the input.
pub fn read_line(input: &mut impl BufRead) -> Option<String> {
    let (mut bytes, mut input) = (Vec::new(), input.bytes());
    loop {
        let byte = input.next().and_then(Result::ok);
        if let Some(byte) = byte.filter(|byte| !b"\r\n".contains(byte)) {
            bytes.extend((bytes.len() < LONGEST_LINE).then_some(byte));
            continue;
        }
        let text = String::from_utf8_lossy(&bytes);
        match text.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}') {
            "" => byte.map(|_| bytes.clear())?,
            line => return Some(line.to_owned()),
        }
    }
}

/// Whether a program's line is for people, and answers nothing.
pub fn is_remark(line: &str) -> bool {
    let word = line.split([' ', '\t', ':']).next().unwrap_or_default();
    ["MESSAGE", "DEBUG", "INFO"].iter().any(|remark| word.eq_ignore_ascii_case(remark))
}

pub fn numbers(text: &str) -> Option<Vec<i32>> {
    text.split([',', ' ', '\t'])
        .filter(|part| !part.is_empty())
        .map(|part| part.parse::<i16>().ok().map(i32::from))
        .collect()
}

/// One or more points, which may lie off the board.
pub fn points(text: &str, size: Size) -> Option<Vec<Point>> {
    let numbers = numbers(text)?;
    let (pairs, odd) = numbers.as_chunks::<2>();
    (odd.is_empty() && !pairs.is_empty()).then(|| pairs.iter().map(|&[x, y]| size.point_from_top(x, y)).collect())
}

/// The protocol has no word for a pass, so programs name a point off the board.
pub fn pass_point(size: Size) -> Point {
    size.point_from_top(-1, -1)
}

pub fn move_at(point: Point, size: Size) -> Move {
    if point == pass_point(size) { Move::Pass } else { point.into() }
}

pub fn spell(points: &[Point], size: Size) -> String {
    let spelled: Vec<String> =
        points.iter().map(|&point| size.to_top(point)).map(|(x, y)| format!("{x},{y}")).collect();
    spelled.join(" ")
}
