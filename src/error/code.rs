//! The kinds of refusal, by the names that reports give them.

use serde::{Serialize, Serializer};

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
    /// The caller stopped work that has no partial answer.
    Stopped,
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
            ErrorCode::Stopped => "stopped",
        }
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
