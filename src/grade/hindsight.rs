//! One value for each position of a game, by minimax along the moves played, from the end backwards.
//!
//! A position is worth the better of the move played, which is worth what the next position is, and its rival. So
//! whatever later play or a proof revealed reaches the moves before it. The work is done in rounds. Each round's
//! questions follow from the answers so far, and are independent of each other, so threads cannot change the result.

use std::ops::ControlFlow;

use super::findings::{Efforts, Findings, is_loss};
use super::{Settings, plan};
use crate::board::{Color, Move};
use crate::engine::{Candidate, Score};
use crate::parallel::map_in_order;
use crate::rules::{Board, Outcome};

/// A line that ends in no five is cut to this many moves.
const LONGEST_OPEN_LINE: usize = 12;

/// A position's best move and the move played, each with its score and line for the mover.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub best: Candidate,
    pub played: Candidate,
}

#[derive(Debug)]
pub(super) struct Hindsight {
    /// Before each move, and after the last.
    pub positions: Vec<Findings>,
    /// One for each position. In the last, both candidates are the engine's.
    pub values: Vec<Value>,
    /// How many of the first stones were laid as an opening. They are not played to win, so they have no rival.
    pub opening: usize,
    /// The record's result, which need not be on the board.
    pub outcome: Option<Outcome>,
}

/// The score of the move that leads to a position with this `score`.
fn one_ply_earlier(score: Score) -> Score {
    match score.win_in() {
        Some(plies) if plies > 0 => -Score::win_in_plies(plies.unsigned_abs() as usize + 1),
        Some(plies) => Score::win_in_plies(plies.unsigned_abs() as usize + 1),
        None => -score,
    }
}

/// The score of the move that ended the game on `board`.
fn score_of_end(board: &Board) -> Option<Score> {
    Some(match board.outcome()?.winner {
        Some(winner) if winner == board.to_move() => -Score::win_in_plies(1),
        Some(_) => Score::win_in_plies(1),
        None => Score::default(),
    })
}

impl Hindsight {
    /// `boards` holds the position before each of `moves`, and the one after the last.
    pub fn new(boards: Vec<Board>, moves: &[Move], opening: usize, outcome: Option<Outcome>) -> Hindsight {
        let played = moves.iter().copied().take(boards.len().saturating_sub(1)).map(Some).chain([None]);
        let positions: Vec<Findings> =
            boards.into_iter().zip(played).map(|(board, turn)| Findings::new(board, turn)).collect();
        let mut hindsight =
            Hindsight { opening: opening.min(positions.len() - 1), positions, values: Vec::new(), outcome };
        hindsight.back_up();
        hindsight
    }

    pub fn plies(&self) -> usize {
        self.positions.len() - 1
    }

    pub fn mover(&self, index: usize) -> Color {
        self.positions[index].board.to_move()
    }

    /// The mover's chance in a position.
    pub fn chance(&self, index: usize) -> f64 {
        self.values[index].best.score.win_prob()
    }

    pub fn chance_for(&self, color: Color, index: usize) -> f64 {
        let score = self.values[index].best.score;
        (if color == self.mover(index) { score } else { -score }).win_prob()
    }

    /// The most chance that `color` has in this position or a later one.
    pub fn highest_from(&self, color: Color, index: usize) -> f64 {
        (index..=self.plies()).map(|later| self.chance_for(color, later)).fold(0.0, f64::max)
    }

    /// The chance that the move played in a position gave away.
    pub fn loss(&self, index: usize) -> f64 {
        self.chance(index) - self.values[index].played.score.win_prob()
    }

    pub fn spent(&self) -> f64 {
        self.positions.iter().map(|position| position.spent).sum()
    }

    /// Works until no question is left. `progress` hears the share that is done, from 0 to 1.
    pub fn study(&mut self, settings: &Settings, mut progress: impl FnMut(f64) -> ControlFlow<()>) -> ControlFlow<()> {
        let allowance = plan::allowance(self);
        loop {
            let (questions, mut spent) = (plan::next_round(self, settings), self.spent());
            if questions.is_empty() {
                return ControlFlow::Continue(());
            }
            let jobs: Vec<(usize, Findings, Efforts)> =
                questions.into_iter().map(|(index, wanted)| (index, self.positions[index].clone(), wanted)).collect();
            let work = |(): &mut (), (index, mut position, wanted): (usize, Findings, Efforts)| {
                position.pursue(wanted, settings);
                (index, position)
            };
            map_in_order(
                settings.threads.min(jobs.len()),
                jobs.into_iter(),
                || (),
                work,
                |(index, position)| {
                    spent += position.spent - self.positions[index].spent;
                    self.positions[index] = position;
                    progress((spent / allowance).min(1.0))
                },
            )?;
            self.carry_proofs_forward();
            self.back_up();
        }
    }

    /// A proof that starts with the move played shows that the next position is lost.
    fn carry_proofs_forward(&mut self) {
        for index in 0..self.plies() {
            let Findings { win: Some(win), played, .. } = &self.positions[index] else { continue };
            let Some((&first, rest)) = win.line.split_first() else { continue };
            if *played == Some(first.into()) && !self.positions[index + 1].is_lost && !rest.is_empty() {
                let rest = rest.to_vec();
                self.positions[index + 1].take_loss(rest);
            }
        }
    }

    fn back_up(&mut self) {
        let last = &self.positions[self.plies()];
        let end = score_of_end(&last.board);
        let at_end = last.rival.clone().unwrap_or_else(|| {
            // With no move left to try, every one has been refuted.
            let lost = (last.done.search > 0 || last.is_lost).then(|| -Score::win_in_plies(2));
            Candidate {
                turn: Move::Pass,
                score: end.map(|score| -score).or(lost).unwrap_or_default(),
                line: Vec::new(),
            }
        });
        let mut values = vec![Value { best: at_end.clone(), played: at_end }];
        for (index, position) in self.positions.iter().enumerate().rev() {
            let (Some(turn), Some(Value { best: reply, .. })) = (position.played, values.last()) else { continue };
            let score = end.filter(|_| index + 1 == self.plies()).unwrap_or_else(|| one_ply_earlier(reply.score));
            let length = if score.win_in().is_some() { usize::MAX } else { LONGEST_OPEN_LINE };
            let line = turn.point().map(|point| [&[point], &reply.line[..]].concat()).unwrap_or_default();
            let played = Candidate { turn, score, line: line.into_iter().take(length).collect() };
            let is_better = |rival: &&Candidate| match is_loss(rival.score) && is_loss(score) {
                // Lengths of proofs are not the shortest, so between two losses only the block of a four is better.
                true => score.win_in() >= Some(-2) && rival.score > score,
                false => rival.score > score,
            };
            let best = position.rival.as_ref().filter(is_better).unwrap_or(&played).clone();
            values.push(Value { best, played });
        }
        values.reverse();
        self.values = values;
    }
}
