//! `gomoku solve`.

mod text;
mod verify;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::arena::parse_duration;
use crate::book::IfMissing;
use crate::formats::Format;
use crate::game::Record;
use crate::parallel::{MOST_THREADS, all_cores, answer_in_order};
use crate::solver::{Shortfall, Solver};
use crate::{Error, ErrorCode, Game, Progress, Proof, Prover, Solution, Status, Stop, WinKind};
use text::Question;

use crate::cli::console::{Console, glyphs};
use crate::cli::flags::{BookFlag, Browsing, LimitFlags, Network, Writing, count_up_to, offering, usage};
use crate::cli::input::{Entry, Input};
use crate::cli::interrupt::{self, INTERRUPTED};
use crate::cli::output::{Destination, Records, position};

const MOST_MEGABYTES: usize = 1 << 24;
/// What a page costs: in memory, and in time as a multiple of unfolding its tree. A small one is always written.
const PAGE_BYTES_PER_MOVE: usize = 250;
const PAGE_SLOWDOWN: u32 = 40;
const SMALL_PAGE_MOVES: usize = 10_000;
/// What a node may add to the prover's table, with room to spare.
const BYTES_PER_NODE: u64 = 128;
/// Those that hold a set-up and variations.
const FORMATS: &[Format] = &[Format::Json, Format::Sgf, Format::Html];

#[derive(Debug, clap::Args)]
#[command(mut_args = offering(FORMATS, "Write the whole proof to a .sgf, .json or .html file; - is standard output"))]
pub struct Args {
    /// The game file [default: standard input]
    file: Option<PathBuf>,
    /// Take the position after this many moves [default: the last; with --verify, the first]
    #[arg(long, value_name = "PLY")]
    at: Option<usize>,
    /// The kind of win [default: a VCF, and failing that a VCT]
    #[arg(long, ignore_case = true)]
    kind: Option<WinKind>,
    /// Ask whether the move just played wins, and not whether the side to move does
    #[arg(long)]
    last_move: bool,
    /// List every first move that wins, and say whether the list is complete
    #[arg(long, conflicts_with = "last_move")]
    all: bool,
    #[command(flatten)]
    budget: LimitFlags,
    /// Stop at the first win, and look for no shorter one
    #[arg(long)]
    first: bool,
    /// How many threads to use [default: all cores under --time alone, else 1]
    #[arg(long, value_name = "N", value_parser = count_up_to(MOST_THREADS))]
    threads: Option<usize>,
    /// The most megabytes that the search and the proof take; the search drops what it can find again
    #[arg(long, value_name = "MB", value_parser = count_up_to(MOST_MEGABYTES), default_value_t = Solver::USUAL_MEMORY >> 20)]
    memory: usize,
    /// Print how far the search is on standard error, this often
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    progress: Option<Duration>,
    /// Number the line and show it on the board, as is done anyway in a terminal
    #[arg(long)]
    board: bool,
    /// Draw with plain ASCII, as is done anyway outside a UTF-8 locale
    #[arg(long)]
    ascii: bool,
    #[command(flatten)]
    writing: Writing,
    /// Check the file as a proof, by the plain rules and with no search
    #[arg(long, conflicts_with_all = ["kind", "nodes", "time", "first", "last_move", "all", "output", "format", "weights", "book"])]
    verify: bool,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    browsing: Browsing,
}

impl Args {
    /// The game up to the position that is asked about.
    fn position(&self, record: Record) -> Result<Game, Error> {
        let game = position(record, self.at)?;
        if self.last_move && game.moves().last().and_then(|mv| mv.point()).is_none() {
            return Err(usage("no stone was just played there; choose a move with --at, or leave out --last-move"));
        }
        // With --at, a resignation or a loss on time leaves a position that is worth asking about.
        match if self.at.is_some() { game.board().outcome() } else { game.outcome() } {
            Some(outcome) if !self.last_move => {
                Err(ErrorCode::GameOver.because(format!("the game is over ({outcome}); choose a position with --at")))
            }
            _ => Ok(game),
        }
    }

    fn prover(&self, budget: crate::Budget) -> Prover {
        let is_timed = self.budget.time.is_some() && self.budget.nodes.is_none();
        let threads = self.threads.unwrap_or_else(|| if is_timed { all_cores() } else { 1 });
        let mut prover = Prover::new(budget.threads(threads)).memory(self.bytes());
        if let Some(kind) = self.kind {
            prover = prover.kind(kind);
        }
        if self.first {
            prover = prover.first_win();
        }
        if self.all {
            prover = prover.all();
        }
        if self.last_move { prover.last_move() } else { prover }
    }

    /// How many positions of a stream are solved at once: as many as their nodes cannot fill the memory with.
    fn concurrency(&self) -> usize {
        let is_alone =
            self.threads.is_some() || self.budget.time.is_some() || self.progress.is_some() || self.wants_proof();
        let fitting = self.budget.nodes.filter(|_| !is_alone).map(|nodes| self.bytes() as u64 / BYTES_PER_NODE / nodes);
        fitting.map_or(1, |fitting| all_cores().min(fitting as usize).max(1))
    }

    fn bytes(&self) -> usize {
        self.memory.saturating_mul(1 << 20)
    }

    /// The prover leaves room for writing a record. A page is verified first, which may not fit in what is left.
    fn game_of(&self, proof: &Proof, format: Format, started: Instant) -> Result<Game, Error> {
        let unfolding = Instant::now();
        let game = proof.to_game()?;
        let moves = game.record().tree.node_count();
        if format == Format::Html && moves > SMALL_PAGE_MOVES {
            if moves * PAGE_BYTES_PER_MOVE > self.bytes() {
                return Err(Shortfall::Memory.into());
            }
            if self.budget.time.is_some_and(|time| started.elapsed() + unfolding.elapsed() * PAGE_SLOWDOWN > time) {
                return Err(Shortfall::Time.into());
            }
        }
        Ok(game)
    }

    fn wants_proof(&self) -> bool {
        self.writing.output.is_some() || self.writing.format.is_some()
    }

    fn search(&self, console: &Console, prover: &Prover, game: &Game) -> Result<(Solution, Option<Proof>), Error> {
        let (mut spinner, mut last_line) = (None, Duration::ZERO);
        let observe = |progress: &Progress| match self.progress {
            Some(period) if progress.time.saturating_sub(last_line) >= period => {
                last_line = progress.time;
                console.note(&text::progress_line(progress));
            }
            Some(_) => {}
            None if self.concurrency() > 1 => {}
            None => {
                let spinner = spinner.get_or_insert_with(|| console.progress(None, "nodes"));
                spinner.set_message(text::progress_message(progress));
                spinner.set_position(progress.nodes);
            }
        };
        let found = match self.wants_proof() {
            true => prover.prove(game, observe),
            false => prover.solve(game, observe).map(|solution| (solution, None)),
        };
        spinner.inspect(|spinner| spinner.finish_and_clear());
        found
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let mut input = Input::new(console, self.file.as_slice(), &self.browsing)?;
        if self.verify {
            return input.each_game(|place, _, game| verify::run(console, place, &game, self.at.unwrap_or(0)));
        }
        let (mut budget, opened) = (self.budget.with(&self.network)?, self.book.open(IfMissing::Create)?);
        budget.book = opened.for_analyst();
        let to = Destination::new(console, &self.writing, FORMATS)?.made_from(self.file.as_slice());
        let (path, format) = (to.path.clone(), to.format);
        let mut proofs = self.wants_proof().then(|| Records::open(to)).transpose()?;
        let is_stopped = AtomicBool::new(false);
        let solve = |Entry { place, kind, record }| {
            let solved = record.and_then(|record| self.position(record)).and_then(|game| {
                let (stop, started) = (Stop::from(interrupt::flag()), Instant::now());
                let found = self.search(console, &self.prover(budget.clone().stop(&stop)), &game)?;
                Ok((game, found, stop, started))
            });
            (place, kind, solved)
        };
        let entries = std::iter::from_fn(|| (!is_stopped.load(Relaxed)).then(|| input.next())?);
        answer_in_order(self.concurrency(), entries, solve, |(place, kind, solved)| {
            let (game, (solution, proof), stop, started) = match opened.unless_failed(Ok(solved))? {
                _ if is_stopped.load(Relaxed) => return Ok(()),
                Ok(solved) => solved,
                Err(error) => return console.fail(&error, Some(&place)).and_then(|()| console.flush()),
            };
            let question = Question::of(&game, self.last_move);
            console.answer_game(&place, &solution, || {
                let mut text = text::verdict(&solution, &question, stop.is_raised());
                if self.board || console.is_terminal {
                    text = text::with_board(text, &solution, &question.board, glyphs(self.ascii));
                }
                text + &text::first_moves(&solution, stop.is_raised())
            })?;
            if proofs.is_some() && proof.is_none() && solution.status == Status::Win {
                let cause = "the win is a book's, and the search did not find its tree again; raise --nodes, or use \
                             `gomoku book export`";
                console.complain(&ErrorCode::TooLarge.because(cause), Some(&place));
            }
            match proofs
                .as_mut()
                .zip(proof)
                .map(|(proofs, proof)| proofs.add_game(&place, kind, &self.game_of(&proof, format, started)?))
            {
                Some(Err(error)) if error.code() == ErrorCode::TooLarge => console.complain(&error, Some(&place)),
                written => written.unwrap_or(Ok(()))?,
            }
            if stop.is_raised() {
                console.raise_status(INTERRUPTED);
                is_stopped.store(true, Relaxed);
            }
            console.flush()
        })?;
        if let (Some(0), Some(path)) = (proofs.map(Records::finish).transpose()?, path) {
            console.note(&format!("{} was not written, since there is no proof to put in it", path.display()));
        }
        Ok(())
    }
}
