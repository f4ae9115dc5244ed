//! The engine's labels for a dataset's rows. Every other cell is written again as it was read.

use super::Question;
use crate::dataset::{Column, Finding};
use crate::engine::{Engine, Request};
use crate::formats::PositionRow;

const LABELS: [Column; 5] = [Column::BestMove, Column::Score, Column::WinProb, Column::Nodes, Column::Policy];

#[derive(Clone, Debug)]
pub struct Labeller<'a> {
    question: &'a Question,
    headings: Vec<String>,
    /// The column of each of [`LABELS`].
    places: [usize; 5],
}

fn csv_line(cells: &[String]) -> Vec<u8> {
    let mut table = csv::Writer::from_writer(Vec::new());
    // A vector cannot refuse a write.
    let _ = table.write_record(cells);
    table.into_inner().unwrap_or_default()
}

impl<'a> Labeller<'a> {
    /// `columns` has each heading and its name. The labels that they lack are added at the end.
    pub fn new<'b>(columns: impl Iterator<Item = (&'b str, &'b str)>, question: &'a Question) -> Labeller<'a> {
        let (mut headings, names): (Vec<String>, Vec<&str>) =
            columns.map(|(heading, name)| (heading.to_owned(), name)).unzip();
        let places = LABELS.map(|label| {
            names.iter().position(|&name| name == label.name()).unwrap_or_else(|| {
                headings.push(label.name().to_owned());
                headings.len() - 1
            })
        });
        Labeller { question, headings, places }
    }

    pub fn header(&self) -> Vec<u8> {
        csv_line(&self.headings)
    }

    /// An engine for one thread's rows.
    pub fn engine(&self) -> Engine {
        Engine::new(self.question.weights.clone(), self.question.limits.table_bytes(1))
    }

    /// The row as a line of CSV. It depends on no row before it, so neither order nor threads change it.
    pub fn labelled(&self, engine: &mut Engine, PositionRow { mut cells, board, forced, .. }: PositionRow) -> Vec<u8> {
        let Question { limits, top, .. } = *self.question;
        engine.clear();
        let analysis = engine.search(&board, &Request { top, only: Vec::from_iter(forced), ..Request::new(limits) });
        let Finding { best, score, nodes, policy } = Finding::of(&analysis, top);
        let policy: Vec<String> =
            policy.into_iter().map(|(point, share)| format!("{}:{share}", board.size().index(point))).collect();
        let labels = [
            best.to_string(),
            score.units().to_string(),
            score.win_prob().to_string(),
            nodes.to_string(),
            policy.join(" "),
        ];
        cells.resize(self.headings.len(), String::new());
        for (place, label) in self.places.into_iter().zip(labels) {
            cells[place] = label;
        }
        csv_line(&cells)
    }
}
