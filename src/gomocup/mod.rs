//! Both ends of the Gomocup protocol: our engine as a brain, and other programs as opponents.

mod brain;
mod client;
mod clock;
mod info;
mod process;
mod wire;

pub use brain::{Brain, Listener};
pub use client::{Client, Terms};
pub use clock::Clock;
pub use process::Fault;
pub use wire::read_line;
