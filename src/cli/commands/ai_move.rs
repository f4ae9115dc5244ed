//! `gomoku ai-move`.

use std::path::PathBuf;

use crate::board::spaced;
use crate::game::State;
use crate::parallel::{MOST_THREADS, all_cores};
use crate::player::seeded_rng;
use crate::{Action, Error, Game, Level, Reply, Search, Searcher};
use serde::Serialize;

use super::play_move::Side;
use crate::cli::console::Console;
use crate::cli::flags::{Browsing, LimitFlags, Network, Reading, Writing, count_up_to, level_names};
use crate::cli::input::Input;
use crate::cli::step::{self, Change, Report};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file [default: standard input]
    file: Option<PathBuf>,
    /// How well to play; full takes about half a second, and max three seconds on all cores
    #[arg(long, value_parser = level_names(), ignore_case = true, default_value = "full")]
    level: Level,
    #[command(flatten)]
    budget: LimitFlags,
    /// Stop at this depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search on this many threads; more than one need not repeat its move [default: 1]
    #[arg(long, value_name = "N", value_parser = count_up_to(MOST_THREADS))]
    threads: Option<usize>,
    /// Make the levels that use chance repeat their moves
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Score the best K moves
    #[arg(long, value_name = "K", default_value = "1", value_parser = count_up_to(usize::MAX))]
    top: usize,
    /// Print just the move, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    side: Side,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    reading: Reading,
}

/// What the report adds to the game's state.
#[derive(Serialize)]
struct Details {
    said: Vec<String>,
    /// `None` while laying the stones of an opening.
    search: Option<WeightedSearch>,
}

#[derive(Serialize)]
struct WeightedSearch {
    #[serde(flatten)]
    search: Search,
    weights: String,
}

impl Args {
    fn list_candidates(&self, console: &Console, search: &Search) {
        for rated in search.candidates.iter().filter(|_| self.top > 1 && !console.json) {
            console.note(&format!("{:<4} {:>17}  {}", rated.turn, rated.outlook(), spaced(&rated.pv)));
        }
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let threads = self.threads.unwrap_or_else(|| {
            if self.level == Level::Max && self.budget.nodes.is_none() && self.depth.is_none() {
                all_cores()
            } else {
                1
            }
        });
        let mut budget = self.budget.with(&self.network)?.threads(threads);
        if let Some(depth) = self.depth {
            budget = budget.depth(depth);
        }
        let searcher = Searcher::new(budget).top(self.top);
        let (seed, mut games) = (self.seed.unwrap_or_else(rand::random), 0);
        let mut think = |game: &Game| -> Result<(Vec<Action>, Details), Error> {
            self.side.require_next(game)?;
            console.flush()?;
            games += 1;
            let Reply { actions, search, .. } = searcher.reply_by(game, self.level, &mut seeded_rng(seed, games))?;
            search.iter().for_each(|search| self.list_candidates(console, search));
            let search = search.map(|search| WeightedSearch { search, weights: searcher.weights_name(game.rule()) });
            let said = actions.iter().map(Action::to_string).collect();
            Ok((actions, Details { said, search }))
        };
        if self.dry_run {
            let browsing = Browsing { reading: self.reading.clone(), ..Browsing::default() };
            return Input::new(console, self.file.as_slice(), &browsing)?.each_game(|place, _, game| {
                let (actions, details) = think(&game)?;
                self.side.play(&mut game.clone(), &actions, false)?;
                console.answer_game(place, &Report { state: State::of(&game), details: &details }, || spaced(&actions))
            });
        }
        step::run(console, self.file.as_ref(), &self.reading, &self.writing, |game| {
            let (actions, details) = think(game)?;
            Ok(Change { sentence: self.side.play(game, &actions, false)?, details })
        })
    }
}
