//! Rapfi's and Yixin's `.db`: a table of positions with no moves, plain or in one LZ4 frame.
//!
//! Its key lists the stones in the order of ours, and its least image is ours with rows and columns exchanged.

use std::io::{Read, Write};

use encoding_rs::{Encoding, UTF_8};

use super::Doubt;
use super::decode::guess;
use crate::board::{ByColor, Color, Grid, Point, Size};
use crate::error::{Error, ErrorCode};
use crate::rules::{Board, Key, Rule};

pub const LZ4_MAGIC: &[u8] = &[0x04, 0x22, 0x4d, 0x18];
/// Unpacked.
const MOST_BYTES: usize = 256 << 20;
/// By their codes.
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
const PASS: [u8; 2] = [0xff; 2];
const NO_LABEL: u8 = 0xff;
const LABELS_MARK: &str = "@BTXT@";
/// Ends the labels, and is a line break in the comment.
const BREAK: char = '\u{8}';
const CHARSET: &[u8] = b"charset=\"UTF-8\"";

/// Another program's verdict, for the player who has just moved. It proves nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Claim {
    pub label: Option<char>,
    /// In that program's units.
    pub score: Option<i16>,
    /// Four times the depth, and the kind of bound.
    pub depth: Option<i16>,
}

impl Claim {
    /// `win`, `draw` or `loss`, for the player who has just moved or else for the other.
    pub fn result(self, has_just_moved: bool) -> Option<&'static str> {
        let index = "wdl".find(self.label?.to_ascii_lowercase())?;
        Some(["win", "draw", "loss"][if has_just_moved { index } else { 2 - index }])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DbEntry {
    pub key: Key,
    pub claim: Claim,
    pub comment: Option<String>,
    /// On the canonical image.
    pub labels: Vec<(Point, String)>,
}

#[derive(Debug)]
pub struct Db {
    pub entries: Vec<DbEntry>,
    pub doubt: Option<Doubt>,
}

fn damaged(what: impl std::fmt::Display) -> Error {
    ErrorCode::Unreadable.because(format!("this .db is damaged or cut short ({what}); copy it again"))
}

fn point(size: Size, [x, y]: [u8; 2]) -> Option<Point> {
    Some(size.point_from_top(y.into(), x.into())).filter(|&point| size.contains(point))
}

fn counted<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u16::from_le_bytes(*bytes.split_off(..2)?.first_chunk()?);
    bytes.split_off(..usize::from(length))
}

fn board(key: &[u8]) -> Option<Board> {
    let (&[rule, width, height], stones) = key.split_first_chunk()?;
    let (size, (pairs, odd)) = (Size::new(width.into()).ok()?, stones.as_chunks::<2>());
    let mut grid = Some(Grid::new(size)).filter(|_| width == height && odd.is_empty())?;
    for (index, &pair) in pairs.iter().enumerate().filter(|&(_, &pair)| pair != PASS) {
        let point = point(size, pair).filter(|&point| grid.is_free(point))?;
        grid.set(point, Some(if index < pairs.len().div_ceil(2) { Color::Black } else { Color::White }));
    }
    Some(Board::set_up(grid, *RULES.get(usize::from(rule))?, Color::BOTH[pairs.len() % 2]))
}

fn entry(board: &Board, value: &[u8], text: &str) -> DbEntry {
    let ((key, turn), size) = (Key::of(board), board.size());
    let number = |at: usize| value.get(at..)?.first_chunk().map(|&bytes| i16::from_le_bytes(bytes));
    let (score, depth) = number(1).zip(number(3).or(Some(0))).filter(|&numbers| numbers != (0, 0)).unzip();
    let claim = Claim {
        label: value.first().filter(|label| label.is_ascii_graphic()).map(|&label| label.into()),
        score,
        depth,
    };
    let (labels, comment) =
        text.strip_prefix(LABELS_MARK).map_or(("", text), |rest| rest.split_once(BREAK).unwrap_or((rest, "")));
    let label = |line: &str| {
        let mut letters = line.trim_end_matches('\0').chars();
        let at = [letters.next()?.to_digit(36)? as u8, letters.next()?.to_digit(36)? as u8];
        Some((turn.point(size, point(size, at)?), letters.as_str().to_owned())).filter(|(_, label)| !label.is_empty())
    };
    let comment =
        Some(comment.replace(BREAK, "\n").replace('\0', "").trim().to_owned()).filter(|text| !text.is_empty());
    DbEntry { key, claim, comment, labels: labels.lines().filter_map(label).collect() }
}

/// `named` is the encoding that the user gives.
pub fn read_db(mut source: impl std::io::BufRead, named: Option<&'static Encoding>) -> Result<Db, Error> {
    let source: Box<dyn Read> = match source.fill_buf()?.starts_with(LZ4_MAGIC) {
        true => Box::new(lz4_flex::frame::FrameDecoder::new(source)),
        false => Box::new(source),
    };
    let mut bytes = Vec::new();
    if source.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(damaged)? > MOST_BYTES {
        let cause = format!("this .db unpacks to more than {} MB, which is the limit; split it", MOST_BYTES >> 20);
        return Err(ErrorCode::TooLarge.because(cause));
    }
    let (count, mut rest) = bytes.split_first_chunk().ok_or_else(|| damaged("no count"))?;
    let (mut rows, mut declared) = (Vec::new(), None);
    for number in 1..=u32::from_le_bytes(*count) {
        let cut = || damaged(format!("entry {number}"));
        let key = counted(&mut rest).ok_or_else(cut)?;
        let value = if key.is_empty() { &[] } else { counted(&mut rest).ok_or_else(cut)? };
        match (key, value.get(5..).unwrap_or_default()) {
            ([] | [_, 0, 0], text) => declared = declared.or(text.starts_with(CHARSET).then_some(UTF_8)),
            (key, text) => rows.push((number, key, value, text)),
        }
    }
    if !rest.is_empty() {
        return Err(damaged("bytes follow the last entry"));
    }
    let texts: Vec<u8> =
        rows.iter().map(|row| row.3).filter(|text| !text.is_ascii()).take(1000).flatten().copied().collect();
    let (encoding, is_guess) = named.or(declared).map_or_else(|| guess(&texts, None), |known| (known, false));
    let (mut doubt, mut entries) = (is_guess.then_some(Doubt::Guessed(encoding)), Vec::new());
    for (number, key, value, text) in rows {
        let board = board(key).ok_or_else(|| damaged(format!("entry {number} is no position on a square board")))?;
        let (text, is_malformed) = encoding.decode_without_bom_handling(text);
        doubt = doubt.or(is_malformed.then_some(Doubt::Damaged(encoding)));
        entries.push(entry(&board, value, &text));
    }
    Ok(Db { entries, doubt })
}

/// `None` for a rule that a `.db` lacks.
fn row(DbEntry { key, claim, comment, labels }: &DbEntry) -> Option<(Vec<u8>, Vec<u8>)> {
    let board = key.board()?;
    let (size, rule) = (board.size(), RULES.iter().position(|&rule| rule == board.rule())?);
    let pair = |point: Point| <[i32; 2]>::from(size.to_top(point)).map(|line| line as u8);
    let own = |color: Color| board.grid().stones().filter(move |stone| stone.1 == color).map(|stone| pair(stone.0));
    let mut stones = ByColor::from_fn(|color| own(color).map(|[y, x]| [x, y]).collect::<Vec<[u8; 2]>>());
    let lead = usize::from(board.to_move() == Color::White);
    stones.black.resize(stones.black.len().max(stones.white.len() + lead), PASS);
    stones.white.resize(stones.black.len() - lead, PASS);
    let digit = |line: u8| char::from_digit(line.into(), 36).unwrap_or('0').to_ascii_uppercase();
    let label = |(point, label): &(Point, String)| {
        let [y, x] = pair(*point).map(digit);
        format!("{x}{y}{}", label.replace(['\n', BREAK], " "))
    };
    let labels: Vec<String> = labels.iter().map(label).collect();
    let mut text = if labels.is_empty() { String::new() } else { format!("{LABELS_MARK}{}{BREAK}", labels.join("\n")) };
    text.extend(comment.iter().map(|comment| comment.replace('\n', &BREAK.to_string())));
    let [score, depth] = [claim.score, claim.depth].map(|number| number.unwrap_or(0).to_le_bytes());
    let (head, label) =
        ([rule as u8, size.side() as u8, size.side() as u8], claim.label.map_or(NO_LABEL, |label| label as u8));
    Some((
        [&head, stones.black.as_flattened(), stones.white.as_flattened()].concat(),
        [&[label][..], &score, &depth, text.as_bytes()].concat(),
    ))
}

/// The file, and how many entries it leaves out for their rule.
pub fn write_db(entries: &[DbEntry]) -> Result<(Vec<u8>, usize), Error> {
    let mut rows: Vec<(Vec<u8>, Vec<u8>)> = entries.iter().filter_map(row).collect();
    let left_out = entries.len() - rows.len();
    rows.push((vec![0; 3], [&[0; 5], CHARSET].concat()));
    rows.sort_by_cached_key(|(key, _)| (key[..3].to_vec(), key.len(), key.clone()));
    let mut bytes = (rows.len() as u32).to_le_bytes().to_vec();
    for part in rows.iter().flat_map(|(key, value)| [key, value]) {
        let too_long = |_| ErrorCode::TooLarge.because("a .db holds 64 KB of text for a position; write SGF");
        bytes.extend(u16::try_from(part.len()).map_err(too_long)?.to_le_bytes());
        bytes.extend(part);
    }
    if bytes.len() > MOST_BYTES {
        return Err(
            ErrorCode::TooLarge.because("the .db would be too large to read back; export from a later position")
        );
    }
    let mut packer = lz4_flex::frame::FrameEncoder::new(Vec::new());
    packer.write_all(&bytes)?;
    Ok((packer.finish().map_err(std::io::Error::other)?, left_out))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::game::Game;

    fn sample() -> Vec<DbEntry> {
        let entry = |moves: &str| DbEntry {
            key: Key::of(moves.parse::<Game>().unwrap().board()).0,
            claim: Claim { label: Some('w'), score: Some(-7), depth: Some(43) },
            comment: Some("two\nlines 斜".to_owned()),
            labels: vec![("c2".parse().unwrap(), "直".to_owned())],
        };
        ["h8 i9 a3", "h8 pass i9 pass a3", "h8 i9 c5 pass k7 g3"].map(entry).into()
    }

    #[test]
    fn entries_survive_their_file() {
        let (bytes, left_out) = write_db(&sample()).unwrap();
        let db = read_db(&bytes[..], None).unwrap();
        assert_eq!((db.entries, db.doubt, left_out), (sample(), None, 0));
    }

    #[test]
    fn a_key_is_the_least_image_by_x_and_then_y() {
        assert_eq!(row(&sample()[0]).unwrap().0, [0, 15, 15, 0, 2, 7, 7, 8, 8]);
    }

    #[test]
    fn damage_gives_an_error_or_entries_that_can_be_written() {
        let (packed, mut plain) = (write_db(&sample()).unwrap().0, Vec::new());
        lz4_flex::frame::FrameDecoder::new(&packed[..]).read_to_end(&mut plain).unwrap();
        let (mut rng, mut read) = (crate::player::seeded_rng(1, 0), 0);
        for source in [&plain, &packed].into_iter().cycle().take(20_000) {
            let mut bytes = source[..rng.random_range(source.len() - 1..=source.len())].to_vec();
            for _ in 0..rng.random_range(1..4) {
                let [from, to] = [(); 2].map(|()| rng.random_range(0..bytes.len()));
                bytes[to] = if rng.random_bool(0.5) { bytes[from] } else { rng.random() };
            }
            read += read_db(&bytes[..], None).map_or(0, |db| write_db(&db.entries).map(|_| 1).unwrap());
        }
        assert!((1000..19_000).contains(&read), "{read}");
    }
}
