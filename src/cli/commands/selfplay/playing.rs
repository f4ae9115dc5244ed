//! The flags that decide which games are played.

use std::path::PathBuf;

use crate::Error;
use crate::arena::parse_nodes;
use crate::game::OpeningRule;
use crate::player::Level;
use crate::selfplay::{Recipe, Start};

use crate::cli::flags::{Dialect, Network, Setting, count_up_to, level_names, number_within, usage};
use crate::cli::input;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum StartName {
    /// Random balanced stones around any point
    Scattered,
    /// The same around a first stone in the centre
    #[value(alias = "center")]
    Centre,
    /// The empty board, with rows from ply 0
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Coverage {
    /// The moves of --top
    Top,
    /// Every legal point
    All,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Playing")]
pub struct Playing {
    #[command(flatten)]
    setting: Setting,
    /// Nodes for each move
    #[arg(long, value_name = "N", default_value = "2000", value_parser = parse_nodes)]
    nodes: u64,
    /// Give the prover this many nodes wherever the search sees no result, and play the wins that it finds
    #[arg(long, value_name = "N", value_parser = parse_nodes)]
    prover_nodes: Option<u64>,
    /// How many of the best moves get a score; they share the nodes
    #[arg(long, value_name = "K", default_value = "3", value_parser = count_up_to(484))]
    top: usize,
    /// Which points the policy covers
    #[arg(long, default_value = "top", ignore_case = true)]
    policy: Coverage,
    /// Among the best moves, play one that scores this many units less e times less often; 0 plays the best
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
    /// How games start
    #[arg(long, default_value = "scattered", ignore_case = true)]
    start: StartName,
    /// How many stones they start with [default: 5 to 8]
    #[arg(long, value_name = "N")]
    stones: Option<usize>,
    /// Start under an opening rule, which the engine plays for both sides
    #[arg(long, value_name = "RULE", ignore_case = true, conflicts_with_all = ["start", "stones"])]
    opening: Option<OpeningRule>,
    /// Take the openings in turn from this file, one a line
    #[arg(long, value_name = "FILE", conflicts_with_all = ["start", "stones", "opening"])]
    openings: Option<PathBuf>,
    #[command(flatten)]
    dialect: Dialect,
    /// Draw from many moves until this ply [default: 8 under --opening or with fewer than 5 stones, else 0]
    #[arg(long, value_name = "PLY")]
    varied_plies: Option<usize>,
    /// Draw a game at this many moves
    #[arg(long, value_name = "N", value_parser = count_up_to(usize::MAX))]
    max_moves: Option<usize>,
    /// End a game once a win is proven or nobody can make five
    #[arg(long)]
    adjudicate: bool,
    /// Draw a game that fills 40% of the board once this many searches running find it level; 0 plays it out
    #[arg(long, value_name = "N", default_value = "12")]
    draw_after: usize,
    #[command(flatten)]
    network: Network,
}

impl Playing {
    fn start(&self) -> Result<Start, Error> {
        match (self.opening, self.start, self.stones) {
            (Some(rule), ..) => Ok(Start::Rule(rule)),
            (None, _, Some(0)) | (None, StartName::Empty, None) => Ok(Start::Empty),
            (None, StartName::Empty, Some(_)) => Err(usage("the empty board has no stones; drop --stones or --start")),
            (None, StartName::Scattered, stones) => Ok(Start::Scattered(stones)),
            (None, StartName::Centre, stones) => Ok(Start::Centre(stones)),
        }
    }

    pub fn recipe(&self, seed: u64) -> Result<Recipe, Error> {
        let mut recipe = Recipe::new(self.setting.size, self.setting.rule, seed);
        (recipe.nodes, recipe.top, recipe.full_policy) = (self.nodes, self.top, self.policy == Coverage::All);
        recipe.prover_nodes = self.prover_nodes.unwrap_or(0);
        (recipe.temperature, recipe.random_rate) = (self.temperature, self.random_rate);
        (recipe.black, recipe.white, recipe.weights) = (self.black, self.white, self.network.load()?);
        (recipe.max_moves, recipe.adjudicate, recipe.draw_after) = (self.max_moves, self.adjudicate, self.draw_after);
        (recipe.start, recipe.varied_plies) = (self.start()?, self.varied_plies);
        recipe.openings = input::openings(self.openings.as_deref(), self.setting, self.dialect)?;
        recipe.check().map(|()| recipe)
    }
}
