//! `gomoku selfplay`.

mod playing;
mod summary;

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::dataset::{GameId, Per};
use crate::formats::Format;
use crate::selfplay::{Content, Run, RunSettings, Shard, stored_seed};
use crate::{Error, store};
use indicatif::HumanCount;

use self::playing::Playing;
use super::sink::sink;
use crate::cli::console::{Console, report_line};
use crate::cli::flags::{Cores, Rows, usage};
use crate::cli::interrupt;
use crate::cli::output::{file_of, format_for, unwritable};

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

/// Whether the name promises no other format than CSV.
fn is_for_rows(path: &Path) -> bool {
    store::extension(path) == "csv" || matches!(format_for(Some(path), None), Ok(None | Some(Format::Moves)))
}

impl Args {
    fn settings(&self, path: Option<&Path>, seed: u64) -> Result<RunSettings, Error> {
        let recipe = self.playing.recipe(seed)?;
        let content = match (self.format, path.and_then(Format::of_path)) {
            (Some(Product::Json), _) | (None, Some(Format::Json)) => Content::Games(Format::Json),
            (Some(Product::Sgf), _) | (None, Some(Format::Sgf)) => Content::Games(Format::Sgf),
            (None, _) if let Some(path) = path.filter(|path| !is_for_rows(path)) => {
                return Err(unwritable(path, "use .csv for rows, or .jsonl or .sgf for whole games"));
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
        Ok(RunSettings {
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

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (path, stop) = (file_of(self.output.as_ref()), interrupt::flag());
        let stored = path.filter(|path| self.resume && path.exists()).map(stored_seed).transpose()?.flatten();
        let seed = self.seed.or(stored).unwrap_or_else(|| rand::random::<u32>().into());
        let (settings, sink) = (self.settings(path, seed)?, sink(path, self.resume, self.force)?);
        if path.is_none() && console.json {
            let ways = "write them with -o, or ask for games with --format json";
            return Err(usage(format!("--json prints the summary in place of the rows; {ways}")));
        }
        if self.seed.is_none() && stored.is_none() {
            // Even a quiet run must be repeatable.
            console.insist(&format!("The seed is {seed}; --seed {seed} repeats this run."));
        }
        let (numbers, started, mut rows_before) = (settings.numbers(), Instant::now(), None);
        let bar = if path.is_none() && console.is_terminal {
            indicatif::ProgressBar::hidden()
        } else {
            console.progress(Some(numbers.end - numbers.start), "games")
        };
        let manifest = Run::new(&settings).write(sink, self.cores.count(), &stop, |games, rows| {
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
        if manifest.games_kept > 0 {
            console.note(&format!("Kept {} games of the earlier run.", HumanCount(manifest.games_kept)));
        }
        console.note(&summary::text(&manifest));
        for weakness in manifest.summary.weaknesses() {
            console.warn(&summary::warning(weakness, &manifest.summary));
        }
        if !manifest.complete {
            console.insist(if path.is_some() {
                "Interrupted; the same command with --resume finishes the run."
            } else {
                "Interrupted."
            });
            console.raise_status(interrupt::INTERRUPTED);
        }
        if console.json { console.write(&report_line(&summary::Report::of(&manifest))) } else { Ok(()) }
    }
}
