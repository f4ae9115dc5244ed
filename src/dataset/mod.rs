//! Games as rows of a table: the columns, the ids and the splits.

mod column;
mod episode;
mod finding;
mod recorded;
mod row;
mod split;
mod writer;

pub use column::{Column, Per};
pub use episode::{Episode, GameId, PositionId, Source, Step};
pub use finding::Finding;
pub use row::Row;
pub use split::{Shares, Split};
pub use writer::RowWriter;
