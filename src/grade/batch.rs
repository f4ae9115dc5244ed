//! Grades a stream of games, each with an analyst of its own.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::checked::Checked;
use super::puzzles::{Puzzle, puzzles};
use super::review::grade_first;
use super::settings::Settings;
use crate::dataset::PositionId;
use crate::parallel::stream_in_order;

/// Gives each readable game its review, and hands it on in order, without waiting for the next to arrive.
/// `tick` hears of each further move's work. A position is a puzzle only in the first game that has it, however turned.
pub fn grade_all<Stop: Send>(
    games: impl Iterator<Item = Checked>,
    settings: &Settings,
    wants_puzzles: bool,
    tick: impl Fn(usize) + Sync,
    mut deliver: impl FnMut(Checked, Vec<Puzzle>) -> ControlFlow<Stop> + Send,
) -> ControlFlow<Stop> {
    let (is_stopped, mut set) = (AtomicBool::new(false), HashSet::new());
    let work = |(): &mut (), mut checked: Checked| {
        let mut told = 0;
        let progress = |done: usize, _: usize| {
            tick(done.saturating_sub(told));
            told = told.max(done);
            if is_stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let graded =
            checked.game.as_ref().and_then(|game| grade_first(checked.legal_plies(), game, settings, progress));
        let Some((review, mut hindsight)) = graded else { return (checked, Vec::new()) };
        let found = if wants_puzzles { puzzles(&checked, &review.grades, &mut hindsight) } else { Vec::new() };
        checked.review = Some(review);
        (checked, found)
    };
    let hand_on = |(checked, mut found): (Checked, Vec<Puzzle>)| {
        found.retain(|puzzle| set.insert((puzzle.board.rule().name(), PositionId::of(&puzzle.board))));
        let flow = deliver(checked, found);
        is_stopped.store(flow.is_break(), Relaxed);
        flow
    };
    stream_in_order(settings.threads, games, || (), work, hand_on)
}
