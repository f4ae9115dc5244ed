//! Matches between two players, ours or other programs, and the statistics of their results.

mod bench;
mod bout;
mod contestant;
mod pairing;
mod rating;
mod seated;

pub use bench::{Bench, bench, bench_positions};
pub use contestant::{Contestant, parse_duration, parse_nodes};
pub use pairing::{Match, Played};
pub use rating::{Sprt, SprtResult, Standings, Tally};
