//! A level with its engine, choosing one move at a time.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rand::RngExt;

use super::{Level, Rng, classic};
use crate::board::{Move, Point};
use crate::engine::{Analysis, Candidate, Engine, Limits, Request};
use crate::eval::Weights;
use crate::pattern::Position;
use crate::rules::Board;

/// A table outlives one search, so it is made larger than one search would fill.
const SEARCHES_PER_TABLE: usize = 4;

#[derive(Clone, Debug)]
pub struct Settings {
    pub level: Level,
    /// With none set, the level's own hold. They can only shorten the sight of a level below full strength.
    pub limits: Limits,
    pub threads: usize,
    /// How many of the best moves get a score.
    pub top: usize,
    pub weights: Weights,
}

impl Settings {
    pub fn new(level: Level) -> Settings {
        Settings { level, limits: Limits::default(), threads: 1, top: 1, weights: Weights::default() }
    }

    pub fn limits_in_force(&self) -> Limits {
        let (own, given) = (self.level.limits(), self.limits);
        match self.level {
            _ if given.is_unlimited() => own,
            Level::Full | Level::Max => given,
            _ => Limits {
                nodes: own.nodes.into_iter().chain(given.nodes).min(),
                depth: own.depth.into_iter().chain(given.depth).min(),
                ..given
            },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Decision {
    /// The move to play, which a weaker level may take from further down the list.
    pub chosen: Candidate,
    pub analysis: Analysis,
}

#[derive(Debug)]
pub struct Player {
    pub settings: Settings,
    pub engine: Engine,
    /// Set from another thread to get the move now.
    pub stop: Option<Arc<AtomicBool>>,
}

impl Player {
    pub fn new(settings: Settings) -> Player {
        let bytes = settings.limits_in_force().table_bytes(settings.threads);
        let bytes = (bytes * SEARCHES_PER_TABLE).min(bytes.max(4 << 20));
        Player::with_table(settings, bytes)
    }

    pub fn for_one_move(settings: Settings) -> Player {
        let bytes = settings.limits_in_force().table_bytes(settings.threads);
        Player::with_table(settings, bytes)
    }

    pub fn with_table(settings: Settings, table_bytes: usize) -> Player {
        let mut engine = Engine::new(settings.weights.clone(), table_bytes);
        if let Some(fours) = settings.level.style().and_then(|style| style.fours) {
            engine.tuning.leaf_fours = fours;
        }
        Player { settings, engine, stop: None }
    }

    pub fn request(&self) -> Request {
        let Settings { threads, top, .. } = self.settings;
        Request { top, threads, stop: self.stop.clone(), ..Request::new(self.settings.limits_in_force()) }
    }

    /// Chooses a move in a game that is not over. If `only` is not empty, the move is one of its points.
    pub fn decide(&mut self, board: &Board, only: &[Point], rng: &mut Rng) -> Decision {
        let mut request = Request { only: only.to_vec(), ..self.request() };
        let classic = match self.settings.level {
            Level::Random => Some(classic::random(board, rng)),
            Level::Count => Some(classic::count(board, rng)),
            Level::Pattern => Some(classic::pattern(board, rng)),
            _ => None,
        };
        // A one-move player has no scores of its own, so the engine rates the move that it chose.
        if let Some(point) = classic.and_then(Move::point) {
            let nearest = only.iter().copied().min_by_key(|allowed| allowed.distance(point));
            request.only = vec![nearest.unwrap_or(point)];
        }
        let style = self.settings.level.style();
        request.top = request.top.max(style.map_or(1, |style| style.choices));
        let analysis = self.search(board, &request);
        let chosen = match style {
            Some(style) => draw(&analysis, style.choices, style.temperature, rng),
            None => analysis.best(),
        };
        Decision { chosen: chosen.clone(), analysis }
    }
}

/// One of the first `choices` candidates by lot, the better ones more often. A win in sight is always taken.
pub(crate) fn draw<'a>(analysis: &'a Analysis, choices: usize, temperature: f64, rng: &mut Rng) -> &'a Candidate {
    if analysis.best().score.win_in().is_some() {
        return analysis.best();
    }
    let mut odds = analysis.distribution(temperature);
    odds.truncate(choices);
    let mut lot = rng.random::<f64>() * odds.iter().sum::<f64>();
    let is_drawn = |&(_, odds): &(&Candidate, f64)| {
        lot -= odds;
        lot < 0.0
    };
    analysis.candidates.iter().zip(odds).find(is_drawn).map_or(analysis.best(), |(candidate, _)| candidate)
}

/// The move that needs no thought: making five, or the only way to stop one.
pub fn forced_move(position: &mut Position) -> Option<Point> {
    if let Some(five) = position.fives(position.to_move()).first() {
        return Some(five.point());
    }
    match position.blocks() {
        [Some(block), None, None] if position.is_legal(block) => Some(block.point()),
        _ => None,
    }
}
