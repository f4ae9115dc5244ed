//! Matches between our levels and other programs, and the statistics of their results.

mod bench;
mod contestant;
mod cross_table;
mod elo;
mod fitting;
mod guest;
mod ladder;
mod player;
mod playing;
mod ratings;
mod runner;
mod schedule;

pub use bench::{Bench, bench, bench_positions};
pub use contestant::{Allowance, Contestant, parse_duration, parse_nodes};
pub use cross_table::{CrossTable, Entrant, Pairing};
pub use elo::{Points, Sprt, Standings};
pub use fitting::Fitting;
pub use ladder::{Placing, rating_of};
pub use runner::Forfeit;
pub use schedule::{GameResult, Match, Played};
