//! `gomoku bench`.

use std::path::PathBuf;

use crate::Error;
use crate::arena::{Bench, bench, bench_positions};
use crate::engine::{Limits, Request};
use crate::eval::Instructions;
use crate::parallel::MOST_THREADS;
use serde::Serialize;

use crate::cli::console::Console;
use crate::cli::flags::{Browsing, LimitFlags, Network, count_up_to};
use crate::cli::input::Input;

const USUAL_DEPTH: u32 = 14;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Search the last position of each game here, in place of the built-in ones
    file: Option<PathBuf>,
    /// Search each position to this depth [default: 14, with no other limit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    #[command(flatten)]
    budget: LimitFlags,
    /// Search on this many threads
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_up_to(MOST_THREADS))]
    threads: usize,
    /// Use the scalar twin of the vector code
    #[arg(long)]
    scalar: bool,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    browsing: Browsing,
}

#[derive(Debug, Serialize)]
struct Report {
    positions: usize,
    depth: Option<u32>,
    nodes: u64,
    time_ms: u128,
    nodes_per_second: u64,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        let mut boards = if self.file.is_some() { Vec::new() } else { bench_positions() };
        if self.file.is_some() {
            Input::new(console, self.file.as_slice(), &self.browsing)?
                .each_game(|_, _, game| game.require_open().map(|()| boards.push(game.board().clone())))?;
        }
        let depth = self.depth.or(self.budget.limits().is_unlimited().then_some(USUAL_DEPTH));
        let request = Request { threads: self.threads, ..Request::new(Limits { depth, ..self.budget.limits() }) };
        let instructions = if self.scalar { Instructions::Scalar } else { Instructions::Vector };
        let Bench { positions, nodes, time } = bench(&boards, &request, &self.network.load()?, instructions);
        let (speed, millis) = ((nodes as f64 / time.as_secs_f64().max(1e-9)) as u64, time.as_millis());
        let report = Report { positions, depth, nodes, time_ms: millis, nodes_per_second: speed };
        console.answer(&report, || format!("{positions} positions, {nodes} nodes, {millis} ms, {speed} nodes a second"))
    }
}
