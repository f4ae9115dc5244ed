//! Verdicts on recorded games, and a grade for each move.

mod annotate;
mod batch;
mod checked;
mod explain;
mod findings;
mod hindsight;
mod judge;
mod mark;
mod plan;
mod review;
mod settings;
mod sheet;
mod story;

pub use annotate::annotated;
pub use batch::grade_all;
pub use checked::Checked;
pub use explain::{percent, spelled};
pub use mark::{Grade, Label, Tag, Thresholds};
pub use review::{Budget, Performance, Review, grade};
pub use settings::Settings;
pub use sheet::{sheet_header, sheet_rows};
pub use story::{Cause, Story};
