//! What `move`, `undo` and `ai-move` share: read each game, change it, and write all or nothing.

use std::path::{Path, PathBuf};

use gomoku::formats::{Format, Kind};
use gomoku::game::State;
use gomoku::render::status;
use gomoku::{Error, Game};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::console::{Console, report_line};
use crate::flags::{Browsing, Reading, Writing, usage};
use crate::input::{Entry, Input, is_dash};
use crate::output::{Output, Records, file_of, is_among};

/// What a step did to one game.
#[derive(Default)]
pub struct Change {
    pub sentence: String,
    /// Added to the state report.
    pub details: Map<String, Value>,
}

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    pub state: State<'a>,
    #[serde(flatten)]
    pub details: &'a Map<String, Value>,
}

impl Change {
    pub fn of(sentence: String) -> Change {
        Change { sentence, ..Change::default() }
    }

    pub fn message(&self, game: &Game, console: &Console) -> Vec<u8> {
        match console.json {
            true => report_line(&Report { state: State::of(game), details: &self.details }),
            false => format!("{} {}.\n", self.sentence, status(game)).into_bytes(),
        }
    }
}

pub fn is_lossless(format: &Format) -> bool {
    matches!(format, Format::Json | Format::Sgf)
}

pub fn require_rewritable(kind: Kind) -> Result<(), Error> {
    match kind {
        Kind::Json | Kind::Sgf => Ok(()),
        _ => Err(usage(format!(
            "a {} is never rewritten in place; write the game elsewhere, as with `convert -o game.json`",
            kind.name()
        ))),
    }
}

/// The file to write, if any, and whether it is the input.
fn destination<'a>(file: Option<&'a PathBuf>, writing: &'a Writing) -> Result<(Option<&'a Path>, bool), Error> {
    let is_stream = |path: &Path| {
        is_dash(path)
            || path.starts_with("/dev/") && !path.starts_with("/dev/shm")
            || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    };
    match (file.filter(|file| !is_stream(file)), &writing.output) {
        (Some(file), None) if file.is_dir() => {
            Err(usage(format!("{} is a folder; name one file, or collect the games with -o", file.display())))
        }
        (Some(file), None) => Ok((Some(file), true)),
        (file, output) => {
            let output = file_of(output.as_ref());
            Ok((output, output.zip(file).is_some_and(|(output, file)| is_among(output, std::slice::from_ref(file)))))
        }
    }
}

pub fn run(
    console: &Console,
    file: Option<&PathBuf>,
    reading: &Reading,
    writing: &Writing,
    mut step: impl FnMut(&mut Game) -> Result<Change, Error>,
) -> Result<(), Error> {
    let (path, in_place) = destination(file, writing)?;
    if in_place && writing.format.is_some_and(|format| !is_lossless(&format)) {
        return Err(usage("only JSON and SGF are written in place; name another file with -o"));
    }
    let browsing = Browsing { reading: reading.clone(), ..Browsing::default() };
    let mut input = Input::new(console, file.map(std::slice::from_ref).unwrap_or_default(), &browsing)?;
    let format = writing.format.or(path.and_then(Format::of_path).filter(|format| !in_place || is_lossless(format)));
    // The draft is the lock, so it is begun before the input is first read.
    let mut records = Records::new(Output::data(console, path, in_place || writing.force)?, format);
    let (mut messages, mut loose) = (Vec::new(), String::new());
    while let Some(Entry { place, kind, record }) = input.next() {
        if let Some(reader) = input.reader.as_mut().filter(|_| in_place && place.game == 1) {
            if let Err(error) = require_rewritable(reader.kind()) {
                return console.fail(&error, Some(&place));
            }
            records.is_array = reader.is_array();
            records.output.write(
                reader.take_between().trim().lines().flat_map(|line| [line, "\n"]).collect::<String>().as_bytes(),
            )?;
        }
        loose.extend(input.reader.as_mut().filter(|_| in_place).map(|reader| reader.take_between()));
        match record.and_then(Game::from_record).and_then(|mut game| Ok((step(&mut game)?, game))) {
            Ok((change, game)) => {
                records
                    .add(game.record(), kind)
                    .map_err(|error| if error.is_closed_pipe() { error } else { error.at(&place) })?;
                match path {
                    Some(_) => messages.extend(change.message(&game, console)),
                    None if console.json => console.write(&change.message(&game, console))?,
                    None => {}
                }
            }
            Err(error) => console.fail(&error, Some(&place))?,
        }
    }
    if path.is_some() && console.has_failed() {
        return Ok(());
    }
    loose.extend(input.reader.as_mut().filter(|_| in_place).map(|reader| reader.take_between()));
    // Windows cannot replace a file that is open.
    drop(input);
    records.finish(loose.trim())?;
    if console.quiet && !console.json { Ok(()) } else { console.write(&messages) }
}
