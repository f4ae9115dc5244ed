//! A player's turn in a whole game, where an opening rule may ask for stones or a decision.

use std::collections::HashSet;

use rand::seq::SliceRandom;

use super::stage::{Stage, better_color};
use super::{Decision, Level, Player, Rng, Scatter, Settings, balanced_stones, seeded_rng};
use crate::board::{Color, Move, Point};
use crate::engine::Request;
use crate::error::{Error, ErrorCode};
use crate::game::{Action, ActionKind, Choice, Game, Offers, RenjuOpening};
use crate::rules::Board;

/// The opponent picks the better colour, so only a nearly exact balance will do.
const BALANCED: i32 = 12;
const ROUNDS: u32 = 6;
const TRIES_PER_ROUND: u32 = 10;
/// How many ways to lay stones get a short search, and how many of those a longer one.
const SHORTLISTS: [usize; 2] = [16, 4];
/// How many fifth stones before the last swap get a deep search, and how many times the budget that is.
const FIFTH_FINALISTS: usize = 7;
const FIFTH_BUDGETS: u64 = 4;

#[derive(Clone, Debug)]
pub struct Act {
    /// One move or decision, or all the stones that the opening rule asks the player for.
    pub actions: Vec<Action>,
    /// The search behind a move or a choice of colour, where one search settles it.
    pub decision: Option<Decision>,
}

impl Act {
    fn of(actions: impl IntoIterator<Item = impl Into<Action>>) -> Act {
        Act { actions: actions.into_iter().map(Into::into).collect(), decision: None }
    }
}

impl From<Decision> for Act {
    fn from(decision: Decision) -> Act {
        Act { actions: vec![decision.chosen.mv.into()], decision: Some(decision) }
    }
}

/// The computer's move at `level`, on one thread. Levels that use chance repeat under one `seed`.
///
/// # Errors
/// If the game is over, or its opening rule is waiting for a decision and not for a stone.
pub fn choose_move(game: &Game, level: Level, seed: u64) -> Result<Move, Error> {
    game.require_open()?;
    match Player::for_one_move(Settings::new(level)).act(game, &mut seeded_rng(seed, 1)).actions.first() {
        Some(&Action::Move(mv)) => Ok(mv),
        _ => Err(ErrorCode::OpeningRule.because("the opening rule is waiting for a decision; make that first")),
    }
}

impl Player {
    /// What the player does next in a game that is not over, whatever an opening rule asks for.
    pub fn act(&mut self, game: &Game, rng: &mut Rng) -> Act {
        if game.is_free_play() {
            return self.decide_in_free_play(game, rng).into();
        }
        let Some((next, state)) = game.next().zip(game.opening_state()) else {
            return self.decide(game.board(), &game.opening_points(), rng).into();
        };
        let stage = Stage { board: game.board().clone(), state };
        match next.action {
            ActionKind::Place => Act::of(self.place(&stage, rng)),
            ActionKind::Choose => self.choose(&stage),
            ActionKind::Declare => {
                Act::of([Choice::Declare(self.level_count(&stage, 1).map_or(1, |(count, _)| count as u32))])
            }
            ActionKind::Offer => Act::of(offer(&self.best_distinct(&stage, state.offers_due().unwrap_or(1), 1))),
            ActionKind::Select => {
                let request = Request { only: state.offers().to_vec(), top: state.offers().len(), ..self.request() };
                let analysis = self.engine.search(&stage.board, &request);
                Decision { chosen: analysis.candidates.last().unwrap_or(analysis.best()).clone(), analysis }.into()
            }
        }
    }

    fn choose(&mut self, stage: &Stage) -> Act {
        let state = &stage.state;
        if let Some(count) = state.offers_due() {
            // Unless the offers keep Black ahead, White is the better seat: it has the last swap.
            let best = self.best_distinct(stage, count, 1);
            let holds = best.last().is_some_and(|&(_, value)| value >= 0);
            return Act::of([offer(&best).filter(|_| holds).unwrap_or(Choice::White)]);
        }
        if let Some(color) = state.later_chooser() {
            // The colours are not final, and whoever chooses last is never worse off.
            return Act::of([Choice::of(color)]);
        }
        if let Some((_, value)) = self.level_count(stage, 1) {
            return Act::of([better_color(value)]);
        }
        let analysis = self.engine.search(&stage.board, &self.request());
        let (chosen, mover) = (analysis.best().clone(), stage.board.to_move());
        let units = chosen.score.units();
        // Neither colour is worth taking in a level position, which the opener may also know by heart.
        let extends = units.abs() <= BALANCED && state.choices().contains(&Choice::Extend);
        let choice =
            if extends { Choice::Extend } else { better_color(if mover == Color::Black { units } else { -units }) };
        Act { actions: vec![choice.into()], decision: Some(Decision { chosen, analysis }) }
    }

    fn place(&mut self, stage: &Stage, rng: &mut Rng) -> Vec<Point> {
        let state = &stage.state;
        if state.has_settled_colors() {
            let count = state.offers_ahead().map_or(1, |counts| *counts.end());
            let best = self.fourths(stage, count, 1).into_iter().min_by_key(|(_, values)| values.last().copied());
            return best.into_iter().map(|(point, _)| point).collect();
        }
        if state.stones_due() > 1 && !state.restricts_points() {
            return self.lay_opening(&stage.board, state.stones_due(), rng);
        }
        let mut ways = self.ways_to_lay(stage, rng);
        if state.stones().len() == 4 && self.has_node_budget() {
            return self.level_fifth(stage, ways);
        }
        for count in SHORTLISTS {
            ways.truncate(count);
            if ways.len() > 1 {
                // The sort is stable, so among ways that are level enough the drawn order stands.
                let is_final = count == SHORTLISTS[1] && state.stones().len() == 3;
                let parts = if is_final && self.has_node_budget() { 1 } else { (SHORTLISTS.len() * count) as u32 };
                ways.sort_by_cached_key(|way| {
                    stage.after(way).map_or(i32::MAX, |after| self.exposure(&after, parts).max(BALANCED))
                });
            }
        }
        ways.into_iter().next().unwrap_or_default()
    }

    /// The opponent has the last choice of colour, and gains by any edge that it sees and we missed. So we look deeper
    /// than an equal opponent will.
    fn level_fifth(&mut self, stage: &Stage, ways: Vec<Vec<Point>>) -> Vec<Point> {
        let mut ways: Vec<(Stage, Vec<Point>)> =
            ways.into_iter().filter_map(|way| Some((stage.after(&way)?, way))).collect();
        ways.sort_by_cached_key(|(after, _)| self.exposure(after, 2));
        let mut deep = self.share(1);
        deep.limits.nodes = deep.limits.nodes.map(|nodes| nodes.saturating_mul(FIFTH_BUDGETS));
        let mut tried: Vec<(i32, Vec<Point>)> = Vec::new();
        for (after, way) in ways.into_iter().take(FIFTH_FINALISTS) {
            if tried.last().is_none_or(|&(edge, _)| edge > BALANCED) {
                tried.push((self.engine.search(&after.board, &deep).best().score.units().abs(), way));
            }
        }
        tried.into_iter().min().unwrap_or_default().1
    }

    /// Whether only nodes limit the search. The finalists for a fourth stone then get the whole budget each, as the
    /// opponent's choice will.
    fn has_node_budget(&self) -> bool {
        let limits = self.request().limits;
        limits.time.is_none() && limits.usual_time.is_none()
    }

    /// The ways to lay the stones that are due, the likeliest to be level first and otherwise in a drawn order.
    fn ways_to_lay(&mut self, stage: &Stage, rng: &mut Rng) -> Vec<Vec<Point>> {
        let mut ways: Vec<Vec<Point>> = vec![Vec::new()];
        for _ in 0..stage.state.stones_due() {
            let longer = |way: &Vec<Point>| -> Vec<Vec<Point>> {
                let Some(Stage { board, state }) = stage.after(way) else { return Vec::new() };
                board
                    .legal_points()
                    .filter(|&point| state.allows(point))
                    .map(|point| [&way[..], &[point]].concat())
                    .collect()
            };
            ways = ways.iter().flat_map(longer).collect();
        }
        ways.shuffle(rng);
        let (laid, size) = (stage.state.stones(), stage.board.size());
        if laid.len() + stage.state.stones_due() == 3 {
            let mut seen = HashSet::new();
            let moves = |way: &[Point]| laid.iter().chain(way).map(|&point| point.into()).collect::<Vec<Move>>();
            ways.retain(|way| seen.insert(RenjuOpening::of_moves(size, &moves(way))));
        } else if stage.state.swaps_left() == 1 || laid.len() == 3 {
            let points: Vec<Point> = ways.concat();
            // The first stone is always like any other after a shift, which leaves out its distance to the edge.
            let points = if laid.is_empty() { points } else { stage.state.distinct(points) };
            // A fourth stone is levelled by the offers or the fifth, so it should be a sound one.
            let is_fourth = laid.len() == 3;
            let rank = |units: i32| if is_fourth { -units } else { units.abs() };
            let mut ranked: Vec<(i32, Point)> = self
                .engine
                .shallow_scores(&stage.board, &points)
                .into_iter()
                .map(|score| rank(score.units()))
                .zip(points)
                .collect();
            ranked.sort_by_key(|&(rank, _)| rank);
            ranked.truncate(SHORTLISTS[0]);
            ranked.shuffle(rng);
            ways = ranked.into_iter().map(|(_, point)| vec![point]).collect();
        }
        ways
    }

    /// Adds `count` stones that leave the colours even, within the limits of one move.
    pub fn lay_opening(&mut self, board: &Board, count: usize, rng: &mut Rng) -> Vec<Point> {
        let judge = self.share(3 * ROUNDS * TRIES_PER_ROUND);
        let scatter =
            Scatter { stones: count, judges: vec![judge], tries: TRIES_PER_ROUND as usize, tolerance: 2 * BALANCED };
        let mut closest: (i32, Vec<Point>) = (i32::MAX, Vec::new());
        for _ in 0..ROUNDS {
            let (stones, mut after) = (balanced_stones(&mut self.engine, board, &scatter, rng), board.clone());
            if stones.iter().all(|&point| after.play(point.into()).is_ok()) {
                closest = closest.min((self.value(&after, 2 * ROUNDS).abs(), stones));
            }
            if closest.0 <= BALANCED {
                break;
            }
        }
        closest.1
    }
}

fn offer(best: &[(Point, i32)]) -> Option<Choice> {
    Offers::new(&best.iter().map(|&(point, _)| point).collect::<Vec<Point>>()).ok().map(Choice::Offer)
}
