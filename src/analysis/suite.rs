//! A position's expected answer, which a game states in `info.best` and `info.avoid`.

use std::fmt;

use crate::board::{Move, parse_moves, spaced};
use crate::error::{Error, ErrorCode};
use crate::game::{Action, Game};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// If not empty, the answer must be one of these.
    best: Vec<Move>,
    avoid: Vec<Move>,
}

impl Expectation {
    /// Refuses a move that cannot be played, since a slip in a suite would otherwise pass or fail in silence.
    pub fn of(game: &Game) -> Result<Expectation, Error> {
        game.require_open()?;
        let listed = |key: &str| {
            let slip = |cause: String| ErrorCode::Unreadable.because(format!("info.{key}: {cause}"));
            let text = game.record().info.get(key).map_or("", String::as_str);
            let moves = parse_moves(text).map_err(|bad| slip(bad.to_string()))?;
            // A forbidden point is a fair thing to warn against.
            let is_free = |mv: &&Move| mv.point().is_none_or(|point| game.board().grid().is_free(point));
            match moves.iter().find(|mv| !is_free(mv)) {
                Some(mv) => Err(slip(format!("{mv} is not an empty point of this position; mend the suite"))),
                None => Ok(moves),
            }
        };
        let (best, avoid) = (listed("best")?, listed("avoid")?);
        if best.is_empty() && avoid.is_empty() {
            let advice = "give its info a `best` or an `avoid`, such as \"g8 k8\"";
            return Err(ErrorCode::Unreadable.because(format!("the game states no expected answer; {advice}")));
        }
        Ok(Expectation { best, avoid })
    }

    pub fn is_met_by(&self, answer: Action) -> bool {
        let is_among = |moves: &[Move]| moves.iter().any(|&mv| answer == mv.into());
        (self.best.is_empty() || is_among(&self.best)) && !is_among(&self.avoid)
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [("best", &self.best), ("avoid", &self.avoid)].into_iter().filter(|(_, moves)| !moves.is_empty());
        f.write_str(&parts.map(|(key, moves)| format!("{key} {}", spaced(moves))).collect::<Vec<String>>().join(", "))
    }
}
