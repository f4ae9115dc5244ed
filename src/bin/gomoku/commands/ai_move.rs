//! `gomoku ai-move`.

use std::path::PathBuf;

use gomoku::engine::{Candidate, Limits};
use gomoku::game::{Action, State};
use gomoku::parallel::{MOST_THREADS, all_cores};
use gomoku::player::{Act, Decision, Level, Player, Settings, chance};
use gomoku::{Error, Game};
use serde_json::{Map, Value, json};

use super::play_move::{Side, say_all};
use crate::console::Console;
use crate::flags::{Browsing, Budget, Network, Reading, Writing, count_up_to, level_names};
use crate::input::Input;
use crate::step::{self, Change, Report};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file [default: standard input]
    file: Option<PathBuf>,
    /// How well to play; full takes about half a second, and max three seconds on all cores
    #[arg(long, value_parser = level_names(), ignore_case = true, default_value = "full")]
    level: Level,
    #[command(flatten)]
    budget: Budget,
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

fn described(Candidate { turn, score, line }: &Candidate) -> Value {
    json!({"move": turn, "score": score, "win_prob": score.win_prob(), "win_in": score.win_in(), "pv": line})
}

fn spelled(words: &[impl ToString]) -> String {
    words.iter().map(ToString::to_string).collect::<Vec<String>>().join(" ")
}

impl Args {
    fn details(&self, act: &Act, weights: String) -> Map<String, Value> {
        let search = act.decision.as_ref().map(|Decision { chosen, analysis }| {
            let (mut search, candidates) =
                (described(chosen), analysis.candidates.iter().take(self.top).map(described));
            search["candidates"] = candidates.collect();
            (search["depth"], search["nodes"]) = (json!(analysis.depth), json!(analysis.nodes));
            (search["time_ms"], search["weights"]) = (json!(analysis.time.as_millis()), json!(weights));
            search
        });
        let said: Vec<String> = act.words.iter().map(Action::to_string).collect();
        Map::from_iter([("said".to_owned(), json!(said)), ("search".to_owned(), json!(search))])
    }

    fn list_candidates(&self, console: &Console, act: &Act) {
        let decision = act.decision.as_ref().filter(|_| self.top > 1 && !console.json);
        for Candidate { turn, score, line } in
            decision.iter().flat_map(|decision| &decision.analysis.candidates).take(self.top)
        {
            let outlook = match score.win_in() {
                Some(plies) => format!("{} in {}", if plies > 0 { "wins" } else { "loses" }, plies.abs()),
                None => format!("{:.1}%", 100.0 * score.win_prob()),
            };
            console.note(&format!("{turn:<4} {outlook:>11}  {}", spelled(line)));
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
        let (limits, weights) = (Limits { depth: self.depth, ..self.budget.limits() }, self.network.load()?);
        let settings = Settings { level: self.level, limits, threads, top: self.top, weights };
        let (seed, mut games) = (self.seed.unwrap_or_else(rand::random), 0);
        let mut think = |game: &Game| -> Result<(Act, Map<String, Value>), Error> {
            self.side.require(game)?;
            console.flush()?;
            games += 1;
            let act = Player::for_one_move(settings.clone()).act(game, &mut chance(seed, games));
            self.list_candidates(console, &act);
            let details = self.details(&act, settings.weights.name(game.rule()));
            Ok((act, details))
        };
        if self.dry_run {
            let browsing = Browsing { reading: self.reading.clone(), ..Browsing::default() };
            return Input::new(console, self.file.as_slice(), &browsing)?.each_game(|_, _, game| {
                let (act, details) = think(&game)?;
                console.answer(&Report { state: State::of(&game), details: &details }, || spelled(&act.words))
            });
        }
        step::run(console, self.file.as_ref(), &self.reading, &self.writing, |game| {
            let (act, details) = think(game)?;
            Ok(Change { sentence: say_all(game, &act.words, false)?, details })
        })
    }
}
