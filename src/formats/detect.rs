//! Tells a record's format from its content.

use std::path::Path;

use super::{c5, diagram, json, movelist, playok, psq, sgf};

/// The formats that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Json,
    Sgf,
    Psq,
    PlayOk,
    RenjuNet,
    C5,
    Diagram,
    Moves,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Json => "JSON",
            Kind::Sgf => "SGF",
            Kind::Psq => "Piskvork .psq",
            Kind::PlayOk => "PlayOK text",
            Kind::RenjuNet => "RenjuNet XML",
            Kind::C5 => "C5",
            Kind::Diagram => "board diagram",
            Kind::Moves => "move list",
        }
    }
}

/// The first line that is unmistakable decides. Bare moves count only if there is none, since a title can look like one.
pub(super) fn detect(head: &str) -> Option<Kind> {
    let starts = std::iter::once(0).chain(head.match_indices('\n').map(|(index, _)| index + 1));
    let tails = || {
        starts
            .clone()
            .map(|start| head[start..].trim_start_matches([' ', '\t', '\u{feff}']))
            .filter(|tail| !tail.starts_with('\n'))
    };
    let line_of = |tail: &'_ str| tail.find('\n').unwrap_or(tail.len());
    let unmistakable = |tail: &str| match &tail[..line_of(tail)] {
        _ if json::starts_here(tail) => Some(Kind::Json),
        line if line.match_indices('(').any(|(index, _)| sgf::starts_here(&tail[index..])) => Some(Kind::Sgf),
        line if line.starts_with("<?xml") || line.starts_with("<database") => Some(Kind::RenjuNet),
        line if psq::is_header(line) => Some(Kind::Psq),
        line if c5::is_start(line) => Some(Kind::C5),
        line if playok::tag(line).is_some() => Some(Kind::PlayOk),
        line if diagram::is_header(line) => Some(Kind::Diagram),
        _ => None,
    };
    let bare = |tail: &str| match &tail[..line_of(tail)] {
        line if psq::stone(line).is_some() => Some(Kind::Psq),
        line if movelist::is_game(line) => Some(Kind::Moves),
        _ => None,
    };
    tails().take(200).find_map(unmistakable).or_else(|| tails().take(200).find_map(bare))
}

/// Whether a search of a folder takes this file. `.lib` and `.pos` are taken so that they are named, not passed over.
pub fn has_record_extension(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let extension = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map_or("", |(_, extension)| extension);
    let known =
        ["json", "jsonl", "ndjson", "sgf", "psq", "txt", "pgn", "rif", "xml", "lws", "moves", "c5", "pos", "lib"];
    known.contains(&extension) && !name.ends_with(".manifest.json")
}
