//! The Chinese computer-games contest's C5. Every team writes its own variant, so only the moves are relied on.

use super::between::remains_of;
use super::signatures::{c5_point, c5_stones, has_c5_mark, starts_c5};
use super::text::{Line, Role, excerpt, unreadable};
use super::{Hints, Text};
use crate::board::{Color, Size, narrow};
use crate::error::{Error, ErrorCode};
use crate::game::{Problem, Record, Setup};
use crate::rules::{Outcome, Reason};

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Result<Option<Record>, Error> {
    if !text.seek_game(starts_c5)? {
        return Ok(None);
    }
    let mut is_first = true;
    let role = |_, line: &str| match line {
        _ if !std::mem::take(&mut is_first) && has_c5_mark(line) => Role::Beyond,
        _ if line.ends_with('}') => Role::Last,
        _ if starts_c5(line) || line.starts_with(['[', ']', ';']) || has_point(line) => Role::Part,
        _ if remains_of(line).is_some() => Role::Beyond,
        _ => Role::Aside,
    };
    parse(&text.take_game(role)?, hints).map(Some)
}

/// Whether there is something like `H,8` in the text.
fn has_point(text: &str) -> bool {
    narrow(text).as_bytes().windows(3).any(|part| matches!(part, [b'A'..=b'Z', b',', b'0'..=b'9']))
}

/// What stands between the moves and is neither punctuation, a move's number nor a `MARK[…]`.
fn leftover(moves: &str) -> Option<&str> {
    let mut rest = moves;
    loop {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphabetic() && letter != '(');
        let closer = match rest.strip_prefix(['B', 'W']) {
            Some(after) if after.trim_start().starts_with('(') => ')',
            _ if rest.starts_with("MARK[") => ']',
            _ => return Some(rest).filter(|rest| !rest.is_empty()),
        };
        let Some((_, after)) = rest.split_once(closer) else { return Some(rest) };
        rest = after;
    }
}

fn parse(lines: &[Line], hints: &Hints) -> Result<Record, Error> {
    let whole: String = lines.iter().map(|(_, line)| line.as_str()).collect();
    if whole.starts_with('{') && !whole.contains('}') {
        return Err(unreadable(lines[0].0, "the C5 record is cut short, or lacks its closing }; mend it"));
    }
    let (mut fields, mut rest) =
        (Vec::new(), whole.find("5]").filter(|_| has_c5_mark(&whole)).map_or(&*whole, |mark| &whole[mark + 2..]));
    while let Some((field, after)) = rest.trim_start().strip_prefix('[').and_then(|inside| inside.split_once(']')) {
        if starts_c5(field) {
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
    let moves = narrow(rest);
    if let Some(stranger) = leftover(&moves) {
        return Err(unreadable(lines[0].0, format_args!("{} is not a move; write B(H,8)", excerpt(stranger))));
    }
    for (ply, (color, inside)) in c5_stones(&moves).enumerate() {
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
        record.push(c5_point(inside).ok_or_else(damaged)?);
    }
    let first = record.color_after(0);
    let winners = [
        ("先手胜", Some(first)),
        ("后手胜", Some(!first)),
        ("黑胜", Some(Color::Black)),
        ("白胜", Some(Color::White)),
        ("和棋", None),
        ("平局", None),
    ];
    record.result = winners
        .into_iter()
        .find(|(word, _)| field(2).contains(word))
        .map(|(_, winner)| Outcome { winner, reason: Reason::Unknown });
    if record.result.is_none() {
        record.inform("result_text", field(2));
    }
    Ok(record)
}
