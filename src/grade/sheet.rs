//! Reports as CSV that is safe to open in a spreadsheet. The names are those of the JSON report, flattened.

use serde_json::{Value, json};

use super::Checked;
use crate::dataset::Per;

const OF_GAME: &str = "file game size rule rule_source plies verdict board_result_winner board_result_reason claimed_result_winner \
    claimed_result_reason problems black_name black_accuracy black_inaccuracies black_mistakes black_blunders white_name \
    white_accuracy white_inaccuracies white_mistakes white_blunders turning_point engine_version engine_nodes";
const OF_MOVE: &str = "file game ply color name move best win_before win_after label tags proven line turning_point";

fn columns(per: Per) -> impl Iterator<Item = &'static str> {
    if per == Per::Game { OF_GAME } else { OF_MOVE }.split(' ')
}

pub fn sheet_header(per: Per) -> String {
    columns(per).collect::<Vec<&str>>().join(",") + "\n"
}

/// The value of `column` in `object`, or in the part of it that the column's name starts with.
fn look_up<'a>(object: &'a Value, column: &str) -> &'a Value {
    let nested =
        || column.rsplit_once('_').and_then(|(part, key)| object.get(part).or(object["players"].get(part))?.get(key));
    object.get(column).or_else(nested).unwrap_or(&Value::Null)
}

fn text_of(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect(),
        Value::Array(items) => {
            items.iter().map(|item| text_of(item.get("message").unwrap_or(item))).collect::<Vec<String>>().join(" ")
        }
        other => other.to_string(),
    }
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn cell(value: &Value) -> String {
    let text = text_of(value);
    let is_formula = crate::board::narrow(&text).trim_start().starts_with(['=', '+', '-', '@']) && text != "-";
    if is_formula { format!("'{text}") } else { text }
}

pub fn sheet_rows(checked: &Checked, per: Per) -> Vec<u8> {
    let mut report = json!(checked);
    if let Some(game) = checked.game.as_ref().filter(|_| checked.review.is_none()) {
        let names = &game.record().players;
        report["players"] = json!({"black": {"name": names.black}, "white": {"name": names.white}});
    }
    let of_move = |grade: &Value| {
        let mut row = grade.clone();
        ["file", "game"].into_iter().for_each(|key| row[key] = report[key].clone());
        row["name"] = report["players"][grade["color"].as_str().unwrap_or_default()]["name"].clone();
        row["turning_point"] = json!(report["turning_point"] == grade["ply"]);
        row
    };
    let rows: Vec<Value> = match per {
        Per::Move => report["grades"].as_array().into_iter().flatten().map(of_move).collect(),
        Per::Game => vec![report],
    };
    // A semicolon in quotes stays in its cell even where spreadsheets split on it.
    let is_risky = |row: &Value| columns(per).any(|column| cell(look_up(row, column)).contains(';'));
    let style = if rows.iter().any(is_risky) { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
    let mut table = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
    for row in &rows {
        // A vector cannot refuse a write.
        let _ = table.write_record(columns(per).map(|column| cell(look_up(row, column))));
    }
    table.into_inner().unwrap_or_default()
}
