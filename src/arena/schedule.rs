//! A match: every two players play each opening twice, changing places.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::player::MatchPlayer;
use super::runner::{Finished, Runner};
use super::{Contestant, Forfeit, Points};
use crate::board::{Point, Size};
use crate::dataset::PositionId;
use crate::engine::{Limits, Request};
use crate::error::Error;
use crate::game::{Game, OPENING_PLIES, OpeningRule, Record, Seat};
use crate::gomocup::{Log, Voice};
use crate::parallel::stream_in_order;
use crate::player::{Level, Player, Rng, Settings, random_opening, seeded_rng};
use crate::rules::Rule;
use crate::store::short_hash;

/// What the referee spends on a random opening, and on each step of an opening rule.
const OPENING_NODES: u64 = 3_000;
const OPENING_RULE_NODES: u64 = 15_000;

#[derive(Clone, Debug)]
pub struct Match {
    /// At least two.
    pub players: Vec<Contestant>,
    pub size: Size,
    pub rule: Rule,
    /// For every two players.
    pub games: u64,
    pub seed: u64,
    /// Taken in turn. With none and no opening rule, each pair of games gets a random balanced one.
    pub openings: Vec<Vec<Point>>,
    pub opening_rule: Option<OpeningRule>,
    pub max_moves: Option<usize>,
    pub tolerance: Duration,
}

/// All that the standings need of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameResult {
    /// For the one of its two players who is named first.
    pub points: Points,
    pub has_black: bool,
    /// Two games that end in one position, with the same colours and result, are the same game.
    pub ending: PositionId,
    pub forfeit: Option<Forfeit>,
}

#[derive(Clone, Debug)]
pub struct Played {
    pub record: Record,
    pub result: GameResult,
}

impl Match {
    /// Every two players. The games go round these, so a match that is cut short is as even as it can be.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.players.len();
        (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    pub fn total_games(&self) -> u64 {
        self.games * self.pairings().len() as u64
    }

    /// All that a resumed match must repeat. The number of games is not among it, so a match can be made longer.
    pub fn terms(&self) -> Value {
        let players: Vec<String> = self.players.iter().map(|player| player.description(self.rule)).collect();
        json!({
            "version": crate::VERSION, "players": players, "size": self.size, "rule": self.rule, "seed": self.seed,
            "openings": (!self.openings.is_empty()).then(|| short_hash(&self.openings)),
            "opening": self.opening_rule.map(OpeningRule::name), "max_moves": self.max_moves,
            "tolerance": humantime::format_duration(self.tolerance).to_string(),
        })
    }

    /// Fails now if a program cannot be started or the opening rule does not fit, before any file is made.
    pub fn rehearse(&self, stop: &Arc<AtomicBool>) -> Result<(), Error> {
        Game::begin(self.size, self.rule, self.opening_rule, [None, None], None)?;
        let mut programs = self.players.iter().filter(|player| player.is_program());
        programs.try_for_each(|player| MatchPlayer::new(player, self.tolerance, &Log::default(), stop).map(drop))
    }

    /// Plays the games after the first `kept`, and hands each to `deliver` in order, until that breaks or `stop` is set.
    pub fn play(
        &self,
        kept: u64,
        threads: usize,
        log: &Log,
        stop: &Arc<AtomicBool>,
        mut deliver: impl FnMut(Played) -> ControlFlow<Result<(), Error>> + Send,
    ) -> Result<(), Error> {
        let work = |(): &mut (), index: u64| self.game(index, log, stop);
        let flow = stream_in_order(
            threads,
            kept..self.total_games(),
            || (),
            work,
            |played| match played {
                _ if stop.load(Relaxed) => ControlFlow::Break(Ok(())),
                Ok(played) => deliver(played),
                Err(error) => ControlFlow::Break(Err(error)),
            },
        );
        flow.break_value().unwrap_or(Ok(()))
    }

    fn game(&self, index: u64, log: &Log, stop: &Arc<AtomicBool>) -> Result<Played, Error> {
        let pairings = self.pairings();
        let (round, pairing) = (index / pairings.len() as u64, pairings[(index % pairings.len() as u64) as usize]);
        // Two rounds share an opening. Each such pair has three streams of chance: the opening's and the two games'.
        let (pair, leg) = (round / 2, round % 2);
        let first_players_seat = Seat::BOTH[leg as usize];
        let seated = [first_players_seat, first_players_seat.other()].map(|seat| &self.players[pairing[seat as usize]]);
        let names = seated.map(|player| Some(player.name.clone()));
        let mut game = Game::begin(self.size, self.rule, self.opening_rule, names, None)?;
        self.open(&mut game, pair, &mut seeded_rng(self.seed, 3 * pair))?;
        if !game.moves().is_empty() {
            game.inform(OPENING_PLIES, &game.moves().len().to_string());
        }
        game.inform("round", &(round + 1).to_string());

        let log = log.tagged(&format!("game {}", index + 1));
        log.note(Voice::Referee, &format!("{} against {}", seated[0].name, seated[1].name));
        let [first, second] = seated.map(|player| MatchPlayer::new(player, self.tolerance, &log, stop));
        let runner = Runner::new(index + 1, game, [first?, second?]);
        let Finished { record, winner, ending, black, forfeit } =
            runner.run(self.max_moves, &mut seeded_rng(self.seed, 3 * pair + 1 + leg), || stop.load(Relaxed));
        if let Some(outcome) = record.result.filter(|_| !stop.load(Relaxed)) {
            forfeit.iter().for_each(|forfeit| log.note(Voice::Referee, &forfeit.message));
            log.note(Voice::Referee, &outcome.to_string());
        }
        let points = match winner {
            Some(seat) if seat == first_players_seat => Points::Win,
            Some(_) => Points::Loss,
            None => Points::Draw,
        };
        Ok(Played { record, result: GameResult { points, has_black: black == first_players_seat, ending, forfeit } })
    }

    /// Lays the stones that the players start from.
    fn open(&self, game: &mut Game, pair: u64, rng: &mut Rng) -> Result<(), Error> {
        let referee = |nodes: u64| Settings { limits: Limits::nodes(nodes), ..Settings::new(Level::Full) };
        let points = match (pair.checked_rem(self.openings.len() as u64), self.opening_rule) {
            (Some(index), _) => self.openings[index as usize].clone(),
            (None, Some(rule)) if self.players_can_open(rule) => Vec::new(),
            (None, Some(_)) => return Player::new(referee(OPENING_RULE_NODES)).open_for_both(game, rng),
            (None, None) => {
                let mut referee = Player::for_one_move(referee(OPENING_NODES));
                let request = Request::new(Limits::nodes(OPENING_NODES));
                random_opening(&mut referee.engine, self.size, self.rule, request, rng)
            }
        };
        points.into_iter().try_for_each(|point| game.play(point.into()))
    }

    /// Of the opening rules, the protocol knows only Swap2. Under Pro, a level would lay the same stones every time.
    fn players_can_open(&self, rule: OpeningRule) -> bool {
        rule == OpeningRule::Swap2 || (rule.swaps() && !self.players.iter().any(Contestant::is_program))
    }
}
