//! RenjuBase's `.bdt`: a 15x15 game a line, as `year,id=[black,white,result,moves,offer,swap]`.

use super::notation::{Notation, Written, hex_moves};
use super::signatures::bdt_parts;
use super::text::{Role, excerpt, unreadable};
use super::transcript::open_with;
use super::{Hints, Text};
use crate::board::{Color, Size};
use crate::error::Error;
use crate::game::{OpeningRule, Origin, Record, Stated};
use crate::rules::{Outcome, Reason, Rule};

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Result<Option<Record>, Error> {
    // A line that has lost its start still has some of the commas.
    if !text.seek_game(|line| bdt_parts(line).is_some() || line.contains("=[") || line.matches(',').count() > 3)? {
        return Ok(None);
    }
    let (number, line) = &text.take_game(|_, _| Role::Last)?[0];
    let advice = "write year,id=[black,white,result,moves,offer,swap], with two hexadecimal digits a stone";
    let damaged = || unreadable(*number, format_args!("{} is damaged or cut short; {advice}", excerpt(line)));
    parse(line, hints).map(Some).ok_or_else(damaged)
}

fn parse(line: &str, hints: &Hints) -> Option<Record> {
    let (year, id, rest) = bdt_parts(line)?;
    let fields: Vec<&str> = rest.trim_end().strip_suffix(']')?.split(',').map(str::trim).collect();
    let [black, white, result, moves, offer, swap] = fields[..] else { return None };
    let size = Size::default();
    let offered = offer.parse().ok().and_then(|mv| Notation::NoI.apply(Written::of(mv, offer), size)?.point());
    // The file states no rule. Only Renju has offered fifth moves, and most of the other games are Renju too.
    let mut record = hints.record(Some(size), offered.map(|_| Rule::Renju));
    if record.rule_origin == Origin::Assumed {
        record.rule = Rule::Renju;
    }
    record.extend(hex_moves(moves)?.into_iter().map(|written| written.mv));
    let swaps = matches!(swap, "R" | "-").then_some(swap == "R");
    if offered.is_some() || swaps.is_some() {
        open_with(
            &mut record,
            OpeningRule::Rif,
            &Stated { swaps: Vec::from_iter(swaps), offers: Vec::from_iter(offered) },
        );
    }
    [record.players.black, record.players.white] =
        [black, white].map(|name| (!matches!(name, "" | "?")).then(|| name.to_owned()));
    let winners = [("+", Some(Color::Black)), ("-", Some(Color::White)), ("=", None)];
    let winner = winners.into_iter().find(|&(sign, _)| sign == result);
    record.result = winner.map(|(_, winner)| Outcome { winner, reason: Reason::Unknown });
    let alt = offered.map_or(offer.to_owned(), |point| point.to_string());
    let unread = if winner.is_none() { result } else { "" };
    for (key, text) in [("date", year), ("id", id), ("alt", &alt), ("swap", swap), ("result_text", unread)] {
        record.inform(key, text);
    }
    Some(record)
}
