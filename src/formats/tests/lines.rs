//! Every line of a record is accounted for: no line that is lost or added changes the other games in silence.

use crate::formats::{Hints, Reader};
use crate::player::seeded_rng;
use crate::{Game, Point, Rule, Size};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

/// A line of a file, and the moves that stand on it.
type Line = (String, Vec<Point>);
type Layout = fn(&[Point]) -> Vec<Line>;

fn bare(text: &str) -> Line {
    (text.to_owned(), Vec::new())
}

fn spaced(points: &[Point]) -> String {
    points.iter().map(Point::to_string).collect::<Vec<String>>().join(" ")
}

/// Lines of `width` moves, between `head` and `tail`. `write` is given how many moves came before.
fn laid_out(
    moves: &[Point],
    head: &[&str],
    width: usize,
    write: fn(usize, &[Point]) -> String,
    tail: &[&str],
) -> Vec<Line> {
    let body = moves.chunks(width).enumerate().map(|(index, points)| (write(index * width, points), points.to_vec()));
    head.iter().copied().map(bare).chain(body).chain(tail.iter().copied().map(bare)).collect()
}

fn numbered(before: usize, points: &[Point]) -> String {
    let pairs = points.chunks(2).zip(before / 2 + 1..).map(|(pair, number)| format!("{number}. {}", spaced(pair)));
    pairs.collect::<Vec<String>>().join(" ")
}

fn psq(_: usize, points: &[Point]) -> String {
    let (x, y) = Size::default().to_top(points[0]);
    format!("{},{},10", x + 1, y + 1)
}

fn coloured(before: usize, points: &[Point], write: fn(char, Point) -> String) -> String {
    points.iter().zip(before..).map(|(&point, ply)| write(['B', 'W'][ply % 2], point)).collect()
}

fn sgf(before: usize, points: &[Point]) -> String {
    coloured(before, points, |color, point| {
        let (x, y) = Size::default().to_top(point);
        format!(";{color}[{}{}]", char::from(b'a' + x as u8), char::from(b'a' + y as u8))
    })
}

fn c5(before: usize, points: &[Point]) -> String {
    coloured(before, points, |color, point| {
        let name = point.to_string().to_uppercase();
        format!(";{color}({},{})", &name[..1], &name[1..])
    })
}

fn json(_: usize, points: &[Point]) -> String {
    serde_json::json!({ "moves": points }).to_string()
}

const ALL: usize = 100;
const TAGS: [&str; 5] = ["[Event \"?\"]", "[Black \"one\"]", "[White \"two\"]", "[GameType \"60,15\"]", ""];

/// A name, the lines around all the games, and the lines of one game.
const FORMATS: [(&str, [&[&str]; 2], Layout); 12] = [
    ("a game a line", [&[], &[]], |moves| laid_out(moves, &[], ALL, |_, points| spaced(points), &[])),
    ("result first", [&[], &[]], |moves| {
        laid_out(moves, &[], ALL, |_, points| format!("draw {}", spaced(points)), &[])
    }),
    ("a move a line", [&[], &[]], |moves| laid_out(moves, &[], 1, |_, points| spaced(points), &["", "1-0", ""])),
    ("numbered pairs", [&["Club night"], &[]], |moves| laid_out(moves, &[], 2, numbered, &[""])),
    ("numbered and wrapped", [&[], &[]], |moves| laid_out(moves, &["Next game"], 4, numbered, &[])),
    ("PlayOK", [&[], &[]], |moves| laid_out(moves, &TAGS, 4, numbered, &["1/2-1/2", ""])),
    ("psq", [&[], &[]], |moves| laid_out(moves, &["Piskvorky 15x15, 11:11, 0"], 1, psq, &["one", "two", "-1"])),
    ("SGF", [&["Round 1"], &[]], |moves| laid_out(moves, &["(;GM[4]SZ[15]"], 2, sgf, &[")"])),
    ("C5", [&[], &[]], |moves| laid_out(moves, &["{[C5][one][two][][][]"], 2, c5, &["}"])),
    ("JSON Lines", [&[], &[]], |moves| laid_out(moves, &[], ALL, json, &[])),
    ("table", [&["id;moves"], &[]], |moves| {
        laid_out(moves, &[], ALL, |_, points| format!("G1;{}", spaced(points)), &[])
    }),
    ("RenjuNet", [&["<?xml version=\"1.0\"?>", "<database>"], &["</database>"]], |moves| {
        laid_out(moves, &["<game id=\"1\">"], ALL, |_, points| format!("<move>{}</move>", spaced(points)), &["</game>"])
    }),
];

const BLANKS: [&str; 2] = ["", "   "];
const NOTES: [&str; 4] = ["Round 2", "white should block here", "# h8 i9 is better", "Table A4, evening"];
const DAMAGED: [&str; 7] =
    ["hh9", "h8 i9 hh9 h10", "h8i9jj10k11", "7. h8 i", ";B[aa];W[b", "\"moves\":[\"h8\"]}", "8,8,1x"];

/// The lines of a file of three random games that nobody has won, each with its game's index.
fn file(format: usize, seed: u64) -> Vec<(usize, Line)> {
    let ((_, [head, tail], layout), mut rng) = (FORMATS[format], seeded_rng(seed, format as u64));
    let mut lines: Vec<(usize, Line)> = head.iter().map(|text| (0, bare(text))).collect();
    for game in 0..3 {
        let mut points: Vec<Point> = Size::default().points().collect();
        points.retain(|&point| point != Size::default().centre());
        points.shuffle(&mut rng);
        // Short games a line that share no point could as well be one wrapped game.
        if format == 0 {
            points[0] = Size::default().centre();
        }
        lines.extend(layout(&points[..rng.random_range(5..=8)]).into_iter().map(|line| (game, line)));
    }
    lines.extend(tail.iter().map(|text| (0, bare(text))));
    lines
}

fn remaining(lines: &[(usize, Line)]) -> Vec<String> {
    let moves = |game: usize| {
        lines.iter().filter(|line| line.0 == game).flat_map(|(_, line)| line.1.clone()).collect::<Vec<Point>>()
    };
    (0..3).map(|game| spaced(&moves(game))).filter(|moves| !moves.is_empty()).collect()
}

fn text(lines: &[(usize, Line)]) -> String {
    lines.iter().map(|(_, (text, _))| format!("{text}\n")).collect()
}

/// The games that have moves, unless a command would fail on the file.
fn read(lines: &[(usize, Line)]) -> Option<Vec<String>> {
    let (text, hints) = (text(lines), Hints { rule: Some(Rule::Freestyle), ..Hints::default() });
    let games = Reader::new(text.as_bytes(), hints).ok()?.map(|record| Game::from_record(record.ok()?).ok());
    let moves = |game: Game| spaced(&game.moves().iter().filter_map(|mv| mv.point()).collect::<Vec<Point>>());
    games.map(|game| game.map(moves)).filter(|moves| moves.as_deref() != Some("")).collect()
}

fn is_warned_of(lines: &[(usize, Line)]) -> bool {
    let text = text(lines);
    let mut reader = Reader::new(text.as_bytes(), Hints::default()).unwrap();
    std::iter::from_fn(|| reader.next().map(|_| reader.take_warnings())).any(|warnings| !warnings.is_empty())
}

fn files() -> impl Iterator<Item = (&'static str, u64, Vec<(usize, Line)>)> {
    (0..FORMATS.len()).flat_map(|format| (0..20).map(move |seed| (FORMATS[format].0, seed, file(format, seed))))
}

#[test]
fn a_deleted_line_is_an_error_or_leaves_the_games_that_remain() {
    for (name, _, whole) in files() {
        assert_eq!(read(&whole), Some(remaining(&whole)), "{name}");
        for index in 0..whole.len() {
            let mut lines = whole.clone();
            let (_, (_, lost)) = lines.remove(index);
            let Some(games) = read(&lines) else { continue };
            // With its result goes the only sign that one column of points ends and the next begins.
            if name == "a move a line" && whole[index].1.0 == "1-0" {
                assert_eq!(games.join(" "), remaining(&lines).join(" "));
                assert!(games == remaining(&lines) || is_warned_of(&lines), "{}", text(&lines));
                continue;
            }
            assert_eq!(games, remaining(&lines), "{name}:\n{}", text(&lines));
            let goes_on = lines.get(index).is_some_and(|(game, line)| *game == whole[index].0 && !line.1.is_empty());
            let has_numbers = name.starts_with("numbered") || name == "PlayOK";
            assert!(!(has_numbers && goes_on && !lost.is_empty()), "{name} hides a gap:\n{}", text(&lines));
        }
    }
}

#[test]
fn an_inserted_line_is_a_decoration_or_an_error() {
    for (name, seed, whole) in files() {
        let (games, mut rng) = (remaining(&whole), seeded_rng(seed, 100));
        for index in 0..=whole.len() {
            let mut with = |choices: &[&str]| {
                let mut lines = whole.clone();
                lines.insert(index, (0, bare(choices.choose(&mut rng).unwrap())));
                (read(&lines), text(&lines))
            };
            let (found, text) = with(&BLANKS);
            assert_eq!(found.as_ref(), Some(&games), "{name}:\n{text}");
            let (found, text) = with(&NOTES);
            assert!(found.is_none_or(|found| found == games), "{name}:\n{text}");
            // Outside a list of moves, a lone word cannot be told from a heading.
            let is_list = FORMATS[..5].iter().any(|format| format.0 == name);
            let (found, text) = with(&DAMAGED[usize::from(!is_list)..]);
            assert_eq!(found, None, "{name}:\n{text}");
        }
    }
}
