//! What is known of each position, backed up by minimax.
//!
//! A move has a *branch* once its position has been asked about. The search rates only the moves whose branches have no
//! value, so whatever a proof or a later move of the game reveals outranks it, and is never searched again.

use std::cmp::Reverse;
use std::ops::{Index, IndexMut};

use super::effort::Effort;
use super::value::{Rating, Value};
use crate::board::{ByColor, Color, Move, Point};
use crate::rules::Board;
use crate::solver::WinKind;

/// How much of a line is shown. Unless the search sees a five, the far end of its line is hardly searched.
fn most_shown(value: Value) -> usize {
    if value.score().win_in().is_some() { usize::MAX } else { 10 }
}

/// A position that an analyst knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(usize);

/// A win that the prover has found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Win {
    pub winner: Color,
    pub kind: WinKind,
    /// From the side to move on, against the toughest defence, to the five or the foul.
    pub line: Vec<Point>,
}

#[derive(Debug)]
pub(super) struct Node {
    pub board: Board,
    parent: Option<NodeId>,
    pub branches: Vec<(Move, NodeId)>,
    /// The search's ratings.
    pub estimates: Vec<Rating>,
    /// The effort of the last search.
    pub searched: Effort,
    pub win: Option<Win>,
    /// Whether a certificate has its proof.
    pub is_stored: bool,
    /// The prover's effort so far, by attacker and kind. A disproof is final.
    pub attempts: ByColor<[Effort; 3]>,
    pub shortened: Effort,
    /// `None` until the position is searched or proven.
    pub value: Option<Value>,
}

#[derive(Debug, Default)]
pub(super) struct Tree(Vec<Node>);

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.0[id.0]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.0[id.0]
    }
}

impl Tree {
    pub fn add(&mut self, board: Board, from: Option<(NodeId, Move)>) -> NodeId {
        let id = NodeId(self.0.len());
        self.0.push(Node {
            board,
            parent: from.map(|(parent, _)| parent),
            branches: Vec::new(),
            estimates: Vec::new(),
            searched: Effort::NONE,
            win: None,
            is_stored: false,
            attempts: ByColor::default(),
            shortened: Effort::NONE,
            value: None,
        });
        from.into_iter().for_each(|(parent, mv)| self[parent].branches.push((mv, id)));
        self.back_up(id);
        id
    }

    pub fn branch(&self, id: NodeId, mv: Move) -> Option<NodeId> {
        self[id].branches.iter().find(|branch| branch.0 == mv).map(|branch| branch.1)
    }

    /// The root above a position, and the moves from there to it.
    pub fn way_to(&self, mut id: NodeId) -> (NodeId, Vec<Move>) {
        let mut moves = Vec::new();
        while let Some(parent) = self[id].parent {
            moves.extend(self[parent].branches.iter().find(|branch| branch.1 == id).map(|branch| branch.0));
            id = parent;
        }
        moves.reverse();
        (id, moves)
    }

    /// The moves whose branches have a value, each with that value for the mover.
    pub fn valued_branches(&self, id: NodeId) -> impl Iterator<Item = (Move, Value)> {
        self[id].branches.iter().filter_map(|&(mv, child)| Some((mv, self[child].value?.one_ply_earlier())))
    }

    /// The search's ratings of the other moves.
    pub fn live_estimates(&self, id: NodeId) -> impl Iterator<Item = &Rating> {
        self[id].estimates.iter().filter(move |rating| self.valued_branches(id).all(|(mv, _)| mv != rating.mv))
    }

    /// Every move that has a value, the best first. Between equals, the older branch comes first.
    pub fn ranked(&self, id: NodeId) -> Vec<(Move, Value)> {
        let estimates = self.live_estimates(id).map(|rating| (rating.mv, rating.value));
        let mut ranked: Vec<(Move, Value)> = self.valued_branches(id).chain(estimates).collect();
        ranked.sort_by_key(|&(_, value)| Reverse(value));
        ranked
    }

    pub fn rating(&self, id: NodeId, mv: Move) -> Option<Rating> {
        let Some((child, value)) = self.branch(id, mv).and_then(|child| Some((child, self[child].value?))) else {
            let mut rating = self[id].estimates.iter().find(|rating| rating.mv == mv)?.clone();
            rating.line.truncate(most_shown(rating.value));
            return Some(rating);
        };
        let mut line: Vec<Point> = mv.point().map(|point| [vec![point], self.line(child)].concat()).unwrap_or_default();
        line.truncate(most_shown(value));
        Some(Rating { mv, value: value.one_ply_earlier(), line })
    }

    /// The best play from a position.
    pub fn line(&self, id: NodeId) -> Vec<Point> {
        match (&self[id].win, self[id].value) {
            (Some(win), Some(value)) if value == win.value(self[id].board.to_move()) => win.line.clone(),
            _ => {
                self.ranked(id).first().and_then(|&(mv, _)| self.rating(id, mv)).map_or_else(Vec::new, |best| best.line)
            }
        }
    }

    /// Brings the values of a position and of those before it up to date.
    pub fn back_up(&mut self, id: NodeId) {
        let mut next = Some(id);
        while let Some(id) = next {
            let value = self.minimax(id);
            next = self[id].parent.filter(|_| value != self[id].value);
            self[id].value = value;
        }
    }

    fn minimax(&self, id: NodeId) -> Option<Value> {
        let Node { board, win, searched, .. } = &self[id];
        if let Some(outcome) = board.outcome() {
            return Some(Value::of_end(outcome, board.to_move()));
        }
        match (self.ranked(id).first().map(|best| best.1), win.as_ref().map(|win| win.value(board.to_move()))) {
            (Some(best), _) if best.is_win() => Some(best),
            (Some(Value::Loss(_)) | None, Some(proven)) => Some(proven),
            // Only the prover can say that no other move is better.
            (best, _) => best.filter(|_| win.is_some() || *searched > Effort::NONE).map(Value::unproven),
        }
    }
}

impl Win {
    fn value(&self, mover: Color) -> Value {
        Value::of_line(self.winner == mover, self.line.len())
    }
}
