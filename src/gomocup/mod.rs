//! Both ends of the Gomocup protocol: our engine as a brain, and other programs as opponents.

mod brain;
mod client;
mod clock;
mod fault;
mod info;
mod log;
mod process;
mod wire;

pub use brain::{Brain, Listener};
pub use client::{Answer, Client, Terms};
pub use clock::Clock;
pub use fault::{Evidence, Fault};
pub use log::{Log, Voice};
pub use wire::read_line;
