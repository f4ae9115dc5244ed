//! Depth-first order over a tree, in constant memory.

use super::{NodeId, Tree};
use crate::game::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// Before the node's children.
    Enter(NodeId),
    /// After them.
    Leave(NodeId),
}

#[derive(Clone, Debug)]
pub struct Walk<'a> {
    tree: &'a Tree,
    top: NodeId,
    last: Option<Visit>,
    skips_children: bool,
}

impl Walk<'_> {
    /// Leaves the node that was just entered without visiting its children.
    pub fn skip_children(&mut self) {
        self.skips_children = true;
    }
}

impl Iterator for Walk<'_> {
    type Item = Visit;

    fn next(&mut self) -> Option<Visit> {
        let descends = !std::mem::take(&mut self.skips_children);
        let visit = match self.last {
            None => Visit::Enter(self.top),
            Some(Visit::Enter(node)) => {
                self.tree.first_child(node).filter(|_| descends).map_or(Visit::Leave(node), Visit::Enter)
            }
            Some(Visit::Leave(node)) if node == self.top => return None,
            Some(Visit::Leave(node)) => match self.tree.next_sibling(node) {
                Some(sibling) => Visit::Enter(sibling),
                None => Visit::Leave(self.tree.parent(node)?),
            },
        };
        self.last = Some(visit);
        self.last
    }
}

impl Tree {
    /// Enters and leaves `top` and every node below it.
    pub fn walk(&self, top: NodeId) -> Walk<'_> {
        Walk { tree: self, top, last: None, skips_children: false }
    }

    /// `top` and every node below it, each before its children.
    pub fn nodes_from(&self, top: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.walk(top).filter_map(|visit| if let Visit::Enter(node) = visit { Some(node) } else { None })
    }

    /// What lies below `top` as a tree of its own, without the decisions of an opening rule.
    pub(in crate::game) fn subtree(&self, top: NodeId) -> Tree {
        let (mut tree, mut copies) = (Tree::default(), vec![Tree::ROOT; self.nodes.len()]);
        tree.annotate(Tree::ROOT, self.annotations(top).clone());
        for node in self.nodes_from(top).skip(1) {
            let parent = self.parent(node).map_or(Tree::ROOT, |parent| copies[parent.index()]);
            let copy = match self.action(node) {
                Some(Action::Choice(_)) => {
                    copies[node.index()] = parent;
                    continue;
                }
                Some(Action::Move(mv)) if self.is_out_of_turn(node) => tree.add_out_of_turn(parent, mv),
                Some(action) if self.is_on_main_line(node) => tree.add(parent, action),
                Some(action) => tree.add_variation(parent, action),
                None => tree.add_blank(parent),
            };
            tree.nodes[copy.index()].annotations = self.nodes[node.index()].annotations.clone();
            copies[node.index()] = copy;
        }
        tree
    }
}

/// Trees are equal if they read the same, in whatever order they were built.
impl PartialEq for Tree {
    fn eq(&self, other: &Tree) -> bool {
        fn content(tree: &Tree) -> impl Iterator<Item = Option<impl PartialEq>> {
            tree.walk(Tree::ROOT).map(|visit| {
                let Visit::Enter(node) = visit else { return None };
                Some((tree.action(node), tree.is_on_main_line(node), tree.is_out_of_turn(node), tree.annotations(node)))
            })
        }
        content(self).eq(content(other))
    }
}

impl Eq for Tree {}
