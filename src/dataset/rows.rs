//! Writes an episode as CSV rows.

use std::fmt::{self, Write};

use super::{Column, Episode, Per, Shares, Step};
use crate::board::{Color, Move, Symmetry};

#[derive(Clone, Debug)]
pub struct RowWriter {
    pub run_id: String,
    pub per: Per,
    pub columns: Vec<Column>,
    pub shares: Shares,
    pub augment: bool,
}

/// What one row is about. A row for a whole game has no step.
struct Row<'a> {
    episode: &'a Episode,
    symmetry: Symmetry,
    step: Option<(usize, &'a Step)>,
    board: &'a [u8],
}

impl Row<'_> {
    fn mapped(&self, turn: Move) -> Move {
        turn.point().map_or(turn, |point| self.symmetry.point(self.episode.start.size(), point).into())
    }

    fn index(&self, turn: Move) -> Option<usize> {
        self.mapped(turn).point().map(|point| self.episode.start.size().index(point))
    }
}

fn mover(episode: &Episode, step: usize) -> Color {
    if step.is_multiple_of(2) { episode.start.to_move() } else { !episode.start.to_move() }
}

fn optional(field: &mut String, value: Option<impl fmt::Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(field, "{value}"))
}

impl RowWriter {
    pub fn header(&self) -> Vec<u8> {
        let names: Vec<&str> = self.columns.iter().map(|column| column.name()).collect();
        format!("{}\n", names.join(",")).into_bytes()
    }

    /// The rows of the steps that `keep` accepts by number, and how many rows they are.
    pub fn rows(&self, episode: &Episode, keep: impl Fn(usize) -> bool) -> (Vec<u8>, u64) {
        let (mut table, mut field, mut count) = (csv::Writer::from_writer(Vec::new()), String::new(), 0);
        let mut write = |row: &Row<'_>| {
            for &column in &self.columns {
                field.clear();
                // Neither a string nor a vector can refuse a write.
                let _ = self.field(&mut field, column, row);
                let _ = table.write_field(&field);
            }
            let _ = table.write_record(None::<&[u8]>);
            count += 1;
        };
        for symmetry in Symmetry::all().take(if self.augment { 8 } else { 1 }) {
            if self.per == Per::Game {
                write(&Row { episode, symmetry, step: None, board: &[] });
                continue;
            }
            let mut board = symmetry.grid(episode.start.grid()).text().into_bytes();
            for (number, step) in episode.steps.iter().enumerate() {
                let row = Row { episode, symmetry, step: Some((number, step)), board: &board };
                if keep(number) {
                    write(&row);
                }
                if let Some(index) = row.index(step.turn) {
                    board[index] = if mover(episode, number) == Color::Black { b'X' } else { b'O' };
                }
            }
        }
        (table.into_inner().unwrap_or_default(), count)
    }

    fn field(&self, field: &mut String, column: Column, row: &Row<'_>) -> fmt::Result {
        let (episode, outcome) = (row.episode, row.episode.outcome);
        match column {
            Column::RunId => field.write_str(&self.run_id),
            Column::GameId => write!(field, "{}", episode.id.0),
            Column::Symmetry => write!(field, "{}", row.symmetry.number()),
            Column::Size => write!(field, "{}", episode.start.size()),
            Column::Rule => field.write_str(episode.start.rule().name()),
            Column::EndReason => optional(field, outcome.map(|outcome| outcome.reason.name())),
            Column::OpeningId => write!(field, "o{}", episode.opening_id),
            Column::Split => field.write_str(self.shares.split(episode.opening_id).name()),
            Column::Plies => write!(field, "{}", episode.plies()),
            Column::OpeningPlies => write!(field, "{}", episode.opening.len()),
            Column::Winner => optional(field, outcome.map(|outcome| outcome.winner.map_or("draw", Color::name))),
            Column::Moves => episode.moves().try_for_each(|turn| {
                let gap = if field.is_empty() { "" } else { " " };
                write!(field, "{gap}{}", row.mapped(turn))
            }),
            _ => row.step.map_or(Ok(()), |(number, step)| step_field(field, column, row, number, step)),
        }
    }
}

fn step_field(field: &mut String, column: Column, row: &Row<'_>, number: usize, step: &Step) -> fmt::Result {
    let (episode, finding) = (row.episode, step.finding.as_ref());
    match column {
        Column::Ply => write!(field, "{}", episode.opening.len() + number),
        Column::ToMove => field.write_str(mover(episode, number).name()),
        Column::Board => field.write_str(std::str::from_utf8(row.board).unwrap_or_default()),
        Column::Move => write!(field, "{}", row.mapped(step.turn)),
        Column::MoveIndex => optional(field, row.index(step.turn)),
        Column::Source => field.write_str(step.source.name()),
        Column::BestMove => optional(field, finding.map(|finding| row.mapped(finding.best))),
        Column::Score => optional(field, finding.map(|finding| finding.score.units())),
        Column::WinProb => optional(field, finding.map(|finding| finding.score.win_prob())),
        Column::Nodes => optional(field, finding.map(|finding| finding.nodes)),
        Column::Policy => finding.iter().flat_map(|finding| &finding.policy).try_for_each(|&(point, probability)| {
            let gap = if field.is_empty() { "" } else { " " };
            write!(field, "{gap}{}:{probability}", row.index(point.into()).unwrap_or(0))
        }),
        Column::Result => optional(field, episode.outcome.map(|outcome| outcome.sign(mover(episode, number)))),
        Column::PliesLeft => write!(field, "{}", episode.steps.len() - number),
        Column::PositionId => write!(field, "p{}", step.position),
        _ => Ok(()),
    }
}
