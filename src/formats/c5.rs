//! The Chinese computer-games contest's C5. Every team writes its own variant, so only the moves are relied on.

use super::text::{excerpt, unreadable};
use super::{Hints, Text};
use crate::board::{Color, Point, Size, narrow};
use crate::error::{Error, ErrorCode};
use crate::game::{Problem, Record, Setup};
use crate::rules::{Outcome, Reason};

fn has_mark(line: &str) -> bool {
    line.contains("[C5]") || line.contains("[c5]")
}

/// Each `B(…)` or `W(…)`: the colour, and the text in the brackets.
fn stones(text: &str) -> impl Iterator<Item = (Color, &str)> {
    text.match_indices('(').filter_map(|(index, _)| {
        let before = text[..index].trim_end();
        let color =
            [('B', Color::Black), ('W', Color::White)].into_iter().find(|&(letter, _)| before.ends_with(letter))?.1;
        let inside = &text[index + 1..];
        Some((color, &inside[..inside.find([')', '(']).unwrap_or(inside.len())]))
    })
}

fn point(inside: &str) -> Option<Point> {
    let (column, row) = inside.split_once(',')?;
    format!("{}{}", column.trim(), row.trim()).parse().ok()
}

pub fn is_start(line: &str) -> bool {
    has_mark(line) || stones(&narrow(line)).any(|(_, inside)| point(inside).is_some())
}

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Option<Result<Record, Error>> {
    let mut is_closed = false;
    let continues = |line: &str| !std::mem::replace(&mut is_closed, line.trim_end().ends_with('}')) && !has_mark(line);
    text.seek_line(is_start).then(|| parse(&text.take_lines(continues)?, hints))
}

fn parse(lines: &[(usize, String)], hints: &Hints) -> Result<Record, Error> {
    let whole: String = lines.iter().map(|(_, line)| line.as_str()).collect();
    let (mut fields, mut rest) =
        (Vec::new(), whole.find("5]").filter(|_| has_mark(&whole)).map_or(&*whole, |mark| &whole[mark + 2..]));
    while let Some((field, after)) =
        rest.trim_start().strip_prefix('[').and_then(|inside| inside.split_once(']')).filter(|_| fields.len() < 5)
    {
        if is_start(field) {
            break;
        }
        fields.push(field.trim());
        rest = after;
    }
    let mut record = hints.record(Some(Size::default()), None);
    let field = |index: usize| fields.get(index).copied().unwrap_or_default();
    [record.players.black, record.players.white] =
        [0, 1].map(|index| Some(field(index).to_owned()).filter(|name| !name.is_empty()));
    record.inform("date", field(3));
    record.inform("event", field(4));
    for (ply, (color, inside)) in stones(&narrow(rest)).enumerate() {
        let damaged = || {
            unreadable(lines[0].0, format_args!("move {}: {} is not a point; write B(H,8)", ply + 1, excerpt(inside)))
        };
        if ply == 0 && color == Color::White {
            record.setup = Some(Setup::new(Default::default(), Some(color)));
        } else if color != record.color_after(ply) {
            record.defect = Some(Problem::at_move(
                ply + 1,
                ErrorCode::OutOfTurn.because(format!("{color} moves twice running; add the missing move")),
            ));
            break;
        }
        record.push(point(inside).ok_or_else(damaged)?);
    }
    let first = record.color_after(0);
    let winners = [("先手胜", Some(first)), ("后手胜", Some(!first)), ("和棋", None), ("平局", None)];
    record.result = winners
        .into_iter()
        .find(|(word, _)| field(2).contains(word))
        .map(|(_, winner)| Outcome { winner, reason: Reason::Unknown });
    Ok(record)
}
