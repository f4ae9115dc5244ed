//! How the games of a run begin.

use std::fmt;

use rand::RngExt;
use rand::seq::IteratorRandom;
use serde::{Serialize, Serializer};

use super::{Player, Rng, Scatter, balanced_stones, random_opening};
use crate::board::{Point, Size};
use crate::engine::{Engine, Request, Score};
use crate::error::{Error, ErrorCode};
use crate::game::{Game, OpeningRule, RenjuOpening};
use crate::rules::{Board, Rule};

/// More random stones than this hold a forced win, however they are laid.
const MOST_STONES: usize = 30;
/// A canonical opening's fourth stone is drawn from this many of the network's best, and its fifth from this many.
const CANONICAL_CHOICES: [usize; 2] = [20, 14];

/// How a game of self-play or of a match begins. The stones that are laid get no rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// Random stones around any point, laid again until neither side is clearly ahead: this many, or five to eight.
    Scattered(Option<usize>),
    /// The same around a first stone in the centre.
    Centre(Option<usize>),
    /// One of Renju's 26 openings, with a fourth and a fifth stone that players might try, level or not.
    Canonical,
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
            Start::Canonical => f.write_str("canonical")?,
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
    pub(crate) fn stones(self) -> Option<usize> {
        if let Start::Scattered(stones) | Start::Centre(stones) = self { stones } else { None }
    }

    pub(crate) fn rule(self) -> Option<OpeningRule> {
        if let Start::Rule(rule) = self { Some(rule) } else { None }
    }

    /// The game as its players find it. `judges` say whether random stones are level.
    pub(crate) fn lay(
        self,
        size: Size,
        rule: Rule,
        player: &mut Player,
        judges: Vec<Request>,
        rng: &mut Rng,
    ) -> Result<Game, Error> {
        let mut game = Game::begin(size, rule, self.rule(), [None, None], None)?;
        let points: Vec<Point> = match self {
            Start::Rule(_) => return player.open_for_both(&mut game, rng).map(|()| game),
            Start::Empty | Start::Scattered(Some(0)) | Start::Centre(Some(0)) => Vec::new(),
            Start::Canonical => canonical_opening(&mut player.engine, game.board(), rng),
            Start::Scattered(None) => random_opening(&mut player.engine, size, rule, judges, rng),
            Start::Scattered(stones) | Start::Centre(stones) => {
                let stones = stones.unwrap_or_else(|| (rng.random_range(5..=8_u32) as usize).min(size.area() / 5));
                if let Start::Centre(_) = self {
                    game.play(size.centre().into())?;
                }
                let scatter = Scatter::even(stones - game.moves().len(), judges);
                balanced_stones(&mut player.engine, game.board(), &scatter, rng)
            }
        };
        points.into_iter().try_for_each(|point| game.play(point.into())).map(|()| game)
    }

    pub(crate) fn check(self, size: Size, rule: Rule) -> Result<(), Error> {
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

fn canonical_opening(engine: &mut Engine, empty: &Board, rng: &mut Rng) -> Vec<Point> {
    let mut stones: Vec<Point> =
        RenjuOpening::all().choose(rng).iter().flat_map(|it| it.stones(empty.size())).collect();
    for choices in CANONICAL_CHOICES {
        let mut board = empty.clone();
        stones.retain(|&point| board.play(point.into()).is_ok());
        let points: Vec<Point> = board.legal_points().collect();
        let mut rated: Vec<(Score, Point)> = engine.shallow_scores(&board, &points).into_iter().zip(points).collect();
        rated.sort_unstable();
        stones.extend(rated.into_iter().rev().take(choices).choose(rng).map(|(_, point)| point));
    }
    stones
}
