//! The results of a match so far, by pairing and by player.

use std::collections::HashSet;

use serde::Serialize;

use super::elo::{Pentanomial, Points, rounded};
use super::ladder::Placing;
use super::ratings::{self, Rating};
use super::schedule::{Fixture, LADDER_AHEAD};
use super::{Forfeit, GameResult, Match, Sprt, Standings};
use crate::dataset::PositionId;

/// After this many repeats running, a match has no new game left to play.
const MOST_REPEATS: u64 = 100;
/// The levels of the first pairs of games on the ladder.
const FIRST_LEVELS: [usize; LADDER_AHEAD as usize / 2] = [8, 3, 13, 8];
/// How many forfeits are kept in full. The rest are only counted.
const FORFEITS_KEPT: usize = 100;

#[derive(Clone, Debug)]
pub struct CrossTable {
    names: Vec<String>,
    results: Vec<([usize; 2], Pentanomial)>,
    games: u64,
    /// On the ladder, the level for each pair of games so far decided. Otherwise empty.
    levels: Vec<usize>,
    /// The pairing, result and ending of each distinct game.
    seen: HashSet<(usize, Points, bool, PositionId)>,
    repeats_running: u64,
    forfeit_counts: Vec<u64>,
    first_forfeits: Vec<Forfeit>,
}

/// Two players' games with each other, from the side of the first.
#[derive(Clone, Debug, Serialize)]
pub struct Pairing {
    pub players: [String; 2],
    #[serde(flatten)]
    pub standings: Standings,
}

/// One player's games with all the others.
#[derive(Clone, Debug, Serialize)]
pub struct Entrant {
    pub player: String,
    /// Over the mean of all players.
    pub elo: f64,
    /// Half of the 95% interval.
    pub margin: f64,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub score: f64,
    pub forfeits: u64,
}

impl CrossTable {
    pub fn new(arranged: &Match) -> CrossTable {
        CrossTable {
            names: arranged.players.iter().map(|player| player.name.clone()).collect(),
            results: arranged.pairings().into_iter().map(|players| (players, Pentanomial::default())).collect(),
            games: 0,
            levels: if arranged.is_ladder { FIRST_LEVELS.into() } else { Vec::new() },
            seen: HashSet::new(),
            repeats_running: 0,
            forfeit_counts: vec![0; arranged.players.len()],
            first_forfeits: Vec::new(),
        }
    }

    /// On the ladder, only the next few games are known.
    pub(super) fn fixture(&self, index: u64) -> Fixture {
        let count = self.results.len() as u64;
        let (round, pairing) = match self.levels.get(index as usize / 2).or(self.levels.last()) {
            Some(level) => (index, level - 1),
            None => (index / count, (index % count) as usize),
        };
        Fixture { index, round, pairing, players: self.results[pairing].0 }
    }

    /// The first player's place on the ladder, if the match is one.
    pub fn placing(&self) -> Option<Placing> {
        (!self.levels.is_empty()).then(|| Placing::of(self.results.iter().map(|(_, results)| results)))
    }

    /// Adds the next game of the schedule.
    pub fn add(&mut self, GameResult { points, has_black, ending, forfeit }: GameResult) {
        let due = self.fixture(self.games).pairing;
        let (players, pairing) = &mut self.results[due];
        let is_distinct = self.seen.insert((due, points, has_black, ending));
        pairing.add(points, is_distinct);
        self.repeats_running = if is_distinct { 0 } else { self.repeats_running + 1 };
        self.games += 1;
        if let Some(forfeit) = forfeit {
            self.forfeit_counts[players[usize::from(points == Points::Win)]] += 1;
            self.first_forfeits.extend((self.first_forfeits.len() < FORFEITS_KEPT).then_some(forfeit));
        }
        if self.games % 2 == 1 {
            self.levels.extend(self.placing().map(|placing| placing.level));
        }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn distinct_games(&self) -> u64 {
        self.seen.len() as u64
    }

    pub fn only_repeats(&self) -> bool {
        self.repeats_running >= MOST_REPEATS
    }

    pub fn forfeits(&self) -> u64 {
        self.forfeit_counts.iter().sum()
    }

    pub fn first_forfeits(&self) -> &[Forfeit] {
        &self.first_forfeits
    }

    /// Of the first player against the second, if there are no others.
    pub fn head_to_head(&self, sprt: Option<Sprt>) -> Option<Standings> {
        if let [(_, only)] = &self.results[..] { Some(only.standings(sprt)) } else { None }
    }

    pub fn pairings(&self) -> Vec<Pairing> {
        let pairing = |(players, results): &([usize; 2], Pentanomial)| Pairing {
            players: players.map(|player| self.names[player].clone()),
            standings: results.standings(None),
        };
        self.results.iter().map(pairing).collect()
    }

    /// The wins, draws and losses of the player with this name against the other.
    pub fn between(&self, player: &str, opponent: &str) -> Option<[u64; 3]> {
        self.results.iter().find_map(|(players, results)| {
            let names = players.map(|index| self.names[index].as_str());
            let is_first = names == [player, opponent];
            let Standings { wins, draws, losses, .. } =
                (is_first || names == [opponent, player]).then(|| results.standings(None))?;
            Some(if is_first { [wins, draws, losses] } else { [losses, draws, wins] })
        })
    }

    /// The strongest first.
    pub fn entrants(&self) -> Vec<Entrant> {
        let entrant = |((player, rating), &forfeits): ((&String, Rating), &u64)| {
            let counts: Vec<[u64; 3]> = self.names.iter().filter_map(|other| self.between(player, other)).collect();
            let [wins, draws, losses] = [0, 1, 2].map(|kind| counts.iter().map(|count| count[kind]).sum::<u64>());
            let games = wins + draws + losses;
            let score = rounded((wins as f64 + draws as f64 / 2.0) / games.max(1) as f64, 1e4);
            let (elo, margin) = (rounded(rating.elo, 10.0), rounded(rating.margin, 10.0));
            Entrant { player: player.clone(), elo, margin, games, wins, draws, losses, score, forfeits }
        };
        let rated = self.names.iter().zip(ratings::fit(self.names.len(), &self.results));
        let mut entrants: Vec<Entrant> = rated.zip(&self.forfeit_counts).map(entrant).collect();
        entrants.sort_by(|one, other| other.elo.total_cmp(&one.elo));
        entrants
    }
}
