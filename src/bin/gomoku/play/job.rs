//! The slow work, which runs beside the screen.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gomoku::game::Action;
use gomoku::grade::{self, Review};
use gomoku::parallel::all_cores;
use gomoku::player::{Player, Settings, chance};
use gomoku::{Game, Level};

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

impl Job {
    pub fn words(game: &Game, level: Level, seed: u64, stop: Option<Arc<AtomicBool>>) -> Vec<Action> {
        let threads = if level == Level::Max { all_cores() } else { 1 };
        let mut player = Player { stop, ..Player::for_one_move(Settings { threads, ..Settings::new(level) }) };
        player.act(game, &mut chance(seed, game.undoable() as u64)).words
    }

    /// Setting `stop` ends it soon, with an answer that is of no use.
    pub fn run(&self, seed: u64, stop: Arc<AtomicBool>) -> Answer {
        match self.task {
            Task::Move(level) => Answer::Words(Job::words(&self.game, level, seed, Some(stop))),
            Task::Hint => Answer::Words(Job::words(&self.game, Level::Full, seed, Some(stop))),
            Task::Grade => Answer::Graded(self.graded(&stop).map(Box::new)),
        }
    }

    fn graded(&self, stop: &AtomicBool) -> Option<Review> {
        let progress = |_, _| if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        grade::grade(&self.game, &grade::Settings::default(), progress)
    }
}
