//! Tables, read by their header: a game a row under `moves`, or a dataset's position a row under `board` and `move`.

mod listed;
mod positions;
mod row;
mod run;
mod stream;

pub use positions::{PositionRow, Positions};
pub use stream::{Table, delimiter, seek_header};
