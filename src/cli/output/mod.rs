//! Where a subcommand's work goes. [`Destination`] decides, and the rest are the ways of writing there.

mod destination;
mod file;
mod picture;
mod records;
mod run;

pub use destination::Destination;
pub use file::Output;
pub use picture::{Pictures, position};
pub use records::Records;
pub use run::{Checkpoint, Ledger};
