//! The analyst's dealings with its memory.

use super::effort::Effort;
use super::knowledge::Analyst;
use super::memory::{Danger, Study, store_win, stored_win};
use super::tree::{NodeId, Win};
use super::value::Rating;
use crate::board::Move;
use crate::game::Game;
use crate::rules::Board;
use crate::solver::WinKind;

impl Analyst {
    /// The position that a game has reached. A certificate is followed by the moves that led there.
    pub fn root_of(&mut self, game: &Game) -> NodeId {
        let node = self.tree.add(game.board().clone(), None);
        self.past = game.boards().next().map(|start| (node, start, game.moves().to_vec()));
        self.look_up(node)
    }

    /// A position that follows from no other.
    pub fn root(&mut self, board: Board) -> NodeId {
        let node = self.tree.add(board, None);
        self.look_up(node)
    }

    /// The position after a game's move, as the game's referee left it.
    pub fn follow(&mut self, node: NodeId, mv: Move, board: Board) -> NodeId {
        self.tree.branch(node, mv).unwrap_or_else(|| {
            let child = self.tree.add(board, Some((node, mv)));
            self.look_up(child)
        })
    }

    /// The position after a move on an empty point, or a pass. A foul loses.
    pub fn after(&mut self, node: NodeId, mv: impl Into<Move>) -> NodeId {
        let mv: Move = mv.into();
        self.tree.branch(node, mv).unwrap_or_else(|| {
            let mut board = self.board(node).clone();
            let _ = board.play_allowing_foul(mv);
            self.follow(node, mv, board)
        })
    }

    /// Takes up any stored proof of a new position.
    fn look_up(&mut self, node: NodeId) -> NodeId {
        let (root, moves) = self.tree.way_to(node);
        let (start, moves) = match self.past.as_ref().filter(|past| past.0 == root) {
            Some((_, start, before)) => (start, [&before[..], &moves].concat()),
            None => (self.board(root), moves),
        };
        if self.is_free_play
            && let Some(known) = stored_win(self.book.as_deref(), start, &moves)
        {
            let attack = known.line.first().copied().filter(|_| known.mover_wins);
            // The line is true of a proof of any kind. The prover may yet find a narrower one.
            self.tree[node].win = Some(Win { winner: known.winner, kind: WinKind::Any, line: known.line });
            self.tree[node].is_stored = true;
            self.tree.back_up(node);
            attack.into_iter().for_each(|attack| _ = self.after(node, attack));
        }
        node
    }

    /// Whether a certificate proves the position.
    pub fn is_stored(&self, node: NodeId) -> bool {
        self.tree[node].is_stored
    }

    /// What the book has of a position by these weights.
    pub fn recall(&self, node: NodeId) -> Option<Study> {
        let board = self.board(node);
        self.book.as_ref()?.recall(board).filter(|study| study.weights == self.weights.name(board.rule()))
    }

    /// Takes up the book's estimates, so that no shallower search is made again.
    pub fn recall_estimates(&mut self, node: NodeId) {
        if let Some((study, budget)) = self.recall(node).zip(self.budget.nodes) {
            let estimate = |rating: Rating| Rating { value: rating.value.unproven(), ..rating };
            self.tree[node].estimates = study.ratings.into_iter().map(estimate).collect();
            self.tree[node].searched = Effort(study.nodes as f64 / budget as f64);
            self.tree.back_up(node);
        }
    }

    /// Stores the proof of a position, if the prover has found one.
    pub fn remember_win(&mut self, node: NodeId) {
        let known = &self.tree[node];
        if let Some((book, win)) = self.book.as_deref().zip(known.win.as_ref()).filter(|_| !known.is_stored) {
            store_win(book, &mut self.solver, &self.weights, &known.board, win.winner);
        }
    }

    /// Stores the best `top` moves with their proofs. Without `nodes`, they count for the position's last search.
    pub fn remember(&mut self, node: NodeId, top: usize, nodes: Option<u64>, danger: Option<Danger>) {
        let Some(book) = self.book.clone().filter(|_| !self.is_stopped()) else { return };
        let ratings = self.best(node, &[], top);
        let children: Vec<NodeId> = ratings.iter().filter_map(|rating| self.tree.branch(node, rating.mv)).collect();
        children.into_iter().chain([node]).for_each(|node| self.remember_win(node));
        let known = &self.tree[node];
        let last_search = self.budget.nodes.map(|nodes| (nodes as f64 * known.searched.0) as u64);
        if let Some(nodes) = nodes.or(last_search).filter(|&nodes| nodes > 0 && !ratings.is_empty()) {
            let (weights, depth) =
                (self.weights.name(known.board.rule()), if danger.is_some() { self.depth } else { 0 });
            book.remember(&known.board, &Study { weights, nodes, depth, ratings, danger });
        }
    }
}
