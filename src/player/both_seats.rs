//! An opening rule played through for both seats, for games whose players start after it.

use rand::seq::IndexedRandom;

use super::{Player, Rng};
use crate::board::Point;
use crate::error::{Error, ErrorCode};
use crate::game::Game;

/// How far from the centre each of the three stones of Pro and Long Pro is drawn.
const PRO_REACHES: [i32; 3] = [0, 2, 4];

impl Player {
    /// Takes `game` from its start to the end of its opening rule.
    pub fn open_for_both(&mut self, game: &mut Game, rng: &mut Rng) -> Result<(), Error> {
        if game.record().opening.as_ref().is_some_and(|opening| !opening.rule.swaps()) {
            // A search would lay the same stones in every game.
            return PRO_REACHES.into_iter().try_for_each(|reach| play_at_random(game, reach, rng));
        }
        while game.next().is_some() {
            let actions = self.act(game, rng).actions;
            if actions.is_empty() {
                return Err(no_room());
            }
            actions.into_iter().try_for_each(|action| game.apply(action, false))?;
        }
        Ok(())
    }
}

fn no_room() -> Error {
    ErrorCode::OpeningRule.because("no stone fits the opening rule; use a larger board")
}

fn play_at_random(game: &mut Game, reach: i32, rng: &mut Rng) -> Result<(), Error> {
    let mut allowed: Vec<Point> = game.opening_points();
    if allowed.is_empty() {
        allowed = game.board().legal_points().collect();
    }
    allowed.retain(|point| point.distance(game.size().centre()) <= reach);
    game.play((*allowed.choose(rng).ok_or_else(no_room)?).into())
}
