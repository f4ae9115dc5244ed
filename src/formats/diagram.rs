//! A board as gomoku prints it. Numbered stones become moves, and the others a set-up.

use super::between::remains_of;
use super::signatures::{Stone, diagram_row, diagram_width, is_diagram_header, plain};
use super::text::{Line, Role, unreadable};
use super::{Hints, Text};
use crate::board::{ByColor, Color, Point, Size};
use crate::error::Error;
use crate::game::{Record, Setup};
use crate::rules::Rule;

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Result<Option<Record>, Error> {
    if !text.seek_game(is_diagram_header)? {
        return Ok(None);
    }
    let (mut rows_due, mut is_under_board) = (None, false);
    let role = |_, line: &str| match rows_due {
        None => {
            rows_due = diagram_width(line).map(Size::side);
            Role::Part
        }
        Some(1..) if line.is_empty() => Role::Aside,
        Some(rows @ 1..) => {
            (rows_due, is_under_board) = (Some(rows - 1), true);
            Role::Part
        }
        // The letters may be repeated under the last row; anywhere else they start the next board.
        Some(0) if std::mem::take(&mut is_under_board) && is_diagram_header(line) => Role::Aside,
        Some(0) if remains_of(line).is_some() => Role::Beyond,
        Some(0) if line.is_empty() => Role::Aside,
        Some(0) if line.contains(" to move") => Role::Enough,
        Some(0) => Role::Part,
    };
    let lines = text.take_game(role)?;
    parse(&lines, hints, &mut text.warnings).map(Some)
}

fn parse(lines: &[Line], hints: &Hints, warnings: &mut Vec<Error>) -> Result<Record, Error> {
    let (first_line, size) =
        lines.first().and_then(|(number, line)| Some((*number, diagram_width(line)?))).unwrap_or_default();
    let (mut stones, mut labels) = (Vec::<(Point, Stone)>::new(), Vec::new());
    for index in 1..=size.side() {
        let (number, line) = lines.get(index).ok_or_else(|| {
            unreadable(first_line, format_args!("the diagram has fewer than {size} rows; copy all of it"))
        })?;
        let is_sound = |(label, points): &(i32, Vec<_>)| {
            points.len() == size.side() && (1..=size.side() as i32).contains(label) && !labels.contains(label)
        };
        let (label, points) = diagram_row(line)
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
        warnings.push(unreadable(first_line, "the stones' numbers have a gap, so the board is read as a set-up"));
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
