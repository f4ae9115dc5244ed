//! Files that are safe to write: replaced whole, or grown by whole entries, and by one writer at a time.

mod atomic;
mod journal;
mod name;
mod terms;

pub use atomic::{AtomicFile, abandon_drafts, save};
pub use journal::{Journal, Replay};
pub use name::{beside, extension, gunzipped, is_gzip};
pub use terms::{require_same, short_hash};
