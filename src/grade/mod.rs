//! Verdicts on recorded games, and a grade for each move.

mod annotate;
mod batch;
mod checked;
mod explain;
mod judge;
mod mark;
mod review;
mod sheet;

pub use annotate::annotated;
pub use batch::grade_all;
pub use checked::Checked;
pub use explain::sentence;
pub use judge::Standard;
pub use mark::{Grade, Label, Tag, Thresholds};
pub use review::{Performance, Review};
pub use sheet::{sheet_header, sheet_rows};
