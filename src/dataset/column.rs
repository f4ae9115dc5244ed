//! The columns of a dataset.

use serde::Serialize;

use crate::error::{Error, ErrorCode};
use crate::named::named;

/// What one row stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Per {
    #[default]
    Move,
    Game,
}

named! {
    pub enum Column {
        RunId = "run_id", GameId = "game_id", Ply = "ply", Symmetry = "symmetry", Size = "size", Rule = "rule",
        ToMove = "to_move", Board = "board", Move = "move", MoveIndex = "move_index", Source = "source",
        BestMove = "best_move", Score = "score", WinProb = "win_prob", Nodes = "nodes", Policy = "policy",
        Result = "result", PliesLeft = "plies_left", EndReason = "end_reason", OpeningId = "opening_id",
        PositionId = "position_id", Split = "split", Forbidden = "forbidden", Plies = "plies",
        OpeningPlies = "opening_plies", Moves = "moves", Winner = "winner",
    }
}

impl Per {
    pub fn columns(self) -> &'static [Column] {
        use Column::*;
        match self {
            Per::Move => &[
                RunId, GameId, Ply, Symmetry, Size, Rule, ToMove, Board, Move, MoveIndex, Source, BestMove, Score,
                WinProb, Nodes, Policy, Result, PliesLeft, EndReason, OpeningId, PositionId, Split, Forbidden,
            ],
            Per::Game => {
                &[RunId, GameId, Symmetry, Size, Rule, Plies, OpeningPlies, Moves, Winner, EndReason, OpeningId, Split]
            }
        }
    }

    /// The columns with these names, in their order; all of them if there are no names.
    pub fn select(self, names: &[String]) -> Result<Vec<Column>, Error> {
        let all = self.columns();
        let find = |(index, name): (usize, &String)| match all.iter().find(|column| column.name() == name.trim()) {
            _ if names[..index].contains(name) => {
                Err(ErrorCode::Usage.because(format!("name the column {name:?} once only")))
            }
            Some(&column) => Ok(column),
            None => {
                let known: Vec<&str> = all.iter().map(|column| column.name()).collect();
                Err(ErrorCode::Usage.because(format!("{name:?} is not a column; choose from {}", known.join(","))))
            }
        };
        if names.is_empty() { Ok(all.to_vec()) } else { names.iter().enumerate().map(find).collect() }
    }
}
