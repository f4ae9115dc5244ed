//! The nodes and time that one question may use, shared by its threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::engine::Limits;

const NO_END: u64 = u64::MAX;

/// The work goes in stages, and each has an end of its own within the limits.
pub struct WorkLimit {
    stop: Option<Arc<AtomicBool>>,
    started: Instant,
    nodes: AtomicU64,
    last_node: u64,
    last_microsecond: AtomicU64,
    stage_end_node: AtomicU64,
    stage_end_microsecond: AtomicU64,
    /// The end of one try within the stage.
    try_end_node: AtomicU64,
    /// While a win is gathered, only the stage's time counts.
    is_gathering: AtomicBool,
}

impl WorkLimit {
    pub fn new(limits: Limits, stop: Option<Arc<AtomicBool>>) -> WorkLimit {
        let (last_node, last_microsecond) = (limits.nodes.unwrap_or(NO_END), limits.time.map_or(NO_END, microseconds));
        WorkLimit {
            stop,
            started: Instant::now(),
            nodes: AtomicU64::new(0),
            last_node,
            last_microsecond: AtomicU64::new(last_microsecond),
            stage_end_node: AtomicU64::new(last_node),
            stage_end_microsecond: AtomicU64::new(last_microsecond),
            try_end_node: AtomicU64::new(NO_END),
            is_gathering: AtomicBool::new(false),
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
        let end = Some(self.stage_end_microsecond.load(Relaxed)).filter(|&end| end != NO_END)?;
        Some(Duration::from_micros(end).saturating_sub(self.elapsed()))
    }

    /// What is left of the stage, divided by `parts`.
    pub fn share_left(&self, parts: u32) -> Limits {
        let end = Some(self.stage_end_node.load(Relaxed)).filter(|&end| end != NO_END);
        let nodes = end.map(|end| end.saturating_sub(self.nodes()) / u64::from(parts));
        Limits { nodes, time: self.time_left().map(|time| time / parts), ..Limits::default() }
    }

    pub fn stop(&self) -> Option<Arc<AtomicBool>> {
        self.stop.clone()
    }

    pub fn charge(&self, nodes: u64) {
        if !self.is_gathering.load(Relaxed) {
            self.nodes.fetch_add(nodes, Relaxed);
        }
    }

    /// Starts a stage that may use the whole limit divided by `parts`, if that much is left, and at most `most_nodes`.
    pub fn begin_stage(&self, parts: u64, most_nodes: u64) {
        let end = |used: u64, last: u64| match last {
            NO_END => NO_END,
            _ => used.saturating_add(last.div_ceil(parts)).min(last),
        };
        self.stage_end_node
            .store(end(self.nodes(), self.last_node).min(self.nodes().saturating_add(most_nodes)), Relaxed);
        self.stage_end_microsecond
            .store(end(microseconds(self.elapsed()), self.last_microsecond.load(Relaxed)), Relaxed);
    }

    /// Does `work` with at most `nodes` of the stage.
    pub fn try_with<T>(&self, nodes: u64, work: impl FnOnce() -> T) -> T {
        self.try_end_node.store(self.nodes().saturating_add(nodes), Relaxed);
        let result = work();
        self.try_end_node.store(NO_END, Relaxed);
        result
    }

    /// Takes a win out of the table, which no node limit or stop ends. If `is_timed`, it gets half of the time that is
    /// left, and as much again as it took is kept back, for writing the proof.
    pub fn gather<T>(&self, is_timed: bool, work: impl FnOnce() -> T) -> T {
        let (began, last) = (microseconds(self.elapsed()), self.last_microsecond.load(Relaxed));
        let is_timed = is_timed && last != NO_END;
        self.stage_end_microsecond.store(if is_timed { began.midpoint(last) } else { NO_END }, Relaxed);
        self.is_gathering.store(true, Relaxed);
        let result = work();
        self.is_gathering.store(false, Relaxed);
        if is_timed {
            self.last_microsecond.store(last.saturating_sub(microseconds(self.elapsed()) - began), Relaxed);
        }
        result
    }

    pub fn is_late(&self) -> bool {
        microseconds(self.elapsed()) >= self.stage_end_microsecond.load(Relaxed)
    }

    /// `None` once the stage, or the try within it, is over. However short the time, the first job is run.
    pub fn nodes_left(&self) -> Option<u64> {
        if self.is_gathering.load(Relaxed) {
            return (!self.is_late()).then_some(NO_END);
        }
        let is_stopped = self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed));
        let left = self.stage_end_node.load(Relaxed).min(self.try_end_node.load(Relaxed)).saturating_sub(self.nodes());
        (left > 0 && !is_stopped && (self.nodes() == 0 || !self.is_late())).then_some(left)
    }
}

fn microseconds(time: Duration) -> u64 {
    time.as_micros().try_into().unwrap_or(NO_END)
}
