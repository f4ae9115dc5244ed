//! `gomoku book grow`.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use serde::Serialize;

use super::start::Start;
use crate::analysis::Question;
use crate::arena::{parse_duration, parse_nodes};
use crate::book::{Book, Entry, Facts, IfMissing};
use crate::certificate::Builder;
use crate::cli::console::Console;
use crate::cli::flags::{Cores, Network, count_up_to};
use crate::cli::interrupt;
use crate::engine::{Engine, Limits, Request};
use crate::solver::Solver;
use crate::{Color, Error, Game, Move};

/// How many moves of each position are rated.
const MOVES: usize = 4;
/// For the search that says who is likelier to win.
const FAVOURITE_NODES: u64 = 200_000;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    start: Start,
    /// The nodes for each position [default: 500k, and no limit under --prove]
    #[arg(long, value_name = "N", value_parser = parse_nodes)]
    nodes: Option<u64>,
    /// Stop after this many new positions [default: go on until interrupted]
    #[arg(long, value_name = "P", value_parser = count_up_to(usize::MAX))]
    positions: Option<usize>,
    /// Stop after this long
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Work toward a proof that the side which is ahead wins
    #[arg(long)]
    prove: bool,
    /// The most megabytes that the prover takes
    #[arg(long, value_name = "MB", requires = "prove", value_parser = count_up_to(1 << 24), default_value_t = 2048)]
    memory: usize,
    #[command(flatten)]
    cores: Cores,
    #[command(flatten)]
    network: Network,
}

#[derive(Serialize)]
struct Report {
    added: usize,
    #[serde(flatten)]
    facts: Facts,
    best: Option<Move>,
}

impl Args {
    fn prove(
        &self,
        book: &Book,
        game: &Game,
        stop: &Arc<AtomicBool>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<(), Error> {
        let (weights, board, limits) = (&self.network.load()?, game.board(), Limits::nodes(FAVOURITE_NODES));
        let score =
            Engine::new(weights.clone(), limits.table_bytes(1)).search(board, &Request::new(limits)).best().score;
        let attacker: Color = if score.units() >= 0 { board.to_move() } else { !board.to_move() };
        let solver = &mut Solver::new(weights.clone(), self.memory.saturating_mul(1 << 20));
        solver.stop = Some(stop.clone());
        let mut builder =
            Builder { store: book, solver, weights, advice: &HashMap::new(), threads: self.cores.count(), progress };
        builder.prove(board, attacker, self.nodes.unwrap_or(u64::MAX)).map(drop)
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (given, reading) = (self.start.game(console)?, &self.start.browsing.reading);
        let book = Arc::new(Book::open(&self.start.book, IfMissing::Create)?);
        book.require_writable()?;
        let (size, rule) = book.usual_setting()?.unwrap_or_default();
        let game = given.unwrap_or(Game::new(reading.size.unwrap_or(size), reading.rule.unwrap_or(rule)));
        game.board().check(Move::Pass)?;

        let (stop, is_enough, most) =
            (interrupt::flag(), Arc::new(AtomicBool::new(false)), self.positions.unwrap_or(usize::MAX));
        let flags = [stop.clone(), is_enough.clone()];
        let finish = move || flags.iter().rev().for_each(|flag| flag.store(true, Relaxed));
        if let Some((time, finish)) = self.time.zip(Some(finish.clone())) {
            std::thread::spawn(move || {
                std::thread::sleep(time);
                finish();
            });
        }
        let bar = console.progress(self.positions.map(|most| most as u64), "positions");
        if self.prove {
            self.prove(&book, &game, &stop, &|saved| {
                bar.inc(saved as u64);
                (bar.position() >= most as u64).then(&finish);
            })?;
        } else {
            let (limits, weights) = (Limits::nodes(self.nodes.unwrap_or(Question::USUAL_NODES)), self.network.load()?);
            let question = Question {
                limits,
                top: MOVES,
                moves: Vec::new(),
                weights,
                stop: Some(stop.clone()),
                book: Some(book.clone()),
            };
            book.grow(&game, &question, self.cores.count(), most, || bar.inc(1))?;
        }
        let added = bar.position() as usize;
        bar.finish_and_clear();
        if stop.load(Relaxed) && !is_enough.load(Relaxed) {
            console.insist("Interrupted; the same command goes on from here.");
            console.raise_status(interrupt::INTERRUPTED);
        }
        let Entry { facts, moves, proof } = book.entry(&game)?;
        let rated = moves.iter().rev().filter_map(|known| Some((known.facts.win_prob?, known.mv)));
        let best = proof
            .first()
            .map(|&point| point.into())
            .or(rated.max_by(|one, other| one.0.total_cmp(&other.0)).map(|best| best.1));
        let report = Report { added, facts, best };
        console.answer(&report, || {
            let verdict = match report.facts.value().zip(best) {
                Some((value, best)) => format!("{} to move: {value}, with {best}", game.board().to_move()),
                None => "The position is not proved yet".to_owned(),
            };
            format!("New positions: {added}. {verdict}.")
        })
    }
}
