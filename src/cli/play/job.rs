//! The slow work, which runs beside the screen.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::cli::flags::OpenBook;
use crate::parallel::all_cores;
use crate::player::seeded_rng;
use crate::{Action, Budget, Game, Grader, Level, Review, Searcher, Stop};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Move(Level),
    Hint,
    Grade,
}

/// Equal jobs give equal answers, so an answer holds for as long as its job is still wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    pub task: Task,
    pub game: Game,
}

#[derive(Debug)]
pub enum Answer {
    Words(Vec<Action>),
    /// `None` if it was stopped.
    Graded(Option<Box<Review>>),
}

/// What the computer brings to every job.
#[derive(Clone, Debug, Default)]
pub struct JobContext {
    pub seed: u64,
    pub book: OpenBook,
}

impl Job {
    pub fn words(game: &Game, level: Level, context: &JobContext, stop: Option<Arc<AtomicBool>>) -> Vec<Action> {
        let threads = if level == Level::Max { all_cores() } else { 1 };
        let mut budget = Budget::new().threads(threads).stop(&stop.map(Stop::from).unwrap_or_default());
        budget.book = context.book.for_player();
        let reply = Searcher::new(budget).reply_by(game, level, &mut seeded_rng(context.seed, game.undoable() as u64));
        reply.map(|reply| reply.actions).unwrap_or_default()
    }

    /// The analyst's best move or decision. Stones that are laid together must be level as a whole, so the computer lays them.
    pub fn hint(game: &Game, context: &JobContext, stop: Option<Arc<AtomicBool>>) -> Vec<Action> {
        if game.opening_state().is_some_and(|state| state.next().is_some() && state.stones_due() > 1) {
            return Job::words(game, Level::Full, context, stop);
        }
        let found = Searcher::new(Budget::new().stop(&stop.map(Stop::from).unwrap_or_default())).analyze(game);
        found.iter().flat_map(|found| &found.candidates).map(|best| best.turn).collect()
    }

    /// Setting `stop` ends it soon, with an answer that is of no use.
    pub fn run(&self, context: &JobContext, stop: Arc<AtomicBool>) -> Answer {
        match self.task {
            Task::Move(level) => Answer::Words(Job::words(&self.game, level, context, Some(stop))),
            Task::Hint => Answer::Words(Job::hint(&self.game, context, Some(stop))),
            Task::Grade => Answer::Graded(self.graded(&stop.into()).map(Box::new)),
        }
    }

    fn graded(&self, stop: &Stop) -> Option<Review> {
        Grader::new(Budget::new().threads(all_cores()).stop(stop)).grade(&self.game, |_, _| {}).ok()
    }
}
