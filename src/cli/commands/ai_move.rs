//! `gomoku ai-move`.

use std::path::PathBuf;

use crate::board::spaced;
use crate::book::IfMissing;
use crate::game::State;
use crate::parallel::{MOST_THREADS, all_cores, answer_in_order};
use crate::player::seeded_rng;
use crate::{Action, Error, Game, Level, Reply, Search, Searcher};
use serde::Serialize;

use super::play_move::Side;
use crate::cli::console::{Console, Place};
use crate::cli::flags::{BookFlag, Browsing, LimitFlags, Network, Reading, Writing, count_up_to, level_names};
use crate::cli::input::{Entry, Input};
use crate::cli::step::{self, Change, Report};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file [default: standard input]
    file: Option<PathBuf>,
    /// 1 to 20, or random, count, pattern, easy, medium, hard, full (half a second) or max (three, on all cores)
    #[arg(long, hide_possible_values = true, value_parser = level_names(), ignore_case = true, default_value = "full")]
    level: Level,
    #[command(flatten)]
    budget: LimitFlags,
    /// Stop at this depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search on this many threads; more than one need not repeat its move [default: 1, and a stream has a game on each core]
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
    book: BookFlag,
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
        let opened = self.book.open(IfMissing::Refuse)?;
        budget.book = opened.for_player();
        let (searcher, seed) = (Searcher::new(budget).top(self.top), self.seed.unwrap_or_else(rand::random));
        let think = |number: usize, game: &Game| -> Result<(Vec<Action>, Details), Error> {
            self.side.require_next(game)?;
            console.flush()?;
            let reply = searcher.reply_by(game, self.level, &mut seeded_rng(seed, number as u64 + 1));
            let Reply { actions, search, .. } = opened.unless_failed(reply)?;
            search.iter().for_each(|search| self.list_candidates(console, search));
            let search = search.map(|search| WeightedSearch { search, weights: searcher.weights_name(game.rule()) });
            let said = actions.iter().map(Action::to_string).collect();
            Ok((actions, Details { said, search }))
        };
        // Lists of candidates go out as they are found, and must stay in order.
        let is_alone = self.threads.is_some() || threads > 1 || (self.top > 1 && !console.json && !console.quiet);
        let concurrency = if is_alone { 1 } else { all_cores() };
        if !self.dry_run {
            return step::run_concurrently(
                console,
                self.file.as_ref(),
                &self.reading,
                &self.writing,
                concurrency,
                |number, game| {
                    let (actions, details) = think(number, game)?;
                    Ok(Change { sentence: self.side.play(game, &actions, false)?, details })
                },
            );
        }
        let browsing = Browsing { reading: self.reading.clone(), ..Browsing::default() };
        let work = |(number, Entry { place, record, .. })| {
            let thought = record.and_then(Game::from_record).and_then(|game| {
                let (actions, details) = think(number, &game)?;
                self.side.play(&mut game.clone(), &actions, false).map(|_| (game, actions, details))
            });
            (place, thought)
        };
        let tell = |(place, thought): (Place, Result<(Game, Vec<Action>, _), Error>)| {
            match thought {
                Ok((game, actions, details)) => {
                    console.answer_game(&place, &Report { state: State::of(&game), details: &details }, || {
                        spaced(&actions)
                    })
                }
                Err(error) => console.fail(&error, Some(&place)),
            }
            .and_then(|()| console.flush())
        };
        answer_in_order(concurrency, Input::new(console, self.file.as_slice(), &browsing)?.enumerate(), work, tell)
    }
}
