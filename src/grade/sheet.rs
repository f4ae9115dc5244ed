//! Reports as CSV that is safe to open in a spreadsheet. The names are those of the JSON reports, flattened.

use serde_json::{Value, json};

use super::{Checked, Profile, Standing, Tag};

const OF_GAME: &str = "file game size rule rule_source plies verdict board_result_winner board_result_reason claimed_result_winner \
    claimed_result_reason problems black_name black_accuracy black_inaccuracies black_mistakes black_blunders white_name \
    white_accuracy white_inaccuracies white_mistakes white_blunders turning_point engine_version engine_nodes \
    black_opening_errors white_opening_errors story_cause story_sure story_sealed_at";
const OF_MOVE: &str =
    "file game ply color name move best win_before win_after label tags proven line turning_point comment";
const OF_PLAYER: &str = "player games wins draws losses accuracy inaccuracies mistakes blunders opening_errors black_games \
    black_wins black_draws black_losses black_accuracy white_games white_wins white_draws white_losses white_accuracy \
    missed_five missed_vcf missed_vct ignored_four allowed_vcf allowed_vct foul openings trend repeated ignored_three";

/// What one row of a sheet, or one report, stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Subject {
    Move,
    Game,
    Player,
}

impl Subject {
    fn columns(self) -> impl Iterator<Item = &'static str> {
        match self {
            Subject::Move => OF_MOVE,
            Subject::Game => OF_GAME,
            Subject::Player => OF_PLAYER,
        }
        .split(' ')
    }

    pub fn header(self) -> String {
        self.columns().collect::<Vec<&str>>().join(",") + "\n"
    }

    fn sheet(self, rows: &[Value]) -> Vec<u8> {
        let cells = |row: &Value| self.columns().map(|column| cell(look_up(row, column))).collect();
        let rows: Vec<Vec<String>> = rows.iter().map(cells).collect();
        // A semicolon in quotes stays in its cell even where spreadsheets split on it.
        let is_risky = rows.iter().flatten().any(|cell| cell.contains(';'));
        let style = if is_risky { csv::QuoteStyle::NonNumeric } else { csv::QuoteStyle::Necessary };
        let mut table = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
        for row in &rows {
            // A vector cannot refuse a write.
            let _ = table.write_record(row);
        }
        table.into_inner().unwrap_or_default()
    }
}

/// The value of `column` in `object`, or in the part of it that the column's name starts with.
fn look_up<'a>(object: &'a Value, column: &str) -> &'a Value {
    let nested = |(index, _): (usize, &str)| {
        let (part, key) = (&column[..index], &column[index + 1..]);
        object.get(part).or(object["players"].get(part))?.get(key)
    };
    object.get(column).or_else(|| column.match_indices('_').find_map(nested)).unwrap_or(&Value::Null)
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

pub fn game_row(checked: &Checked) -> Vec<u8> {
    let mut report = json!(checked);
    if let Some(game) = checked.game.as_ref().filter(|_| checked.review.is_none()) {
        let names = &game.record().players;
        report["players"] = json!({"black": {"name": names.black}, "white": {"name": names.white}});
    }
    Subject::Game.sheet(&[report])
}

pub fn move_rows(checked: &Checked) -> Vec<u8> {
    let Some(review) = &checked.review else { return Vec::new() };
    let rows = review.grades.iter().filter(|grade| checked.sides[grade.color]).map(|grade| {
        let mut row = json!(grade);
        (row["file"], row["game"]) = (json!(checked.file), json!(checked.number));
        row["name"] = json!(review.players[grade.color].name);
        row["turning_point"] = json!(review.turning_point == Some(grade.ply));
        row
    });
    Subject::Move.sheet(&rows.collect::<Vec<Value>>())
}

/// The lists of a profile are one cell each, with a bar between the items.
pub fn player_row(profile: &Profile) -> Vec<u8> {
    let mut row = json!(profile);
    if let Some(errors) = &profile.errors {
        for tag in Tag::ALL {
            row[tag.words().to_lowercase().replace(' ', "_")] = json!(errors.tactics.get(&tag).unwrap_or(&0));
        }
    }
    let item = |name: String, standing: Standing| {
        let accuracy = standing.accuracy().map(|accuracy| format!(" {accuracy:.1}%")).unwrap_or_default();
        format!("{name}: +{} ={} -{}{accuracy}", standing.wins, standing.draws, standing.losses)
    };
    let listed = |items: Vec<String>| json!(items.join(" | "));
    row["openings"] = listed(
        profile
            .openings()
            .into_iter()
            .map(|one| item(format!("{} as {}", one.opening, one.color), one.standing))
            .collect(),
    );
    row["trend"] = listed(profile.trend().into_iter().map(|one| item(one.period, one.standing)).collect());
    row["repeated"] = listed(profile.repeated().into_iter().map(ToString::to_string).collect());
    Subject::Player.sheet(&[row])
}
