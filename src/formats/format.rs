//! The table of all that is written: each format's name, its extensions, and what it can hold.

use std::path::Path;

use crate::error::{Error, ErrorCode};
use crate::store;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Sgf,
    Psq,
    Moves,
    Lib,
    /// A dataset.
    Rows,
    Weights,
    /// Rapfi's table of positions.
    Db,
    Certificate,
    Text,
    Svg,
    Png,
    Html,
    /// Findings as CSV.
    Sheet,
    /// Findings as lines of JSON.
    Reports,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Holds {
    WholeGames,
    /// The moves, and some of what surrounds them.
    Games,
    Data,
    /// A picture, a page or a report, which can be made again.
    View,
}

const JSON: &[&str] = &["json", "jsonl", "ndjson"];

/// In the order of [`Format`]. A `.txt` file is plain text for people: of games their moves, and else what is printed.
const TABLE: [(&str, &[&str], Holds); 15] = [
    ("json", JSON, Holds::WholeGames),
    ("sgf", &["sgf"], Holds::WholeGames),
    ("psq", &["psq"], Holds::Games),
    ("moves", &["txt", "moves"], Holds::Games),
    ("lib", &["lib"], Holds::Games),
    ("csv", &["csv"], Holds::Data),
    ("net", &["net"], Holds::Data),
    ("db", &["db"], Holds::Data),
    ("cert", &["cert"], Holds::Data),
    ("text", &["txt"], Holds::View),
    ("svg", &["svg"], Holds::View),
    ("png", &["png"], Holds::View),
    ("html", &["html", "htm"], Holds::View),
    ("csv", &["csv"], Holds::View),
    ("json", JSON, Holds::View),
];

/// The extensions of records that are read and never written.
const READ_ONLY: [&str; 7] = ["bdt", "c5", "lws", "pgn", "pos", "rif", "xml"];

/// Extensions that promise what is neither. Others, such as `.bak` or `.tmp`, promise nothing.
const FOREIGN: &str = "7z arrow avro bmp book bz2 checkpoint doc docx feather gif h5 hdf5 journal jpeg jpg lz4 md msgpack \
    npy npz ods onnx orc parquet pdf pickle pkl pt rar rec sqlite tar tfrecord tgz toml tsv webp xls xlsx xz yaml yml zip zst";

/// Whether a search of a folder takes this file.
pub fn has_record_extension(path: &Path) -> bool {
    let mut known = Format::GAMES.iter().flat_map(|format| format.extensions()).chain(&READ_ONLY);
    let extension = store::extension(path);
    known.any(|&known| known == extension) && !path.to_string_lossy().to_ascii_lowercase().ends_with(".manifest.json")
}

impl Format {
    pub const GAMES: &[Format] = &[Format::Json, Format::Sgf, Format::Psq, Format::Moves, Format::Lib];
    /// Only these can hold a game in play.
    pub const LOSSLESS: &[Format] = &[Format::Json, Format::Sgf];

    pub fn name(self) -> &'static str {
        TABLE[self as usize].0
    }

    /// The usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        TABLE[self as usize].1
    }

    pub fn is_lossless(self) -> bool {
        TABLE[self as usize].2 == Holds::WholeGames
    }

    pub fn holds_games(self) -> bool {
        matches!(TABLE[self as usize].2, Holds::WholeGames | Holds::Games)
    }

    pub fn is_view(self) -> bool {
        TABLE[self as usize].2 == Holds::View
    }

    pub fn is_binary(self) -> bool {
        matches!(self, Format::Lib | Format::Weights | Format::Db | Format::Certificate | Format::Png)
    }

    /// The first of `offered` that the extension names, or `None` if it promises nothing. A promise that none of them
    /// keeps is refused.
    pub fn of_path(path: &Path, offered: &[Format]) -> Result<Option<Format>, Error> {
        let extension = store::extension(path);
        let found = offered.iter().copied().find(|format| format.extensions().contains(&extension.as_str()));
        let mut promises = TABLE.iter().flat_map(|row| row.1).copied().chain(READ_ONLY).chain(FOREIGN.split(' '));
        if found.is_none() && promises.any(|promise| promise == extension) {
            let mut choices: Vec<&str> = offered.iter().map(|format| format.extensions()[0]).collect();
            choices.dedup();
            let cause = format!("this cannot be written as .{extension}; use .{}", choices.join(" or ."));
            return Err(ErrorCode::Usage.because(cause).in_file(path));
        }
        Ok(found)
    }
}
