//! Other programs' words for rules and dates.

use crate::rules::Rule;

/// Whether the text names one of Renju's opening rules, which implies Renju.
pub fn names_renju_opening(text: &str) -> bool {
    let text = text.to_lowercase();
    ["soosyrv", "soosõrv", "taraguchi", "yamaguchi", "tarannikov", "sakata", "rif rule"]
        .iter()
        .any(|name| text.contains(name))
}

/// What follows `basicrule` in KataGomo's rules, which are one word such as `basicruleRENJUvcnruleNOVCmaxmoves0`.
pub fn katagomo_rules(text: &str) -> Option<String> {
    text.trim().to_lowercase().strip_prefix("basicrule").map(str::to_owned)
}

/// A number may be the Gomocup protocol's or RenjuNet's id. Only 0 and 4 cannot mean two rules.
pub fn rule_named(text: &str) -> Option<Rule> {
    let lower = text.trim().to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    match text.parse() {
        _ if lower.parse::<u8>().is_ok_and(|code| !matches!(code, 0 | 4)) => None,
        Ok(rule) => Some(rule),
        _ if has(&["freestyle", "free-style", "free style", "无禁"]) => Some(Rule::Freestyle),
        _ if has(&["renju", "连珠", "連珠", "有禁"])
            || lower.split([' ', '-']).next() == Some("rif")
            || names_renju_opening(text) =>
        {
            Some(Rule::Renju)
        }
        _ if has(&["standard"]) => Some(Rule::Standard),
        _ => None,
    }
}

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The date as ISO 8601 writes it, or a list of days as SGF does. `None` if it is in doubt, as `01/02/2024` is.
pub fn iso_date(text: &str) -> Option<String> {
    let is_number = |part: &str, digits: usize| part.len() == digits && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = text.split(['-', ',']);
    if is_number(parts.next()?, 4) && text.contains(',') && parts.all(|part| is_number(part, 2) || is_number(part, 4)) {
        return Some(text.to_owned());
    }
    let lower = crate::board::narrow(text).to_lowercase();
    let named = (1..).zip(MONTHS).find(|(_, name)| lower.contains(name)).map(|(month, _)| month);
    let numbers: Vec<u32> = lower.split(|letter: char| !letter.is_ascii_digit()).flat_map(str::parse).collect();
    let (year, month, day) = match (&numbers[..], named) {
        (&[year @ 1000..=9999], month) => (year, month, None),
        (&[day, year @ 1000..=9999, ..] | &[year @ 1000..=9999, day, ..], Some(_)) => (year, named, Some(day)),
        (&[year @ 1000..=9999, month], None) => (year, Some(month), None),
        (&[year @ 1000..=9999, month, day, ..], None) => (year, Some(month), Some(day)),
        (&[month, day @ 13..=31, year @ 1000..=9999, ..], None) => (year, Some(month), Some(day)),
        // Only those who put the day first part it with a dot.
        (&[day, month, year @ 1000..=9999, ..], None) if day > 12 || day == month || lower.matches('.').count() > 1 => {
            (year, Some(month), Some(day))
        }
        (&[joined @ 10_000_000..=99_999_999], None) => (joined / 10_000, Some(joined / 100 % 100), Some(joined % 100)),
        _ => return None,
    };
    let is_sound = month.is_none_or(|month| (1..=12).contains(&month)) && day.is_none_or(|day| (1..=31).contains(&day));
    is_sound
        .then(|| [month, day].into_iter().flatten().fold(year.to_string(), |date, part| format!("{date}-{part:02}")))
}
