//! A contestant at the board, with its clock. It stays from one game to the next.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::Contestant;
use crate::error::Error;
use crate::game::{Action, Game};
use crate::gomocup::{Answer, Client, Clock, Evidence, Fault, Log, Terms};
use crate::player::{Player, Rng};

enum Kind {
    /// Before its first game, and a program after it has failed.
    Away,
    Level(Box<Player>),
    Program(Box<Client>),
}

pub struct MatchPlayer {
    contestant: Contestant,
    kind: Kind,
    tolerance: Duration,
    stop: Arc<AtomicBool>,
    log: Log,
    /// On its clock, and the tolerance besides.
    left: Option<Duration>,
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

impl MatchPlayer {
    pub fn new(contestant: Contestant, tolerance: Duration, stop: &Arc<AtomicBool>) -> MatchPlayer {
        MatchPlayer { contestant, kind: Kind::Away, tolerance, stop: stop.clone(), log: Log::default(), left: None }
    }

    /// Comes to a game, whose lines go to `log`.
    pub fn arrive(&mut self, log: &Log) -> Result<(), Error> {
        self.log = log.tagged(&self.contestant.name);
        self.left = self.contestant.clock.map(|clock| clock + self.tolerance);
        match &mut self.kind {
            Kind::Away if self.contestant.is_program() => self.launch()?,
            Kind::Away => self.kind = Kind::Level(Box::new(level(&self.contestant, &self.stop))),
            Kind::Level(player) => player.engine.clear(),
            Kind::Program(client) => client.write_to(self.log.clone()),
        }
        Ok(())
    }

    fn launch(&mut self) -> Result<(), Error> {
        let Contestant { command, settings, clock, .. } = &self.contestant;
        let terms =
            Terms { limits: settings.limits, threads: settings.threads, whole_game: *clock, tolerance: self.tolerance };
        // The old one ends first, since it may hold a file or a port.
        self.kind = Kind::Away;
        let client = Client::launch(command, terms, self.log.clone(), self.stop.clone());
        self.kind = Kind::Program(Box::new(client.map_err(|error| self.contestant.unstartable(error))?));
        Ok(())
    }

    /// A program that fails between two games has lost neither, and is started again.
    pub fn start(&mut self, game: &Game) -> Result<(), Fault> {
        let Kind::Program(client) = &mut self.kind else { return Ok(()) };
        let has_played = client.has_played();
        match client.start(game) {
            Err(fault) if has_played => self.launch().map_err(|_| fault).and_then(|()| self.start(game)),
            started => started,
        }
    }

    /// Plays the player's turn, and gives its score if it told one, and how long it took.
    pub fn take_turn(&mut self, game: &mut Game, rng: &mut Rng) -> Result<(Option<i32>, Duration), Fault> {
        let (asked, left) = (Instant::now(), self.left.map(|left| left.saturating_sub(self.tolerance)));
        let answer = match &mut self.kind {
            Kind::Level(player) => {
                player.settings.limits = Clock { turn: None, left }.restrict(self.contestant.settings.limits);
                let act = player.act(game, rng);
                Answer { actions: act.actions, score: act.decision.map(|decision| decision.chosen.score.units()) }
            }
            Kind::Program(client) => client.act(game, left)?,
            Kind::Away => return Err(Fault::Crashed),
        };
        let time = asked.elapsed();
        // The clock grants its tolerance once, or a player whose time is up would get it anew for every move.
        let spend = |left: Duration| Ok(left.checked_sub(time).ok_or(Fault::Late)? + self.contestant.increment);
        self.left = self.left.map(spend).transpose()?;
        if answer.actions.is_empty() {
            return Err(Fault::Illegal("no stone fits the opening rule".to_owned()));
        }
        let apply = |action: Action| game.apply(action, true).map_err(|error| Fault::Illegal(error.to_string()));
        answer.actions.into_iter().try_for_each(apply).map(|()| (answer.score, time))
    }

    /// Ends a program. Gives a sentence about the fault, and what the program left.
    pub fn dismiss(&mut self, fault: &Fault) -> (String, Evidence) {
        let message = format!("{} {fault}", self.contestant.name);
        match std::mem::replace(&mut self.kind, Kind::Away) {
            Kind::Program(mut client) => {
                let evidence = client.evidence();
                (format!("{message} ({evidence})"), evidence)
            }
            _ => (message, Evidence::default()),
        }
    }

    pub fn name(&self) -> &str {
        &self.contestant.name
    }
}
