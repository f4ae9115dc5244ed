//! A whole proof, unfolded move by move with the toughest defence first.

use std::ops::ControlFlow;

use super::graph::{ProofGraph, Shortfall, Step, may_pass, play};
use super::query::WinKind;
use super::table::ByKey;
use super::vcf::legal_blocks;
use crate::board::{Color, Move, Point};
use crate::game::{NodeId, Tree};
use crate::pattern::{Cell, Position};
use crate::rules::Board;

/// An answer to every defence against one win, from [`Prover::prove`](crate::Prover::prove).
#[derive(Clone, Debug)]
pub struct Proof {
    board: Board,
    attacker: Color,
    graph: ProofGraph,
    /// The memory that its tree may take, or why the graph holds no more than the main line.
    pub(super) tree_bytes: Result<usize, Shortfall>,
}

/// Is given each move of the tree in depth-first order, after the number of moves that lead to it.
type Visitor<'a> = &'a mut dyn FnMut(usize, Move) -> ControlFlow<()>;

impl Proof {
    pub(super) fn new(board: Board, attacker: Color, graph: ProofGraph, tree_bytes: Result<usize, Shortfall>) -> Proof {
        Proof { board, attacker, graph, tree_bytes }
    }

    /// The same proof, begun one move earlier: on `board`, with the attack `first`.
    pub(super) fn preceded_by(mut self, board: &Board, first: Point) -> Proof {
        self.graph.add_attack(&Position::new(board), Cell::of(first));
        Proof { board: board.clone(), ..self }
    }

    /// The narrowest kind that it is.
    pub(super) fn kind(&self) -> WinKind {
        self.graph.value(Position::new(&self.board).hash()).map_or(WinKind::Vcf, |value| value.kind)
    }

    /// The position that is won.
    pub(super) fn board(&self) -> &Board {
        &self.board
    }

    /// The main line: the toughest defence, played out to the five or the foul.
    pub(super) fn line(&self) -> Vec<Point> {
        let mut line = Vec::new();
        self.unfold(&mut |depth, turn| {
            let next = turn.point().filter(|_| depth == line.len());
            line.extend(next);
            next.map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        });
        line
    }

    /// Visits the tree. A position that is reached again is left as a leaf, unless fours win it.
    pub(super) fn unfold(&self, visit: Visitor<'_>) {
        let (graph, attacker, position) = (&self.graph, self.attacker, &mut Position::new(&self.board));
        let _ = Unfolding { graph, attacker, position, seen: Some(ByKey::default()), visit }.step();
    }
}

pub(super) struct Unfolding<'a> {
    pub graph: &'a ProofGraph,
    pub attacker: Color,
    pub position: &'a mut Position,
    /// `None` plays a position out however often it is reached.
    pub seen: Option<ByKey<()>>,
    pub visit: Visitor<'a>,
}

/// A visitor that adds the moves to `tree`, and stops once that has more than `most_nodes`.
pub(super) fn growing(tree: &mut Tree, most_nodes: usize) -> impl FnMut(usize, Move) -> ControlFlow<()> {
    let mut path: Vec<NodeId> = vec![Tree::ROOT];
    move |depth, mv| {
        path.truncate(depth + 1);
        path.push(tree.add(path[depth], mv));
        if tree.node_count() > most_nodes { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Unfolding<'_> {
    fn emit(&mut self, cell: Option<Cell>) -> ControlFlow<()> {
        (self.visit)(self.position.turns().len(), cell.map_or(Move::Pass, |cell| cell.point().into()))
    }

    fn branch(&mut self, cell: Option<Cell>, rest: impl FnOnce(&mut Self) -> ControlFlow<()>) -> ControlFlow<()> {
        self.emit(cell)?;
        play(self.position, cell);
        rest(self)?;
        self.position.undo();
        ControlFlow::Continue(())
    }

    pub fn step(&mut self) -> ControlFlow<()> {
        match self.graph.step(self.position) {
            Some(Step::Fours(fours)) => self.fours(&mut fours.iter().copied()),
            _ if self.seen.as_mut().is_some_and(|seen| seen.insert(self.position.hash(), ()).is_some()) => {
                ControlFlow::Continue(())
            }
            Some(Step::Attack(cell)) => self.branch(Some(*cell), Self::step),
            Some(Step::Defences { replies, fouls }) if may_pass(self.position) => {
                replies.iter().try_for_each(|&reply| self.branch(Some(reply), Self::step))?;
                // With no legal defence, the main line ends in a foul rather than a pass.
                fouls
                    .first()
                    .filter(|_| replies.is_empty())
                    .map_or(ControlFlow::Continue(()), |&foul| self.emit(Some(foul)))?;
                self.branch(None, Self::step)
            }
            Some(Step::Defences { replies, .. }) if replies.is_empty() => self.last_stand(),
            Some(Step::Defences { replies, .. }) => {
                replies.iter().try_for_each(|&reply| self.branch(Some(reply), Self::step))
            }
            None => ControlFlow::Continue(()),
        }
    }

    fn fours(&mut self, fours: &mut impl Iterator<Item = Cell>) -> ControlFlow<()> {
        if let Some(five) = self.position.fives(self.attacker).first() {
            return self.emit(Some(five));
        }
        self.branch(fours.next(), |this| {
            let mut blocks = legal_blocks(this.position).peekable();
            if blocks.peek().is_none() {
                return this.last_stand();
            }
            blocks.try_for_each(|block| this.branch(Some(block), |this| this.fours(fours)))
        })
    }

    /// Nothing stops the five. The defender takes one of its points, even if that is a foul.
    fn last_stand(&mut self) -> ControlFlow<()> {
        let fives = self.position.fives(self.attacker).clone();
        match fives.iter().find(|&cell| self.position.is_legal(cell)) {
            Some(cell) => self.branch(Some(cell), |this| this.fours(&mut std::iter::empty())),
            None => self.emit(fives.first()),
        }
    }
}
