//! One stage of the work: the threads, and how they divide their jobs between up to three searches.
//!
//! The main search follows the network. Beside it runs an iterative deepening that ignores the network and
//! tries every threat, so that a short win is found whatever the policy thinks of it. Where quiet moves are
//! allowed, a search for a VCT runs too, since it goes much deeper. All share the wins that they prove.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::time::Duration;

use super::horizon::Horizon;
use super::node::Value;
use super::progress::Progress;
use super::searcher::Searcher;

const TIME_BETWEEN_REPORTS: Duration = Duration::from_millis(200);
/// After this many jobs of a thread, a few seconds' worth, the main search gets most of the work.
const EARLY_JOBS: u64 = 600;
/// After this many, it gets all.
const JOBS_WITH_SIDE_SEARCHES: u64 = 10_000;
const MOST_DEEPENING: u8 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Search {
    Main,
    Deepening,
    Vct,
}

const EARLY_ROTATION: [Search; 6] =
    [Search::Vct, Search::Deepening, Search::Vct, Search::Main, Search::Deepening, Search::Vct];
const LATE_ROTATION: [Search; 6] =
    [Search::Vct, Search::Main, Search::Main, Search::Main, Search::Deepening, Search::Main];

struct Stage {
    horizon: Horizon,
    /// The depth that the iterative deepening has reached.
    attacks: AtomicU8,
    has_no_vct: AtomicBool,
    result: OnceLock<Value>,
}

impl Stage {
    fn search_of(&self, job: u64) -> Search {
        let horizon = self.horizon;
        let rotation = if job < EARLY_JOBS { EARLY_ROTATION } else { LATE_ROTATION };
        match rotation[job as usize % rotation.len()] {
            _ if job >= JOBS_WITH_SIDE_SEARCHES || horizon.is_fours_only() || self.has_no_vct.load(Relaxed) => {
                Search::Main
            }
            Search::Deepening if self.attacks.load(Relaxed) <= MOST_DEEPENING => Search::Deepening,
            Search::Vct if horizon.allows_quiet_moves() && horizon.is_unbounded() => Search::Vct,
            _ => Search::Main,
        }
    }

    /// Runs the job with this number. Returns whether the stage goes on.
    fn advance(&self, searcher: &mut Searcher<'_>, job: u64) -> bool {
        let (search, attacks) = (self.search_of(job), self.attacks.load(Relaxed));
        let horizon = match search {
            Search::Main => self.horizon,
            Search::Deepening => self.horizon.without_quiet_moves().within_attacks(attacks),
            Search::Vct => self.horizon.without_quiet_moves(),
        };
        let Some(value) = searcher.run_job(horizon) else { return false };
        match search {
            _ if !value.is_solved() => {}
            Search::Deepening if !value.is_proven() => drop(self.attacks.fetch_max(attacks + 1, Relaxed)),
            Search::Vct if !value.is_proven() => self.has_no_vct.store(true, Relaxed),
            _ => drop(self.result.set(value)),
        }
        self.result.get().is_none()
    }
}

pub struct Driver<'a> {
    pub searcher: Searcher<'a>,
    /// The length of the best win so far, for the observer.
    pub win_in: Option<usize>,
    threads: usize,
    observer: &'a mut dyn FnMut(&Progress),
    last_report: Duration,
}

impl<'a> Driver<'a> {
    pub fn new(searcher: Searcher<'a>, threads: usize, observer: &'a mut dyn FnMut(&Progress)) -> Driver<'a> {
        Driver { searcher, win_in: None, threads, observer, last_report: Duration::ZERO }
    }

    /// Searches the position until it is solved. `None` if the stage's budget ends first.
    pub fn run_stage(&mut self, horizon: Horizon) -> Option<Value> {
        let stage =
            &Stage { horizon, attacks: AtomicU8::new(1), has_no_vct: AtomicBool::new(false), result: OnceLock::new() };
        let (shared, path) = (self.searcher.shared, &self.searcher.position.turns().to_vec());
        // Most questions are answered by the first job, sooner than a thread would start.
        if stage.advance(&mut self.searcher, 0) {
            std::thread::scope(|scope| {
                let help = move || {
                    let mut helper = Searcher::new(shared);
                    path.iter().for_each(|turn| helper.make(turn.cell));
                    (2..).take_while(|&job| stage.advance(&mut helper, job)).for_each(drop);
                };
                // A helper that the system will not start is not missed.
                (1..self.threads).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, help)));
                let mut job: u64 = 1;
                while stage.advance(&mut self.searcher, job) {
                    job += 1;
                    if shared.limit.elapsed() >= self.last_report + TIME_BETWEEN_REPORTS {
                        self.last_report = shared.limit.elapsed();
                        (self.observer)(&self.searcher.progress(horizon, self.win_in));
                    }
                }
            });
        }
        stage.result.get().copied()
    }
}
