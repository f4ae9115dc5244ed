//! Writes an episode as CSV rows.

use std::fmt::{self, Write};

use super::{Column, Episode, Per, Row, Shares};
use crate::board::{Color, Move, Point, Symmetry};

#[derive(Clone, Debug)]
pub struct RowWriter {
    pub run_id: String,
    pub per: Per,
    pub columns: Vec<Column>,
    pub shares: Shares,
    pub augment: bool,
}

fn optional(cell: &mut String, value: Option<impl fmt::Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(cell, "{value}"))
}

/// Writes each of `items` into the empty `cell`, with spaces between.
fn spaced<T>(
    cell: &mut String,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut String, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().try_for_each(|item| {
        cell.extend((!cell.is_empty()).then_some(' '));
        write(cell, item)
    })
}

impl RowWriter {
    pub fn header(&self) -> Vec<u8> {
        let names: Vec<&str> = self.columns.iter().map(|column| column.name()).collect();
        format!("{}\n", names.join(",")).into_bytes()
    }

    /// The rows of the steps that `keep` accepts by number, and how many rows they are.
    pub fn rows(&self, episode: &Episode, keep: impl Fn(usize) -> bool) -> (Vec<u8>, u64) {
        let (mut table, mut cell, mut count) = (csv::Writer::from_writer(Vec::new()), String::new(), 0);
        let mut write = |fill: &dyn Fn(&mut String, Column) -> fmt::Result| {
            for &column in &self.columns {
                cell.clear();
                // Neither a string nor a vector can refuse a write.
                let _ = fill(&mut cell, column);
                let _ = table.write_field(&cell);
            }
            let _ = table.write_record(None::<&[u8]>);
            count += 1;
        };
        for symmetry in Symmetry::all().take(if self.augment { 8 } else { 1 }) {
            if self.per == Per::Game {
                write(&|cell, column| self.game_cell(cell, column, episode, symmetry));
                continue;
            }
            for (_, row) in episode.rows(symmetry, self.shares).enumerate().filter(|&(number, _)| keep(number)) {
                write(&|cell, column| self.move_cell(cell, column, &row));
            }
        }
        (table.into_inner().unwrap_or_default(), count)
    }

    fn move_cell(&self, cell: &mut String, column: Column, row: &Row) -> fmt::Result {
        let index = |point: Point| row.size.index(point);
        match column {
            Column::RunId => cell.write_str(&self.run_id),
            Column::GameId => write!(cell, "{}", row.game_id),
            Column::Ply => write!(cell, "{}", row.ply),
            Column::Symmetry => write!(cell, "{}", row.symmetry),
            Column::Size => write!(cell, "{}", row.size),
            Column::Rule => cell.write_str(row.rule.name()),
            Column::ToMove => cell.write_str(row.to_move.name()),
            Column::Board => row.board.iter().try_for_each(|stone| {
                cell.write_char(stone.map_or('.', |color| if color == Color::Black { 'X' } else { 'O' }))
            }),
            Column::Move => write!(cell, "{}", row.played),
            Column::MoveIndex => optional(cell, row.played.point().map(index)),
            Column::Source => cell.write_str(row.source.name()),
            Column::BestMove => optional(cell, row.best_move),
            Column::Score => optional(cell, row.score),
            Column::WinProb => optional(cell, row.win_prob),
            Column::Nodes => optional(cell, row.nodes),
            Column::Policy => {
                spaced(cell, &row.policy, |cell, &(point, share)| write!(cell, "{}:{share}", index(point)))
            }
            Column::Result => optional(cell, row.result),
            Column::PliesLeft => write!(cell, "{}", row.plies_left),
            Column::EndReason => optional(cell, row.end_reason.map(|reason| reason.name())),
            Column::OpeningId => write!(cell, "o{}", row.opening_id),
            Column::PositionId => write!(cell, "p{}", row.position_id),
            Column::Split => cell.write_str(row.split.name()),
            Column::Forbidden => spaced(cell, &row.forbidden, |cell, &point| write!(cell, "{}", index(point))),
            Column::Plies | Column::OpeningPlies | Column::Moves | Column::Winner => Ok(()),
        }
    }

    fn game_cell(&self, cell: &mut String, column: Column, episode: &Episode, symmetry: Symmetry) -> fmt::Result {
        let (size, outcome) = (episode.start.size(), episode.outcome);
        let mapped = |mv: Move| mv.point().map_or(mv, |point| symmetry.point(size, point).into());
        match column {
            Column::RunId => cell.write_str(&self.run_id),
            Column::GameId => write!(cell, "{}", episode.id.0),
            Column::Symmetry => write!(cell, "{}", symmetry.number()),
            Column::Size => write!(cell, "{size}"),
            Column::Rule => cell.write_str(episode.start.rule().name()),
            Column::Plies => write!(cell, "{}", episode.plies()),
            Column::OpeningPlies => write!(cell, "{}", episode.opening.len()),
            Column::Moves => spaced(cell, episode.moves(), |cell, mv| write!(cell, "{}", mapped(mv))),
            Column::Winner => optional(cell, outcome.map(|outcome| outcome.winner.map_or("draw", Color::name))),
            Column::EndReason => optional(cell, outcome.map(|outcome| outcome.reason.name())),
            Column::OpeningId => write!(cell, "o{}", episode.opening_id),
            Column::Split => cell.write_str(self.shares.split(episode.opening_id).name()),
            _ => Ok(()),
        }
    }
}
