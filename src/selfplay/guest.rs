//! A player from outside the recipe's levels, such as a user's program. It chooses the moves, and the engine labels them.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::game::Game;
use crate::player::Rng;
use crate::rules::{Reason, Rule};

pub trait Guest: Debug + Send + Sync + RefUnwindSafe {
    fn name(&self) -> &str;
    /// All that decides its play, as far as that is known.
    fn description(&self, rule: Rule) -> String;
    /// One for each thread and colour.
    fn seat(&self, stop: &Arc<AtomicBool>) -> Box<dyn Seated>;
}

pub trait Seated: Send {
    fn begin(&mut self, game: &Game) -> Result<(), Failure>;
    /// Makes one move.
    fn play(&mut self, game: &mut Game, rng: &mut Rng) -> Result<(), Failure>;
}

/// What loses a guest its game.
#[derive(Clone, Debug)]
pub struct Failure {
    pub reason: Reason,
    pub message: String,
}
