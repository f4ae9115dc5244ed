//! A contestant in one game, with its clock.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::Contestant;
use crate::error::{Error, ErrorCode};
use crate::game::{Action, Game};
use crate::gomocup::{Client, Clock, Fault, Terms};
use crate::player::{Chance, Player};

enum Mind {
    Ours(Box<Player>),
    Program(Client),
}

pub struct Seated<'a> {
    contestant: &'a Contestant,
    mind: Mind,
    left: Option<Duration>,
}

impl<'a> Seated<'a> {
    pub fn new(contestant: &'a Contestant, tolerance: Duration, stop: &Arc<AtomicBool>) -> Result<Seated<'a>, Error> {
        let Contestant { command, settings, clock, .. } = contestant;
        let mind = if command.is_empty() {
            let mut settings = settings.clone();
            settings.limits = Clock { turn: None, left: *clock }.restrict(settings.limits);
            let mut player = Player::new(settings);
            (player.stop, player.engine.instructions) = (Some(stop.clone()), contestant.instructions);
            for (name, value) in &contestant.tuning {
                player.engine.tuning.by_name(name).into_iter().for_each(|constant| *constant = *value);
            }
            Mind::Ours(Box::new(player))
        } else {
            let terms = Terms { limits: settings.limits, threads: settings.threads, whole_game: *clock, tolerance };
            let advice = "give a level such as hard, or the path of a Gomocup-protocol program";
            let unstartable = |error: std::io::Error| {
                ErrorCode::Io.because(format!("cannot start {:?}: {error}; {advice}", command[0]))
            };
            Mind::Program(Client::launch(command, terms, stop.clone()).map_err(unstartable)?)
        };
        Ok(Seated { contestant, mind, left: *clock })
    }

    pub fn start(&mut self, game: &Game) -> Result<(), Fault> {
        match &mut self.mind {
            Mind::Ours(_) => Ok(()),
            Mind::Program(client) => client.start(game),
        }
    }

    pub fn act(&mut self, game: &Game, chance: &mut Chance) -> Result<Vec<Action>, Fault> {
        let asked = Instant::now();
        let words = match &mut self.mind {
            Mind::Ours(player) => {
                player.settings.limits =
                    Clock { turn: None, left: self.left }.restrict(self.contestant.settings.limits);
                player.act(game, chance).words
            }
            Mind::Program(client) => client.act(game, self.left)?,
        };
        self.left = self.left.map(|left| left.saturating_sub(asked.elapsed()));
        Ok(words)
    }
}
