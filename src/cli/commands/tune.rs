//! `gomoku tune`.

use std::collections::BTreeMap;

use crate::arena::{Fitting, parse_nodes};
use crate::engine::Tuning;
use crate::tune::Spsa;
use crate::{Error, Rule, Size};
use serde::Serialize;

use crate::cli::console::Console;
use crate::cli::flags::{Cores, Network, number_within, rule_names};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Space the twenty levels evenly, in freestyle and Renju, and print their table
    #[arg(long, conflicts_with_all = ["nodes", "rules", "rate"])]
    levels: bool,
    /// How many games to play, or with --levels 400 for each step; an odd number is rounded up
    #[arg(long, value_name = "N", default_value = "20000", default_value_if("levels", "true", "400"), value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    /// Nodes for each move
    #[arg(long, value_name = "N", default_value = "10k", value_parser = parse_nodes)]
    nodes: u64,
    /// The rules to play in turn
    #[arg(long, value_name = "RULES", default_value = "freestyle,standard,renju", value_delimiter = ',', value_parser = rule_names(), ignore_case = true)]
    rules: Vec<Rule>,
    /// How far one net win moves a constant, as a share of the step by which it is varied
    #[arg(long, value_name = "SHARE", default_value = "0.005", value_parser = number_within(0.0, 1.0))]
    rate: f64,
    /// The seed of the openings and of the variations
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u64,
    #[command(flatten)]
    cores: Cores,
    #[command(flatten)]
    network: Network,
}

#[derive(Debug, Serialize)]
struct Report {
    games: u64,
    constants: BTreeMap<&'static str, i32>,
    /// The fitted engine, as `gomoku match` takes it.
    player: String,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        if self.levels {
            let fitting = Fitting {
                weights: self.network.load()?,
                games: self.games,
                seed: self.seed,
                threads: self.cores.count(),
            };
            let bar = console.progress(Some(Fitting::MATCHES), "matches");
            let ladder = fitting.run(|| bar.inc(1))?;
            bar.finish_and_clear();
            return console.answer(&ladder, || serde_json::to_string(&ladder).unwrap_or_default());
        }
        let Args { nodes, rules, rate, seed, .. } = self;
        let (start, weights, pairs) = (Tuning::default(), self.network.load()?, self.games.div_ceil(2));
        let (spsa, games) =
            (Spsa { start, weights, rules, size: Size::default(), nodes, pairs, rate, seed }, pairs.saturating_mul(2));
        let bar = console.progress(Some(games), "games");
        let mut tuned = spsa.run(self.cores.count(), |pairs| bar.set_position(2 * pairs));
        bar.finish_and_clear();
        let constants: BTreeMap<&str, i32> =
            Tuning::STEPS.iter().filter_map(|&(name, _)| Some((name, *tuned.by_name(name)?))).collect();
        let player =
            constants.iter().fold("full".to_owned(), |player, (name, value)| format!("{player},{name}={value}"));
        let report = Report { games, constants, player };
        console.answer(&report, || report.player.clone())
    }
}
