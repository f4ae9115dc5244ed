//! The one error that crosses the library's boundary: a stable code and a message for people.

use std::io;

use serde::{Serialize, Serializer};

use crate::board::BadPoint;
use crate::rules::Illegal;

/// What went wrong, in a form that a program can match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCode {
    /// The point is not on the board.
    OffBoard,
    /// The point holds a stone.
    Occupied,
    /// Renju forbids the point to Black.
    Forbidden,
    /// The game has ended.
    GameOver,
    /// It is the other colour's turn.
    OutOfTurn,
    /// Fewer moves were played than are to be taken back.
    NothingToUndo,
    /// Every take-back has been used.
    UndoLimit,
    /// The opening rule asks for something else.
    OpeningRule,
    /// The record's result contradicts its moves.
    WrongResult,
    /// The text is not a point.
    BadPoint,
    /// The request makes no sense as given.
    Usage,
    /// The input is damaged, or is not what was expected.
    Unreadable,
    /// The input is past a stated limit.
    TooLarge,
    /// The output would replace a file.
    Exists,
    /// The system could not read or write.
    Io,
}

impl ErrorCode {
    /// The name used in reports.
    pub const fn name(self) -> &'static str {
        match self {
            ErrorCode::OffBoard => "off-board",
            ErrorCode::Occupied => "occupied",
            ErrorCode::Forbidden => "forbidden",
            ErrorCode::GameOver => "game-over",
            ErrorCode::OutOfTurn => "out-of-turn",
            ErrorCode::NothingToUndo => "nothing-to-undo",
            ErrorCode::UndoLimit => "undo-limit",
            ErrorCode::OpeningRule => "opening-rule",
            ErrorCode::WrongResult => "wrong-result",
            ErrorCode::BadPoint => "bad-point",
            ErrorCode::Usage => "usage",
            ErrorCode::Unreadable => "unreadable",
            ErrorCode::TooLarge => "too-large",
            ErrorCode::Exists => "exists",
            ErrorCode::Io => "io",
        }
    }

    #[doc(hidden)]
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), is_closed_pipe: false }
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A refusal. Its text names the cause and the way out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    code: ErrorCode,
    message: String,
    is_closed_pipe: bool,
}

impl Error {
    /// The kind of refusal.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// Puts `place`, such as a file or a line, before the message.
    #[doc(hidden)]
    pub fn at(self, place: impl std::fmt::Display) -> Error {
        Error { message: format!("{place}: {}", self.message), ..self }
    }

    /// Whether the reader of the output has gone, which is no failure.
    #[doc(hidden)]
    pub fn is_closed_pipe(&self) -> bool {
        self.is_closed_pipe
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Error {
        let advice = match error.kind() {
            io::ErrorKind::NotFound => "; check the path",
            io::ErrorKind::PermissionDenied => "; check the permissions of the file and its folder",
            io::ErrorKind::StorageFull => "; free some space and try again",
            _ => "",
        };
        let is_closed_pipe = error.kind() == io::ErrorKind::BrokenPipe;
        Error { code: ErrorCode::Io, message: format!("{error}{advice}"), is_closed_pipe }
    }
}

impl From<Illegal> for Error {
    fn from(illegal: Illegal) -> Error {
        let code = match illegal {
            Illegal::OffBoard(..) => ErrorCode::OffBoard,
            Illegal::Occupied(..) => ErrorCode::Occupied,
            Illegal::Forbidden(..) => ErrorCode::Forbidden,
            Illegal::GameOver(_) => ErrorCode::GameOver,
        };
        code.because(illegal.to_string())
    }
}

impl From<BadPoint> for Error {
    fn from(bad: BadPoint) -> Error {
        ErrorCode::BadPoint.because(bad.to_string())
    }
}
