//! SGF of Go and other games, whose moves would pass for ours.

use super::lexer::{Lexer, Token};
use crate::error::{Error, ErrorCode};
use crate::formats::text::excerpt;
use crate::formats::wording::{katagomo_rules, rule_named};

const GO_RULES: [&str; 7] = ["japanese", "chinese", "korean", "aga", "nz", "goe", "tromp-taylor"];

/// Refuses a tree whose root shows another game. Gomoku programs also write `GM[1]`, which is Go, and `GM[5]`, and Go
/// editors add their usual komi, so Go is known only by its boards together with its rules or its counting.
pub fn refuse_other_games(tree: &str) -> Result<(), Error> {
    let tokens = Lexer { rest: tree }.map_while(Result::ok).skip_while(|token| !matches!(token, Token::Property(_)));
    let root = tokens.map_while(|token| if let Token::Property(raw) = token { Some(raw) } else { None });
    let value = |id: &str| root.clone().find(|raw| raw.id() == id).map(|raw| raw.value.trim());
    let is_go = || {
        let is_counted = value("RE").is_some_and(|result| result.contains('+') && result.ends_with(".5"));
        let has_komi = value("KM").and_then(|komi| komi.parse::<f64>().ok()).is_some_and(|komi| komi != 0.0);
        let has_rules = value("RU").is_some_and(|rules| GO_RULES.iter().any(|name| name.eq_ignore_ascii_case(rules)));
        matches!(value("SZ"), None | Some("9" | "13" | "19")) && (is_counted || (has_komi && has_rules))
    };
    match value("RU").filter(|rules| katagomo_rules(rules).is_some()) {
        Some(rules) if rule_named(rules).is_none() => {
            let advice = "only its freestyle, standard and Renju are read";
            return Err(
                ErrorCode::Unreadable.because(format!("{} is another game of KataGomo; {advice}", excerpt(rules)))
            );
        }
        Some(_) => return Ok(()),
        None => {}
    }
    let cause = match value("GM").and_then(|number| number.parse::<u32>().ok()) {
        Some(number @ (2 | 3 | 6..)) => format!("GM[{number}] marks another game"),
        None | Some(1) if is_go() => "its rules or its result are those of Go".to_owned(),
        _ => return Ok(()),
    };
    Err(ErrorCode::Unreadable.because(format!("{cause}; if this is Gomoku or Renju, write GM[4] in its first node")))
}
