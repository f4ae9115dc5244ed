//! The lines by which `.psq`, `.bdt`, C5 and diagrams are known, also where they stray into another format.

use crate::board::{Color, Point, Size, narrow};

const EMPTY_POINTS: &str = ".·+┌┬┐├┼┤└┴┘╋×#!?*@^";

pub fn is_psq_header(line: &str) -> bool {
    line.trim_start().trim_start_matches('\u{feff}').get(..9).is_some_and(|word| word.eq_ignore_ascii_case("piskvorky"))
        && line.contains(['x', 'X'])
        && line.contains(|letter: char| letter.is_ascii_digit())
}

/// Column and row from 1 at the top left, and the milliseconds if they are given.
pub fn psq_stone(line: &str) -> Option<(i32, i32, Option<i64>)> {
    let line = narrow(line);
    let mut numbers = line.trim().trim_end_matches(',').split(',').map(|number| number.trim().parse::<i64>().ok());
    let coordinate = |number: i64| number.clamp(-999, 999) as i32;
    let (x, y) = (coordinate(numbers.next()??), coordinate(numbers.next()??));
    let time = numbers.next().map_or(Some(None), |time| time.map(Some))?;
    numbers.next().is_none().then_some((x, y, time))
}

/// The year and the id that start a game of RenjuBase, and what follows their `=[`.
pub fn bdt_parts(line: &str) -> Option<(&str, &str, &str)> {
    let (head, rest) = line.split_once("=[")?;
    let (year, id) = head.split_once(',')?;
    let (year, id) = (year.trim_start_matches('\u{feff}').trim(), id.trim());
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'?');
    (is_number(year) && is_number(id)).then_some((year, id, rest))
}

pub fn has_c5_mark(line: &str) -> bool {
    line.contains("[C5]") || line.contains("[c5]")
}

/// Each `B(…)` or `W(…)`: the colour, and the text in the brackets.
pub fn c5_stones(text: &str) -> impl Iterator<Item = (Color, &str)> {
    text.match_indices('(').filter_map(|(index, _)| {
        let before = text[..index].trim_end();
        let color =
            [('B', Color::Black), ('W', Color::White)].into_iter().find(|&(letter, _)| before.ends_with(letter))?.1;
        let inside = &text[index + 1..];
        Some((color, &inside[..inside.find([')', '(']).unwrap_or(inside.len())]))
    })
}

pub fn c5_point(inside: &str) -> Option<Point> {
    let (column, row) = inside.split_once(',')?;
    format!("{}{}", column.trim(), row.trim()).parse().ok()
}

pub fn starts_c5(line: &str) -> bool {
    has_c5_mark(line) || c5_stones(&narrow(line)).any(|(_, inside)| c5_point(inside).is_some())
}

/// The line without a terminal's colour codes.
pub fn plain(line: &str) -> String {
    let mut pieces = line.split("\x1b[");
    let first = pieces.next().into_iter();
    first.chain(pieces.map(|piece| piece.split_once(char::is_alphabetic).map_or("", |(_, text)| text))).collect()
}

pub fn diagram_width(line: &str) -> Option<Size> {
    let letters: Vec<char> =
        plain(line.get(..line.len().min(400))?).split_whitespace().map(|word| word.parse().unwrap_or('?')).collect();
    letters
        .iter()
        .zip('a'..)
        .all(|(letter, wanted)| letter.eq_ignore_ascii_case(&wanted))
        .then(|| Size::new(letters.len()).ok())?
}

pub fn is_diagram_header(line: &str) -> bool {
    diagram_width(line).is_some()
}

pub type Stone = (Color, Option<usize>);

/// A row's label and its points.
pub fn diagram_row(line: &str) -> Option<(i32, Vec<Option<Stone>>)> {
    let line = plain(line);
    let number = |text: &str| text[..text.bytes().take_while(u8::is_ascii_digit).count()].parse::<usize>().ok();
    let points = line.char_indices().filter_map(|(index, letter)| {
        let stone = |color: Color| Some(Some((color, number(&line[index + letter.len_utf8()..]))));
        match letter {
            '●' | 'X' | 'x' => stone(Color::Black),
            '○' | 'O' | 'o' => stone(Color::White),
            // A capital letter names an empty point that the legend says more about.
            _ => (EMPTY_POINTS.contains(letter) || letter.is_ascii_uppercase()).then_some(None),
        }
    });
    Some((i32::try_from(number(line.trim_start())?).ok()?, points.collect()))
}

/// Whether the line could be nothing but a row of some board.
pub fn is_diagram_row(line: &str) -> bool {
    line.trim_start().starts_with(|letter: char| letter.is_ascii_digit() || letter == '\u{1b}')
        && !plain(line).contains(|letter: char| letter.is_alphabetic() && !"XxOo".contains(letter))
        && diagram_row(line).is_some_and(|(_, points)| Size::new(points.len()).is_ok())
        && !line.contains("....")
}
