//! Lays the stones that a game of self-play begins with.

use super::Recipe;
use crate::dataset::GameId;
use crate::engine::{Limits, Request};
use crate::error::Error;
use crate::game::Game;
use crate::player::{Player, Rng, Start};

/// From this many random stones on, no two openings of a run are likely to be the same.
const DISTINCT_STONES: usize = 5;
/// How long play is varied after any other start.
const VARIED_PLIES: usize = 8;

impl Recipe {
    /// Whether the start has too few forms to tell games apart, so that the first moves must.
    pub(super) fn has_common_start(&self) -> bool {
        let is_scarce = self.start.stones().is_some_and(|stones| stones < DISTINCT_STONES);
        self.openings.is_empty()
            && (is_scarce || matches!(self.start, Start::Canonical | Start::Empty | Start::Rule(_)))
    }

    pub(super) fn varied_plies(&self) -> usize {
        self.varied_plies.unwrap_or(if self.has_common_start() { VARIED_PLIES } else { 0 })
    }

    /// The game as its first row finds it.
    pub(super) fn begin(&self, id: GameId, player: &mut Player, rng: &mut Rng) -> Result<Game, Error> {
        let Some(index) = id.0.saturating_sub(1).checked_rem(self.openings.len() as u64) else {
            let judge = Request::new(Limits::nodes(self.nodes.clamp(300, 50_000)));
            return self.start.lay(self.size, self.rule, player, vec![judge], rng);
        };
        let mut game = Game::new(self.size, self.rule);
        self.openings[index as usize].iter().try_for_each(|&point| game.play(point.into())).map(|()| game)
    }
}
