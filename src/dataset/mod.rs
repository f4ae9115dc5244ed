//! Games as rows of a table: the columns, the ids and the splits.

mod column;
mod episode;
mod recorded;
mod rows;
mod split;

pub use column::{Column, Per};
pub use episode::{Episode, Finding, GameId, PositionId, Source, Step};
pub use rows::RowWriter;
pub use split::{Shares, Split};
