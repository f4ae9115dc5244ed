//! Verdicts on recorded games, a grade for each move and decision, and what many games say of their players.

mod annotate;
mod batch;
mod checked;
mod decision;
mod explain;
mod hindsight;
mod judge;
mod mark;
#[cfg(feature = "cli")]
mod pages;
mod plan;
mod players;
mod puzzles;
mod review;
mod settings;
mod sheet;
mod story;
mod words;

pub use annotate::{Lines, annotated};
pub use batch::grade_all;
pub use checked::{Checked, is_same_name};
pub use decision::Decision;
pub use mark::{Grade, Label, Tag, Thresholds};
#[cfg(feature = "cli")]
pub use pages::{page_of_game, page_of_players, page_of_puzzle};
pub use players::{Errors, Occurrence, Profile, Repeat, Roster, Standing};
pub use puzzles::Puzzle;
pub use review::{Performance, Review, grade};
pub use settings::Settings;
pub use sheet::{Subject, game_row, move_rows, player_row};
pub use story::{Cause, Story};
