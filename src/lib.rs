//! Gomoku and Renju: the rules, the game file and an engine.
//!
//! ```
//! use gomoku::{Color, Game, Level, Rule, Size};
//!
//! let mut game = Game::new(Size::default(), Rule::Renju);
//! game.play("h8".parse()?)?;
//! let reply = gomoku::choose_move(&game, Level::Easy, 1)?;
//! game.play(reply)?;
//! assert_eq!(game.to_move(), Some(Color::Black));
//! assert_eq!(game.to_sgf().parse::<Game>()?.moves(), game.moves());
//! # Ok::<(), gomoku::Error>(())
//! ```
//!
//! What is documented here stays compatible from release to release. The hidden modules serve the two
//! programs, and may change at any time.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod arena;
#[doc(hidden)]
pub mod board;
#[doc(hidden)]
pub mod dataset;
#[doc(hidden)]
pub mod engine;
mod error;
#[doc(hidden)]
pub mod eval;
#[doc(hidden)]
pub mod formats;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod gomocup;
#[doc(hidden)]
pub mod grade;
#[doc(hidden)]
pub mod parallel;
mod pattern;
#[doc(hidden)]
pub mod player;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod report;
mod resume;
#[doc(hidden)]
pub mod rules;
#[doc(hidden)]
pub mod selfplay;
#[doc(hidden)]
pub mod solver;
#[doc(hidden)]
pub mod store;
#[doc(hidden)]
pub mod train;

#[doc(inline)]
pub use board::{BadPoint, BadSize, Color, Move, Point, Size};
#[doc(hidden)]
pub use error::Remedy;
pub use error::{Error, ErrorCode};
#[doc(inline)]
pub use game::Game;
#[doc(inline)]
pub use player::{BadLevel, Level, choose_move};
#[doc(inline)]
pub use rules::{BadRule, Outcome, Reason, Rule};

/// The version of this crate, which reports and manifests name.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
