//! A game file that other programs may change between two of our moves.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::formats::{Format, Hints, JsonLayout, Reader, Rewrite, write_record};
use crate::game::Record;
use crate::store;
use crate::{Error, ErrorCode, Game};

use crate::cli::flags::usage;

#[derive(Clone, Debug)]
pub struct Autosave {
    pub path: PathBuf,
    /// The file as it was last read or written; `None` while there is none.
    seen: Option<Record>,
}

/// Where a game that has no file of its own is saved.
pub fn shelf() -> Autosave {
    let folder = dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("gomoku"));
    Autosave::new(folder.unwrap_or_default().join("saved-game.json"))
}

fn read(path: &Path) -> Result<Option<Record>, Error> {
    let mut reader = match std::fs::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => Reader::new(opened?, Hints::default())?,
    };
    reader.kind().rewritten_as()?;
    let (Some(record), None) = (reader.next().transpose()?, reader.next()) else {
        return Err(usage("the file holds several games; take one out with `gomoku convert --game N`"));
    };
    let advice = |_| "copy it first with `gomoku convert --encoding NAME`".to_owned();
    reader.require_certain_text().map_err(|error| error.advised(advice))?;
    Ok(Some(record))
}

impl Autosave {
    pub fn new(path: PathBuf) -> Autosave {
        Autosave { path, seen: None }
    }

    /// The first name that is free: this one, or one such as `game-2.json`.
    pub fn vacant(&self) -> Autosave {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
        let numbered = (2_u32..).map(|number| self.path.with_file_name(format!("{stem}-{number}{extensions}")));
        Autosave::new([self.path.clone()].into_iter().chain(numbered).find(|path| !path.exists()).unwrap_or_default())
    }

    /// The game in the file, if it is not the one that was last seen there.
    pub fn news(&mut self) -> Result<Option<Game>, Error> {
        let at_path = |error: Error| error.in_file(&self.path);
        let Some(stored) = read(&self.path).map_err(at_path)?.filter(|stored| Some(stored) != self.seen.as_ref())
        else {
            return Ok(None);
        };
        let game = Game::from_record(stored.clone()).map_err(at_path)?;
        self.seen = Some(stored);
        Ok(Some(game))
    }

    /// Refuses if another program has changed the file, so that its move is not lost.
    pub fn save(&mut self, game: &Game) -> Result<(), Error> {
        self.write(game).map_err(|error| error.in_file(&self.path))
    }

    fn write(&mut self, game: &Game) -> Result<(), Error> {
        if self.path.exists() {
            let mut rewrite = Rewrite::begin(&self.path, Hints::default(), None)?;
            let is_as_seen = rewrite.read().transpose()? == self.seen;
            rewrite.write(game.record())?;
            if !is_as_seen || rewrite.read().is_some() {
                return Err(ErrorCode::Exists.because("another program has changed the game; look at the board again"));
            }
            rewrite.commit()?;
        } else {
            let format = Format::of_path(&self.path, Format::LOSSLESS)?.unwrap_or(Format::Json);
            store::save(&self.path, write_record(game.record(), format, JsonLayout::KeyPerLine)?.as_bytes(), false)?;
        }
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
