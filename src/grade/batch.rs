//! Grades a stream of games. The threads are shared among the games under way, so that one game uses them as well as
//! many do.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::review::grade_first;
use super::{Checked, Settings};
use crate::parallel::stream_in_order;

/// Gives each readable game its review, and hands it on in order, without waiting for the next to arrive.
/// `tick` hears of each further move's work, and `follow_up` does further work on a graded game in the same thread.
pub fn grade_all<More: Send, Stop: Send>(
    games: impl Iterator<Item = Checked>,
    settings: &Settings,
    tick: impl Fn(usize) + Sync,
    follow_up: impl Fn(&Checked) -> More + Sync,
    mut deliver: impl FnMut(Checked, More) -> ControlFlow<Stop> + Send,
) -> ControlFlow<Stop> {
    let (under_way, is_stopped) = (AtomicUsize::new(0), AtomicBool::new(false));
    let work = |(): &mut (), mut checked: Checked| {
        let share = settings.threads.div_ceil(under_way.fetch_add(1, Relaxed) + 1);
        let (settings, mut told) = (Settings { threads: share, ..settings.clone() }, 0);
        let progress = |done: usize, _: usize| {
            tick(done.saturating_sub(told));
            told = told.max(done);
            if is_stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        checked.review =
            checked.game.as_ref().and_then(|game| grade_first(checked.legal_plies(), game, &settings, progress));
        let more = follow_up(&checked);
        under_way.fetch_sub(1, Relaxed);
        (checked, more)
    };
    stream_in_order(
        settings.threads,
        games,
        || (),
        work,
        |(checked, more)| {
            let flow = deliver(checked, more);
            is_stopped.store(flow.is_break(), Relaxed);
            flow
        },
    )
}
