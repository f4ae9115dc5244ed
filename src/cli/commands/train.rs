//! `gomoku train`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::eval::{Weights, short_checksum, weights_file};
use crate::formats::{Decoder, Format};
use crate::train::{Corpus, Epoch, Loader, Loss, Plan, Trainer};
use crate::{Error, Rule};
use serde::Serialize;

use crate::cli::console::Console;
use crate::cli::flags::{Cores, Writing, count_up_to, number_within};
use crate::cli::input;
use crate::cli::output::{Checkpoint, Destination, Output};

/// A row takes about 50 bytes, or more where its game's other rows are missing, and lists grow by doubling.
const BYTES_PER_ROW: u64 = 250;
const ASSUMED_MEMORY: u64 = 4 << 30;
/// Stones are counted in 32 bits.
const MOST_ROWS: usize = 400_000_000;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// CSV files from `gomoku selfplay`, plain or gzipped; each rule among them gets a network
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The weights file to write; - is standard output
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Start from these weights, or from `built-in` [default: random ones]
    #[arg(long, value_name = "FILE")]
    init: Option<PathBuf>,
    /// How many times to go through the rows
    #[arg(long, value_name = "N", default_value = "6", value_parser = clap::value_parser!(u32).range(1..))]
    epochs: u32,
    /// Rows for each step
    #[arg(long, value_name = "N", default_value = "1024", value_parser = count_up_to(1 << 16))]
    batch: usize,
    /// The optimiser's first rate, which falls in a straight line to 0
    #[arg(long, value_name = "RATE", default_value = "0.003", value_parser = number_within(0.0, 1.0))]
    learning_rate: f64,
    /// TD(λ): how much of a value target comes from the game's next position, and not from the row's own score
    #[arg(long = "foresight", value_name = "SHARE", default_value = "0.6", value_parser = number_within(0.0, 1.0))]
    lambda: f64,
    /// Add this to Black's scores in Renju [default: what fits the validation rows]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true, value_parser = clap::value_parser!(i32).range(-1000..=1000))]
    black_lead: Option<i32>,
    /// Read no more rows than this [default: what fits in the free memory]
    #[arg(long, value_name = "N", value_parser = count_up_to(MOST_ROWS))]
    max_rows: Option<usize>,
    /// The seed of the first weights and of the shuffling
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
    /// Go on from the last finished epoch
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// Replace weights or a checkpoint that exist
    #[arg(long)]
    force: bool,
}

#[derive(Debug, Serialize)]
struct Report<'a> {
    file: &'a str,
    weights: &'a str,
    /// The first of `rules`.
    rule: Rule,
    rules: &'a [Rule],
    black_lead: i32,
}

/// What the system and any control group leave us.
fn free_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return ASSUMED_MEMORY };
    system.refresh_memory();
    system.available_memory().min(system.cgroup_limits().map_or(u64::MAX, |group| group.total_memory))
}

fn line(Epoch { epoch, train, val }: &Epoch) -> String {
    let losses = |Loss { value, policy, top_move }: &Loss| {
        format!("value {value:.4}, policy {policy:.4}, top move {:.1}%", 100.0 * top_move)
    };
    format!("epoch {epoch}: train {}; val {}", losses(train), val.as_ref().map_or("has no rows".to_owned(), losses))
}

impl Args {
    fn corpus(&self, console: &Console) -> Result<Corpus, Error> {
        let most_rows = self.max_rows.unwrap_or_else(|| (free_memory() / BYTES_PER_ROW).min(MOST_ROWS as u64) as usize);
        let (mut loader, bar) =
            (Loader::new(self.lambda as f32, most_rows), console.progress(Some(self.files.len() as u64), "files"));
        for path in bar.wrap_iter(self.files.iter()) {
            input::open(path)
                .and_then(|file| loader.read(Decoder::new(file, None)?))
                .map_err(|error| error.at(path.display()))?;
        }
        if loader.is_full() {
            console.warn(&format!("only the first {most_rows} rows are used; --max-rows changes the limit"));
        }
        loader.finish()
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let to = Destination::new(console, &Writing::to(&self.output, self.force), &[Format::Weights])?;
        to.require_kept()?;
        let mut output = Output::hold(to.made_from(&self.files).resuming(self.resume)?)?;
        let (checkpoint, state) = Checkpoint::open(&output)?;
        let load = |path: &Path| if path == Path::new("built-in") { Ok(Weights::BuiltIn) } else { Weights::load(path) };
        let (init, corpus) = (self.init.as_deref().map(load).transpose()?, self.corpus(console)?);
        let (rows, threads) = (corpus.training_rows() as u64, self.cores.count());
        console.note(&format!(
            "{}: {rows} training rows and {} validation rows",
            corpus.rules.iter().map(|rule| rule.name()).collect::<Vec<&str>>().join(", "),
            corpus.validation_rows()
        ));
        let plan = Plan {
            seed: self.seed,
            epochs: self.epochs,
            batch: self.batch,
            learning_rate: self.learning_rate as f32,
            init,
            threads,
        };
        let mut trainer = Trainer::new(&corpus, plan);
        state.map_or(Ok(()), |state| trainer.resume(&state)).map_err(|error| output.to.placed(error))?;
        let bar =
            console.progress(Some(rows * u64::from(self.epochs - trainer.epochs_done().min(self.epochs))), "rows");
        while trainer.epochs_done() < self.epochs {
            let advance = |rows: usize| {
                bar.inc(rows as u64);
                ControlFlow::Continue(())
            };
            let ControlFlow::Continue(epoch) = trainer.epoch(advance) else { break };
            checkpoint.save(trainer.checkpoint())?;
            console.answer(&epoch, || line(&epoch)).and_then(|()| console.flush())?;
        }
        let (mut networks, black_lead) = (trainer.networks(), self.black_lead.unwrap_or_else(|| trainer.black_lead()));
        networks.iter_mut().for_each(|network| network.favour_black(black_lead));
        let bytes = weights_file(&networks);
        let (weights, file) = (short_checksum(&bytes), output.to.name());
        output.write(&bytes).and_then(|()| output.commit())?;
        checkpoint.remove();
        let report = Report { file: &file, weights: &weights, rule: corpus.rules[0], rules: &corpus.rules, black_lead };
        console.answer(&report, || format!("Wrote weights {weights} to {file}."))
    }
}
