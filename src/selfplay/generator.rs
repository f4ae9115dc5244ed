//! Plays one game of a run. The game depends only on the recipe and its number.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Failure, Recipe, Seated, ending};
use crate::board::{Color, Move, Point, Symmetry};
use crate::dataset::{Episode, Finding, GameId, Row, Shares, Source, Step};
use crate::engine::{Analysis, Engine, Limits, Request};
use crate::error::Error;
use crate::game::Game;
use crate::pattern::{Cell, Position};
use crate::player::{Level, Player, Rng, Settings, draw, forced_move, seeded_rng};
use crate::rules::{Board, Outcome, Reason};

/// Varied play draws from at least this many moves, at this temperature or more.
const VARIED_TOP: usize = 12;
const VARIED_TEMPERATURE: f64 = 50.0;
/// On the empty board it takes the centre this often, and otherwise any point this close to it.
const CENTRE_SHARE: f64 = 0.5;
const FIRST_STONE_REACH: i32 = 3;
const SURVEY_TABLE_BYTES: usize = 64 << 10;

/// One thread's players.
pub struct Generator {
    recipe: Recipe,
    stop: Arc<AtomicBool>,
    /// Lays the openings, and plays for each colour that is at full strength.
    strongest: Player,
    weaker: [Option<Player>; 2],
    guests: [Option<Box<dyn Seated>>; 2],
    /// Ranks every point for a full policy. It has a table of its own, so that it changes no game.
    surveyor: Option<Engine>,
}

impl Recipe {
    /// The rows of the games with these numbers, which start at 1. Each game is played when its first row is asked
    /// for, on the caller's thread, so threads can share a run by taking different numbers.
    ///
    /// # Errors
    /// If a field is out of its range, or the start does not fit the board or the rule.
    pub fn rows<Games>(&self, games: Games) -> Result<impl Iterator<Item = Row> + use<Games>, Error>
    where
        Games: IntoIterator<Item = u64>,
    {
        self.check()?;
        let mut generator = Generator::new(self, &Arc::default());
        let episodes = games.into_iter().filter_map(move |number| generator.play(GameId(number), &|_| {}));
        Ok(episodes.flat_map(|episode| episode.rows(Symmetry::IDENTITY, Shares::default()).collect::<Vec<Row>>()))
    }
}

impl Generator {
    pub fn new(recipe: &Recipe, stop: &Arc<AtomicBool>) -> Generator {
        let player = |level: Level| {
            // A numbered level is its own budget.
            let limits =
                if matches!(level, Level::Numbered(_)) { Limits::default() } else { Limits::nodes(recipe.nodes) };
            let weights = recipe.weights.clone();
            let mut player = Player::new(Settings { limits, top: recipe.top, weights, ..Settings::new(level) });
            player.stop = Some(stop.clone());
            player
        };
        let weaker = |level: Level| (!level.is_full_strength()).then(|| player(level));
        Generator {
            recipe: recipe.clone(),
            stop: stop.clone(),
            strongest: player(Level::Full),
            weaker: [recipe.black, recipe.white].map(weaker),
            guests: recipe.guests.each_ref().map(|guest| Some(guest.as_ref()?.seat(stop))),
            surveyor: recipe.full_policy.then(|| Engine::new(recipe.weights.clone(), SURVEY_TABLE_BYTES)),
        }
    }

    /// For a recipe that has passed its check. `None` if the run was stopped, since a search cut short would not repeat.
    pub fn play(&mut self, id: GameId, warn: &dyn Fn(&str)) -> Option<Episode> {
        let mut rng = seeded_rng(self.recipe.seed, id.0);
        let players = self.weaker.iter_mut().flatten().chain([&mut self.strongest]);
        players.map(|player| &mut player.engine).chain(&mut self.surveyor).for_each(Engine::clear);
        self.strongest.settings.top = 1;
        let opened = self.recipe.begin(id, &mut self.strongest, &mut rng).ok()?;
        let mut episode = Episode::after(id, &opened);
        let (mut board, mut position) = (opened.board().clone(), Position::new(opened.board()));
        // Only a guest needs the game's moves.
        let mut game = self.guests.iter().any(Option::is_some).then_some(opened);
        let stop = self.stop.clone();
        let forfeit = |loser: Color, Failure { reason, message }: Failure| {
            (!stop.load(Relaxed)).then(|| warn(&format!("game {}: {message}", id.0)));
            Outcome::win(!loser, reason)
        };
        let mut seats = Color::BOTH.into_iter().zip(&mut self.guests);
        let absent = seats.find_map(|(color, guest)| Some((color, guest.as_mut()?.begin(game.as_ref()?).err()?)));
        episode.outcome = episode.outcome.or(absent.map(|(loser, failure)| forfeit(loser, failure)));
        while episode.outcome.is_none() && !stop.load(Relaxed) {
            let step = match self.step(&board, &mut position, game.as_mut(), episode.plies(), &mut rng) {
                Ok(step) => step,
                Err(failure) => {
                    episode.outcome = Some(forfeit(board.to_move(), failure));
                    break;
                }
            };
            match step.mv {
                Move::Place(point) => position.play(Cell::of(point)),
                Move::Pass => position.pass(),
            }
            let refused =
                board.play_allowing_foul(step.mv).err().map(|_| Outcome::win(!board.to_move(), Reason::IllegalMove));
            if let Some(game) = game.as_mut().filter(|game| game.moves().len() == episode.plies()) {
                let _ = game.apply(step.mv.into(), true);
            }
            episode.steps.push(step);
            episode.outcome = refused.or_else(|| ending::outcome(&self.recipe, &episode, &board, &position));
        }
        if self.recipe.has_common_start() {
            episode.identify_by_first_moves();
        }
        (!self.stop.load(Relaxed)).then_some(episode)
    }

    fn step(
        &mut self,
        board: &Board,
        position: &mut Position,
        game: Option<&mut Game>,
        ply: usize,
        rng: &mut Rng,
    ) -> Result<Step, Failure> {
        let recipe = &self.recipe;
        let (top, temperature) = match ply < recipe.varied_plies() {
            true => (recipe.top.max(VARIED_TOP), recipe.temperature.max(VARIED_TEMPERATURE)),
            false => (recipe.top, recipe.temperature),
        };
        self.strongest.settings.top = top;
        let player = self.weaker[usize::from(board.to_move() == Color::White)].as_mut().unwrap_or(&mut self.strongest);
        let level = player.settings.level;
        let guest = self.guests[board.to_move() as usize].as_mut().zip(game);
        let may_overlook = guest.is_some() || matches!(level, Level::Random | Level::Count | Level::Numbered(_));
        if let Some(point) = forced_move(position).filter(|_| !may_overlook) {
            return Ok(Step::new(board, point.into(), Source::Forced, None));
        }
        let mut decision = player.decide(board, &[], rng);
        player.correct(board, &mut decision, recipe.prover_nodes);
        let (mut mv, mut own, analysis) = (decision.chosen.mv, decision.chosen.mv, &decision.analysis);
        let is_quiet = analysis.best().score.win_in().is_none() && position.winning_four(!board.to_move()).is_none();
        if ply == 0 && recipe.varied_plies() > 0 && level != Level::Random {
            mv = first_stone(board, rng).map_or(mv, Move::from);
        } else if is_quiet && rng.random_bool(recipe.random_rate) {
            let near = position.surroundings();
            let legal: Vec<Cell> = near.iter().filter(|&cell| position.is_legal(cell)).collect();
            mv = legal.choose(rng).map_or(mv, |cell| cell.point().into());
        } else if let Some((guest, game)) = guest.filter(|_| ply >= recipe.varied_plies()) {
            guest.play(game, rng)?;
            mv = game.moves().last().copied().unwrap_or(Move::Pass);
            own = mv;
        } else if temperature > 0.0 && level == Level::Full {
            mv = draw(analysis, top, temperature, rng).mv;
        }
        let source = match mv {
            Move::Pass => Source::Forced,
            _ if mv != own || level == Level::Random => Source::Random,
            _ => Source::Search,
        };
        let was_searched = mv != Move::Pass && level != Level::Random;
        Ok(Step::new(board, mv, source, was_searched.then(|| self.finding(board, analysis))))
    }

    fn finding(&mut self, board: &Board, analysis: &Analysis) -> Finding {
        let Some(surveyor) = &mut self.surveyor else { return Finding::of(analysis, self.recipe.top) };
        let (only, limits): (Vec<Point>, _) =
            (board.grid().free_points().collect(), Limits { depth: Some(1), ..Limits::default() });
        let survey = surveyor.search(board, &Request { top: only.len(), only, ..Request::new(limits) });
        Finding::over_all(analysis, self.recipe.top, &survey)
    }
}

/// `None` leaves the choice to the player, who takes the centre.
fn first_stone(board: &Board, rng: &mut Rng) -> Option<Point> {
    let (centre, reach) = (board.size().centre(), FIRST_STONE_REACH.min(board.size().side() as i32 / 4));
    let near: Vec<Point> = board.legal_points().filter(|point| point.distance(centre) <= reach).collect();
    near.choose(rng).copied().filter(|_| !rng.random_bool(CENTRE_SHARE))
}
