//! Where a subcommand's product goes. Every file that `-o` names is opened here, before the work starts.

mod guard;
mod picture;
mod records;

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::store::{self, AtomicFile};
use crate::{Error, ErrorCode, Remedy};
use guard::holds_data;
pub use guard::{is_among, is_sole_input, is_standard_output};
pub use picture::{Medium, Pictures, position};
pub use records::{Records, format_for};

use crate::cli::console::{Console, plain};
use crate::cli::flags::usage;
use crate::cli::input::is_dash;

/// The file that `-o` names, if it names one.
pub fn file_of(output: Option<&PathBuf>) -> Option<&Path> {
    output.map(PathBuf::as_path).filter(|path| !is_dash(path))
}

/// The refusal of an extension that a command cannot write. `choices` lists those that it can.
pub fn unwritable(path: &Path, choices: &str) -> Error {
    usage(format!("this cannot be written as .{}; {choices}", store::extension(path))).in_file(path)
}

pub struct Output<'a> {
    console: &'a Console,
    draft: Option<(PathBuf, AtomicFile)>,
}

impl<'a> Output<'a> {
    /// For a picture, a page or a report, which replaces another but no record or dataset unless it is forced to.
    pub fn report(console: &'a Console, path: Option<&Path>, force: bool) -> Result<Output<'a>, Error> {
        // Beginning takes the lock, so the file cannot become a record between the look and the write.
        let output = Output::data(console, path, true)?;
        match path.filter(|path| !force && holds_data(path)) {
            Some(path) => {
                let cause = "the file may hold games or a dataset, which a report would destroy";
                Err(ErrorCode::Exists.because(cause).suggest(Remedy::Replace).in_file(path))
            }
            None => Ok(output),
        }
    }

    /// For games or a dataset, which replace no file unless they are forced to. Either kind of file is replaced whole
    /// on [`Output::commit`], and no `path` means standard output.
    pub fn data(console: &'a Console, path: Option<&Path>, force: bool) -> Result<Output<'a>, Error> {
        let draft = |path: &Path| {
            AtomicFile::begin(path, force).map(|draft| (path.to_owned(), draft)).map_err(|error| error.in_file(path))
        };
        Ok(Output { console, draft: path.map(draft).transpose()? })
    }

    pub fn path(&self) -> Option<&Path> {
        self.draft.as_ref().map(|(path, _)| path.as_path())
    }

    /// Whether reports take this output's place.
    fn is_discarded(&self) -> bool {
        self.draft.is_none() && self.console.json
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match &mut self.draft {
            Some((path, draft)) => draft.write_all(bytes).map_err(|error| Error::from(error).in_file(path)),
            None if self.console.json => Ok(()),
            None => self.console.write(bytes),
        }
    }

    pub fn say(&mut self, styled: &str) -> Result<(), Error> {
        if self.draft.is_none() && !self.console.json {
            self.console.say(styled)
        } else {
            self.write(plain(styled).as_bytes())
        }
    }

    pub fn commit(self) -> Result<(), Error> {
        self.draft.map_or(Ok(()), |(path, draft)| draft.commit().map_err(|error| error.in_file(&path)))
    }
}
