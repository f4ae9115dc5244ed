//! A match: who plays whom, and from which openings. Each opening is played twice, with the players changing places.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Contestant, Forfeit, Points};
use crate::board::{Point, Size};
use crate::dataset::PositionId;
use crate::engine::{Limits, Request};
use crate::error::Error;
use crate::game::{Game, OPENING_PLIES, OpeningRule, Record};
use crate::player::{Level, Player, Settings, Start, seeded_rng};
use crate::rules::Rule;
use crate::store::short_hash;

pub(super) const USUAL_TOLERANCE: Duration = Duration::from_secs(1);
/// On the ladder, a game's opponent is chosen by the results of all but the last so many, which may still be in play.
pub(super) const LADDER_AHEAD: u64 = 8;
/// What the referee spends on a random opening, and on each step of an opening rule.
const SCREENING_NODES: u64 = 250;
const OPENING_NODES: u64 = 3_000;
const OPENING_RULE_NODES: u64 = 15_000;

#[derive(Clone, Debug)]
pub struct Match {
    /// At least two.
    pub players: Vec<Contestant>,
    pub size: Size,
    pub rule: Rule,
    /// Whether the first player meets the others, which are the numbered levels, by its results so far.
    pub is_ladder: bool,
    /// For every two players, or on the ladder in all.
    pub games: u64,
    pub seed: u64,
    /// Taken in turn. With none, each pair of games gets its own by `start`.
    pub openings: Vec<Vec<Point>>,
    pub start: Start,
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

/// A game of the schedule.
#[derive(Clone, Copy, Debug)]
pub struct Fixture {
    /// In the whole match, from 0.
    pub index: u64,
    pub round: u64,
    /// Its place among the pairings, and that one's players.
    pub pairing: usize,
    pub players: [usize; 2],
}

impl Fixture {
    /// Two rounds share an opening.
    pub fn pair(self) -> u64 {
        self.round / 2
    }
}

impl Match {
    pub fn new(players: Vec<Contestant>, size: Size, rule: Rule, games: u64, seed: u64) -> Match {
        let (openings, start, tolerance) = (Vec::new(), Start::default(), USUAL_TOLERANCE);
        Match { players, size, rule, is_ladder: false, games, seed, openings, start, max_moves: None, tolerance }
    }

    /// Who may meet. A round robin goes round these, so one that is cut short is as even as it can be.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.players.len();
        let firsts = 0..if self.is_ladder { 1 } else { count };
        firsts.flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    pub fn total_games(&self) -> u64 {
        self.games * if self.is_ladder { 1 } else { self.pairings().len() as u64 }
    }

    /// All that a resumed match must repeat. The number of games is not among it, so a match can be made longer.
    pub fn terms(&self) -> Value {
        let players: Vec<String> = self.players.iter().map(|player| player.description(self.rule)).collect();
        json!({
            "version": crate::VERSION, "players": players, "size": self.size, "rule": self.rule, "seed": self.seed,
            "openings": (!self.openings.is_empty()).then(|| short_hash(&self.openings)), "ladder": self.is_ladder,
            "opening": self.start.rule().map(OpeningRule::name), "start": self.start, "max_moves": self.max_moves,
            "tolerance": humantime::format_duration(self.tolerance).to_string(),
        })
    }

    /// Fails now if a program is missing or the start does not fit, before any file is made.
    pub fn rehearse(&self) -> Result<(), Error> {
        self.start.check(self.size, self.rule)?;
        self.players.iter().try_for_each(Contestant::require_startable)
    }

    /// The game as the players of a pair of rounds find it.
    pub(super) fn open(&self, pair: u64) -> Result<Game, Error> {
        let mut game = Game::begin(self.size, self.rule, self.start.rule(), [None, None], None)?;
        if let Some(index) = pair.checked_rem(self.openings.len() as u64) {
            return self.openings[index as usize].iter().try_for_each(|&point| game.play(point.into())).map(|()| game);
        }
        let limits = match self.start.rule() {
            Some(rule) if self.players_can_open(rule) => return Ok(game),
            Some(_) => Limits::nodes(OPENING_RULE_NODES),
            None => Limits::nodes(OPENING_NODES),
        };
        let referee = &mut Player::for_one_move(Settings { limits, ..Settings::new(Level::Full) });
        let judges = [Limits::nodes(SCREENING_NODES), limits].map(Request::new).into();
        self.start.lay(self.size, self.rule, referee, judges, &mut seeded_rng(self.seed, 3 * pair))
    }

    /// The same game between these two, by seat.
    pub(super) fn seated(&self, opened: &Game, names: [String; 2]) -> Result<Game, Error> {
        let (mut game, tree) =
            (Game::begin(self.size, self.rule, self.start.rule(), names.map(Some), None)?, &opened.record().tree);
        tree.main_line().filter_map(|node| tree.action(node)).try_for_each(|action| game.apply(action, false))?;
        if !game.moves().is_empty() {
            game.inform(OPENING_PLIES, &game.moves().len().to_string());
        }
        Ok(game)
    }

    /// Of the opening rules, the protocol knows only Swap2. Under Pro, a level would lay the same stones every time.
    fn players_can_open(&self, rule: OpeningRule) -> bool {
        rule == OpeningRule::Swap2 || (rule.swaps() && !self.players.iter().any(Contestant::is_program))
    }
}
