//! A board as gomoku prints it. Numbered stones become moves, and the others a set-up.

use super::between::remains_of;
use super::text::{Line, Role, unreadable};
use super::{Hints, Text};
use crate::board::{ByColor, Color, Point, Size};
use crate::error::Error;
use crate::game::{Record, Setup};
use crate::rules::Rule;

const EMPTY_POINTS: &str = ".·+┌┬┐├┼┤└┴┘╋×#!?*@^";

/// The line without a terminal's colour codes.
fn plain(line: &str) -> String {
    anstream::adapter::strip_str(line).to_string()
}

fn width(line: &str) -> Option<Size> {
    let letters: Vec<char> =
        plain(line.get(..line.len().min(400))?).split_whitespace().map(|word| word.parse().unwrap_or('?')).collect();
    letters
        .iter()
        .zip('a'..)
        .all(|(letter, wanted)| letter.eq_ignore_ascii_case(&wanted))
        .then(|| Size::new(letters.len()).ok())?
}

pub fn is_header(line: &str) -> bool {
    width(line).is_some()
}

type Stone = (Color, Option<usize>);

/// A row's label and its points.
fn row(line: &str) -> Option<(i32, Vec<Option<Stone>>)> {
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
pub fn is_row(line: &str) -> bool {
    line.trim_start().starts_with(|letter: char| letter.is_ascii_digit() || letter == '\u{1b}')
        && !plain(line).contains(|letter: char| letter.is_alphabetic() && !"XxOo".contains(letter))
        && row(line).is_some_and(|(_, points)| Size::new(points.len()).is_ok())
        && !line.contains("....")
}

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Result<Option<Record>, Error> {
    if !text.seek_game(is_header)? {
        return Ok(None);
    }
    let (mut rows_due, mut is_under_board) = (None, false);
    let role = |_, line: &str| match rows_due {
        None => {
            rows_due = width(line).map(Size::side);
            Role::Part
        }
        Some(1..) if line.is_empty() => Role::Aside,
        Some(rows @ 1..) => {
            (rows_due, is_under_board) = (Some(rows - 1), true);
            Role::Part
        }
        // The letters may be repeated under the last row; anywhere else they start the next board.
        Some(0) if std::mem::take(&mut is_under_board) && is_header(line) => Role::Aside,
        Some(0) if remains_of(line).is_some() => Role::Beyond,
        Some(0) if line.is_empty() => Role::Aside,
        Some(0) if line.contains(" to move") => Role::Enough,
        Some(0) => Role::Part,
    };
    let lines = text.take_game(role)?;
    parse(&lines, hints, &mut text.warnings).map(Some)
}

fn parse(lines: &[Line], hints: &Hints, warnings: &mut Vec<String>) -> Result<Record, Error> {
    let (first_line, size) = lines.first().and_then(|(number, line)| Some((*number, width(line)?))).unwrap_or_default();
    let (mut stones, mut labels) = (Vec::<(Point, Stone)>::new(), Vec::new());
    for index in 1..=size.side() {
        let (number, line) = lines.get(index).ok_or_else(|| {
            unreadable(first_line, format_args!("the diagram has fewer than {size} rows; copy all of it"))
        })?;
        let is_sound = |(label, points): &(i32, Vec<_>)| {
            points.len() == size.side() && (1..=size.side() as i32).contains(label) && !labels.contains(label)
        };
        let (label, points) = row(line)
            .filter(is_sound)
            .ok_or_else(|| unreadable(*number, format_args!("a row needs its own number and {size} points")))?;
        stones.extend((0..).zip(points).filter_map(|(column, stone)| Some((Point::new(column, label - 1), stone?))));
        labels.push(label);
    }
    let caption: Vec<String> =
        lines[size.side() + 1..].iter().take(6).map(|(_, line)| plain(line).to_lowercase()).collect();
    let rule = caption
        .iter()
        .find_map(|line| line.split_once(&format!(" {size}x{size}"))?.0.rsplit(' ').next()?.parse::<Rule>().ok());
    let to_move = Color::BOTH
        .into_iter()
        .find(|color| caption.iter().any(|line| line.contains(&format!("{} to move", color.name()))));
    let mut record = hints.record(Some(size), rule);
    let mut numbered: Vec<(usize, Point, Color)> =
        stones.iter().filter_map(|&(point, (color, number))| Some((number?, point, color))).collect();
    numbered.sort_by_key(|&(number, ..)| number);
    if !numbered.windows(2).all(|pair| pair[1].0 - pair[0].0 == 1 && pair[0].2 != pair[1].2) {
        warnings.push(format!("line {first_line}: the stones' numbers have a gap, so the board is read as a set-up"));
        numbered.clear();
    }
    let is_set_up = |point: Point| numbered.iter().all(|&(_, played, _)| played != point);
    let placed = ByColor::from_fn(|color| {
        stones.iter().filter(|&&(point, stone)| stone.0 == color && is_set_up(point)).map(|&(point, _)| point).collect()
    });
    let setup = Setup::new(placed, numbered.first().map(|&(_, _, color)| color).or(to_move));
    record.setup = Some(setup).filter(|setup| setup.stones != ByColor::default() || setup.to_move == Color::White);
    record.extend(numbered.into_iter().map(|(_, point, _)| point));
    Ok(record)
}
