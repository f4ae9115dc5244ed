//! What `-o` may replace without `--force`, and whether it names one of the command's own inputs.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::dataset::Per;
use crate::formats::{Decoder, Hints, Reader};
use crate::{Point, store};
use same_file::Handle;
use walkdir::WalkDir;

use crate::cli::input::is_dash;

/// How much of a file is looked at.
const HEAD_BYTES: u64 = 64 << 10;
/// No report has one of these extensions, so such a file is data however damaged it is.
const DATA_EXTENSIONS: [&str; 10] = ["sgf", "psq", "rif", "xml", "lib", "pos", "pgn", "moves", "c5", "net"];

fn is_behind(stream: io::Result<Handle>, path: &Path) -> bool {
    path.is_file() && stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
}

/// Whether standard output is redirected to `path`, so that reading it would read our own output, maybe for ever.
pub fn is_standard_output(path: &Path) -> bool {
    let is_file = |stream: &Handle| stream.as_file().metadata().is_ok_and(|found| found.is_file());
    match is_dash(path) {
        true => Handle::stdin().is_ok_and(|input| is_file(&input) && Handle::stdout().is_ok_and(|out| out == input)),
        false => is_behind(Handle::stdout(), path),
    }
}

/// Whether `path` is all of `inputs`, by name or as standard input.
pub fn is_sole_input(path: &Path, inputs: &[PathBuf]) -> bool {
    inputs.len() <= 1 && !inputs.iter().any(|input| input.is_dir()) && is_among(path, inputs)
}

/// Whether `input` is the file at `path`, or a folder that holds it under any name.
fn is_below(path: &Path, input: &Path) -> bool {
    let is_it = |entry: walkdir::DirEntry| same_file::is_same_file(path, entry.path()).unwrap_or(false);
    // Opening a named pipe to compare it would wait for its writer.
    WalkDir::new(input).into_iter().flatten().filter(|entry| entry.path().is_file()).any(is_it)
}

/// Whether `path` is read as one of `inputs`: by name, below a folder, or as standard input, which no names mean.
pub fn is_among(path: &Path, inputs: &[PathBuf]) -> bool {
    let holds = |input: &PathBuf| match is_dash(input) {
        true => is_behind(Handle::stdin(), path),
        false => is_below(path, input),
    };
    path.is_file() && if inputs.is_empty() { is_behind(Handle::stdin(), path) } else { inputs.iter().any(holds) }
}

/// Whether a report written to `path` would destroy games, a dataset or weights. A file in doubt is taken for data.
pub fn holds_data(path: &Path) -> bool {
    if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return false;
    }
    let mut magic = [0; 4];
    if File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"\x89PNG" {
        return false;
    }
    match head_of(path) {
        None => true,
        Some(head) if is_report(&head) => false,
        Some(head) => {
            DATA_EXTENSIONS.contains(&store::extension(path).as_str())
                || store::beside(path, ".manifest.json").exists()
                || looks_like_data(&head)
                || Reader::new(head.as_bytes(), Hints::default()).is_ok_and(|mut games| games.any(|game| game.is_ok()))
        }
    }
}

/// The start of a file as text, or `None` if it is no text.
fn head_of(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    Decoder::new(File::open(path).ok()?, None).ok()?.take(HEAD_BYTES).read_to_end(&mut bytes).ok()?;
    let is_binary = bytes.iter().any(|&byte| byte < b'\t');
    (!is_binary).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether the text starts as our pictures, pages and reports do.
fn is_report(head: &str) -> bool {
    let first_line = head.trim_start().lines().next().unwrap_or_default();
    let lower = first_line.to_ascii_lowercase();
    let starts = ["<svg", "<!doctype html", "<html", "{\"format\":\"gomoku-report/", "file,game,", "player,"];
    let verdicts = [": ok", ": illegal", ": wrong-result", ": unreadable"];
    (starts.iter().any(|start| lower.starts_with(start)) && !names_column(first_line, &["moves", "board"]))
        || is_drawn_board(head)
        || (first_line.contains(", game ") && verdicts.iter().any(|verdict| first_line.contains(verdict)))
}

/// Whether the text is a board with the caption that we draw. A diagram that someone typed has none, and is a record.
fn is_drawn_board(head: &str) -> bool {
    let is_badges = |line: &str| line.starts_with(" X  Black") || line.starts_with(" ●  Black");
    head.starts_with("    a ") && head.lines().take(30).any(is_badges)
}

fn names_column(header: &str, names: &[&str]) -> bool {
    !header.starts_with('{')
        && header.split([',', ';', '\t']).any(|cell| names.contains(&cell.trim_matches([' ', '"'])))
}

/// Signs of a record or a dataset that damage leaves in place.
fn looks_like_data(head: &str) -> bool {
    let columns: Vec<&str> =
        Per::Move.columns().iter().chain(Per::Game.columns()).map(|column| column.name()).collect();
    let words = || head.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.');
    let is_board = |word: &str| word.len() >= 25 && word.bytes().all(|cell| matches!(cell, b'.' | b'X' | b'O'));
    let is_point = |word: &&str| word.len() <= 3 && word.parse::<Point>().is_ok();
    let signs = ["\"moves\"", "\"gomoku/", "gomoku-manifest/", "(;", ";B[", ";W[", "[Event ", "Piskvorky", "<move>"];
    names_column(head.lines().next().unwrap_or_default(), &columns)
        || signs.iter().any(|sign| head.contains(sign))
        || words().any(is_board)
        || words().filter(is_point).count() >= 3
        || head.lines().any(is_run_of_points)
}

/// Whether a line starts with joined points, such as `h8i9j10`, or a Piskvork move, such as `8,8,0`.
fn is_run_of_points(line: &str) -> bool {
    let class = |letter: char| match letter {
        '0'..='9' => '0',
        'a'..='z' | 'A'..='Z' => 'a',
        other => other,
    };
    let shape = line.trim().chars().take(24).map(class).collect::<String>().replace("00", "0");
    shape.starts_with("a0a0a0") || shape.starts_with("0,0,0")
}
