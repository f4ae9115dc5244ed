//! The nodes below the root as SGF's sequences and variations.

use super::annotations::{push_annotations, push_extension};
use super::controls::Controls;
use super::nodes::DECISION;
use super::points::push_point;
use super::scan::is_fork;
use crate::board::{Color, Move};
use crate::game::{Action, NodeId, Record, Tree, Visit};
use crate::rules::Rule;

const LINE_LENGTH: usize = 72;

/// The whole tree, from the text of its root.
pub fn with_nodes(root: String, record: &Record, states_choices: bool) -> String {
    let mut writer = Writer { record, sgf: root, wraps: true, line_start: None, states_choices };
    writer.push_tree(Tree::ROOT);
    writer.sgf
}

/// A variation as a JSON file keeps it.
pub fn variation_text(record: &Record, top: NodeId) -> String {
    let mut writer = Writer { record, sgf: String::new(), wraps: false, line_start: None, states_choices: false };
    writer.push_tree(top);
    writer.sgf
}

struct Writer<'a> {
    record: &'a Record,
    sgf: String,
    wraps: bool,
    line_start: Option<usize>,
    /// Whether the root states the main line's decisions.
    states_choices: bool,
}

impl Writer<'_> {
    /// The root's own node has been written already.
    fn push_tree(&mut self, top: NodeId) {
        let tree = &self.record.tree;
        let has_brackets = |node: NodeId| node == top || tree.parent(node).is_some_and(|parent| is_fork(tree, parent));
        for visit in tree.walk(top) {
            match visit {
                Visit::Enter(node) => {
                    if node != Tree::ROOT {
                        self.push_node(node, has_brackets(node));
                    }
                    // An empty first variation ends the main line, so that no side line takes its place.
                    self.sgf.push_str(if node == tree.end() && tree.first_child(node).is_some() { "(;)" } else { "" });
                }
                Visit::Leave(node) => self.sgf.push_str(if has_brackets(node) { ")" } else { "" }),
            }
        }
    }

    fn push_node(&mut self, node: NodeId, opens: bool) {
        let (record, tree, sgf) = (self.record, &self.record.tree, &mut self.sgf);
        let (action, is_main) = (tree.action(node), tree.is_on_main_line(node));
        if self.states_choices && is_main && tree.mv(node).is_none() {
            return;
        }
        let is_full = self.line_start.is_none_or(|start| sgf.len() >= start + LINE_LENGTH);
        if self.wraps && (is_full || (opens && !is_main)) {
            sgf.push('\n');
            self.line_start = Some(sgf.len());
        }
        sgf.push_str(if opens { "(;" } else { ";" });
        match action {
            Some(Action::Move(mv)) => {
                sgf.push_str(if record.color_of(node) == Color::Black { "B[" } else { "W[" });
                match mv {
                    Move::Place(point) => push_point(sgf, record.size, point),
                    // Renju's programs, RenLib among them, know a pass only in this spelling.
                    Move::Pass if record.rule == Rule::Renju && record.size.side() < 20 => sgf.push_str("tt"),
                    Move::Pass => {}
                }
                sgf.push(']');
            }
            Some(action) => sgf.push_str(&format!("{DECISION}[{action}]")),
            None => {}
        }
        let annotations = tree.annotations(node);
        if !annotations.is_empty() {
            push_annotations(sgf, record.size, annotations, Controls::default());
            push_extension(sgf, &annotations.unknown);
        }
    }
}
