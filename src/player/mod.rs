//! Computer players: the levels, and the openings that they lay.

mod balance;
mod booked;
mod both_seats;
mod classic;
mod level;
mod mover;
mod opener;
mod proving;
mod skill;
mod stage;
mod start;

pub use balance::{Scatter, balanced_stones, random_opening};
pub use level::{BadLevel, Level, Rung};
pub(crate) use mover::draw;
pub use mover::{Decision, Player, Settings, forced_move};
pub use opener::{Act, choose_move};
pub use skill::{LADDER, Ladder, Skill};
pub use start::Start;

/// The one generator of random numbers. Its output is the same on every platform.
pub type Rng = rand::rngs::ChaCha8Rng;

/// One of many independent streams under `seed`.
pub fn seeded_rng(seed: u64, stream: u64) -> Rng {
    let mut rng: Rng = rand::SeedableRng::seed_from_u64(seed);
    rng.set_stream(stream);
    rng
}
