//! Work spread over threads, with the results delivered in the order of the jobs.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, mpsc};

/// Jobs that may be under way or waiting for their turn, for each thread. It bounds memory.
const BACKLOG: usize = 32;

pub const MOST_THREADS: usize = 512;

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` on every job, each thread with a state of its own, and hands the results to `deliver`.
pub fn map_in_order<Job: Send, State, Output: Send, Stop>(
    threads: usize,
    jobs: impl Iterator<Item = Job>,
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Job) -> Output + Sync,
    mut deliver: impl FnMut(Output) -> ControlFlow<Stop>,
) -> ControlFlow<Stop> {
    let mut jobs = jobs.enumerate();
    if threads <= 1 {
        let mut state = new_state();
        return jobs.try_for_each(|(_, job)| deliver(work(&mut state, job)));
    }
    let (queue, waiting) = mpsc::channel::<(usize, Job)>();
    let waiting = Mutex::new(waiting);
    let (finish, finished) = mpsc::channel::<(usize, std::thread::Result<Output>)>();
    std::thread::scope(|scope| {
        for _ in 0..threads {
            let (finish, waiting, new_state, work) = (finish.clone(), &waiting, &new_state, &work);
            scope.spawn(move || {
                let mut state = new_state();
                let next = || waiting.lock().ok()?.recv().ok();
                while let Some((number, job)) = next() {
                    let output = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&mut state, job)));
                    if finish.send((number, output)).is_err() {
                        break;
                    }
                }
            });
        }
        // Both ends are dropped on return, which is what stops the threads.
        let (queue, finished) = (queue, finished);
        let (mut early, mut sent, mut delivered) = (BTreeMap::new(), 0, 0);
        loop {
            let room = delivered + threads * BACKLOG - sent;
            sent += jobs.by_ref().take(room).filter_map(|job| queue.send(job).ok()).count();
            let Some((number, output)) = (delivered < sent).then(|| finished.recv().ok()).flatten() else {
                return ControlFlow::Continue(());
            };
            early.insert(number, output.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            while let Some(output) = early.remove(&delivered) {
                delivered += 1;
                deliver(output)?;
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_stop_on_request() {
        for threads in [1, 3] {
            let mut seen: Vec<u64> = Vec::new();
            let keep = |square: u64| {
                seen.push(square);
                if seen.len() == 500 { ControlFlow::Break("enough") } else { ControlFlow::Continue(()) }
            };
            let flow = map_in_order(threads, 0_u64.., || (), |(), number| number * number, keep);
            assert_eq!(flow, ControlFlow::Break("enough"));
            assert_eq!(seen, (0..500).map(|number| number * number).collect::<Vec<u64>>());
        }
    }
}
