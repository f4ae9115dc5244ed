//! Between episodes and game records.

use super::{Episode, GameId, PositionId, Source, Step};
use crate::game::{Game, OPENING_PLIES, Record};
use crate::rules::Board;

/// A record that states no opening is split by its position after this many moves.
const USUAL_OPENING: usize = 6;

impl Episode {
    /// The moves of a recorded game from `first_ply` on, or else from the end of its stated opening.
    pub fn of_game(id: GameId, game: &Game, first_ply: Option<usize>) -> Episode {
        let (boards, moves): (Vec<Board>, _) = (game.boards().collect(), game.moves());
        let stated = game.record().opening_plies();
        let skipped = first_ply.or(stated).unwrap_or(0).min(moves.len());
        let board_at = |ply: usize| boards.get(ply).unwrap_or(game.board());
        let step = |ply: usize| Step {
            turn: moves[ply],
            source: Source::Record,
            finding: None,
            position: PositionId::of(board_at(ply)),
        };
        Episode {
            id,
            opening: moves[..skipped].to_vec(),
            opening_id: PositionId::of(board_at(stated.unwrap_or(USUAL_OPENING))),
            start: board_at(skipped).clone(),
            steps: (skipped..moves.len()).map(step).collect(),
            outcome: game.outcome(),
        }
    }

    /// For an episode that starts from the empty board.
    pub fn to_record(&self) -> Record {
        let mut record = Record { result: self.outcome, ..Record::new(self.start.size(), self.start.rule()) };
        record.extend(self.moves());
        record.inform("game_id", &self.id.0.to_string());
        record.inform(OPENING_PLIES, &self.opening.len().to_string());
        record
    }
}
