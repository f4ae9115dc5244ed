//! Black's winning chances through a game, drawn in the terminal.

use crate::Color;
use crate::grade::{Grade, Label};
use crate::render::Glyphs;
use anstyle::{AnsiColor, Style};

use crate::cli::console::BOLD;

const CHART_ROWS: usize = 8;
const CHART_COLUMNS: usize = 72;

pub fn style_of(label: Label) -> Style {
    match label {
        Label::Blunder => AnsiColor::Red.on_default().bold(),
        Label::Mistake => AnsiColor::Magenta.on_default().bold(),
        Label::Inaccuracy => AnsiColor::Blue.on_default().bold(),
        _ => BOLD,
    }
}

/// Black's chances after each move as columns, over a row of signs for the errors.
pub fn chart(grades: &[Grade], glyphs: Glyphs) -> Vec<String> {
    let (per_column, width) = (grades.len().div_ceil(CHART_COLUMNS), (CHART_COLUMNS / grades.len()).clamp(1, 2));
    let columns = || grades.chunks(per_column);
    let eighths = |moves: &[Grade]| {
        let chance = moves
            .last()
            .map_or(0.5, |last| if last.color == Color::Black { last.win_after } else { 1.0 - last.win_after });
        (chance * 8.0 * CHART_ROWS as f64).round() as usize
    };
    let blocks =
        glyphs.pick([' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'], [' ', ' ', '.', '.', ':', ':', ':', '#', '#']);
    let row = |row: usize| {
        let label = [(CHART_ROWS - 1, "100%"), (CHART_ROWS / 2 - 1, "50%"), (0, "0%")]
            .into_iter()
            .find(|&(at, _)| at == row)
            .map_or("", |(_, label)| label);
        let bars: String = columns()
            .map(|moves| blocks[eighths(moves).saturating_sub(8 * row).min(8)].to_string().repeat(width))
            .collect();
        format!("{label:>5} {}{}", glyphs.pick('│', '|'), bars.trim_end())
    };
    let signs = columns().map(|moves| {
        let worst = moves.iter().map(|grade| grade.label).max().unwrap_or(Label::Good);
        let (style, letter) = (style_of(worst), worst.name().chars().next().filter(|_| worst.is_error()));
        let rule = glyphs.pick("─", "-");
        letter.map_or(rule.repeat(width), |letter| {
            format!("{style}{}{style:#}{}", letter.to_ascii_uppercase(), rule.repeat(width - 1))
        })
    });
    let ticks = (0..columns().count()).step_by(10).map(|column| format!("{:<1$}", column * per_column + 1, 10 * width));
    let axis = [
        format!("      {}{}", glyphs.pick('└', '+'), signs.collect::<String>()),
        format!(" move  {}", ticks.collect::<String>().trim_end()),
    ];
    ["Black's winning chances".to_owned()].into_iter().chain((0..CHART_ROWS).rev().map(row)).chain(axis).collect()
}
