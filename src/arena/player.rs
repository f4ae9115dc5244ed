//! A contestant in one game, with its clock.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::Contestant;
use crate::error::{Error, ErrorCode};
use crate::game::Game;
use crate::gomocup::{Answer, Client, Clock, Evidence, Fault, Log, Terms};
use crate::player::{Player, Rng};

enum Kind {
    Level(Box<Player>),
    Program(Box<Client>),
}

pub struct MatchPlayer<'a> {
    contestant: &'a Contestant,
    kind: Kind,
    tolerance: Duration,
    used: Duration,
}

fn level(contestant: &Contestant, stop: &Arc<AtomicBool>) -> Player {
    let mut settings = contestant.settings.clone();
    settings.limits = Clock { turn: None, left: contestant.clock }.restrict(settings.limits);
    let mut player = Player::new(settings);
    (player.stop, player.engine.instructions) = (Some(stop.clone()), contestant.instructions);
    for (name, value) in &contestant.tuning {
        player.engine.tuning.by_name(name).into_iter().for_each(|constant| *constant = *value);
    }
    player
}

impl<'a> MatchPlayer<'a> {
    pub fn new(
        contestant: &'a Contestant,
        tolerance: Duration,
        log: &Log,
        stop: &Arc<AtomicBool>,
    ) -> Result<MatchPlayer<'a>, Error> {
        let Contestant { name, command, settings, clock, .. } = contestant;
        let kind = if contestant.is_program() {
            let terms = Terms { limits: settings.limits, threads: settings.threads, whole_game: *clock, tolerance };
            let advice = "give a level such as hard, or the path of a Gomocup-protocol program";
            let unstartable = |error: std::io::Error| {
                ErrorCode::Io.because(format!("cannot start {:?}: {error}; {advice}", command[0]))
            };
            let client = Client::launch(command, terms, log.tagged(name), stop.clone()).map_err(unstartable)?;
            Kind::Program(Box::new(client))
        } else {
            Kind::Level(Box::new(level(contestant, stop)))
        };
        Ok(MatchPlayer { contestant, kind, tolerance, used: Duration::ZERO })
    }

    pub fn name(&self) -> &str {
        &self.contestant.name
    }

    pub fn start(&mut self, game: &Game) -> Result<(), Fault> {
        match &mut self.kind {
            Kind::Level(_) => Ok(()),
            Kind::Program(client) => client.start(game),
        }
    }

    /// The player's turn, and how long it took.
    pub fn act(&mut self, game: &Game, rng: &mut Rng) -> Result<(Answer, Duration), Fault> {
        let (asked, clock) = (Instant::now(), self.contestant.clock);
        let left = clock.map(|clock| clock.saturating_sub(self.used));
        let answer = match &mut self.kind {
            Kind::Level(player) => {
                player.settings.limits = Clock { turn: None, left }.restrict(self.contestant.settings.limits);
                let act = player.act(game, rng);
                Answer { actions: act.actions, score: act.decision.map(|decision| decision.chosen.score.units()) }
            }
            Kind::Program(client) => client.act(game, left)?,
        };
        let time = asked.elapsed();
        self.used += time;
        // The match clock grants its tolerance once, or a player whose time is up would get it anew for every move.
        if clock.is_some_and(|clock| self.used > clock + self.tolerance) {
            return Err(Fault::Late);
        }
        Ok((answer, time))
    }

    /// Ends a program, and gives what it left.
    pub fn evidence(&mut self) -> Option<Evidence> {
        match &mut self.kind {
            Kind::Level(_) => None,
            Kind::Program(client) => Some(client.evidence()),
        }
    }
}
