//! A game as a line of the analyst's tree.
//!
//! A position is worth the better of the move played, which is worth what the next position is, and its *rival*, the
//! best other move. So whatever later play or a proof revealed reaches the moves before it.

use crate::analyst::{Analyst, NodeId, Value};
use crate::board::{Color, Move};
use crate::rules::{Board, Outcome};

pub(super) struct Hindsight {
    pub analyst: Analyst,
    /// The position before each move, and the one after the last.
    pub nodes: Vec<NodeId>,
    pub moves: Vec<Move>,
    /// How many of the first stones were laid as an opening, and so not played to win.
    pub opening: usize,
    /// Whether the opening has a swap. Its stones then have no rivals, since the strongest are not the best.
    pub has_swap: bool,
    /// The record's result, which need not be on the board.
    pub outcome: Option<Outcome>,
}

impl Hindsight {
    /// `rest` has each move, and the position after it. An opening rule binds the first `bound` moves.
    pub fn new(
        mut analyst: Analyst,
        first: Board,
        rest: impl Iterator<Item = (Move, Board)>,
        opening: usize,
        bound: usize,
        outcome: Option<Outcome>,
    ) -> Hindsight {
        // A proof of free play says nothing while an opening rule still binds.
        analyst.is_free_play = bound == 0;
        let (mut nodes, mut moves) = (vec![analyst.root(first)], Vec::new());
        for (mv, board) in rest {
            analyst.is_free_play = moves.len() + 1 >= bound;
            nodes.push(analyst.follow(nodes[moves.len()], mv, board));
            moves.push(mv);
        }
        analyst.is_free_play = bound == 0;
        nodes.iter().skip(opening).for_each(|&node| analyst.recall_estimates(node));
        Hindsight { analyst, nodes, opening: opening.min(moves.len()), has_swap: false, moves, outcome }
    }

    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    pub fn board(&self, index: usize) -> &Board {
        self.analyst.board(self.nodes[index])
    }

    pub fn mover(&self, index: usize) -> Color {
        self.board(index).to_move()
    }

    /// A position's value for the mover, who can have a level game for as long as a swap is to come.
    pub fn value(&self, index: usize) -> Value {
        match self.has_swap && index < self.opening {
            true => self.played(index).max(Value::LEVEL),
            false => self.analyst.value(self.nodes[index]),
        }
    }

    /// The value of the move played in a position.
    pub fn played(&self, index: usize) -> Value {
        self.value(index + 1).one_ply_earlier()
    }

    /// The move to recommend in place of the one played, if there is a better one.
    pub fn rival(&self, index: usize) -> Option<(Move, Value)> {
        let (played, (best, value)) = (self.played(index), *self.analyst.ranked(self.nodes[index]).first()?);
        // The lengths of losses are not the longest, so between two only the block of a four is better.
        let is_lost_anyway = value.score().win_in().is_some_and(|plies| plies < 0) && played > Value::Loss(2);
        (value > played && !is_lost_anyway).then_some((best, value))
    }

    pub fn chance(&self, index: usize) -> f64 {
        self.value(index).chance()
    }

    pub fn chance_for(&self, color: Color, index: usize) -> f64 {
        if color == self.mover(index) { self.value(index) } else { -self.value(index) }.chance()
    }

    /// The most chance that `color` has in this position or a later one.
    pub fn highest_from(&self, color: Color, index: usize) -> f64 {
        (index..=self.plies()).map(|later| self.chance_for(color, later)).fold(0.0, f64::max)
    }

    /// The chance that the move played in a position gave away.
    pub fn loss(&self, index: usize) -> f64 {
        self.chance(index) - self.played(index).chance()
    }
}
