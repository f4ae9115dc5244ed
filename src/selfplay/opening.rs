//! Lays the stones that a game of self-play begins with.

use rand::RngExt;

use super::{Recipe, Start};
use crate::board::Point;
use crate::dataset::GameId;
use crate::engine::{Limits, Request};
use crate::error::Error;
use crate::game::Game;
use crate::player::{Player, Rng, Scatter, balanced_stones, random_opening};

/// From this many random stones on, no two openings of a run are likely to be the same.
const DISTINCT_STONES: usize = 5;
/// How long play is varied after any other start.
const VARIED_PLIES: usize = 8;

impl Recipe {
    /// Whether the start has too few forms to tell games apart, so that the first moves must.
    pub(super) fn has_common_start(&self) -> bool {
        let is_scarce = self.start.stones().is_some_and(|stones| stones < DISTINCT_STONES);
        self.openings.is_empty() && (is_scarce || matches!(self.start, Start::Empty | Start::Rule(_)))
    }

    pub(super) fn varied_plies(&self) -> usize {
        self.varied_plies.unwrap_or(if self.has_common_start() { VARIED_PLIES } else { 0 })
    }

    /// The game as its first row finds it.
    pub(super) fn begin(&self, id: GameId, player: &mut Player, rng: &mut Rng) -> Result<Game, Error> {
        let mut game = Game::new(self.size, self.rule);
        let judge = Request::new(Limits::nodes(self.nodes.clamp(300, 50_000)));
        let points: Vec<Point> = match (id.0.saturating_sub(1).checked_rem(self.openings.len() as u64), self.start) {
            (Some(index), _) => self.openings[index as usize].clone(),
            (None, Start::Rule(opening)) => {
                game = Game::begin(self.size, self.rule, Some(opening), [None, None], None)?;
                player.open_for_both(&mut game, rng)?;
                Vec::new()
            }
            (None, Start::Empty | Start::Scattered(Some(0)) | Start::Centre(Some(0))) => Vec::new(),
            (None, Start::Scattered(None)) => random_opening(&mut player.engine, self.size, self.rule, judge, rng),
            (None, Start::Scattered(stones) | Start::Centre(stones)) => {
                let stones = stones.unwrap_or_else(|| (rng.random_range(5..=8_u32) as usize).min(self.size.area() / 5));
                if let Start::Centre(_) = self.start {
                    game.play(self.size.centre().into())?;
                }
                let scatter = Scatter::even(stones - game.moves().len(), judge);
                balanced_stones(&mut player.engine, game.board(), &scatter, rng)
            }
        };
        points.into_iter().try_for_each(|point| game.play(point.into()))?;
        Ok(game)
    }
}
