//! Signs that a run gives a model little to learn.

use serde::Serialize;

use super::Summary;

/// Fewer games than this show nothing.
const FEWEST_GAMES: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weakness {
    /// More than half of the games are drawn.
    MostlyDrawn,
    /// One colour won more than 85% of the decided games.
    OneSided,
    /// More than a fifth of the positions are repeats.
    Repetitive,
}

impl Summary {
    pub fn weaknesses(&self) -> Vec<Weakness> {
        let (decided, winner) = (self.wins.black + self.wins.white, self.wins.black.max(self.wins.white));
        let signs = [
            (Weakness::MostlyDrawn, 2 * self.wins.draw > self.games),
            (Weakness::OneSided, decided >= FEWEST_GAMES && 100 * winner > 85 * decided),
            (Weakness::Repetitive, self.positions.duplicate_share > 0.2),
        ];
        signs.into_iter().filter(|&(_, shows)| shows && self.games >= FEWEST_GAMES).map(|(sign, _)| sign).collect()
    }
}
