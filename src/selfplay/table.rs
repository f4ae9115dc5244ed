//! Plays one game of a run. The game depends only on the recipe and its number.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Recipe;
use crate::board::{Color, Move, Point};
use crate::dataset::{Episode, Finding, GameId, PositionId, Source, Step};
use crate::engine::{Analysis, Engine, Limits, Request};
use crate::pattern::{Cell, Position};
use crate::player::{Chance, Level, Player, Settings, chance, draw, forced_move, random_opening};
use crate::rules::{Board, Outcome, Reason};
use crate::solver::{Status, prove};

/// In the policy, a move that scores this many units less is e times less likely.
const POLICY_TEMPERATURE: f64 = 30.0;

/// One thread's players.
#[derive(Debug)]
pub struct Table<'a> {
    recipe: &'a Recipe,
    stop: &'a AtomicBool,
    /// Lays the openings, and plays for each colour that is at full strength.
    strongest: Player,
    weaker: [Option<Player>; 2],
}

impl<'a> Table<'a> {
    pub fn new(recipe: &'a Recipe, stop: &'a Arc<AtomicBool>) -> Table<'a> {
        let player = |level: Level| {
            let (limits, weights) = (Limits::nodes(recipe.nodes), recipe.weights.clone());
            Player {
                stop: Some(stop.clone()),
                ..Player::new(Settings { level, limits, threads: 1, top: recipe.top, weights })
            }
        };
        let weaker = |level: Level| (!matches!(level, Level::Full | Level::Max)).then(|| player(level));
        Table { recipe, stop, strongest: player(Level::Full), weaker: [recipe.black, recipe.white].map(weaker) }
    }

    /// `None` if the run was stopped, since a search cut short would not repeat.
    pub fn play(&mut self, id: GameId) -> Option<Episode> {
        let mut chance = chance(self.recipe.seed, id.0);
        self.weaker.iter_mut().flatten().chain([&mut self.strongest]).for_each(|player| player.engine.clear());
        let mut board = Board::new(self.recipe.size, self.recipe.rule);
        let points = opening(self.recipe, id, &mut self.strongest.engine, &mut chance);
        let opening: Vec<Move> =
            points.into_iter().map(Move::from).take_while(|&turn| board.play(turn).is_ok()).collect();
        let (start, mut position, mut steps) = (board.clone(), Position::new(&board), Vec::new());
        let mut outcome = board.outcome();
        while outcome.is_none() && !self.stop.load(Relaxed) {
            let step = self.step(&board, &mut position, &mut chance);
            match step.turn {
                Move::Place(point) => position.play(Cell::of(point)),
                Move::Pass => position.pass(),
            }
            let refused = board.play(step.turn).err().map(|_| Outcome::win(!board.to_move(), Reason::IllegalMove));
            steps.push(step);
            let is_long = self.recipe.max_moves.is_some_and(|most| opening.len() + steps.len() >= most);
            outcome = refused
                .or(board.outcome())
                .or_else(|| self.adjudicate(&board, &position, &steps))
                .or(is_long.then_some(Outcome::draw(Reason::MoveLimit)));
        }
        (!self.stop.load(Relaxed)).then(|| Episode {
            id,
            opening,
            opening_id: PositionId::of(&start),
            start,
            steps,
            outcome,
        })
    }

    fn step(&mut self, board: &Board, position: &mut Position, chance: &mut Chance) -> Step {
        let (recipe, id) = (self.recipe, PositionId::of(board));
        let player = self.weaker[usize::from(board.to_move() == Color::White)].as_mut().unwrap_or(&mut self.strongest);
        let level = player.settings.level;
        let may_overlook = matches!(level, Level::Random | Level::Count);
        if let Some(point) = forced_move(position).filter(|_| !may_overlook) {
            return Step { turn: point.into(), source: Source::Forced, finding: None, position: id };
        }
        let decision = player.decide(board, &[], chance);
        let (mut turn, analysis) = (decision.chosen.turn, &decision.analysis);
        let mover = board.to_move();
        let is_quiet = analysis.best().score.win_in().is_none() && position.winning_four(!mover).is_none();
        if is_quiet && chance.random_bool(recipe.random_rate) {
            let near = position.surroundings();
            let legal: Vec<Cell> = near.iter().filter(|&cell| position.is_legal(cell)).collect();
            turn = legal.choose(chance).map_or(turn, |cell| cell.point().into());
        } else if recipe.temperature > 0.0 && level == Level::Full {
            turn = draw(analysis, recipe.top, recipe.temperature, chance).turn;
        }
        let source = match turn {
            Move::Pass => Source::Forced,
            _ if turn != decision.chosen.turn || level == Level::Random => Source::Random,
            _ => Source::Search,
        };
        let was_searched = turn != Move::Pass && level != Level::Random;
        Step { turn, source, finding: was_searched.then(|| finding(analysis, recipe.top)), position: id }
    }

    fn adjudicate(&self, board: &Board, position: &Position, steps: &[Step]) -> Option<Outcome> {
        let (recipe, mover) = (self.recipe, !board.to_move());
        let last = steps.last().filter(|_| recipe.adjudicate)?;
        let sees_win =
            last.finding.as_ref().is_some_and(|finding| finding.score.win_in().is_some_and(|plies| plies > 0));
        if sees_win && prove(board, mover, Limits::nodes(2 * recipe.nodes), &recipe.weights).status == Status::Win {
            return Some(Outcome::win(mover, Reason::Adjudicated));
        }
        position.is_dead().then_some(Outcome::draw(Reason::Adjudicated))
    }
}

fn opening(recipe: &Recipe, id: GameId, engine: &mut Engine, chance: &mut Chance) -> Vec<Point> {
    match (id.0 - 1).checked_rem(recipe.openings.len() as u64) {
        Some(index) => recipe.openings[index as usize].clone(),
        None => {
            let judge = Request::new(Limits::nodes(recipe.nodes.clamp(300, 50_000)));
            random_opening(engine, recipe.size, recipe.rule, judge, chance)
        }
    }
}

fn finding(analysis: &Analysis, top: usize) -> Finding {
    let mut odds = analysis.distribution(POLICY_TEMPERATURE);
    odds.truncate(top);
    // In whole thousandths, with the rounding error given to the best move, so that the sum is exactly 1.
    let total: f64 = odds.iter().sum();
    let mut shares: Vec<f64> = odds.iter().map(|odds| (1000.0 * odds / total).floor()).collect();
    shares[0] += 1000.0 - shares.iter().sum::<f64>();
    let rated = analysis.candidates.iter().zip(shares).filter(|&(_, share)| share > 0.0);
    let policy = rated.filter_map(|(candidate, share)| Some((candidate.turn.point()?, share / 1000.0))).collect();
    Finding { best: analysis.best().turn, score: analysis.best().score, nodes: analysis.nodes, policy }
}
