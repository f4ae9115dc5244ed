//! Gomoku and Renju: play games, grade recorded ones, and generate self-play data. The engine and its weights are built in.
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
//! # Where to start
//!
//! Each of these has an example.
//!
//! | To | Use | Which gives |
//! |---|---|---|
//! | Know what may be played | [`Game::legal_actions`], [`Game::with_opening`] | [`Action`] |
//! | Read any record | [`ReadOptions`] | [`Games`] |
//! | Rate moves, or get the computer's | [`Searcher`] | [`Search`], [`Reply`] |
//! | Prove a win, or check a proof | [`Prover`], [`Game::verify_proof`] | [`Solution`], [`Proof`], [`Flaw`] |
//! | Grade a game | [`Grader`] | [`Review`], with a [`Grade`] for each move |
//! | Generate a dataset | [`Recipe`], [`Game::rows`] | [`Row`] |
//! | Limit the work, or end it early | [`Budget`], [`Stop`] | |
//! | Handle a refusal | [`Error`] | [`ErrorCode`] |
//!
//! # Stability
//!
//! What is documented here stays compatible from release to release. A type marked `non_exhaustive` may gain fields
//! or variants. Scores, grades and self-play games change as the engine improves, and the wording of messages may.
//!
//! The default feature `cli` holds the two programs. What it adds, such as clap's `ValueEnum`, may change at any time.

#![warn(missing_docs)]
// What only the programs use is checked in the build that has them.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod analyst;
mod api;
#[cfg(feature = "cli")]
mod arena;
mod board;
#[cfg(feature = "cli")]
mod book;
mod certificate;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod dataset;
mod engine;
mod error;
mod eval;
mod formats;
mod game;
#[cfg(feature = "cli")]
mod gomocup;
mod grade;
mod named;
mod parallel;
mod pattern;
mod player;
#[cfg(feature = "cli")]
mod render;
mod report;
mod rules;
mod selfplay;
mod solver;
mod store;
#[cfg(feature = "cli")]
mod train;
#[cfg(feature = "cli")]
mod tune;
mod verifier;

pub use analysis::{Findings, RatedMove, Search};
pub use api::{Budget, Games, Grader, Prover, ReadOptions, Reply, Searcher, Stop};
pub use board::{BadPoint, BadSize, ByColor, Color, Move, Point, Size};
pub use dataset::{PositionId, Row, Source, Split};
pub(crate) use error::Remedy;
pub use error::{Error, ErrorCode};
pub use formats::{ListLayout, Notation};
pub use game::{Action, ActionKind, Choice, Game, Offers, OpeningRule, Seat};
pub use grade::{Cause, Decision, Grade, Label, Performance, Review, Story, Tag};
pub use player::{BadLevel, Level, Rung, Start, choose_move};
pub use rules::{BadRule, Outcome, Reason, Rule};
pub use selfplay::Recipe;
pub use solver::{PathStep, Progress, Proof, Solution, Status, WinKind, WinningMove};
pub use verifier::Flaw;

/// The version of this crate, which reports and manifests name.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Runs the examples of the manual's page on the library.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
