//! The check that a resumed run is the run that was started.

use serde_json::Value;

use crate::error::{Error, ErrorCode};

/// Compares two JSON objects of options, and names every one that differs.
pub fn require_same(started: &Value, now: &Value) -> Result<(), Error> {
    let changed = now.as_object().into_iter().flatten().filter(|&(name, value)| started[name] != *value);
    let differences: Vec<String> = changed
        .map(|(name, value)| format!("{} was {} and is now {value}", name.replace('_', "-"), started[name]))
        .collect();
    if differences.is_empty() {
        return Ok(());
    }
    let advice = "repeat the first run's version and options, or start again with --force in place of --resume";
    Err(ErrorCode::Usage.because(format!("cannot resume, because {}; {advice}", differences.join(", and "))))
}
