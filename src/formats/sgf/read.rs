//! An SGF tree to a record: the facts about the whole game. `nodes` builds the tree.

use super::header::Header;
use super::lexer::{Lexer, Token, unescaped};
use super::nodes::Builder;
use super::other_games::refuse_other_games;
use super::{extension, renju, scan, terms};
use crate::board::Size;
use crate::error::{Error, ErrorCode};
use crate::formats::text::{excerpt, warning};
use crate::formats::wording::katagomo_rules;
use crate::formats::{Hints, Text};
use crate::game::{Action, Origin, Property, Record, Stated, Tree, referee};

/// Reads the tree that starts the text.
pub fn next(text: &mut Text<'_>, hints: &Hints) -> Option<Result<Record, Error>> {
    let line = text.line;
    Some(scan::extent(text).map_err(|error| error.at_line(line)).and_then(|length| {
        let record = from_tree(&text.rest()[..length], line, hints);
        text.advance(length);
        let unread = record.iter().flat_map(|record| [unread_result(record), unread_rules(record)]);
        text.warnings.extend(unread.flatten().map(warning));
        record
    }))
}

fn from_tree(tree: &str, line: usize, hints: &Hints) -> Result<Record, Error> {
    let size = refuse_other_games(tree).and_then(|()| stated_size(tree));
    let mut record = hints.record(size.map_err(|error| error.at_line(line))?, None);
    let (mut builder, mut lexer) = (Builder::new(&mut record), Lexer { rest: tree });
    let lines_before = |lexer: &Lexer<'_>| tree[..tree.len() - lexer.rest.len()].matches('\n').count();
    builder.read(&mut lexer).map_err(|error| error.at_line(line + lines_before(&lexer)))?;
    builder.header.finish(&mut record, hints).map_err(|error| error.at_line(line))?;
    Ok(record)
}

fn unread_result(record: &Record) -> Option<String> {
    let wording = terms::text_of(&record.tree.annotations(Tree::ROOT).foreign, "RE")?;
    let says_nothing = ["", "?", "*", "-", "void", "unknown"].contains(&wording.trim().to_lowercase().as_str());
    (record.result.is_none() && !says_nothing)
        .then(|| format!("the result {} is kept as text; write RE[B+], RE[W+] or RE[0]", excerpt(&wording)))
}

/// KataGomo can also play for a win by threats alone, or by the first pass.
fn unread_rules(record: &Record) -> Option<String> {
    let rules = katagomo_rules(&terms::text_of(&record.tree.annotations(Tree::ROOT).foreign, "RU")?)?;
    (rules.contains("vcnrulevc") || rules.contains("firstpasswin1"))
        .then(|| format!("KataGomo's own ways to win are not applied, so the game is read as plain {}", record.rule))
}

/// Points depend on the size, which may be stated after them.
fn stated_size(tree: &str) -> Result<Option<Size>, Error> {
    let main_line = Lexer { rest: tree }.map_while(Result::ok).take_while(|token| !matches!(token, Token::Close));
    let mut properties = main_line.filter_map(|token| if let Token::Property(raw) = token { Some(raw) } else { None });
    let size = properties.find(|raw| raw.id() == "SZ").map(|raw| raw.text().parse::<Size>());
    size.transpose().map_err(|error| ErrorCode::Unreadable.because(error.to_string()))
}

impl Header {
    fn finish(self, record: &mut Record, hints: &Hints) -> Result<(), Error> {
        let ending = terms::text_of(&record.tree.annotations(Tree::ROOT).foreign, "TE").unwrap_or_default();
        record.result = self.wording("RE").and_then(|result| terms::outcome(&result, &ending));
        record.omits_foul = !ending.is_empty();
        let named_rule = self.wording("RU").and_then(|rule| terms::rule(&rule));
        // Another program's wording is kept, and ours is not needed.
        let own = [named_rule.map(|rule| rule.name().to_owned()), record.result.map(terms::result_text)];
        let is_foreign = |wording: &Property| !own.contains(&Some(unescaped(&wording.values.concat())));
        for wording in self.wordings.into_iter().filter(is_foreign).rev() {
            let foreign = &mut record.tree.annotations_mut(Tree::ROOT).foreign;
            foreign.retain(|repeated| repeated.name != wording.name);
            foreign.insert(0, wording);
        }
        let extension = self.extension.map(|text| extension::Extension::read(&text)).transpose()?;
        let stated = named_rule.or(extension.as_ref().and_then(|extension| extension.rule));
        let root = &record.tree.annotations(Tree::ROOT).foreign;
        if let Some(rule) =
            stated.or_else(|| renju::implied_rule(record, root)).filter(|_| hints.override_rule.is_none())
        {
            (record.rule, record.rule_origin) = (rule, Origin::Record);
        }
        if let Some(extension) = extension {
            extension.apply(record);
        }
        let root = &record.tree.annotations(Tree::ROOT).foreign;
        let has_choices =
            || record.tree.main_line().any(|node| matches!(record.tree.action(node), Some(Action::Choice(_))));
        let opening =
            record.opening.as_ref().map(|opening| opening.rule).or_else(|| renju::implied_opening(record, root));
        if let Some(rule) = opening {
            let stated = if has_choices() { Stated::default() } else { renju::stated(record.size, rule, root) };
            record.follow_opening(rule, &stated);
        }
        extension::name_seats(record);
        drop_own_forfeit(record);
        Ok(())
    }
}

/// `RE[W+F]` is our own wording if `GX` or the board gives a reason for it.
fn drop_own_forfeit(record: &mut Record) {
    let wording =
        terms::text_of(&record.tree.annotations(Tree::ROOT).foreign, "RE").filter(|text| text.ends_with("+F"));
    if wording.is_some() && referee(record, false).claimed.map(terms::result_text) == wording {
        record.tree.annotations_mut(Tree::ROOT).foreign.retain(|property| property.name != "RE");
    }
}
