//! The one error that crosses the library's boundary: a stable code, where it arose, its cause and the ways out.

mod code;
mod remedy;

use std::fmt::{self, Write};
use std::io;
use std::path::{Path, PathBuf};

pub use code::ErrorCode;
pub use remedy::Remedy;

use crate::board::{BadPoint, Point};
use crate::rules::Illegal;

/// A refusal. Its text names the cause and the way out, and its methods give the same facts to a program.
///
/// ```
/// use gomoku::{ErrorCode, Game};
///
/// let mut game: Game = "h8 i9".parse()?;
/// let error = game.play("h8".parse()?).unwrap_err();
/// assert_eq!((error.code(), error.point()), (ErrorCode::Occupied, Some("h8".parse()?)));
/// # Ok::<(), gomoku::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Facts>);

/// Boxed, so that a `Result` is no larger for being able to fail.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Facts {
    code: ErrorCode,
    /// The places, outermost first, and then the cause.
    text: String,
    file: Option<PathBuf>,
    line: Option<usize>,
    ply: Option<usize>,
    point: Option<Point>,
    io_kind: Option<io::ErrorKind>,
    remedies: Vec<Remedy>,
}

impl ErrorCode {
    pub(crate) fn because(self, cause: impl Into<String>) -> Error {
        let (text, remedies) = (cause.into(), Vec::new());
        Error(Box::new(Facts {
            code: self,
            text,
            file: None,
            line: None,
            ply: None,
            point: None,
            io_kind: None,
            remedies,
        }))
    }
}

impl Error {
    /// The kind of refusal.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// The file that could not be read or written, where the library opened it.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line of the input that is at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// The move of a record that is at fault, from 1.
    pub fn ply(&self) -> Option<usize> {
        self.0.ply
    }

    /// The point that is occupied or forbidden.
    pub fn point(&self) -> Option<Point> {
        self.0.point
    }

    /// What the system said, if the code is [`ErrorCode::Io`].
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }
}

impl Error {
    /// Puts `place` before the message. A file, a line and a move have methods that also keep them as data.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Error {
        self.0.text = format!("{place}: {}", self.0.text);
        self
    }

    /// Names the file, unless it is named already.
    pub(crate) fn in_file(mut self, path: &Path) -> Error {
        if self.0.file.replace(path.to_owned()).is_some_and(|named| named == path) {
            self
        } else {
            self.at(path.display())
        }
    }

    pub(crate) fn at_line(mut self, line: usize) -> Error {
        self.0.line = Some(line);
        self.at(format_args!("line {line}"))
    }

    pub(crate) fn at_move(mut self, ply: usize) -> Error {
        self.0.ply = Some(ply);
        self.at(format_args!("move {ply}"))
    }

    pub(crate) fn on_point(mut self, point: Point) -> Error {
        self.0.point = Some(point);
        self
    }

    pub(crate) fn suggest(mut self, remedy: Remedy) -> Error {
        self.0.remedies.push(remedy);
        self
    }

    /// For a caller to whom the usual ways out are not open.
    pub(crate) fn without_remedies(mut self) -> Error {
        self.0.remedies.clear();
        self
    }

    /// The same error, with its remedies put into the words of a program.
    pub(crate) fn advised(mut self, word: impl Fn(Remedy) -> String) -> Error {
        for remedy in std::mem::take(&mut self.0.remedies) {
            let _ = write!(self.0.text, "; {}", word(remedy));
        }
        self
    }

    /// Whether the reader of the output has gone, which is no failure.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.0.io_kind == Some(io::ErrorKind::BrokenPipe)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.text)?;
        self.0.remedies.iter().try_for_each(|remedy| write!(f, "; {remedy}"))
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Error {
        // One of ours may have travelled through `Read` or `Write`.
        let cause = match cause.downcast::<Error>() {
            Ok(error) => return error,
            Err(cause) => cause,
        };
        let advice = match cause.kind() {
            io::ErrorKind::NotFound => "; check the path",
            io::ErrorKind::PermissionDenied => "; check the permissions of the file and its folder",
            io::ErrorKind::StorageFull => "; free some space and try again",
            _ => "",
        };
        let mut error = ErrorCode::Io.because(format!("{cause}{advice}"));
        error.0.io_kind = Some(cause.kind());
        error
    }
}

impl From<Illegal> for Error {
    fn from(illegal: Illegal) -> Error {
        let cause = illegal.to_string();
        match illegal {
            Illegal::OffBoard(..) => ErrorCode::OffBoard.because(cause),
            Illegal::Occupied(point, _) => ErrorCode::Occupied.because(cause).on_point(point),
            Illegal::Forbidden(point, _) => {
                ErrorCode::Forbidden.because(cause).on_point(point).suggest(Remedy::AllowFoul)
            }
            Illegal::GameOver(_) => ErrorCode::GameOver.because(cause),
        }
    }
}

impl From<BadPoint> for Error {
    fn from(bad: BadPoint) -> Error {
        ErrorCode::BadPoint.because(bad.to_string())
    }
}
