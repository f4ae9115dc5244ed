//! The nodes and time that one question may use, shared by its threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::engine::Limits;

const NO_END: u64 = u64::MAX;

/// The work goes in stages, and each has an end of its own within the limits.
pub struct Budget {
    limits: Limits,
    stop: Option<Arc<AtomicBool>>,
    started: Instant,
    nodes: AtomicU64,
    end_node: AtomicU64,
    end_microsecond: AtomicU64,
    is_lifted: AtomicBool,
}

impl Budget {
    pub fn new(limits: Limits, stop: Option<Arc<AtomicBool>>) -> Budget {
        Budget {
            limits,
            stop,
            started: Instant::now(),
            nodes: AtomicU64::new(0),
            end_node: AtomicU64::new(0),
            end_microsecond: AtomicU64::new(0),
            is_lifted: AtomicBool::new(false),
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// What is left of the stage's time, if it has an end.
    pub fn time_left(&self) -> Option<Duration> {
        let end =
            Some(self.end_microsecond.load(Relaxed)).filter(|&end| end != NO_END && !self.is_lifted.load(Relaxed))?;
        Some(Duration::from_micros(end).saturating_sub(self.elapsed()))
    }

    pub fn stop(&self) -> Option<Arc<AtomicBool>> {
        self.stop.clone()
    }

    pub fn charge(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Starts a stage that may use the whole budget divided by `parts`, if that much is left.
    pub fn begin_stage(&self, parts: u64) {
        let end = |used: u64, limit: u64| used.saturating_add(limit.div_ceil(parts)).min(limit);
        self.end_node.store(self.limits.nodes.map_or(NO_END, |limit| end(self.nodes(), limit)), Relaxed);
        let end_time = |limit: Duration| end(microseconds(self.elapsed()), microseconds(limit));
        self.end_microsecond.store(self.limits.time.map_or(NO_END, end_time), Relaxed);
    }

    /// Ends the stage after `nodes` more at the latest.
    pub fn cap_stage(&self, nodes: u64) {
        self.end_node.fetch_min(self.nodes().saturating_add(nodes), Relaxed);
    }

    /// Does work that nothing may end, as a win that has been found must be written out whole.
    pub fn lifted<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_lifted.store(true, Relaxed);
        let result = work();
        self.is_lifted.store(false, Relaxed);
        result
    }

    /// `None` once the stage is over.
    pub fn nodes_left(&self) -> Option<u64> {
        if self.is_lifted.load(Relaxed) {
            return Some(NO_END);
        }
        let is_stopped = self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed));
        let is_late = self.nodes() > 0 && microseconds(self.elapsed()) >= self.end_microsecond.load(Relaxed);
        let left = self.end_node.load(Relaxed).saturating_sub(self.nodes());
        (left > 0 && !is_stopped && !is_late).then_some(left)
    }
}

fn microseconds(time: Duration) -> u64 {
    time.as_micros().try_into().unwrap_or(NO_END)
}
