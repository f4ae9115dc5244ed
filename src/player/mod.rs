//! Computer players: the levels, and the openings that they lay.

mod balance;
mod both_seats;
mod classic;
mod level;
mod mover;
mod opener;
mod short_wins;
mod stage;

pub use balance::{Scatter, balanced_stones, random_opening};
pub use level::{BadLevel, Level};
pub(crate) use mover::draw;
pub use mover::{Decision, Player, Settings, forced_move};
pub use opener::{Act, choose_move};

/// The one source of chance. Its output is the same on every platform.
pub type Chance = rand::rngs::ChaCha8Rng;

/// One of many independent streams under `seed`.
pub fn chance(seed: u64, stream: u64) -> Chance {
    let mut chance: Chance = rand::SeedableRng::seed_from_u64(seed);
    chance.set_stream(stream);
    chance
}
