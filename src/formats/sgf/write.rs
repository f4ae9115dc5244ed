//! A record to an SGF tree.

use super::annotations::{push_annotations, push_extension};
use super::controls::Controls;
use super::extension::{Said, unsaid};
use super::points::push_points;
use super::sequence::with_nodes;
use super::{renju, terms};
use crate::board::Color;
use crate::formats::wording::iso_date;
use crate::game::{Action, Annotations, Choice, NodeId, OpeningRule, Origin, Property, Record, Tree};
use crate::rules::Outcome;

pub fn to_sgf(record: &Record) -> String {
    let mut root = record.tree.annotations(Tree::ROOT).clone();
    keep_true_wordings(record, &mut root.foreign);
    let rule = record.opening.as_ref().map(|opening| opening.rule);
    let states_choices = rule.is_some_and(|rule| keep_true_choices(record, rule, &mut root.foreign));
    with_nodes(root_node(record, &root), record, states_choices)
}

/// Another writer's wording of the rule or the result stays for as long as it is not untrue.
fn keep_true_wordings(record: &Record, root: &mut Vec<Property>) {
    let winner = |outcome: Option<Outcome>| outcome.map(|outcome| outcome.winner);
    root.retain(|property| {
        let text = |name: &str| terms::text_of(std::slice::from_ref(property), name);
        text("RU").is_none_or(|text| terms::rule(&text).is_none_or(|rule| rule == record.rule))
            && text("RE").is_none_or(|text| winner(terms::outcome(&text, "")) == winner(record.result))
    });
}

/// Whether another writer's `SW` and `5A` say all of the main line's decisions. If not, nodes of ours take their place.
fn keep_true_choices(record: &Record, rule: OpeningRule, root: &mut Vec<Property>) -> bool {
    let tree = &record.tree;
    let stated = renju::stated(record.size, rule, root).choices(rule, record.size, record.moves());
    let made: Vec<(NodeId, Choice)> = tree
        .main_line()
        .filter_map(|node| if let Action::Choice(choice) = tree.action(node)? { Some((node, choice)) } else { None })
        .collect();
    let is_bare = |node: NodeId| tree.annotations(node).is_empty() && tree.next_sibling(node).is_none();
    if made.iter().all(|&(node, _)| is_bare(node))
        && made.iter().map(|&(node, choice)| (tree.ply(node), choice)).eq(stated.iter().copied())
    {
        return true;
    }
    // Beside our nodes they are not read, so one that says what no node does can stay.
    let is_replaced = |stated: Choice| {
        made.is_empty() || made.iter().any(|(_, choice)| choice.color().is_some() == stated.color().is_some())
    };
    for (_, choice) in stated.into_iter().filter(|&(_, choice)| is_replaced(choice)) {
        let names: &[&str] = if choice.color().is_some() { &renju::SWAPS } else { &renju::OFFERS };
        root.retain(|property| !names.contains(&property.name.as_str()));
    }
    false
}

fn root_node(record: &Record, root: &Annotations) -> String {
    let (mut sgf, mut controls) = (format!("(;FF[4]GM[4]CA[UTF-8]SZ[{}]", record.size), Controls::default());
    let wording = |name: &str| terms::text_of(&root.foreign, name);
    let implied = renju::implied_rule(record, &root.foreign);
    let needs_rule = wording("RU").is_none() && record.rule_origin != Origin::Assumed && implied != Some(record.rule);
    let rule = needs_rule.then(|| record.rule.name().to_owned());
    let result = record.result.filter(|_| wording("RE").is_none()).map(terms::result_text);
    let outcome = |text: String| terms::outcome(&text, &wording("TE").unwrap_or_default());
    // Another writer's `DT` stays in its own words.
    let is_single = root.foreign.iter().any(|kept| kept.name == "DT" && kept.values.len() == 1);
    let is_other_form = |text: &String| record.info.get("date") == Some(text) && iso_date(text).as_ref() != Some(text);
    let worded = wording("DT").filter(|text| is_single && is_other_form(text));
    let date = record.info.get("date").filter(|_| worded.is_none()).and_then(|text| iso_date(text));
    let said = Said {
        date: date.clone().or(worded),
        rule: rule.clone().or(wording("RU")).and_then(|text| terms::rule(&text)).or(implied),
        reason: result.clone().or(wording("RE")).and_then(outcome).map(|outcome| outcome.reason),
        opening: renju::implied_opening(record, &root.foreign),
    };
    let names = [("RU", &rule), ("RE", &result), ("PB", &record.players.black), ("PW", &record.players.white)];
    let texts = names.map(|(name, text)| (name, text.as_ref())).into_iter();
    let facts = terms::INFO.map(|(name, key)| (name, if key == "date" { date.as_ref() } else { record.info.get(key) }));
    for (name, text) in texts.chain(facts) {
        text.into_iter().for_each(|text| controls.push_property(&mut sgf, name, text));
    }
    push_extension(&mut sgf, &unsaid(record, &said));
    if let Some(setup) = &record.setup {
        push_points(&mut sgf, record.size, "AB", setup.stones.black.iter().copied());
        push_points(&mut sgf, record.size, "AW", setup.stones.white.iter().copied());
        sgf.push_str(if setup.to_move == Color::Black { "PL[B]" } else { "PL[W]" });
    }
    push_annotations(&mut sgf, record.size, root, controls);
    sgf
}
