//! The flags that decide which games are played.

use std::sync::Arc;

use crate::Error;
use crate::arena::{Allowance, Contestant, parse_nodes};
use crate::player::Level;
use crate::selfplay::{Guest, Recipe};

use crate::cli::flags::{Network, Setting, Starting, count_up_to, number_within};
use crate::cli::input;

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
    /// Who plays Black: a level, or a program as `match` takes it, whose rows the engine labels
    #[arg(long, value_name = "PLAYER", default_value = "full")]
    black: String,
    /// Who plays White
    #[arg(long, value_name = "PLAYER", default_value = "full")]
    white: String,
    #[command(flatten)]
    starting: Starting,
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

/// A named level labels its own rows. Any other player is a guest beside the full engine.
fn player(text: &str) -> Result<(Level, Option<Arc<dyn Guest>>), Error> {
    if let Some(level) = text.parse().ok().filter(|level| Level::NAMED.contains(level)) {
        return Ok((level, None));
    }
    let mut guest = Contestant::parse(text, Allowance::default())?;
    guest.settings.knows_solution = false;
    guest.require_startable().map(|()| (Level::Full, Some(Arc::new(guest) as Arc<dyn Guest>)))
}

impl Playing {
    pub fn recipe(&self, seed: u64) -> Result<Recipe, Error> {
        let mut recipe = Recipe::new(self.setting.size, self.setting.rule, seed);
        (recipe.nodes, recipe.top, recipe.full_policy) = (self.nodes, self.top, self.policy == Coverage::All);
        recipe.prover_nodes = self.prover_nodes.unwrap_or(0);
        (recipe.temperature, recipe.random_rate) = (self.temperature, self.random_rate);
        ((recipe.black, recipe.guests[0]), (recipe.white, recipe.guests[1])) =
            (player(&self.black)?, player(&self.white)?);
        recipe.weights = self.network.load()?;
        (recipe.max_moves, recipe.adjudicate, recipe.draw_after) = (self.max_moves, self.adjudicate, self.draw_after);
        (recipe.start, recipe.varied_plies) = (self.starting.start()?, self.varied_plies);
        recipe.openings = input::openings(self.starting.openings.as_deref(), self.setting, self.starting.dialect)?;
        recipe.check().map(|()| recipe)
    }
}
