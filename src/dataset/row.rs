//! One row of a dataset, with its cells as types.

use super::{Episode, PositionId, Shares, Source, Split, Step};
use crate::board::{Color, Grid, Move, Point, Size, Symmetry};
use crate::rules::{Reason, Rule};

/// The position before one move, and what came of it, from the mover's side. The CSV's columns have these names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The game's number in the whole run, from 1.
    pub game_id: u64,
    /// How many moves were played before this one.
    pub ply: usize,
    /// Which of the board's 8 symmetries the row is under; 0 is the game as it was played.
    pub symmetry: u8,
    /// The side of the board.
    pub size: Size,
    /// What wins the game.
    pub rule: Rule,
    /// The mover's colour.
    pub to_move: Color,
    /// Every point's stone, top row first. [`Row::index`] gives a point's place in it.
    pub board: Vec<Option<Color>>,
    /// The move that was played, which is the column `move`.
    pub played: Move,
    /// How that move came to be played.
    pub source: Source,
    /// The search's choice. This and the next three are `None` where there was no search.
    pub best_move: Option<Move>,
    /// Its score in the engine's units: 0 is even, and 30,000 less `n` is a five in `n` plies.
    pub score: Option<i32>,
    /// The expected result from 0 to 1, a draw counting half.
    pub win_prob: Option<f64>,
    /// The nodes that the search took.
    pub nodes: Option<u64>,
    /// Points with probabilities that sum to 1, the likeliest first. A forced move has itself alone; a pass, a
    /// recorded move and a move of the level `random` have none.
    pub policy: Vec<(Point, f64)>,
    /// 1, 0 or -1 for a win, a draw or a loss; `None` in an unfinished record.
    pub result: Option<i8>,
    /// The moves still to come, this one included.
    pub plies_left: usize,
    /// Why the game ended.
    pub end_reason: Option<Reason>,
    /// The position from which the game went its own way.
    pub opening_id: PositionId,
    /// This position.
    pub position_id: PositionId,
    /// The part of the dataset that the opening falls in, so that no game is divided.
    pub split: Split,
    /// The points that Renju forbids to the mover, in the order of `board`.
    pub forbidden: Vec<Point>,
}

impl Row {
    /// The place of `point` in [`Row::board`], or `None` if it is off the board.
    pub fn index(&self, point: Point) -> Option<usize> {
        self.size.contains(point).then(|| self.size.index(point))
    }
}

impl Episode {
    /// A row for each step, in order.
    pub fn rows(&self, symmetry: Symmetry, shares: Shares) -> impl Iterator<Item = Row> + '_ {
        let (size, grid): (Size, Grid) = (self.start.size(), symmetry.grid(self.start.grid()));
        let mapped = move |point: Point| symmetry.point(size, point);
        let mapped_move = move |mv: Move| mv.point().map_or(mv, |point| mapped(point).into());
        let mut board: Vec<Option<Color>> = size.points().map(|point| grid.at(point)).collect();
        let row = move |(number, step): (usize, &Step)| {
            let to_move = if number.is_multiple_of(2) { self.start.to_move() } else { !self.start.to_move() };
            let (finding, played) = (step.finding.as_ref(), mapped_move(step.mv));
            let policy = match finding {
                Some(finding) => finding.policy.iter().map(|&(point, share)| (mapped(point), share)).collect(),
                None => played
                    .point()
                    .filter(|_| step.source == Source::Forced)
                    .map(|point| (point, 1.0))
                    .into_iter()
                    .collect(),
            };
            let mut forbidden: Vec<Point> = step.forbidden.iter().copied().map(mapped).collect();
            forbidden.sort_by_key(|&point| size.index(point));
            let row = Row {
                game_id: self.id.0,
                ply: self.opening.len() + number,
                symmetry: symmetry.number(),
                size,
                rule: self.start.rule(),
                to_move,
                board: board.clone(),
                played,
                source: step.source,
                best_move: finding.map(|finding| mapped_move(finding.best)),
                score: finding.map(|finding| finding.score.units()),
                win_prob: finding.map(|finding| finding.score.win_prob()),
                nodes: finding.map(|finding| finding.nodes),
                policy,
                result: self.outcome.map(|outcome| outcome.sign(to_move)),
                plies_left: self.steps.len() - number,
                end_reason: self.outcome.map(|outcome| outcome.reason),
                opening_id: self.opening_id,
                position_id: step.position,
                split: shares.split(self.opening_id),
                forbidden,
            };
            played.point().into_iter().for_each(|point| board[size.index(point)] = Some(to_move));
            row
        };
        self.steps.iter().enumerate().map(row)
    }
}
