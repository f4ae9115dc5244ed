//! Adds a grading's variations to a tree, and takes a whole grading out again.

use super::{NodeId, Tree};
use crate::board::Move;

impl Tree {
    /// Adds `moves` as a variation that the next grading replaces. Returns its first node.
    pub fn add_grading_line(&mut self, parent: NodeId, moves: &[Move], note: &str) -> Option<NodeId> {
        let (&first, rest) = moves.split_first()?;
        let head = self.add_variation(parent, first);
        rest.iter().fold(head, |node, &mv| self.add_variation(node, mv));
        let grading = &mut self.annotations_mut(head).grading;
        (grading.note, grading.line_length) = (Some(note.to_owned()), Some(moves.len() as u32));
        Some(head)
    }

    /// Removes our notes, verdicts and variations. A variation that the user has added to becomes theirs.
    pub fn remove_grading(&mut self) {
        let graded: Vec<NodeId> =
            self.nodes_from(Tree::ROOT).filter(|&node| self.annotations(node).has_grading()).collect();
        for node in graded.into_iter().rev() {
            let length = self.annotations(node).grading.line_length;
            self.annotations_mut(node).remove_grading();
            if length.is_some_and(|length| self.is_bare_line(node, length as usize)) {
                self.remove(node);
            }
        }
    }

    fn is_bare_line(&self, head: NodeId, length: usize) -> bool {
        !self.is_on_main_line(head)
            && self.nodes_from(head).take(length + 1).count() == length
            && self.nodes_from(head).all(|node| self.annotations(node).is_empty() && self.children(node).count() < 2)
    }
}
