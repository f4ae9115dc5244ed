//! The board in a terminal. The text always carries colour codes, which the output strips if it must.

use std::fmt::Write;

use anstyle::{Ansi256Color, Style};

use super::scene::{Mark, Scene};
use crate::board::{Color, Point};

/// The board brings its own background, so that stones keep their colours on dark and light terminals.
const fn on_wood(ink: u8) -> Style {
    Style::new()
        .fg_color(Some(anstyle::Color::Ansi256(Ansi256Color(ink))))
        .bg_color(Some(anstyle::Color::Ansi256(WOOD)))
}

const WOOD: Ansi256Color = Ansi256Color(137);
const LINES: Style = on_wood(94);
const LABELS: Style = on_wood(16);
const ALERT: Style = on_wood(88).bold();
const LETTER: Style = on_wood(231).bg_color(Some(anstyle::Color::Ansi256(Ansi256Color(25)))).bold();
const LEGEND_WIDTH: usize = 76;
const LAST_MOVE: Ansi256Color = Ansi256Color(167);
const WINNING: Ansi256Color = Ansi256Color(71);
const CURSOR: Ansi256Color = Ansi256Color(68);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyphs {
    Unicode,
    Ascii,
}

impl Glyphs {
    pub fn pick<T>(self, unicode: T, ascii: T) -> T {
        if self == Glyphs::Unicode { unicode } else { ascii }
    }

    pub fn stone(self, color: Color) -> char {
        self.pick(['●', '○'], ['X', 'O'])[color as usize]
    }

    fn mark(self, mark: Mark) -> (char, Style) {
        match mark {
            Mark::Forbidden => (self.pick('×', '#'), ALERT),
            Mark::Five(color) => ('!', ink(color)),
            Mark::OpenFour(color) => ('?', ink(color)),
            Mark::Offer => ('@', ink(Color::Black)),
            Mark::Letter(letter) => (letter, LETTER),
            Mark::Threat => ('^', ALERT),
            Mark::Holds => ('*', on_wood(22).bold()),
        }
    }
}

fn ink(color: Color) -> Style {
    on_wood([16, 231][color as usize]).bold()
}

/// A line of text that changes style only where it must.
#[derive(Default)]
struct Pen {
    line: String,
    style: Style,
}

impl Pen {
    fn put(&mut self, style: Style, text: impl std::fmt::Display) {
        let before = std::mem::replace(&mut self.style, style);
        let _ =
            if before == style { write!(self.line, "{text}") } else { write!(self.line, "{before:#}{style}{text}") };
    }

    fn finish(mut self) -> String {
        self.put(Style::new(), "");
        self.line
    }
}

struct Drawing<'a> {
    scene: &'a Scene,
    glyphs: Glyphs,
    cursor: Option<Point>,
    /// Room for a move number after each stone.
    digits: usize,
}

impl Drawing<'_> {
    fn empty_point(&self, point: Point, line: i32) -> char {
        let last = self.scene.grid.size().side() as i32 - 1;
        let place = |index: i32| usize::from(index > 0) + usize::from(index == last);
        let crossing = [['┌', '┬', '┐'], ['├', '┼', '┤'], ['└', '┴', '┘']][place(line)][place(point.column())];
        if self.scene.is_star(point) { self.glyphs.pick('╋', '+') } else { self.glyphs.pick(crossing, '.') }
    }

    /// The brackets round a point that stands out, and its background.
    fn emphasis(&self, point: Point) -> Option<([char; 2], Ansi256Color)> {
        match self.scene {
            _ if self.cursor == Some(point) => Some((['[', ']'], CURSOR)),
            scene if scene.winning_line.contains(&point) => Some((['[', ']'], WINNING)),
            scene => (scene.last == Some(point)).then_some((['(', ')'], LAST_MOVE)),
        }
    }

    /// What stands between the point left of `point` and `point`.
    fn gap(&self, point: Point) -> (char, Style) {
        let (left, size) = (Point::new(point.column() - 1, point.row()), self.scene.grid.size());
        let lit = |background: Ansi256Color| LABELS.bg_color(Some(background.into())).bold();
        match (self.emphasis(left), self.emphasis(point)) {
            (Some((_, WINNING)), Some((_, WINNING))) => (self.glyphs.pick('═', '='), lit(WINNING)),
            (Some(([_, close], background @ CURSOR)), _) | (Some(([_, close], background)), None) => {
                (close, lit(background))
            }
            (_, Some(([open, _], background))) => (open, lit(background)),
            _ if size.contains(left) && size.contains(point) => (self.glyphs.pick('─', ' '), LINES),
            _ => (' ', LINES),
        }
    }

    fn row(&self, line: i32) -> String {
        let (scene, mut pen) = (self.scene, Pen::default());
        let (row, side) = (scene.row_at(line), scene.grid.size().side() as i32);
        pen.put(LABELS, format_args!("{:>3}", row + 1));
        for point in (0..=side).map(|column| Point::new(column, row)) {
            let (gap, style) = self.gap(point);
            pen.put(style, gap);
            if point.column() == side {
                break;
            }
            let (glyph, style) = match (scene.grid.at(point), scene.marks.get(&point)) {
                (Some(color), _) => (self.glyphs.stone(color), ink(color)),
                (None, Some(&mark)) => self.glyphs.mark(mark),
                (None, None) => (self.empty_point(point, line), LINES),
            };
            let lit = |style: Style| {
                self.emphasis(point).map_or(style, |(_, background)| style.bg_color(Some(background.into())))
            };
            let number = scene.numbers.get(&point).map(usize::to_string).unwrap_or_default();
            let filler = if point.column() + 1 < side { self.glyphs.pick("─", " ") } else { " " };
            pen.put(lit(style), format_args!("{glyph}{number}"));
            pen.put(lit(LINES), filler.repeat(self.digits - number.len()));
        }
        pen.put(LABELS, format_args!("{:<3}", row + 1));
        pen.finish()
    }

    fn letters(&self) -> String {
        let labels =
            ('a'..='z').take(self.scene.grid.size().side()).map(|letter| format!("{letter:<0$}", self.digits + 2));
        format!("{LABELS}    {}   {LABELS:#}", labels.collect::<String>())
    }
}

/// The board between its column letters. Without numbers, column `c` is drawn at `4 + 2 * c`.
pub fn board_lines(scene: &Scene, glyphs: Glyphs, cursor: Option<Point>) -> Vec<String> {
    let digits = scene.numbers.values().max().map_or(0, |&most| most.to_string().len().max(2));
    let drawing = Drawing { scene, glyphs, cursor, digits };
    let rows = (0..scene.grid.size().side() as i32).map(|line| drawing.row(line));
    [drawing.letters()].into_iter().chain(rows).chain([drawing.letters()]).collect()
}

fn sample((glyph, style): (char, Style)) -> String {
    format!("{style} {glyph} {style:#}")
}

/// A colour's stone, its name and who plays it.
pub fn player_badge(color: Color, name: Option<&str>, glyphs: Glyphs) -> String {
    let name = name.map(|name| format!(": {name}"));
    format!("{} {color}{}", sample((glyphs.stone(color), ink(color))), name.unwrap_or_default())
}

/// The board with its caption.
pub fn to_text(scene: &Scene, glyphs: Glyphs) -> String {
    let player = |color: Color| player_badge(color, scene.names[color].as_deref(), glyphs);
    let (mut lines, bold) = (board_lines(scene, glyphs, None), Style::new().bold());
    lines.extend([
        format!(" {}", scene.setting),
        format!(" {bold}{}{bold:#}", scene.status),
        Color::BOTH.map(player).join("  "),
    ]);
    for (mark, text) in &scene.legend {
        let (badge, indent) = mark.map_or((String::new(), " "), |mark| (sample(glyphs.mark(mark)), "    "));
        let mut parts = textwrap::wrap(text, LEGEND_WIDTH).into_iter();
        lines.extend(parts.next().map(|first| format!("{badge} {first}")));
        lines.extend(parts.map(|part| format!("{indent}{part}")));
    }
    lines.join("\n") + "\n"
}
