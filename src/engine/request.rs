//! What a search is asked, and what it answers.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::Score;
use crate::board::{Move, Point};

/// The search stops at the first limit that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// A node is a move made.
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub time: Option<Duration>,
    /// Under a match clock: the time worth spending on an ordinary move.
    pub usual_time: Option<Duration>,
}

impl Limits {
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    pub fn is_unlimited(self) -> bool {
        self == Limits::default()
    }

    /// Hash table bytes in proportion to the work, since a large table is slow to set up.
    pub fn table_bytes(self, threads: usize) -> usize {
        let by_time = self.time.map(|time| (time.as_micros() as u64).saturating_mul(2 * threads as u64));
        let by_depth = self.depth.map(|depth| 200 << depth.min(30));
        let nodes = [self.nodes, by_time, by_depth].into_iter().flatten().min().unwrap_or(u64::MAX);
        nodes.saturating_mul(16).clamp(16 << 10, 128 << 20) as usize
    }
}

/// Is told the best moves so far after each finished iteration, on the thread that asked for the search.
#[derive(Clone)]
pub struct Observer(pub Arc<dyn Fn(&Analysis) + Send + Sync>);

impl fmt::Debug for Observer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Observer")
    }
}

/// What a prover found out about the best move so far.
#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// They count against the search's limit.
    pub nodes: u64,
    /// The opponent's proven win after that move, played out against the toughest defence. Empty without one.
    pub refutation: Vec<Point>,
}

/// Is asked after each finished iteration, on the thread that asked for the search.
pub type Adviser<'a> = &'a mut dyn FnMut(&Analysis) -> Advice;

#[derive(Clone, Debug)]
pub struct Request {
    pub limits: Limits,
    /// How many of the best moves get a score.
    pub top: usize,
    /// If not empty, the only points to consider.
    pub only: Vec<Point>,
    /// Points to leave out.
    pub except: Vec<Point>,
    pub threads: usize,
    /// Set from another thread to get the answer now.
    pub stop: Option<Arc<AtomicBool>>,
    /// Observing a search does not change its answer.
    pub observer: Option<Observer>,
}

impl Request {
    pub fn new(limits: Limits) -> Request {
        Request { limits, top: 1, only: Vec::new(), except: Vec::new(), threads: 1, stop: None, observer: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Candidate {
    pub mv: Move,
    pub score: Score,
    /// The expected line, starting with this move.
    pub line: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    /// Best first, and never empty: with no legal point the answer is a pass.
    pub candidates: Vec<Candidate>,
    pub depth: u32,
    pub nodes: u64,
    pub time: Duration,
}

impl Analysis {
    pub fn best(&self) -> &Candidate {
        &self.candidates[0]
    }

    /// A probability for each candidate: one that scores `temperature` units less is e times less likely.
    pub fn distribution(&self, temperature: f64) -> Vec<f64> {
        let gap = |candidate: &Candidate| f64::from(self.best().score.units() - candidate.score.units());
        // Among wins or among losses the gap is in plies, and each should count.
        let weight = |candidate: &Candidate| match self.best().score.win_in() {
            Some(_) => (-gap(candidate) / 2.0).exp(),
            None => (-gap(candidate) / temperature.max(1e-9)).exp(),
        };
        let total: f64 = self.candidates.iter().map(weight).sum();
        self.candidates.iter().map(|candidate| weight(candidate) / total).collect()
    }
}
