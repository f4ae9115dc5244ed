//! The kinds of refusal, by the names that reports give them.

use crate::named::named;

named! {
    /// What went wrong, in a form that a program can match on.
    #[non_exhaustive]
    pub enum ErrorCode {
        /// The point is not on the board.
        OffBoard = "off-board",
        /// The point holds a stone.
        Occupied = "occupied",
        /// Renju forbids the point to Black.
        Forbidden = "forbidden",
        /// The game has ended.
        GameOver = "game-over",
        /// It is the other colour's turn.
        OutOfTurn = "out-of-turn",
        /// Fewer moves were played than are to be taken back.
        NothingToUndo = "nothing-to-undo",
        /// Every take-back has been used.
        UndoLimit = "undo-limit",
        /// The opening rule asks for something else.
        OpeningRule = "opening-rule",
        /// The record's result contradicts its moves.
        WrongResult = "wrong-result",
        /// The text is not a point.
        BadPoint = "bad-point",
        /// The request makes no sense as given.
        Usage = "usage",
        /// The input is damaged, or is not what was expected.
        Unreadable = "unreadable",
        /// The input is past a stated limit.
        TooLarge = "too-large",
        /// The output would replace a file.
        Exists = "exists",
        /// The system could not read or write.
        Io = "io",
        /// The caller stopped work that has no partial answer.
        Stopped = "stopped",
    }
}
