//! A game file that other programs may change between two of our moves.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use gomoku::formats::{Format, Hints, JsonLayout, Kind, Reader, write_record};
use gomoku::game::Record;
use gomoku::store::{self, Draft};
use gomoku::{Error, ErrorCode, Game};

use crate::flags::usage;
use crate::step::{is_lossless, require_rewritable};

#[derive(Clone, Debug)]
pub struct Keeper {
    pub path: PathBuf,
    /// The file as it was last read or written; `None` while there is none.
    seen: Option<Stored>,
}

#[derive(Clone, Debug, PartialEq)]
struct Stored {
    record: Record,
    format: Format,
    /// The text above and below the game.
    around: [String; 2],
}

/// Where a game that has no file of its own is saved.
pub fn shelf() -> Keeper {
    let folder = dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("gomoku"));
    Keeper::new(folder.unwrap_or_default().join("saved-game.json"))
}

fn read(path: &Path) -> Result<Option<Stored>, Error> {
    let mut reader = match std::fs::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => Reader::new(opened?, Hints::default())?,
    };
    require_rewritable(reader.kind())?;
    let (first, above) = (reader.next().transpose()?, reader.take_between());
    let (Some(record), None) = (first, reader.next()) else {
        return Err(usage("the file holds several games; take one out with `gomoku convert --game N`"));
    };
    let format = if reader.kind() == Kind::Sgf { Format::Sgf } else { Format::Json };
    Ok(Some(Stored { record, format, around: [above, reader.take_between()].map(|text| text.trim().to_owned()) }))
}

impl Keeper {
    pub fn new(path: PathBuf) -> Keeper {
        Keeper { path, seen: None }
    }

    /// The first name that is free: this one, or one such as `game-2.json`.
    pub fn vacant(&self) -> Keeper {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
        let numbered = (2_u32..).map(|number| self.path.with_file_name(format!("{stem}-{number}{extensions}")));
        Keeper::new([self.path.clone()].into_iter().chain(numbered).find(|path| !path.exists()).unwrap_or_default())
    }

    /// The game in the file, if it is not the one that was last seen there.
    pub fn news(&mut self) -> Result<Option<Game>, Error> {
        let at_path = |error: Error| error.at(self.path.display());
        let Some(stored) = read(&self.path).map_err(at_path)?.filter(|stored| Some(stored) != self.seen.as_ref())
        else {
            return Ok(None);
        };
        let game = Game::from_record(stored.record.clone()).map_err(at_path)?;
        self.seen = Some(stored);
        Ok(Some(game))
    }

    /// Refuses if another program has changed the file, so that its move is not lost.
    pub fn save(&mut self, game: &Game) -> Result<(), Error> {
        self.write(game).map_err(|error| error.at(self.path.display()))
    }

    fn write(&mut self, game: &Game) -> Result<(), Error> {
        let by_name = Format::of_path(&self.path).filter(|&format| format != Format::Moves).unwrap_or(Format::Json);
        let (format, [above, below]) =
            self.seen.clone().map_or((by_name, <_>::default()), |seen| (seen.format, seen.around));
        if !is_lossless(&format) {
            return Err(usage("only JSON and SGF can hold a game in play; use .json or .sgf"));
        }
        let mut draft = Draft::begin(&self.path, true)?;
        if read(&self.path)?.is_some_and(|stored| Some(&stored) != self.seen.as_ref()) {
            return Err(ErrorCode::Exists.because("another program has changed the game; look at the board again"));
        }
        let text = write_record(game.record(), format, JsonLayout::KeyPerLine)?;
        [&above, &text, &below].iter().flat_map(|part| part.lines()).try_for_each(|line| writeln!(draft, "{line}"))?;
        draft.commit()?;
        self.seen = read(&self.path)?;
        Ok(())
    }

    /// Saves in place of whatever is there.
    pub fn replace(&self, game: &Game) -> Result<(), Error> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder).map_err(|error| Error::from(error).at(folder.display()))?;
        store::save(&self.path, write_record(game.record(), Format::Json, JsonLayout::KeyPerLine)?.as_bytes(), true)
    }
}
