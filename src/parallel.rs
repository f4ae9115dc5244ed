//! Work spread over threads, with the results delivered in the order of the jobs.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};

/// Jobs that may be under way or waiting for their turn, for each thread. It bounds memory.
const BACKLOG: usize = 32;

pub const MOST_THREADS: usize = 512;

pub fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Runs `work` on every job, each thread with a state of its own, and hands the results to `deliver`. That has a thread
/// of its own, so a result is delivered even while the next job is being waited for.
pub fn stream_in_order<Job: Send, State, Output: Send, Stop: Send>(
    threads: usize,
    mut jobs: impl Iterator<Item = Job>,
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, Job) -> Output + Sync,
    mut deliver: impl FnMut(Output) -> ControlFlow<Stop> + Send,
) -> ControlFlow<Stop> {
    if threads <= 1 {
        let mut state = new_state();
        return jobs.try_for_each(|job| deliver(work(&mut state, job)));
    }
    // Each job has a channel for its result. Their receiving ends queue up in order, and that queue is the backlog.
    let (queue, waiting) = mpsc::channel::<(Job, mpsc::Sender<Output>)>();
    let (promise, promised) = mpsc::sync_channel::<mpsc::Receiver<Output>>(threads * BACKLOG);
    let (waiting, is_over) = (Mutex::new(waiting), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let (is_over, waiting, new_state, work) = (&is_over, &waiting, &new_state, &work);
        let serve = move || {
            let mut state = new_state();
            let next = || waiting.lock().ok()?.recv().ok().filter(|_| !is_over.load(Relaxed));
            while let Some((job, finish)) = next() {
                let _ = finish.send(work(&mut state, job));
            }
        };
        let delivery = scope.spawn(move || {
            // A result fails to come only if its thread has panicked, which the scope passes on.
            let flow = promised.iter().map_while(|result| result.recv().ok()).try_for_each(&mut deliver);
            is_over.store(true, Relaxed);
            flow
        });
        for (number, job) in jobs.enumerate() {
            // A thread starts with each of the first jobs, so that one job costs one.
            (number < threads).then(|| scope.spawn(serve));
            let (finish, result) = mpsc::channel();
            if promise.send(result).is_err() || queue.send((job, finish)).is_err() {
                break;
            }
        }
        drop((promise, queue));
        delivery.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The same without a state, until `deliver` first fails.
pub fn answer_in_order<Job: Send, Output: Send, Failure: Send>(
    threads: usize,
    jobs: impl Iterator<Item = Job>,
    work: impl Fn(Job) -> Output + Sync,
    mut deliver: impl FnMut(Output) -> Result<(), Failure> + Send,
) -> Result<(), Failure> {
    let note = |done: Output| deliver(done).map_or_else(ControlFlow::Break, ControlFlow::Continue);
    stream_in_order(threads, jobs, || (), |(), job| work(job), note).break_value().map_or(Ok(()), Err)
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
            let flow = stream_in_order(threads, 0_u64.., || (), |(), number| number * number, keep);
            assert_eq!(flow, ControlFlow::Break("enough"));
            assert_eq!(seen, (0..500).map(|number| number * number).collect::<Vec<u64>>());
        }
    }

    #[test]
    fn a_stream_answers_each_job_before_the_next_arrives() {
        for threads in [1, 3] {
            let (reply, replies) = mpsc::channel::<u64>();
            let jobs = std::iter::once(1).chain(replies.iter());
            let deliver = move |double: u64| match double {
                1024 => ControlFlow::Break(Ok(double)),
                _ => reply.send(double).map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue),
            };
            let flow = stream_in_order(threads, jobs, || (), |(), number| 2 * number, deliver);
            assert_eq!(flow, ControlFlow::Break(Ok(1024)));
        }
    }
}
