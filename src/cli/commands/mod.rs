//! A file for each subcommand: its flags, and how it turns them into calls on the library.

pub mod ai_move;
pub mod analyze;
pub mod bench;
pub mod book;
pub mod check;
pub mod convert;
pub mod manual;
pub mod matches;
pub mod new;
pub mod play_move;
pub mod replay;
pub mod selfplay;
pub mod show;
pub mod solve;
pub mod train;
pub mod tune;
pub mod undo;
