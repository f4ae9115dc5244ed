//! What `move`, `undo` and `ai-move` share: read each game, change it, and write all or nothing.

use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use crate::formats::{Format, Rewrite};
use crate::game::{Record, State};
use crate::parallel::answer_in_order;
use crate::render::status;
use crate::report::OwnKeys;
use crate::{Error, ErrorCode, Game};
use serde::Serialize;
use tempfile::SpooledTempFile;

use crate::cli::console::{Console, Place, game_report_line};
use crate::cli::flags::{Browsing, Reading, Writing, usage};
use crate::cli::input::{Entry, Input, is_dash, is_read, own_keys};
use crate::cli::output::{Destination, Records};
use crate::cli::remarks::Remarks;

/// Answers wait in memory up to this size, and beyond it in a temporary file.
const MOST_HELD_BYTES: usize = 256 << 10;

/// What a step did to one game.
#[derive(Default)]
pub struct Change<Details = ()> {
    pub sentence: String,
    /// Fields to add to the state report.
    pub details: Details,
}

#[derive(Serialize)]
pub struct Report<'a, Details> {
    #[serde(flatten)]
    pub state: State<'a>,
    #[serde(flatten)]
    pub details: &'a Details,
}

impl Change {
    pub fn of(sentence: String) -> Change {
        Change { sentence, details: () }
    }

    /// The answer about a game that stands alone.
    pub fn message(&self, game: &Game, console: &Console) -> Vec<u8> {
        self.answer(game, &Place { game: 1, keys: OwnKeys::of(game.record()), ..Place::default() }, console)
    }
}

impl<Details: Serialize> Change<Details> {
    fn answer(&self, game: &Game, place: &Place, console: &Console) -> Vec<u8> {
        match console.json {
            true => game_report_line(place, &Report { state: State::of(game), details: &self.details }),
            false => format!("{} {}.\n", self.sentence, status(game)).into_bytes(),
        }
    }
}

/// The answers about a file's games, which are not true until the file is saved.
struct HeldAnswers<'a> {
    console: &'a Console,
    spool: BufWriter<SpooledTempFile>,
}

fn in_spool(error: io::Error) -> Error {
    Error::from(error).at("the temporary file that holds the answers")
}

impl<'a> HeldAnswers<'a> {
    fn new(console: &'a Console) -> HeldAnswers<'a> {
        HeldAnswers { console, spool: BufWriter::new(SpooledTempFile::new(MOST_HELD_BYTES)) }
    }

    fn hold(&mut self, change: &Change<impl Serialize>, game: &Game, place: &Place) -> Result<(), Error> {
        let is_wanted = self.console.json || !self.console.quiet;
        if is_wanted {
            self.spool.write_all(&change.answer(game, place, self.console)).map_err(in_spool)
        } else {
            Ok(())
        }
    }

    /// Gives the answers once `save` has succeeded. After any failure the file stays as it was, and none is given.
    fn give_after(mut self, save: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        if self.console.has_failed() {
            return Ok(());
        }
        self.spool.rewind().map_err(in_spool)?;
        save()?;
        let mut answers = BufReader::new(self.spool.get_mut());
        while let bytes @ [_, ..] = answers.fill_buf().map_err(in_spool)? {
            let length = bytes.len();
            self.console.write(bytes)?;
            answers.consume(length);
        }
        Ok(())
    }
}

/// The file that the step reads and rewrites, if it has one.
fn file_in_place<'a>(file: Option<&'a PathBuf>, writing: &'a Writing) -> Result<Option<&'a Path>, Error> {
    let is_stream = |path: &Path| {
        is_dash(path)
            || path.starts_with("/dev/") && !path.starts_with("/dev/shm")
            || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    };
    let inputs = file.map(std::slice::from_ref).unwrap_or_default();
    match (file.filter(|file| !is_stream(file)), &writing.output) {
        (Some(file), None) if file.is_dir() => {
            Err(usage(format!("{} is a folder; name one file, or collect the games with -o", file.display())))
        }
        (Some(file), None) => Ok(Some(file)),
        (Some(file), Some(_)) if file.is_dir() => Ok(None),
        (_, output) => Ok(output.as_deref().filter(|output| !is_dash(output) && is_read(output, inputs))),
    }
}

fn stepped<Details>(
    record: Result<Record, Error>,
    step: impl FnOnce(&mut Game) -> Result<Change<Details>, Error>,
) -> Result<(Change<Details>, Game), Error> {
    let mut game = Game::from_record(record?)?;
    Ok((step(&mut game)?, game))
}

pub fn run<Details: Serialize + Send>(
    console: &Console,
    file: Option<&PathBuf>,
    reading: &Reading,
    writing: &Writing,
    step: impl Fn(&mut Game) -> Result<Change<Details>, Error> + Sync,
) -> Result<(), Error> {
    run_concurrently(console, file, reading, writing, 1, |_, game| step(game))
}

/// The same for a slow step, which is told each game's number from 0. In a stream it takes so many games at once.
pub fn run_concurrently<Details: Serialize + Send>(
    console: &Console,
    file: Option<&PathBuf>,
    reading: &Reading,
    writing: &Writing,
    concurrency: usize,
    step: impl Fn(usize, &mut Game) -> Result<Change<Details>, Error> + Sync,
) -> Result<(), Error> {
    match file_in_place(file, writing)? {
        Some(path) => rewrite(console, path, reading, writing.format, step),
        None => copy(console, file.map(std::slice::from_ref).unwrap_or_default(), reading, writing, concurrency, step),
    }
}

fn rewrite<Details: Serialize>(
    console: &Console,
    path: &Path,
    reading: &Reading,
    format: Option<Format>,
    step: impl Fn(usize, &mut Game) -> Result<Change<Details>, Error>,
) -> Result<(), Error> {
    let mut place = Place { file: path.to_string_lossy().into_owned(), game: 1, ..Place::default() };
    let format = format.or(Format::of_path(path, Format::LOSSLESS).unwrap_or(None));
    let mut rewrite = match Rewrite::begin(path, reading.hints(), format) {
        Ok(rewrite) => rewrite,
        Err(error) => return console.fail(&error, Some(&place)),
    };
    let (mut remarks, mut answers) = (Remarks::new(console, reading), HeldAnswers::new(console));
    while let Some(record) = rewrite.read() {
        place.keys = own_keys(rewrite.reader(), &record);
        if let Ok(record) = &record {
            if let Err(error) = rewrite.reader().require_certain_text() {
                return console.fail(&error, Some(&place));
            }
            remarks.on(rewrite.reader(), record, &place);
        }
        match stepped(record, |game| step(place.game - 1, game)) {
            Ok((change, game)) => {
                rewrite.write(game.record()).map_err(|error| error.at(&place))?;
                answers.hold(&change, &game, &place)?;
            }
            Err(error) => console.fail(&error, Some(&place))?,
        }
        place.game += 1;
    }
    answers.give_after(|| rewrite.commit())
}

fn copy<Details: Serialize + Send>(
    console: &Console,
    files: &[PathBuf],
    reading: &Reading,
    writing: &Writing,
    concurrency: usize,
    step: impl Fn(usize, &mut Game) -> Result<Change<Details>, Error> + Sync,
) -> Result<(), Error> {
    let browsing = Browsing { reading: reading.clone(), ..Browsing::default() };
    let (input, to) = (Input::new(console, files, &browsing)?, Destination::new(console, writing, Format::GAMES)?);
    let (path, mut records) = (to.path.clone(), Records::copying(to, files, &browsing)?);
    let mut answers = HeldAnswers::new(console);
    let work = |(number, Entry { place, kind, record })| (place, kind, stepped(record, |game| step(number, game)));
    let mut deliver = |(place, kind, stepped): (Place, _, Result<(Change<Details>, Game), Error>)| {
        let (change, game) = match stepped {
            Ok(stepped) => stepped,
            Err(error) => return console.fail(&error, Some(&place)),
        };
        let added = match path {
            Some(_) => records.add(game.record(), kind).and_then(|()| answers.hold(&change, &game, &place)),
            None if console.json => console.write(&change.answer(&game, &place, console)),
            None => records.add(game.record(), kind),
        };
        match added {
            Err(error) if error.code() != ErrorCode::Io => console.fail(&error, Some(&place)),
            written => written,
        }
    };
    // On one thread, the answers go out when more input is waited for. On more, that wait has begun already.
    answer_in_order(concurrency, input.enumerate(), work, |done| {
        deliver(done).and_then(|()| if concurrency > 1 { console.flush() } else { Ok(()) })
    })?;
    match path {
        Some(_) => answers.give_after(|| records.finish().map(drop)),
        None => records.finish().map(drop),
    }
}
