//! The content of `GX`: the difference between a game and what its plain SGF reads back as.

use std::collections::HashMap;

use crate::game::Object;

/// Sections that are compared key by key, so that edits made by other programs to the rest still count.
const BY_KEY: [&str; 3] = ["players", "info", "notes"];

fn section(object: &Object, key: &str) -> Object {
    object.get(key).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

fn changed(wanted: &Object, found: &Object) -> Object {
    let found: HashMap<&String, &String> = found.0.iter().map(|(key, value)| (key, value)).collect();
    Object(wanted.0.iter().filter(|(key, value)| found.get(key) != Some(&value)).cloned().collect())
}

fn replaced(mut base: Object, changes: Object) -> Object {
    let keys: std::collections::HashSet<&String> = changes.0.iter().map(|(key, _)| key).collect();
    base.0.retain(|(key, _)| !keys.contains(key));
    base.followed_by(Some(&changes))
}

pub fn difference(wanted: &Object, found: &Object) -> Object {
    let mut overlay = changed(wanted, found);
    for (key, value) in overlay.0.iter_mut().filter(|(key, _)| BY_KEY.contains(&key.as_str())) {
        *value = changed(&section(wanted, key), &section(found, key)).to_string();
    }
    overlay.0.retain(|(key, value)| value != "{}" || !BY_KEY.contains(&key.as_str()));
    overlay
}

pub fn apply(found: Object, mut overlay: Object) -> Object {
    // If another program has changed the winner, the stored reason is for a result that is gone.
    let winner = |game: &Object| section(game, "result").get("winner").map(str::to_owned);
    if winner(&overlay) != winner(&found) {
        overlay.take("result");
    }
    for (key, value) in overlay.0.iter_mut().filter(|(key, _)| BY_KEY.contains(&key.as_str())) {
        *value = replaced(section(&found, key), serde_json::from_str(value).unwrap_or_default()).to_string();
    }
    replaced(found, overlay)
}
