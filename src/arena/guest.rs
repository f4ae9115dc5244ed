//! A contestant as a guest in self-play.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Contestant;
use super::player::MatchPlayer;
use super::schedule::USUAL_TOLERANCE;
use crate::game::Game;
use crate::gomocup::{Fault, Log};
use crate::player::Rng;
use crate::rules::Rule;
use crate::selfplay::{Failure, Guest, Seated};

impl Guest for Contestant {
    fn name(&self) -> &str {
        &self.name
    }

    fn description(&self, rule: Rule) -> String {
        Contestant::description(self, rule)
    }

    fn seat(&self, stop: &Arc<AtomicBool>) -> Box<dyn Seated> {
        Box::new(MatchPlayer::new(self.clone(), USUAL_TOLERANCE, stop))
    }
}

impl MatchPlayer {
    fn failure(&mut self, fault: &Fault) -> Failure {
        let (message, evidence) = self.dismiss(fault);
        let last_words = evidence.stderr.last().map(|line| format!(": {line}")).unwrap_or_default();
        Failure { reason: fault.reason(), message: message + &last_words }
    }
}

impl Seated for MatchPlayer {
    fn begin(&mut self, game: &Game) -> Result<(), Failure> {
        self.arrive(&Log::default())
            .map_err(|error| Failure { reason: Fault::Crashed.reason(), message: error.to_string() })?;
        self.start(game).map_err(|fault| self.failure(&fault))
    }

    fn play(&mut self, game: &mut Game, rng: &mut Rng) -> Result<(), Failure> {
        self.take_turn(game, rng).map(drop).map_err(|fault| self.failure(&fault))
    }
}
