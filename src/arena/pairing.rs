//! A match: each opening played twice, with the players changing places.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rand::seq::IndexedRandom;

use super::seated::Seated;
use super::{Contestant, bout};
use crate::board::{Point, Size};
use crate::engine::{Engine, Limits, Request};
use crate::error::Error;
use crate::eval::Weights;
use crate::game::{Game, OPENING_PLIES, OpeningRule, Seat};
use crate::parallel::map_in_order;
use crate::player::{Chance, chance, random_opening};
use crate::rules::Rule;

const OPENING_NODES: u64 = 3_000;

#[derive(Clone, Debug)]
pub struct Match {
    pub players: [Contestant; 2],
    pub size: Size,
    pub rule: Rule,
    pub games: u64,
    pub seed: u64,
    /// Taken in turn. With none and no opening rule, each pair gets a random balanced one.
    pub openings: Vec<Vec<Point>>,
    pub opening_rule: Option<OpeningRule>,
    pub max_moves: Option<usize>,
    pub tolerance: Duration,
}

#[derive(Clone, Debug)]
pub struct Played {
    pub game: Game,
    /// 0, 1 or 2 for the first player.
    pub half_points: usize,
    /// Who lost other than on the board, and why.
    pub forfeit: Option<String>,
}

impl Match {
    /// Fails now if a program cannot be started or the opening rule does not fit, before any file is made.
    pub fn rehearse(&self, stop: &Arc<AtomicBool>) -> Result<(), Error> {
        self.opening_rule.map_or(Ok(()), |rule| rule.check_size(self.size))?;
        let mut programs = self.players.iter().filter(|player| !player.command.is_empty());
        programs.try_for_each(|player| Seated::new(player, self.tolerance, stop).map(drop))
    }

    /// Hands each game to `deliver` in order, until that breaks or `stop` is set.
    pub fn play(
        &self,
        threads: usize,
        stop: &Arc<AtomicBool>,
        mut deliver: impl FnMut(Played) -> ControlFlow<Result<(), Error>>,
    ) -> Result<(), Error> {
        let work = |(): &mut (), index: u64| self.game(index, stop);
        let flow = map_in_order(
            threads,
            0..self.games,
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

    fn game(&self, index: u64, stop: &Arc<AtomicBool>) -> Result<Played, Error> {
        let first_seat = Seat::BOTH[index as usize % 2];
        let players = [first_seat, first_seat.other()].map(|seat| &self.players[seat as usize]);
        let mut game = Game::begin(
            self.size,
            self.rule,
            self.opening_rule,
            players.map(|player| Some(player.name.clone())),
            None,
        )?;
        for point in self.opening(&game, index / 2, &mut chance(self.seed, index / 2 * 3)) {
            game.play(point.into())?;
        }
        if !game.moves().is_empty() {
            game.inform(OPENING_PLIES, &game.moves().len().to_string());
        }
        game.inform("round", &(index + 1).to_string());
        let mut seats =
            [Seated::new(players[0], self.tolerance, stop)?, Seated::new(players[1], self.tolerance, stop)?];
        let mut chance = chance(self.seed, index / 2 * 3 + 1 + index % 2);
        let forfeit = bout::play(&mut game, &mut seats, self.max_moves, &mut chance, || stop.load(Relaxed));
        let forfeit = forfeit.map(|(seat, fault)| format!("{} {fault}", players[seat as usize].name));
        game.inform("forfeit", forfeit.as_deref().unwrap_or_default());
        let winner = game.outcome().and_then(|outcome| outcome.winner).map(|color| game.seat_of(color));
        Ok(Played { half_points: winner.map_or(1, |seat| if seat == first_seat { 2 } else { 0 }), game, forfeit })
    }

    fn opening(&self, game: &Game, pair: u64, chance: &mut Chance) -> Vec<Point> {
        match (pair.checked_rem(self.openings.len() as u64), self.opening_rule) {
            (Some(index), _) => self.openings[index as usize].clone(),
            (None, Some(rule)) if rule.swaps() => Vec::new(),
            (None, Some(_)) => restricted_stones(game.clone(), chance),
            (None, None) => {
                let limits = Limits::nodes(OPENING_NODES);
                random_opening(
                    &mut Engine::new(Weights::default(), limits.table_bytes(1)),
                    self.size,
                    self.rule,
                    Request::new(limits),
                    chance,
                )
            }
        }
    }
}

/// The protocol cannot tell a program of Pro's restrictions, so the referee lays the three stones.
fn restricted_stones(mut game: Game, chance: &mut Chance) -> Vec<Point> {
    let centre = game.size().centre();
    let stone = |reach: i32| {
        let mut allowed = game.opening_points();
        if allowed.is_empty() {
            allowed = game.board().legal_points().collect();
        }
        allowed.retain(|point| point.distance(centre) <= reach);
        allowed.choose(chance).copied().filter(|&point| game.play(point.into()).is_ok())
    };
    [0, 2, 4].into_iter().map_while(stone).collect()
}
