//! A level with its engine, choosing one move at a time.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rand::RngExt;

use super::skill::{EASY, HARD, MEDIUM, NO_LIMIT, Skill, Style};
use super::{Level, Rng, classic};
use crate::analyst::BookStore;
use crate::board::{Move, Point};
use crate::engine::{Analysis, Candidate, Engine, Limits, Request};
use crate::eval::Weights;
use crate::pattern::Position;
use crate::rules::Board;
use crate::verifier::five_points;

/// A table outlives one search, so it is made larger than one search would fill.
const SEARCHES_PER_TABLE: usize = 4;

/// On a board with fewer stones, a numbered level chooses among at least so many moves, so that its games differ.
const VARIED_STONES: usize = 8;
const VARIED_CHOICES: usize = 3;
/// A careless player misses a four this many times less often than a three.
const FOUR_IS_PLAINER: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Settings {
    pub level: Level,
    /// That of a numbered level.
    pub skill: Option<Skill>,
    /// With none set, the level's own hold. They can only shorten the sight of a level below full strength.
    pub limits: Limits,
    pub threads: usize,
    /// How many of the best moves get a score.
    pub top: usize,
    pub weights: Weights,
    pub book: Option<Arc<dyn BookStore>>,
    pub knows_solution: bool,
}

impl Settings {
    pub fn new(level: Level) -> Settings {
        let (skill, knows_solution, weights) = (level.skill(), level.is_full_strength(), Weights::default());
        Settings { level, skill, limits: Limits::default(), threads: 1, top: 1, weights, book: None, knows_solution }
    }

    /// `None` for the levels that play as well as they can, and those that do not search for their move.
    fn style(&self) -> Option<Style> {
        match self.level {
            Level::Easy => Some(EASY),
            Level::Medium => Some(MEDIUM),
            Level::Hard => Some(HARD),
            _ => self.skill.map(Skill::style),
        }
    }

    pub(super) fn asks_prover(&self) -> bool {
        self.level.is_full_strength() || self.skill.is_some()
    }

    pub fn limits_in_force(&self) -> Limits {
        let (style, given) = (self.style().unwrap_or(EASY), self.limits);
        let depth = (style.depth < NO_LIMIT).then_some(style.depth.ceil() as u32);
        match self.level {
            Level::Full if given.is_unlimited() => Limits::nodes(Skill::FULL.style().nodes as u64),
            Level::Max if given.is_unlimited() => Limits { time: Some(Duration::from_secs(3)), ..given },
            Level::Full | Level::Max => given,
            _ => Limits {
                nodes: given.nodes.into_iter().chain([style.nodes as u64]).min(),
                depth: depth.into_iter().chain(given.depth).min(),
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

impl Decision {
    /// The same list of moves, with `best` at its head and chosen.
    pub(super) fn led_by(mut self, best: Candidate) -> Decision {
        lead_with(&mut self.analysis, best.clone());
        Decision { chosen: best, ..self }
    }
}

/// Puts `best` first, and keeps the number of candidates.
pub(super) fn lead_with(analysis: &mut Analysis, best: Candidate) {
    let count = analysis.candidates.len();
    analysis.candidates.retain(|candidate| candidate.mv != best.mv);
    analysis.candidates.insert(0, best);
    analysis.candidates.truncate(count);
}

/// The whole number below or above, the nearer more often. A whole number draws no lot.
fn rounded_by_lot(number: f64, rng: &mut Rng) -> u32 {
    number as u32 + u32::from(number.fract() > 0.0 && rng.random_bool(number.fract()))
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
        settings.style().iter().for_each(|style| engine.tuning.leaf_fours = style.fours.ceil() as i32);
        Player { settings, engine, stop: None }
    }

    pub fn request(&self) -> Request {
        let Settings { threads, top, .. } = self.settings;
        Request { top, threads, stop: self.stop.clone(), ..Request::new(self.settings.limits_in_force()) }
    }

    /// Chooses a move in a game that is not over. If `only` is not empty, the move is one of its points.
    pub fn decide(&mut self, board: &Board, only: &[Point], rng: &mut Rng) -> Decision {
        let mut request = Request { only: only.to_vec(), ..self.request() };
        let (style, mut choices) = (self.settings.style(), 1);
        if let Some(style) = style {
            choices = rounded_by_lot(style.choices, rng) as usize;
            let depth = rounded_by_lot(style.depth, rng);
            request.limits.depth = request.limits.depth.map(|most| most.min(depth));
        }
        if let Some(style) = style.filter(|_| self.settings.skill.is_some()) {
            self.engine.tuning.leaf_fours = rounded_by_lot(style.fours, rng) as i32;
            choices = if board.grid().stone_count() < VARIED_STONES { choices.max(VARIED_CHOICES) } else { choices };
            // A search that stops a little sooner is no weaker to speak of, and now and then finds another move.
            request.limits.nodes = request.limits.nodes.map(|nodes| nodes - rng.random_range(0..=nodes / 8));
        }
        let classic = match self.settings.level {
            Level::Random => Some(classic::random(board, rng)),
            Level::Count => Some(classic::count(board, rng)),
            Level::Pattern => Some(classic::pattern(board, rng)),
            _ => style.filter(|style| is_careless(style, board, rng)).map(|_| classic::selfish(board, rng)),
        };
        // A one-move player has no scores of its own, so the engine rates the move that it chose.
        if let Some(point) = classic.and_then(Move::point) {
            let nearest = only.iter().copied().min_by_key(|allowed| allowed.distance(point));
            request.only = vec![nearest.unwrap_or(point)];
        }
        request.top = request.top.max(choices);
        let analysis = self.search(board, &request);
        let chosen = match style {
            Some(style) => draw(&analysis, choices, style.temperature, rng),
            None => analysis.best(),
        };
        Decision { chosen: chosen.clone(), analysis }
    }
}

fn is_careless(style: &Style, board: &Board, rng: &mut Rng) -> bool {
    let faces_four = || !five_points(board, !board.to_move()).is_empty();
    style.carelessness > 0.0 && rng.random_bool(style.carelessness / if faces_four() { FOUR_IS_PLAINER } else { 1.0 })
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
