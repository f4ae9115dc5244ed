//! The check that a resumed run is the run that was started.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::error::{Error, ErrorCode, Remedy};

/// Stands for an option that is too long to be kept whole.
pub fn short_hash(value: &impl Serialize) -> String {
    let digest = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
    digest[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Compares two JSON objects of options, and names every one that differs. One that is left out counts as unset.
pub fn require_same(started: &Value, now: &Value) -> Result<(), Error> {
    let names: BTreeSet<&String> =
        [started, now].iter().filter_map(|run| run.as_object()).flat_map(|run| run.keys()).collect();
    let shown = |value: &Value| if value.is_null() { "unset".to_owned() } else { value.to_string() };
    let differences: Vec<String> = names
        .into_iter()
        .filter(|&name| started[name] != now[name])
        .map(|name| {
            format!("{} was {} and is now {}", name.replace('_', "-"), shown(&started[name]), shown(&now[name]))
        })
        .collect();
    if differences.is_empty() {
        return Ok(());
    }
    let cause =
        format!("cannot resume, because {}; repeat the first run's version and options", differences.join(", and "));
    Err(ErrorCode::Usage.because(cause).suggest(Remedy::Restart))
}
