//! Chances as a report writes them.

/// A chance in whole percent. Only a proven result is 0% or 100%.
pub fn percent(chance: f64) -> String {
    let rounded = (100.0 * chance).round();
    format!("{}%", if chance > 0.0 && chance < 1.0 { rounded.clamp(1.0, 99.0) } else { rounded })
}

pub(super) fn change(before: f64, after: f64) -> String {
    format!("{} to {}", percent(before), percent(after))
}
