//! What other programs' SGF says of a Renju opening: the rule's name in `RU` or `GN`, the swap in `SW`, and the
//! offered fifth moves in `5A` or `FA`. `root` is the root's foreign properties.

use super::lexer::unescaped;
use super::points::point;
use super::terms::text_of;
use crate::board::{Point, Size};
use crate::formats::transcript::may_open_with;
use crate::formats::wording::names_renju_opening;
use crate::game::{OpeningRule, Property, Record, Stated};
use crate::rules::Rule;

pub const SWAPS: [&str; 1] = ["SW"];
pub const OFFERS: [&str; 2] = ["5A", "FA"];

fn values<'a>(root: &'a [Property], names: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    let named = root.iter().filter(|property| names.contains(&property.name.as_str()));
    named.flat_map(|property| &property.values).map(|value| unescaped(value))
}

fn has_signs(root: &[Property]) -> bool {
    values(root, &SWAPS).chain(values(root, &OFFERS)).next().is_some()
}

/// Renju, if the record shows that without saying so.
pub fn implied_rule(record: &Record, root: &[Property]) -> Option<Rule> {
    (has_signs(root) || record.info.get("name").is_some_and(|name| names_renju_opening(name))).then_some(Rule::Renju)
}

pub fn implied_opening(record: &Record, root: &[Property]) -> Option<OpeningRule> {
    if record.rule != Rule::Renju || record.setup.is_some() {
        return None;
    }
    // Yamaguchi and Tarannikov are also players, so a game's name counts only where it plainly names a rule.
    let in_name = || {
        let name = record.info.get("name")?;
        let is_plain = |rule: &OpeningRule| {
            matches!(rule, OpeningRule::Soosyrv8 | OpeningRule::Taraguchi10) || name.to_lowercase().contains("rule")
        };
        let after_players = name.rsplit_once(" : ").and_then(|(_, rule)| OpeningRule::named_in(rule));
        after_players.or_else(|| OpeningRule::named_in(name).filter(is_plain))
    };
    let wording = text_of(root, "RU").unwrap_or_default();
    let names_another =
        || [Some(&wording), record.info.get("name")].into_iter().flatten().any(|text| names_renju_opening(text));
    let by_signs = || (has_signs(root) && record.moves().len() >= 3 && !names_another()).then_some(OpeningRule::Rif);
    let named = OpeningRule::named_in(&wording).or_else(in_name).or_else(by_signs);
    named.filter(|&rule| rule != OpeningRule::Rif || may_open_with(record, rule))
}

pub fn stated(size: Size, rule: OpeningRule, root: &[Property]) -> Stated {
    let swaps: Option<Vec<Vec<bool>>> = values(root, &SWAPS).map(|value| swaps(&value)).collect();
    // One answer cannot say which of several swaps it is about.
    let has_one_swap = matches!(rule, OpeningRule::Rif | OpeningRule::Yamaguchi);
    let swaps = swaps.map(|swaps| swaps.concat()).filter(|swaps| swaps.len() > 1 || has_one_swap);
    let listed = values(root, &OFFERS).collect::<Vec<String>>().join(" ");
    let words = listed.split([' ', ',', ';']).filter(|word| !word.is_empty());
    // This site's offers do not fit its stones: as they stand, nearly all would be lost for Black.
    let is_turned = text_of(root, "US").is_some_and(|user| user.contains("iwzq"));
    let offers: Option<Vec<Point>> = words.map(|word| point(size, word).ok().filter(|_| !is_turned)).collect();
    Stated { swaps: swaps.unwrap_or_default(), offers: offers.unwrap_or_default() }
}

/// `True`, `NO`, or a character for each chance as in `R--R-`.
fn swaps(value: &str) -> Option<Vec<bool>> {
    let answer = |word: &str| match word {
        "true" | "yes" | "y" | "r" | "1" | "+" => Some(true),
        "false" | "no" | "n" | "0" | "-" => Some(false),
        _ => None,
    };
    let value = value.trim().to_lowercase();
    answer(&value).map(|only| vec![only]).or_else(|| value.chars().map(|each| answer(&each.to_string())).collect())
}
