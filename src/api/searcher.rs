//! The engine, asked about one game at a time.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

use super::Budget;
use crate::analysis::{Findings, Question, Search, analyze};
use crate::analyst::{Analyst, Effort};
use crate::engine::{Analysis, Candidate, Limits, Observer, Request};
use crate::error::Error;
use crate::game::{Action, Game};
use crate::player::{Act, Decision, Level, Player, Rng, Settings, seeded_rng};
use crate::rules::Rule;

const MOST_CONFIRMING_NODES: u64 = 2_000_000;

/// Finds good moves by a pruned search. A win or a loss that it sees is put to the prover before it is called proven.
///
/// It remembers nothing from one search to the next, so threads may share it.
///
/// ```
/// use gomoku::{Budget, Game, Searcher, Stop};
///
/// let (game, stop): (Game, Stop) = ("h8 i9 i8 j9 j8".parse()?, Stop::new());
/// let searcher = Searcher::new(Budget::new().stop(&stop)).top(2);
/// let found = searcher.search(&game, |so_far| {
///     println!("depth {}: {} wins {:.0}%", so_far.depth, so_far.chosen.turn, 100.0 * so_far.chosen.win_prob);
///     if so_far.depth >= 3 {
///         stop.raise();
///     }
/// })?;
/// assert!(["g8", "k8"].contains(&found.chosen.turn.to_string().as_str()));
/// assert_eq!(found.candidates.len(), 2);
/// # Ok::<(), gomoku::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Searcher {
    budget: Budget,
    top: usize,
}

/// What the computer does on its turn, from [`Searcher::reply`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reply {
    /// One move or decision, or all the stones that an opening rule asks the player for.
    pub actions: Vec<Action>,
    /// The search behind it, where one search settles it.
    pub search: Option<Search>,
}

impl Searcher {
    /// A budget with no limit gives that of the level, which for [`Searcher::search`] is [`Level::Full`].
    pub fn new(budget: Budget) -> Searcher {
        Searcher { budget, top: 1 }
    }

    /// Rates the best `count` moves, and not only the best. They share the budget.
    #[must_use]
    pub fn top(self, count: usize) -> Searcher {
        Searcher { top: count.max(1), ..self }
    }

    /// Rates moves for the colour of the next stone, at full strength. `progress` hears of each finished depth, on
    /// this thread. Where an opening rule is waiting for a decision, the position is rated as if play went on.
    ///
    /// # Errors
    /// If the game is over.
    pub fn search(&self, game: &Game, mut progress: impl FnMut(&Search)) -> Result<Search, Error> {
        game.require_open()?;
        let (mut player, top) = (self.player(Level::Full), self.top);
        let stop = player.stop.get_or_insert_default().clone();
        // An observer may borrow nothing, and `progress` may. So the engine runs beside it, and waits until each
        // report is heard, which lets a stop that is raised there take effect at the same node every time.
        let (report, reports) = mpsc::channel::<(Search, mpsc::Sender<()>)>();
        let observer = Observer(Arc::new(move |analysis: &Analysis| {
            let (heard, hearing) = mpsc::channel();
            if report.send((Search::of(analysis.best(), analysis, top), heard)).is_err() {
                // Only a panic in `progress` leaves nobody listening, and it waits for this search to end.
                stop.store(true, Relaxed);
            }
            let _ = hearing.recv();
        }));
        let request = Request { only: game.opening_points(), observer: Some(observer), ..player.request() };
        let analysis = std::thread::scope(|scope| {
            let search = scope.spawn(move || player.search(game.board(), &request));
            reports.into_iter().for_each(|(so_far, _heard)| progress(&so_far));
            search.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        Ok(self.confirmed(game, Level::Full, analysis.best(), &analysis))
    }

    /// What `gomoku analyze` says: the best moves, or the best decisions while an opening rule asks for one, and what
    /// holds against the opponent's threat. It works on one thread, and takes up to four times the budget.
    ///
    /// ```
    /// use gomoku::{Budget, Searcher};
    ///
    /// let found = Searcher::new(Budget::new().nodes(500)).analyze(&"h8 a1 i8 a3 j8 a5".parse()?)?;
    /// assert!(found.candidates[0].proven && found.candidates[0].win_in == Some(3));
    /// # Ok::<(), gomoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn analyze(&self, game: &Game) -> Result<Findings, Error> {
        let Budget { limits, ref weights, .. } = self.budget;
        let limits = if limits.is_unlimited() { Limits::nodes(Question::USUAL_NODES) } else { limits };
        let (stop, book) = (self.budget.stop_flag(), self.budget.book.clone());
        analyze(game, &Question { limits, top: self.top, moves: Vec::new(), weights: weights.clone(), stop, book })
    }

    fn confirmed(&self, game: &Game, level: Level, chosen: &Candidate, analysis: &Analysis) -> Search {
        // A search with no end must still leave the prover one.
        let Limits { nodes, time, .. } = self.settings(level).limits_in_force();
        let limits = Limits { time, ..Limits::nodes(nodes.unwrap_or(u64::MAX).min(MOST_CONFIRMING_NODES)) };
        Search::confirmed(chosen, analysis, self.top, game, || {
            let mut analyst = Analyst::new(limits, Effort::NONE, &self.budget.weights, self.budget.stop_flag());
            analyst.is_free_play = game.is_free_play();
            analyst.book.clone_from(&self.budget.book);
            analyst
        })
    }

    /// What the computer would do now at `level`, whatever an opening rule asks for. `seed` decides the lots of the
    /// weaker levels and the stones laid in an opening. The budget can shorten the sight of a level below full
    /// strength, and never lengthens it.
    ///
    /// ```
    /// use gomoku::{Budget, Game, Level, OpeningRule, Rule, Searcher, Size};
    ///
    /// let mut game = Game::with_opening(Size::default(), Rule::Standard, OpeningRule::Swap2)?;
    /// for action in Searcher::new(Budget::new()).reply(&game, Level::Easy, 1)?.actions {
    ///     game.act(action)?;
    /// }
    /// assert_eq!(game.moves().len(), 3);
    /// # Ok::<(), gomoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn reply(&self, game: &Game, level: Level, seed: u64) -> Result<Reply, Error> {
        self.reply_by(game, level, &mut seeded_rng(seed, 1))
    }

    /// The same from any of a seed's streams, as each game of a batch needs.
    pub(crate) fn reply_by(&self, game: &Game, level: Level, rng: &mut Rng) -> Result<Reply, Error> {
        game.require_open()?;
        let Act { actions, decision } = self.player(level).act(game, rng);
        let search = decision.map(|Decision { chosen, analysis }| self.confirmed(game, level, &chosen, &analysis));
        Ok(Reply { actions, search })
    }

    /// How reports name the network that is used under `rule`.
    pub(crate) fn weights_name(&self, rule: Rule) -> String {
        self.budget.weights.name(rule)
    }

    fn settings(&self, level: Level) -> Settings {
        let Budget { limits, threads, weights, book, .. } = self.budget.clone();
        Settings { limits, threads, top: self.top, weights, book, ..Settings::new(level) }
    }

    fn player(&self, level: Level) -> Player {
        let mut player = Player::for_one_move(self.settings(level));
        player.stop = self.budget.stop_flag();
        player
    }
}
