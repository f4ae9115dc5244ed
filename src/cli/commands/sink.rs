//! Where a long run writes, by `-o`, `--resume` and `--force`.

use std::fs::OpenOptions;
use std::path::Path;

use crate::Error;
use crate::resume::{Existing, Sink};

use crate::cli::flags::usage;

/// No `path` means standard output.
pub fn sink(path: Option<&Path>, resume: bool, force: bool) -> Result<Sink, Error> {
    let existing = match (resume, force) {
        (true, _) => Existing::Resume,
        (false, true) => Existing::Replace,
        (false, false) => Existing::Refuse,
    };
    match path {
        Some(path) if path.is_file() || !path.exists() => Ok(Sink::File(path.to_owned(), existing)),
        _ if resume => Err(usage("only a file can be resumed; name it with -o")),
        Some(device) => match OpenOptions::new().write(true).open(device) {
            Ok(device) => Ok(Sink::Stream(Box::new(device))),
            Err(error) => Err(Error::from(error).in_file(device)),
        },
        None => Ok(Sink::Stream(Box::new(std::io::stdout()))),
    }
}
