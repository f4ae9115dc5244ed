//! The nodes lie in one array and point to each other by index, so nothing here recurses, not even a drop. The main
//! line runs from the root through first children, and ends where the tree says, which may be above a leaf: a move
//! that was taken back can stay below the end as a variation.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::sync::Arc;

use crate::board::Move;
use crate::error::{Error, ErrorCode};
use crate::game::{Action, Annotations, Choice};

/// A node of one [`Tree`]. It stays valid while the tree changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(super) NonZeroU32);

impl NodeId {
    /// A number that no other node of the tree has, from 0.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// An action in eight bytes.
#[derive(Clone, Copy, Debug)]
pub(super) enum Packed {
    Nothing,
    Move(Move),
    /// A place in `Tree::choices`.
    Choice(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) action: Packed,
    pub(super) annotations: Option<Arc<Annotations>>,
    pub(super) parent: Option<NodeId>,
    pub(super) first_child: Option<NodeId>,
    pub(super) last_child: Option<NodeId>,
    pub(super) next_sibling: Option<NodeId>,
    pub(super) ply: u32,
    /// Whether the colour that moved second is to move after this node.
    pub(super) is_second_to_move: bool,
    pub(super) is_on_main_line: bool,
}

const _: () = assert!(size_of::<Node>() <= 40, "a large library has ten million nodes");

#[derive(Clone, Debug)]
pub struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) choices: Vec<Choice>,
    pub(super) end: NodeId,
    /// The main line's moves, which most users of a tree want as a slice.
    pub(super) moves: Vec<Move>,
    /// A solved library has a label on nearly every node, but few different ones.
    pub(super) shared: HashSet<Arc<Annotations>>,
}

impl Default for Tree {
    fn default() -> Tree {
        let mut nodes = Vec::with_capacity(Tree::USUAL_NODES);
        nodes.push(Node { is_on_main_line: true, ..Node::new(Packed::Nothing, None, 0, false) });
        let moves = Vec::with_capacity(Tree::USUAL_NODES);
        Tree { nodes, choices: Vec::new(), end: Tree::ROOT, moves, shared: HashSet::new() }
    }
}

impl Node {
    pub(super) fn new(action: Packed, parent: Option<NodeId>, ply: u32, is_second_to_move: bool) -> Node {
        let (first_child, last_child, next_sibling) = (None, None, None);
        let (annotations, is_on_main_line) = (None, false);
        Node {
            action,
            annotations,
            parent,
            first_child,
            last_child,
            next_sibling,
            ply,
            is_second_to_move,
            is_on_main_line,
        }
    }
}

impl Tree {
    /// The position before the first move. It has no action.
    pub const ROOT: NodeId = NodeId(NonZeroU32::MIN);
    /// The most nodes that a file may give one game.
    pub const MOST_NODES: usize = 16_000_000;
    const USUAL_NODES: usize = 64;

    pub fn too_large() -> Error {
        let millions = Tree::MOST_NODES / 1_000_000;
        ErrorCode::TooLarge
            .because(format!("one game has more than {millions} million nodes, which is the limit; split it"))
    }

    /// `None` for the root, and for a node of a variation that only annotates.
    #[inline]
    pub fn action(&self, node: NodeId) -> Option<Action> {
        match self.nodes[node.index()].action {
            Packed::Nothing => None,
            Packed::Move(mv) => Some(Action::Move(mv)),
            Packed::Choice(place) => Some(Action::Choice(self.choices[place as usize])),
        }
    }

    /// The node's action, if that is a stone or a pass.
    pub fn mv(&self, node: NodeId) -> Option<Move> {
        if let Packed::Move(mv) = self.nodes[node.index()].action { Some(mv) } else { None }
    }

    /// How many moves lead here, the node's own included. Decisions are not counted.
    pub fn ply(&self, node: NodeId) -> usize {
        self.nodes[node.index()].ply as usize
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].parent
    }

    pub fn first_child(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].first_child
    }

    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].next_sibling
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.first_child(node), |&child| self.next_sibling(child))
    }

    /// The children that are not on the main line.
    pub fn variations(&self, node: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.children(node).filter(|&child| !self.is_on_main_line(child))
    }

    /// The first child that holds `action`.
    pub fn child(&self, parent: NodeId, action: impl Into<Action>) -> Option<NodeId> {
        let action = Some(action.into());
        self.children(parent).find(|&child| self.action(child) == action)
    }

    /// The nodes that lead to `node`, itself included and the root left out.
    pub fn path(&self, node: NodeId) -> Vec<NodeId> {
        let mut path: Vec<NodeId> = std::iter::successors(Some(node), |&node| self.parent(node)).collect();
        path.pop();
        path.reverse();
        path
    }

    pub fn is_on_main_line(&self, node: NodeId) -> bool {
        self.nodes[node.index()].is_on_main_line
    }

    /// The main line's nodes, from the root on.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(Tree::ROOT), |&node| self.first_child(node).filter(|_| node != self.end))
    }

    /// The main line's moves.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The main line's last node.
    pub fn end(&self) -> NodeId {
        self.end
    }

    /// The main line's node for move `ply`; the root for 0.
    pub fn node_at(&self, ply: usize) -> Option<NodeId> {
        self.main_line().find(|&node| self.ply(node) == ply)
    }

    /// The main line's node after move `ply` and the decisions that follow it, where other next moves branch off.
    pub fn fork_at(&self, ply: usize) -> Option<NodeId> {
        self.main_line().take_while(|&node| self.ply(node) <= ply).last().filter(|&node| self.ply(node) == ply)
    }

    /// Whether the colour that moved second is to move after `node`.
    pub(in crate::game) fn is_second_to_move(&self, node: NodeId) -> bool {
        self.nodes[node.index()].is_second_to_move
    }

    /// Whether the node's move is of the colour that moved last, as a variation in a file can have it.
    pub fn is_out_of_turn(&self, node: NodeId) -> bool {
        let keeps_turn = |parent: NodeId| self.is_second_to_move(parent) == self.is_second_to_move(node);
        self.mv(node).is_some() && self.parent(node).is_some_and(keeps_turn)
    }

    /// How many nodes were ever added, which bounds [`NodeId::index`].
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn annotations(&self, node: NodeId) -> &Annotations {
        static NONE: Annotations = Annotations::NONE;
        self.nodes[node.index()].annotations.as_deref().unwrap_or(&NONE)
    }

    pub fn annotations_mut(&mut self, node: NodeId) -> &mut Annotations {
        Arc::make_mut(self.nodes[node.index()].annotations.get_or_insert_default())
    }

    /// Replaces the node's annotations. Equal ones are stored once, so this is the way to fill a large tree.
    pub fn annotate(&mut self, node: NodeId, annotations: Annotations) {
        self.nodes[node.index()].annotations = (!annotations.is_empty()).then(|| {
            self.shared.get(&annotations).cloned().unwrap_or_else(|| {
                let fresh = Arc::new(annotations);
                self.shared.insert(fresh.clone());
                fresh
            })
        });
    }
}
