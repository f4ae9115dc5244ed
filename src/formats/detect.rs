//! Tells a record's format from its content.

use encoding_rs::Encoding;

use super::between::{beginning, is_comment};
use super::movetext::{count_moves, stranger, tokens_in};
use super::signatures::{bdt_parts, is_diagram_header, is_psq_header, psq_stone, starts_c5};
use super::text::MOST_LINE_BYTES;
use super::{Hints, Text, encoding_named, json, movelist, playok, table};
use crate::error::{Error, ErrorCode, Remedy};

/// The formats that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Json,
    Sgf,
    Psq,
    PlayOk,
    RenjuNet,
    Bdt,
    C5,
    Diagram,
    Moves,
    Table,
    RenLib,
    Pos,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Json => "JSON",
            Kind::Sgf => "SGF",
            Kind::Psq => "Piskvork .psq",
            Kind::PlayOk => "PlayOK text",
            Kind::RenjuNet => "RenjuNet XML",
            Kind::Bdt => "RenjuBase .bdt",
            Kind::C5 => "C5",
            Kind::Diagram => "board diagram",
            Kind::Moves => "move list",
            Kind::Table => "table",
            Kind::RenLib => "RenLib library",
            Kind::Pos => "RenLib .pos",
        }
    }
}

/// How far past a line that may be either a title or a move the search for something surer goes.
const LINES_PAST_DOUBT: usize = 200;
const MOST_TITLE_LINES: usize = 10_000;

/// The format that a line, which is the first of `tail`, is unmistakably the start of.
fn announced(tail: &str, line: &str) -> Option<Kind> {
    match line {
        _ if json::starts_here(tail) => Some(Kind::Json),
        _ if ["<?xml", "<database", "<games", "<game "].iter().any(|tag| line.starts_with(tag)) => Some(Kind::RenjuNet),
        _ if is_psq_header(line) => Some(Kind::Psq),
        _ if bdt_parts(line).is_some() => Some(Kind::Bdt),
        _ if starts_c5(line) => Some(Kind::C5),
        _ if playok::tag(line).is_some() => Some(Kind::PlayOk),
        _ if is_diagram_header(line) => Some(Kind::Diagram),
        _ => table::delimiter(line).map(|_| Kind::Table),
    }
}

/// The first line that can be no title decides. Consumes nothing, and waits for no more of a pipe than that line.
pub(super) fn detect(text: &mut Text<'_>, hints: &Hints) -> Option<Kind> {
    let (mut start, mut lines, mut doubtful_lines) = (0, 0, 0);
    while lines <= MOST_TITLE_LINES && text.rest().len() <= MOST_LINE_BYTES && doubtful_lines <= LINES_PAST_DOUBT {
        let tail = text.rest()[start..].trim_start_matches([' ', '\t', '\u{feff}', '\u{1e}']);
        let (from, end) = (text.rest().len() - tail.len(), tail.find('\n'));
        let line = beginning(&tail[..end.unwrap_or(tail.len())]).to_owned();
        let is_cut = end.is_none() && line.len() == tail.len();
        // A game of JSON or SGF needs no line end. Only the bracket of C5 or JSON cannot tell the two apart.
        if json::starts_here(tail) && tail.trim_end() != "{" {
            return Some(Kind::Json);
        } else if !is_comment(&line) && line.match_indices('(').any(|(index, _)| text.opens_tree(from + index)) {
            return Some(Kind::Sgf);
        } else if is_cut && doubtful_lines > 0 && text.is_live && line.is_empty() {
            break;
        } else if is_cut && text.more() {
            start = from;
            continue;
        }
        let tokens = tokens_in(&line, hints.notation);
        let is_game = movelist::is_game(&line, &tokens);
        // A bot that sends `[7,7]` or `null` for a game waits to be told so.
        let is_point = line.starts_with('[') && !line.contains('"') && count_moves(&tokens) == 1 && !hints.is_list();
        if lines == 0
            && (!is_game || is_point)
            && (json::is_awaited(text) || line.starts_with('{') && !starts_c5(&line))
        {
            return Some(Kind::Json);
        }
        match announced(&text.rest()[from..], &line) {
            Some(Kind::Table) => return Some(Kind::Table),
            _ if is_comment(&line) => {}
            Some(kind) => return Some(kind),
            None if psq_stone(&line).is_some() && (hints.is_named(".psq") || !hints.is_list()) => {
                return Some(Kind::Psq);
            }
            None if !is_game => doubtful_lines += usize::from(doubtful_lines > 0),
            None if count_moves(&tokens) > 1 && stranger(&tokens).is_none() && !line.contains([',', ';', '\t']) => {
                return Some(Kind::Moves);
            }
            None => doubtful_lines += 1,
        }
        let Some(end) = end else { break };
        (start, lines) = (from + end + 1, lines + 1);
    }
    (doubtful_lines > 0).then_some(Kind::Moves)
}

/// The encoding that an SGF or XML file names.
pub(super) fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&head[..head.len().min(2048)]);
    let (_, rest) = ["CA[", "encoding=\"", "encoding='"].into_iter().find_map(|key| head.split_once(key))?;
    encoding_named(rest.split([']', '"', '\'']).next()?).ok().filter(|encoding| encoding.is_ascii_compatible())
}

/// Names a file that is no text, or a format that is not read and could pass for one that is.
pub(super) fn refuse_foreign(head: &[u8], is_encoding_named: bool) -> Result<(), Error> {
    let sample = &head[..head.len().min(4096)];
    let controls = sample.iter().filter(|&&byte| byte < b' ' && !matches!(byte, 8..=b'\r' | 0x1a | 0x1b)).count();
    let may_be_wide = is_encoding_named || Encoding::for_bom(head).is_some();
    let is_number = |word: &&[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_digit);
    let lines = sample.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let numbers: Vec<&[u8]> = lines.take(3).take_while(is_number).collect();
    let refusal = |what: &str| Err(ErrorCode::Unreadable.because(format!("this is {what}")));
    match head {
        [b'P', b'K', 3, 4, ..] => refusal("a zip archive or a workbook; unpack it, or export the sheet as CSV"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => refusal("a file of Excel or Word; save it as CSV or as plain text"),
        _ if head.starts_with(b"{\\rtf") || head.starts_with(b"%PDF-") => {
            refusal("a formatted document; save it as plain text")
        }
        _ if head.get(257..262) == Some(b"ustar") && head.contains(&0) => refusal("a tar archive; unpack it"),
        [0x04, 0x22, 0x4d, 0x18, ..] => {
            refusal("LZ4 data, such as Rapfi's table of positions (.db), which holds no games; add it to a book")
        }
        _ if head.starts_with(b"SQLite format 3\0") => {
            refusal("an SQLite file, such as a book; take its games out first")
        }
        _ if matches!(numbers[..], [width, height, _] if width == height) => refusal(
            "a saved game of Yixin (.sav), which is not read; copy the position from Yixin-Board as a list of moves",
        ),
        // One byte in ten of compressed data or noise is a control character.
        _ if controls > (sample.len() / 10).min(4 + sample.len() / 25) && !may_be_wide => {
            refusal("binary data, or utf-16le text without a byte-order mark")
                .map_err(|error| error.suggest(Remedy::NameEncoding))
        }
        _ => Ok(()),
    }
}
