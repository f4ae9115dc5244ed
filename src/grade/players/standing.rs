//! One player's results and mean accuracy over some games.

use serde::{Serialize, Serializer};

use crate::board::Color;
use crate::rules::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn to_one_decimal(self) -> Option<f64> {
        (self.count > 0).then(|| (10.0 * self.sum / self.count as f64).round() / 10.0)
    }
}

impl Serialize for Mean {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_one_decimal().serialize(serializer)
    }
}

/// An unfinished game counts only in `games`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    accuracy: Mean,
}

impl Standing {
    pub(super) fn of_game(outcome: Option<Outcome>, color: Color, accuracy: Option<f64>) -> Standing {
        let count = |winner: Option<Color>| u64::from(outcome.is_some_and(|outcome| outcome.winner == winner));
        let accuracy = accuracy.map_or(Mean::default(), |sum| Mean { sum, count: 1 });
        Standing { games: 1, wins: count(Some(color)), draws: count(None), losses: count(Some(!color)), accuracy }
    }

    pub fn accuracy(&self) -> Option<f64> {
        self.accuracy.to_one_decimal()
    }
}

impl std::ops::AddAssign for Standing {
    fn add_assign(&mut self, more: Standing) {
        self.games += more.games;
        self.wins += more.wins;
        self.draws += more.draws;
        self.losses += more.losses;
        self.accuracy.sum += more.accuracy.sum;
        self.accuracy.count += more.accuracy.count;
    }
}
