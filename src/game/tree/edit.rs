//! Adds nodes to a tree, and removes them.

use std::num::NonZeroU32;

use super::nodes::{Node, NodeId, Packed, Tree};
use crate::board::Move;
use crate::game::{Action, Choice};

impl Tree {
    /// Adds a child. Under the main line's end it lengthens the main line; elsewhere it is the last variation.
    pub fn add(&mut self, parent: NodeId, action: impl Into<Action>) -> NodeId {
        let action = action.into();
        if parent != self.end || action == Action::Resign {
            return self.add_variation(parent, action);
        }
        let node = self.create(parent, Some(action));
        let above = &mut self.nodes[parent.index()];
        above.last_child.get_or_insert(node);
        self.nodes[node.index()].next_sibling = above.first_child.replace(node);
        self.nodes[node.index()].is_on_main_line = true;
        self.moves.extend(self.mv(node));
        self.end = node;
        node
    }

    /// Adds a last child that is not on the main line.
    pub fn add_variation(&mut self, parent: NodeId, action: impl Into<Action>) -> NodeId {
        let node = self.create(parent, Some(action.into()));
        self.link_last(parent, node)
    }

    /// Adds a variation's move of the colour that moved last.
    pub fn add_out_of_turn(&mut self, parent: NodeId, mv: Move) -> NodeId {
        let node = self.add_variation(parent, mv);
        self.nodes[node.index()].is_second_to_move ^= true;
        node
    }

    /// Adds a variation's node that has no action.
    pub fn add_blank(&mut self, parent: NodeId) -> NodeId {
        let node = self.create(parent, None);
        self.link_last(parent, node)
    }

    /// Puts a decision between a node of the main line and the next one.
    pub(in crate::game) fn insert_choice(&mut self, parent: NodeId, choice: Choice) -> NodeId {
        let node = self.create(parent, Some(choice.into()));
        if parent == self.end {
            self.end = node;
        }
        self.children(parent).collect::<Vec<NodeId>>().iter().for_each(|child| {
            self.nodes[child.index()].parent = Some(node);
        });
        let above = &mut self.nodes[parent.index()];
        let children = (above.first_child.replace(node), above.last_child.replace(node));
        let inserted = &mut self.nodes[node.index()];
        ((inserted.first_child, inserted.last_child), inserted.is_on_main_line) = (children, true);
        node
    }

    /// Shortens the main line by a node, which stays as a variation if it has annotations or children.
    pub(in crate::game) fn take_back(&mut self) {
        let node = self.end;
        let Some(parent) = self.parent(node) else { return };
        self.nodes[node.index()].is_on_main_line = false;
        self.moves.truncate(self.ply(parent));
        self.end = parent;
        if self.annotations(node).is_empty() && self.first_child(node).is_none() {
            self.remove(node);
        }
    }

    /// Removes a node and all below it. The root stays.
    pub fn remove(&mut self, node: NodeId) {
        let Some(parent) = self.parent(node) else { return };
        if self.is_on_main_line(node) {
            self.moves.truncate(self.ply(parent));
            self.end = parent;
        }
        let (before, after) =
            (self.children(parent).take_while(|&child| child != node).last(), self.next_sibling(node));
        match before {
            Some(before) => self.nodes[before.index()].next_sibling = after,
            None => self.nodes[parent.index()].first_child = after,
        }
        if after.is_none() {
            self.nodes[parent.index()].last_child = before;
        }
        self.nodes[node.index()].parent = None;
    }

    fn create(&mut self, parent: NodeId, action: Option<Action>) -> NodeId {
        let action = match action {
            None | Some(Action::Resign) => Packed::Nothing,
            Some(Action::Move(mv)) => Packed::Move(mv),
            Some(Action::Choice(choice)) => {
                self.choices.push(choice);
                Packed::Choice(self.choices.len() as u32 - 1)
            }
        };
        let (above, is_move) = (&self.nodes[parent.index()], matches!(action, Packed::Move(_)));
        let node = Node::new(action, Some(parent), above.ply + u32::from(is_move), above.is_second_to_move ^ is_move);
        self.nodes.push(node);
        NodeId(NonZeroU32::MIN.saturating_add(self.nodes.len() as u32 - 1))
    }

    fn link_last(&mut self, parent: NodeId, node: NodeId) -> NodeId {
        match self.nodes[parent.index()].last_child.replace(node) {
            Some(last) => self.nodes[last.index()].next_sibling = Some(node),
            None => self.nodes[parent.index()].first_child = Some(node),
        }
        node
    }
}
