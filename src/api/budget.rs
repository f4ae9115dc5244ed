//! What a search, a proof or a grading may use, and how it is stopped.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::analyst::BookStore;
use crate::engine::Limits;
use crate::error::Error;
use crate::eval::Weights;
use crate::parallel::MOST_THREADS;

/// Ends work early, from any thread or from a progress callback. Clones share one signal, which stays raised.
///
/// ```
/// use gomoku::{Budget, Game, Searcher, Stop};
///
/// let (game, stop): (Game, Stop) = ("h8 i9".parse()?, Stop::new());
/// let searcher = Searcher::new(Budget::new().nodes(u64::MAX).stop(&stop));
/// let thinking = std::thread::spawn(move || searcher.search(&game, |_| {}));
/// stop.raise();
/// println!("So far: {}", thinking.join().unwrap()?.chosen.turn);
/// # Ok::<(), gomoku::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A signal that is not raised.
    pub fn new() -> Stop {
        Stop::default()
    }

    /// Ends all work under this signal. A search or a proof answers with what it has, and a grading with an error.
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Stop::raise`] has been called.
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Shares a flag that exists already, such as one that a signal handler sets.
impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Stop {
        Stop(flag)
    }
}

/// What a [`Searcher`](crate::Searcher), [`Prover`](crate::Prover) or [`Grader`](crate::Grader) may use.
///
/// Work ends at the first limit that it meets. With none, each has a usual number of nodes, which its `new` names.
/// On one thread and with no limit of time, one version of this crate always gives the same answer.
///
/// ```
/// use std::time::Duration;
///
/// use gomoku::{Budget, Searcher};
///
/// let budget = Budget::new().nodes(200).time(Duration::from_secs(5));
/// let found = Searcher::new(budget).search(&"h8 i9".parse()?, |_| {})?;
/// assert!(found.nodes < 1000);
/// # Ok::<(), gomoku::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    pub(super) limits: Limits,
    pub(super) threads: usize,
    pub(super) weights: Weights,
    pub(super) stop: Option<Stop>,
    pub(crate) book: Option<Arc<dyn BookStore>>,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget { limits: Limits::default(), threads: 1, weights: Weights::default(), stop: None, book: None }
    }
}

impl Budget {
    /// The usual nodes, on one thread, with the built-in network.
    pub fn new() -> Budget {
        Budget::default()
    }

    /// Limits the nodes. A node is a move made, and the count may run a little over. `u64::MAX` works until stopped.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Budget {
        Budget { limits: Limits { nodes: Some(nodes.max(1)), ..self.limits }, ..self }
    }

    /// Limits the time.
    #[must_use]
    pub fn time(self, time: Duration) -> Budget {
        Budget { limits: Limits { time: Some(time), ..self.limits }, ..self }
    }

    /// Limits the depth of the engine's searches, in plies. The prover knows no depth.
    #[must_use]
    pub fn depth(self, plies: u32) -> Budget {
        Budget { limits: Limits { depth: Some(plies.max(1)), ..self.limits }, ..self }
    }

    /// Works on this many threads, but on at least 1 and at most 512.
    #[must_use]
    pub fn threads(self, threads: usize) -> Budget {
        Budget { threads: threads.clamp(1, MOST_THREADS), ..self }
    }

    /// Ends the work when `stop` is raised.
    #[must_use]
    pub fn stop(self, stop: &Stop) -> Budget {
        Budget { stop: Some(stop.clone()), ..self }
    }

    /// Uses the network in a file that `gomoku train` wrote, in place of the built-in one.
    ///
    /// # Errors
    /// If the file cannot be read, or holds no whole network.
    pub fn weights(self, path: impl AsRef<Path>) -> Result<Budget, Error> {
        Ok(Budget { weights: Weights::load(path.as_ref())?, ..self })
    }

    pub(super) fn stop_flag(&self) -> Option<Arc<AtomicBool>> {
        self.stop.as_ref().map(|stop| stop.0.clone())
    }
}
