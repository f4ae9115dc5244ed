//! `gomoku selfplay`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use gomoku::arena::parse_nodes;
use gomoku::dataset::{GameId, Per};
use gomoku::formats::Format;
use gomoku::player::Level;
use gomoku::selfplay::{Content, Existing, Manifest, Order, Recipe, Run, Shard, Sink, Summary, stored_seed};
use gomoku::{Error, store};
use indicatif::HumanCount;
use serde_json::json;

use crate::console::{Console, report_line};
use crate::flags::{Cores, Network, Rows, Setting, count_up_to, level_names, number_within, usage};
use crate::output::file_of;
use crate::{input, interrupt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Product {
    Csv,
    /// Whole games, one a line
    #[value(alias = "jsonl")]
    Json,
    /// Whole games
    Sgf,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// How many games the whole run has
    #[arg(long, value_name = "N", required_unless_present = "game", value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    games: Option<u64>,
    /// The seed of the run [default: drawn and reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write here: .csv for rows, .jsonl or .sgf for whole games, and .gz to compress [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// What to write [default: by the file's extension, else csv]
    #[arg(long, ignore_case = true)]
    format: Option<Product>,
    /// Finish an interrupted run, or start it if there is none
    #[arg(long, requires = "output", conflicts_with = "force")]
    resume: bool,
    /// Replace a file that exists
    #[arg(long)]
    force: bool,
    /// Play only the K-th of N contiguous shares of the games
    #[arg(long, value_name = "K/N", requires = "seed", conflicts_with = "dedup")]
    shard: Option<Shard>,
    /// Play only the game with this number again
    #[arg(long, value_name = "N", requires = "seed", conflicts_with_all = ["shard", "dedup"], value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    game: Option<u64>,
    #[command(flatten)]
    cores: Cores,
    /// Leave out a position that an earlier game reached; costs up to 30 bytes of memory a row
    #[arg(long, help_heading = "Dataset rows")]
    dedup: bool,
    #[command(flatten)]
    rows: Rows,
    #[command(flatten)]
    playing: Playing,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Playing")]
struct Playing {
    #[command(flatten)]
    setting: Setting,
    /// Nodes for each move
    #[arg(long, value_name = "N", default_value = "2000", value_parser = parse_nodes)]
    nodes: u64,
    /// How many of the best moves the policy covers; they share the nodes
    #[arg(long, value_name = "K", default_value = "3", value_parser = count_up_to(484))]
    top: usize,
    /// Among those moves, play one that scores this many units less e times less often; 0 plays the best
    #[arg(long, value_name = "UNITS", default_value = "10", value_parser = number_within(0.0, 100_000.0))]
    temperature: f64,
    /// The share of quiet moves that are played at random near the stones
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = number_within(0.0, 1.0))]
    random_rate: f64,
    /// Black's level
    #[arg(long, value_name = "LEVEL", default_value = "full", value_parser = level_names(), ignore_case = true)]
    black: Level,
    /// White's level
    #[arg(long, value_name = "LEVEL", default_value = "full", value_parser = level_names(), ignore_case = true, hide_possible_values = true)]
    white: Level,
    /// Take the openings in turn from this file, one a line [default: random balanced ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Draw a game at this many moves
    #[arg(long, value_name = "N", value_parser = count_up_to(usize::MAX))]
    max_moves: Option<usize>,
    /// End a game once a win is proven or nobody can make five
    #[arg(long)]
    adjudicate: bool,
    #[command(flatten)]
    network: Network,
}

impl Playing {
    fn recipe(&self, seed: u64) -> Result<Recipe, Error> {
        let &Playing { setting, nodes, top, temperature, random_rate, black, white, max_moves, adjudicate, .. } = self;
        let (openings, weights) = (input::openings(self.openings.as_deref(), setting)?, self.network.load()?);
        Ok(Recipe {
            seed,
            size: setting.size,
            rule: setting.rule,
            nodes,
            top,
            temperature,
            random_rate,
            black,
            white,
            max_moves,
            adjudicate,
            openings,
            weights,
        })
    }
}

fn summary(manifest: &Manifest) -> String {
    let (Manifest { run_id, seed, version, weights, .. }, Summary { games, rows, wins, plies, positions, .. }) =
        (manifest, &manifest.summary);
    format!(
        "{} games and {} rows (run {run_id}, seed {seed}, version {version}, weights {weights})\n\
         Black won {}, White won {}, and {} were drawn\n\
         Moves in a game: least {}, median {}, mean {}, most {}\n\
         Duplicate positions: {:.3}%; positions in more than one split: {}{}",
        HumanCount(*games),
        HumanCount(*rows),
        wins.black,
        wins.white,
        wins.draw,
        plies.min,
        plies.median,
        plies.mean,
        plies.max,
        100.0 * positions.duplicate_share,
        positions.in_several_splits,
        if positions.estimated { " (both estimated)" } else { "" }
    )
}

impl Args {
    fn order(&self, path: Option<&Path>, seed: u64) -> Result<Order, Error> {
        let recipe = self.playing.recipe(seed)?;
        let content = match (self.format, path.and_then(Format::of_path)) {
            (Some(Product::Json), _) | (None, Some(Format::Json)) => Content::Games(Format::Json),
            (Some(Product::Sgf), _) | (None, Some(Format::Sgf)) => Content::Games(Format::Sgf),
            (None, Some(Format::Psq)) => {
                return Err(usage("self-play is not written as .psq; write .sgf, and `gomoku convert` it"));
            }
            _ => Content::Rows(self.rows.writer(recipe.run_id())?),
        };
        let is_games = matches!(content, Content::Games(_));
        if is_games && (self.dedup || self.rows.augment || !self.rows.columns.is_empty()) {
            return Err(usage("--dedup, --augment and --columns shape CSV rows; drop them, or write .csv"));
        }
        if self.dedup && self.rows.per == Per::Game {
            return Err(usage("--dedup leaves out positions, which --per game has none of; drop one of the two"));
        }
        let games = self.games.or(self.game).unwrap_or(1);
        if self.game.is_some_and(|number| number > games) {
            return Err(usage(format!("the run has {games} games; lower --game")));
        }
        let (shard, gzip) = (self.shard.unwrap_or(Shard::WHOLE), path.is_some_and(store::is_gzip));
        Ok(Order {
            recipe,
            games,
            shard,
            only: self.game.map(GameId),
            content,
            shares: self.rows.split,
            dedup: self.dedup,
            gzip,
        })
    }

    fn sink(&self, path: Option<&Path>, console: &Console) -> Result<Sink<'static>, Error> {
        match path {
            Some(path) if path.is_file() || !path.exists() => {
                let existing = if self.resume {
                    Existing::Resume
                } else if self.force {
                    Existing::Replace
                } else {
                    Existing::Refuse
                };
                Ok(Sink::File(path.to_owned(), existing))
            }
            _ if self.resume => Err(usage("only a file can be resumed; name it with -o")),
            Some(device) => {
                let opened = std::fs::OpenOptions::new()
                    .write(true)
                    .open(device)
                    .map_err(|error| Error::from(error).at(device.display()));
                Ok(Sink::Stream(Box::new(opened?)))
            }
            None if console.json => Err(usage(
                "--json prints the summary in place of the rows; write them with -o, or ask for games with --format json",
            )),
            None => Ok(Sink::Stream(Box::new(std::io::stdout()))),
        }
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (path, stop) = (file_of(self.output.as_ref()), interrupt::flag());
        let stored = path.filter(|path| self.resume && path.exists()).map(stored_seed).transpose()?.flatten();
        let seed = self.seed.or(stored).unwrap_or_else(|| rand::random::<u32>().into());
        let (order, sink) = (self.order(path, seed)?, self.sink(path, console)?);
        if self.seed.is_none() && stored.is_none() {
            // Even a quiet run must be repeatable.
            console.insist(&format!("The seed is {seed}; --seed {seed} repeats this run."));
        }
        let (numbers, started, mut rows_before) = (order.numbers(), Instant::now(), None);
        let bar = if path.is_none() && console.is_terminal {
            indicatif::ProgressBar::hidden()
        } else {
            console.progress(Some(numbers.end - numbers.start), "games")
        };
        let manifest = Run::new(&order).write(sink, self.cores.count(), &stop, |games, rows| {
            bar.set_position(games);
            let earlier = *rows_before.get_or_insert_with(|| {
                bar.reset_eta();
                rows
            });
            bar.set_message(format!(
                "{} rows/s, ",
                HumanCount(((rows - earlier) as f64 / started.elapsed().as_secs_f64()) as u64)
            ));
        })?;
        bar.finish_and_clear();
        console.note(&summary(&manifest));
        if !manifest.complete {
            console.insist(if path.is_some() {
                "Interrupted; the same command with --resume finishes the run."
            } else {
                "Interrupted."
            });
            console.raise_status(interrupt::INTERRUPTED);
        }
        let mut report = json!(manifest);
        report.as_object_mut().map(|fields| fields.remove("format"));
        if console.json { console.write(&report_line(&report)) } else { Ok(()) }
    }
}
