//! `gomoku selfplay`.

mod playing;
mod summary;

use std::time::Instant;

use crate::Error;
use crate::dataset::{GameId, Per};
use crate::formats::Format;
use crate::selfplay::{Content, Manifest, Run, RunSettings, Shard};
use crate::store::Replay;
use indicatif::HumanCount;

use self::playing::Playing;
use crate::cli::console::{Console, report_line};
use crate::cli::flags::{Cores, RowFlags, Writing, offering, usage};
use crate::cli::interrupt;
use crate::cli::output::{Destination, Ledger};

const FORMATS: &[Format] = &[Format::Rows, Format::Json, Format::Sgf];

#[derive(Debug, clap::Args)]
#[command(mut_args = offering(
    FORMATS,
    "Write here: .csv for rows, .jsonl or .sgf for whole games, and .gz to compress [default: standard output]"
))]
pub struct Args {
    /// How many games the whole run has
    #[arg(long, value_name = "N", required_unless_present = "game", value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    games: Option<u64>,
    /// The seed of the run [default: drawn and reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    writing: Writing,
    /// Finish an interrupted run, or start it if there is none
    #[arg(long, requires = "output", conflicts_with = "force")]
    resume: bool,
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
    rows: RowFlags,
    #[command(flatten)]
    playing: Playing,
}

impl Args {
    fn settings(&self, format: Format, seed: u64) -> Result<RunSettings, Error> {
        let recipe = self.playing.recipe(seed)?;
        let content = match format {
            Format::Rows => Content::Rows(self.rows.writer(recipe.run_id())?),
            games => Content::Games(games),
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
        let (shard, only) = (self.shard.unwrap_or(Shard::WHOLE), self.game.map(GameId));
        Ok(RunSettings { recipe, games, shard, only, content, shares: self.rows.split, dedup: self.dedup })
    }

    /// Plays what the `earlier` run has left to do.
    fn write(&self, settings: &RunSettings, to: Destination<'_>, earlier: Option<Manifest>) -> Result<Manifest, Error> {
        let (console, file, stop) = (to.console, to.file().map(ToOwned::to_owned), interrupt::flag());
        let (mut run, is_shown) = (Run::new(settings), to.path.is_none() && console.is_terminal);
        if let Some((finished, path)) = earlier.as_ref().filter(|earlier| earlier.complete).zip(to.earlier()) {
            run.manifest.require_met_by(finished, path).map_err(|error| to.placed(error))?;
            return Ok(Manifest { games_kept: finished.summary.games, ..finished.clone() });
        }
        let terms = (earlier.as_ref().map(Manifest::terms), run.manifest.terms());
        let mut ledger = Ledger::open(to, terms, Replay::Exact, |facts| run.count(&facts))?;
        file.iter().filter(|_| earlier.is_none()).try_for_each(|file| run.manifest.save(file))?;
        if let Content::Rows(writer) = &settings.content {
            ledger.begin_with(&writer.header())?;
        }
        let (numbers, started, mut rows_before) = (settings.numbers(), Instant::now(), None);
        let bar = match is_shown {
            true => indicatif::ProgressBar::hidden(),
            false => console.progress(Some(numbers.end - numbers.start), "games"),
        };
        let progress = |games: u64, rows: u64| {
            bar.set_position(games);
            let earlier = *rows_before.get_or_insert_with(|| {
                bar.reset_eta();
                rows
            });
            let speed = (rows - earlier) as f64 / started.elapsed().as_secs_f64();
            bar.set_message(format!("{} rows/s, ", HumanCount(speed as u64)));
        };
        run.play(
            self.cores.count(),
            &stop,
            progress,
            |text| console.warn(text),
            |bytes, facts| ledger.append(bytes, Some(facts)),
        )?;
        bar.finish_and_clear();
        run.manifest.bytes = ledger.close(run.manifest.complete)?;
        file.iter().try_for_each(|file| run.manifest.save(file)).map(|()| run.manifest)
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let to = Destination::new(console, &self.writing, FORMATS)?.resuming(self.resume)?;
        let earlier = to.earlier().map(Manifest::beside).transpose()?.flatten();
        let given = self.seed.or(earlier.as_ref().map(|earlier| earlier.seed));
        let seed = given.unwrap_or_else(|| rand::random::<u32>().into());
        let (settings, can_resume) = (self.settings(to.format, seed)?, to.file().is_some());
        to.require_kept()?;
        if given.is_none() {
            // Even a quiet run must be repeatable.
            console.insist(&format!("The seed is {seed}; --seed {seed} repeats this run."));
        }
        let manifest = self.write(&settings, to, earlier)?;
        if manifest.games_kept > 0 {
            console.note(&format!("Kept {} games of the earlier run.", HumanCount(manifest.games_kept)));
        }
        console.note(&summary::text(&manifest));
        for weakness in manifest.summary.weaknesses() {
            console.warn(&summary::warning(weakness, &manifest.summary));
        }
        if !manifest.complete {
            interrupt::report(console, can_resume);
        }
        if console.json { console.write(&report_line(&summary::Report::of(&manifest))) } else { Ok(()) }
    }
}
