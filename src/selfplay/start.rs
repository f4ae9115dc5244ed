//! How the games of a run begin.

use std::fmt;

use rand::RngExt;
use serde::{Serialize, Serializer};

use super::Recipe;
use crate::board::{Point, Size};
use crate::dataset::GameId;
use crate::engine::{Limits, Request};
use crate::error::{Error, ErrorCode};
use crate::game::{Game, OpeningRule};
use crate::player::{Chance, Player, Scatter, balanced_stones, random_opening};
use crate::rules::Rule;

/// More random stones than this hold a forced win, however they are laid.
const MOST_STONES: usize = 30;
/// From this many random stones on, no two openings of a run are likely to be the same.
const DISTINCT_STONES: usize = 5;
/// How long play is varied after any other start.
const VARIED_PLIES: usize = 8;

/// How a game of self-play begins. The stones that are laid get no rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// Random stones around any point, laid again until neither side is clearly ahead: this many, or five to eight.
    Scattered(Option<usize>),
    /// The same around a first stone in the centre.
    Centre(Option<usize>),
    /// The empty board, so that there are rows from ply 0.
    Empty,
    /// The engine opens for both players under this rule.
    Rule(OpeningRule),
}

impl Default for Start {
    fn default() -> Start {
        Start::Scattered(None)
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Start::Scattered(_) => f.write_str("scattered")?,
            Start::Centre(_) => f.write_str("centre")?,
            Start::Empty => f.write_str("empty")?,
            Start::Rule(rule) => write!(f, "{rule}")?,
        }
        self.stones().map_or(Ok(()), |stones| write!(f, ":{stones}"))
    }
}

impl Serialize for Start {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Start {
    fn stones(self) -> Option<usize> {
        if let Start::Scattered(stones) | Start::Centre(stones) = self { stones } else { None }
    }

    pub(super) fn check(self, size: Size, rule: Rule) -> Result<(), Error> {
        let most = (size.area() / 5).min(MOST_STONES);
        match self {
            Start::Rule(opening) => Game::begin(size, rule, Some(opening), [None, None], None).map(drop),
            _ if self.stones() > Some(most) => {
                Err(ErrorCode::Usage.because(format!("a {size}x{size} game can start with at most {most} stones")))
            }
            _ => Ok(()),
        }
    }
}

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
    pub(super) fn begin(&self, id: GameId, player: &mut Player, chance: &mut Chance) -> Result<Game, Error> {
        let mut game = Game::new(self.size, self.rule);
        let judge = Request::new(Limits::nodes(self.nodes.clamp(300, 50_000)));
        let points: Vec<Point> = match (id.0.saturating_sub(1).checked_rem(self.openings.len() as u64), self.start) {
            (Some(index), _) => self.openings[index as usize].clone(),
            (None, Start::Rule(opening)) => {
                game = Game::begin(self.size, self.rule, Some(opening), [None, None], None)?;
                player.open_for_both(&mut game, chance)?;
                Vec::new()
            }
            (None, Start::Empty | Start::Scattered(Some(0)) | Start::Centre(Some(0))) => Vec::new(),
            (None, Start::Scattered(None)) => random_opening(&mut player.engine, self.size, self.rule, judge, chance),
            (None, Start::Scattered(stones) | Start::Centre(stones)) => {
                let stones =
                    stones.unwrap_or_else(|| (chance.random_range(5..=8_u32) as usize).min(self.size.area() / 5));
                if let Start::Centre(_) = self.start {
                    game.play(self.size.centre().into())?;
                }
                let scatter = Scatter::even(stones - game.moves().len(), judge);
                balanced_stones(&mut player.engine, game.board(), &scatter, chance)
            }
        };
        points.into_iter().try_for_each(|point| game.play(point.into()))?;
        Ok(game)
    }
}
