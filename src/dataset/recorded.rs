//! Between episodes and game records.

use super::{Episode, GameId, PositionId, Source, Step};
use crate::game::{Game, OPENING_PLIES, Record};
use crate::rules::Board;

/// A game with no opening of its own is split by its position after this many moves.
const USUAL_OPENING: usize = 6;
/// The `info` key that says after how many moves that is, in a game that states a shorter opening.
const SPLIT_PLY: &str = "split_ply";

impl Episode {
    /// The moves of a recorded game from `first_ply` on, or else from the end of its stated opening.
    pub fn of_game(id: GameId, game: &Game, first_ply: Option<usize>) -> Episode {
        let (boards, moves): (Vec<Board>, _) = (game.boards().collect(), game.moves());
        let stated = game.record().opening_plies();
        let split_ply = game.record().info.get(SPLIT_PLY).and_then(|ply| ply.parse().ok());
        let skipped = first_ply.or(stated).unwrap_or(0).min(moves.len());
        let board_at = |ply: usize| boards.get(ply).unwrap_or(game.board());
        Episode {
            id,
            opening: moves[..skipped].to_vec(),
            opening_id: PositionId::of(board_at(split_ply.or(stated).unwrap_or(USUAL_OPENING))),
            start: board_at(skipped).clone(),
            steps: (skipped..moves.len())
                .map(|ply| Step::new(board_at(ply), moves[ply], Source::Record, None))
                .collect(),
            outcome: game.outcome(),
            preamble: None,
        }
    }

    /// An episode that is to go on from `opened`.
    pub fn after(id: GameId, opened: &Game) -> Episode {
        Episode {
            id,
            opening: opened.moves().to_vec(),
            opening_id: PositionId::of(opened.board()),
            start: opened.board().clone(),
            steps: Vec::new(),
            outcome: opened.outcome(),
            preamble: Some(opened.record().clone()),
        }
    }

    /// Counts the first moves into `opening_id`, where an opening that many games share would put them in one split.
    pub fn identify_by_first_moves(&mut self) {
        let last = self.steps.len().saturating_sub(1);
        let number = USUAL_OPENING.saturating_sub(self.opening.len()).min(last);
        if let (Some(step), Some(record)) = (self.steps.get(number), &mut self.preamble) {
            self.opening_id = step.position;
            record.inform(SPLIT_PLY, &(self.opening.len() + number).to_string());
        }
    }

    /// The whole game, for an episode that [`Episode::after`] began.
    pub fn to_record(&self) -> Option<Record> {
        let mut record = self.preamble.clone()?;
        record.extend(self.steps.iter().map(|step| step.mv));
        record.result = self.outcome;
        record.inform("game_id", &self.id.0.to_string());
        record.inform(OPENING_PLIES, &self.opening.len().to_string());
        Some(record)
    }
}
