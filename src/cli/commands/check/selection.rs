//! The games of the player whom `--player` names.

use std::collections::BTreeSet;

use crate::board::ByColor;
use crate::grade::{Checked, is_same_name};
use crate::{Color, Error};

use crate::cli::flags::usage;

/// How many other names are suggested to someone who has mistyped one.
const MOST_SUGGESTED: usize = 8;

pub struct Selection<'a> {
    player: Option<&'a str>,
    is_found: bool,
    /// Some of the names passed over. Those that do not hold the wanted one sort last.
    others: BTreeSet<(bool, String)>,
}

impl<'a> Selection<'a> {
    pub fn new(player: Option<&'a str>) -> Selection<'a> {
        Selection { player, is_found: false, others: BTreeSet::new() }
    }

    /// The game with the player's sides marked, unless it is known to be between others.
    pub fn keep(&mut self, mut checked: Checked) -> Option<Checked> {
        let Some(wanted) = self.player.filter(|_| checked.game.is_some()).map(|name| name.trim().to_lowercase()) else {
            return Some(checked);
        };
        checked.sides = ByColor::from_fn(|color| checked.name(color).is_some_and(|name| is_same_name(name, &wanted)));
        if checked.sides.black || checked.sides.white {
            self.is_found = true;
            return Some(checked);
        }
        for name in Color::BOTH.into_iter().filter_map(|color| checked.name(color)) {
            self.others.insert((!name.to_lowercase().contains(&wanted), name.to_owned()));
        }
        while self.others.len() > MOST_SUGGESTED {
            self.others.pop_last();
        }
        None
    }

    pub fn finish(self) -> Result<(), Error> {
        let Some(player) = self.player.filter(|_| !self.is_found) else { return Ok(()) };
        let names: Vec<String> = self.others.into_iter().map(|(_, name)| format!("{name:?}")).collect();
        Err(usage(match names.is_empty() {
            true => format!("no game names {player:?}, or any other player; drop --player"),
            false => format!("no game names {player:?}; give a whole name, such as {}", names.join(", ")),
        }))
    }
}
