//! Players over many games. Only totals are kept, so memory does not grow with the number of games.

mod profile;
mod repeats;
mod standing;
mod trend;

use std::collections::BTreeMap;

use super::Checked;
use crate::board::Color;

pub use profile::{Errors, Profile};
pub use repeats::{Occurrence, Repeat};
pub use standing::Standing;

/// Everyone who played in the games so far.
#[derive(Debug)]
pub struct Roster {
    players: BTreeMap<String, Profile>,
    is_detailed: bool,
}

impl Roster {
    /// For a table of results, accuracy and errors.
    pub fn brief() -> Roster {
        Roster { players: BTreeMap::new(), is_detailed: false }
    }

    /// With each player's openings, trend and repeated mistakes too.
    pub fn detailed() -> Roster {
        Roster { is_detailed: true, ..Roster::brief() }
    }

    pub fn add(&mut self, checked: &Checked) {
        let Some(game) = &checked.game else { return };
        for color in Color::BOTH.into_iter().filter(|&color| checked.sides[color]) {
            let name = checked.name(color).map_or_else(|| format!("({color}, unnamed)"), str::to_owned);
            let profile = self.players.entry(name).or_insert_with_key(|name| Profile::new(name.clone()));
            profile.add_totals(game, checked.review.as_ref(), color);
            if self.is_detailed {
                profile.add_details(checked, game, color);
            }
        }
    }

    /// Those with the most games first, and among equals the most accurate.
    pub fn into_profiles(self) -> Vec<Profile> {
        let mut profiles: Vec<Profile> = self.players.into_values().collect();
        profiles.sort_by(|one, other| {
            let [own, others] = [one, other].map(|profile| profile.all.accuracy().unwrap_or(-1.0));
            other.all.games.cmp(&one.all.games).then(others.total_cmp(&own))
        });
        profiles
    }
}
