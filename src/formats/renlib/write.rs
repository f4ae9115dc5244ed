//! Records to a library. Games that start alike share their first nodes, as they do when RenLib adds a game.

use encoding_rs::{Encoding, UTF_8};

use super::layout::{
    ENCODING_KEY, HAS_COMMENT, HAS_EXTENSION, HAS_LABEL, HAS_SIBLING, HEADER_BYTES, IS_LEAF, IS_MARKED, IS_NO_MOVE,
    IS_START, MAGIC, START_PROPERTY, TITLE_END, VERSION, byte_of,
};
use crate::board::{Move, Point, Size};
use crate::error::{Error, ErrorCode};
use crate::formats::setup;
use crate::formats::text::{MOST_GAME_BYTES, too_large};
use crate::game::{Annotations, Bearing, NodeId, Record, Tree, Visit};
use crate::rules::Rule;

/// The games so far, as one tree of moves that alternate from Black.
#[derive(Debug, Default)]
pub struct Library {
    tree: Tree,
    encoding: Option<&'static Encoding>,
}

/// Whether the node starts a variation that a library cannot follow: it sets up stones, or plays off the board.
fn is_left_out(tree: &Tree, node: NodeId) -> bool {
    tree.annotations(node).foreign.iter().any(|kept| kept.bearing == Bearing::Stones)
        || tree.mv(node).is_some_and(|mv| byte_of(mv).is_none())
}

/// What of the tree a library leaves out.
pub fn losses(tree: &Tree) -> Vec<&'static str> {
    let mut found = [false; 4];
    for node in tree.nodes_from(Tree::ROOT) {
        let Annotations { marks, quality, time, score, foreign, unknown, .. } = tree.annotations(node);
        let has_other = time.is_some() || score.is_some() || !unknown.is_empty();
        found[0] |= is_left_out(tree, node);
        found[1] |= !marks.is_empty();
        found[2] |= quality.is_some();
        found[3] |= has_other || foreign.iter().any(|kept| kept.name != START_PROPERTY);
    }
    let names = [
        "variations that set up stones or leave the board",
        "shapes on points",
        "the signs ! and ?",
        "times, scores and other programs' properties",
    ];
    names.into_iter().zip(found).filter_map(|(name, is_there)| is_there.then_some(name)).collect()
}

impl Library {
    pub fn add(&mut self, record: &Record) -> Result<(), Error> {
        let source = &record.tree;
        if record.size != Size::default() {
            let message =
                format!("a RenLib library holds only 15x15 games, and this is {0}x{0}; use JSON or SGF", record.size);
            return Err(ErrorCode::Usage.because(message));
        }
        self.encoding = self.encoding.or_else(|| Encoding::for_label(record.info.get(ENCODING_KEY)?.as_bytes()));
        let start =
            setup::as_moves(record, Rule::Renju)?.into_iter().fold(Tree::ROOT, |parent, mv| self.child(parent, mv));
        // Our node for each of the source's that the walk is within.
        let (mut path, mut walk) = (vec![start], source.walk(Tree::ROOT));
        while let Some(visit) = walk.next() {
            let (Visit::Enter(node), Some(&parent)) = (visit, path.last()) else {
                path.pop();
                continue;
            };
            let copy = match source.mv(node) {
                _ if is_left_out(source, node) => {
                    walk.skip_children();
                    path.push(parent);
                    continue;
                }
                Some(mv) if source.is_out_of_turn(node) => {
                    let pass = self.child(parent, Move::Pass);
                    self.child(pass, mv)
                }
                Some(mv) => self.child(parent, mv),
                None => parent,
            };
            self.annotate(copy, source.annotations(node));
            path.push(copy);
        }
        if self.tree.node_count() > Tree::MOST_NODES { Err(Tree::too_large()) } else { Ok(()) }
    }

    fn child(&mut self, parent: NodeId, mv: Move) -> NodeId {
        let known = self.tree.children(parent).find(|&child| self.tree.mv(child) == Some(mv));
        known.unwrap_or_else(|| self.tree.add_variation(parent, mv))
    }

    fn annotate(&mut self, node: NodeId, more: &Annotations) {
        if self.tree.annotations(node).is_empty() {
            return self.tree.annotate(node, more.clone());
        } else if more.is_empty() {
            return;
        }
        let own = self.tree.annotations_mut(node);
        let second_title = more.title.clone().filter(|title| own.title.get_or_insert_with(|| title.clone()) != title);
        for text in [second_title, more.full_comment()].into_iter().flatten() {
            if !own.full_comment().is_some_and(|known| has_part(&known, &text, "\n\n")) {
                own.add_comment(&text);
            }
        }
        for label in &more.labels {
            if !own.labels.contains(label) {
                own.labels.push(label.clone());
            }
        }
        if !is_start(own) {
            own.foreign.extend(more.foreign.iter().filter(|kept| kept.name == START_PROPERTY).cloned());
        }
        own.is_hotspot |= more.is_hotspot;
    }

    /// The whole file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let encoding = self.encoding.map_or(UTF_8, Encoding::output_encoding);
        let bytes = self.encoded(encoding).or_else(|| self.encoded(UTF_8)).unwrap_or_default();
        if bytes.len() > MOST_GAME_BYTES { Err(too_large()) } else { Ok(bytes) }
    }

    /// `None` if `encoding` lacks a character.
    fn encoded(&self, encoding: &'static Encoding) -> Option<Vec<u8>> {
        let (tree, mut file) = (&self.tree, File { bytes: [MAGIC, &VERSION].concat(), encoding });
        file.bytes.resize(HEADER_BYTES, 0xff);
        for visit in tree.walk(Tree::ROOT) {
            match visit {
                Visit::Enter(node) => {
                    let (mv, annotations) = (tree.mv(node).unwrap_or(Move::Pass), tree.annotations(node));
                    let parent = tree.parent(node);
                    let has_sibling = tree.next_sibling(node).is_some()
                        || parent.is_some_and(|parent| self.loose_labels(parent).next().is_some());
                    let is_leaf = tree.first_child(node).is_none() && self.loose_labels(node).next().is_none();
                    let flags = [
                        (has_sibling, HAS_SIBLING),
                        (is_leaf, IS_LEAF),
                        (annotations.is_hotspot, IS_MARKED),
                        (is_start(annotations), IS_START),
                    ];
                    let flags = flags.into_iter().fold(0, |all, (is_set, flag)| if is_set { all | flag } else { all });
                    let owners = [Some(node), parent.filter(|&parent| tree.mv(parent) != Some(mv))];
                    let label = self.label(owners.into_iter().flatten(), mv);
                    file.node(mv, flags, comment(annotations).as_deref(), label.as_deref())?;
                }
                Visit::Leave(node) => {
                    let mut labels = self.loose_labels(node).peekable();
                    while let Some(point) = labels.next() {
                        let sibling = if labels.peek().is_some() { HAS_SIBLING } else { 0 };
                        let label = self.label([node], point.into());
                        file.node(point.into(), sibling | IS_LEAF | IS_NO_MOVE, None, label.as_deref())?;
                    }
                }
            }
        }
        Some(file.bytes)
    }

    /// All that `owners` say on the point of `mv`, as one label, since a node has only one.
    fn label(&self, owners: impl IntoIterator<Item = NodeId>, mv: Move) -> Option<String> {
        let labels = owners.into_iter().flat_map(|node| &self.tree.annotations(node).labels);
        let texts = labels.filter(|(point, _)| mv.point() == Some(*point)).map(|(_, text)| text.clone());
        texts.reduce(|joined, text| if has_part(&joined, &text, "/") { joined } else { format!("{joined}/{text}") })
    }

    /// The labelled points of a node's position that are neither its move nor a child's, and so need nodes of their own.
    fn loose_labels(&self, node: NodeId) -> impl Iterator<Item = Point> {
        let (tree, labels) = (&self.tree, &self.tree.annotations(node).labels);
        let is_loose = move |&(index, point): &(usize, Point)| {
            let is_there = |other: NodeId| tree.mv(other) == Some(point.into());
            let is_first = || labels.iter().position(|label| label.0 == point) == Some(index);
            Size::default().contains(point) && !is_there(node) && !tree.children(node).any(is_there) && is_first()
        };
        labels.iter().map(|label| label.0).enumerate().filter(is_loose).map(|(_, point)| point)
    }
}

fn is_start(annotations: &Annotations) -> bool {
    annotations.foreign.iter().any(|kept| kept.name == START_PROPERTY)
}

/// Whether `part` stands whole among the parts of `text`.
fn has_part(text: &str, part: &str, separator: &str) -> bool {
    [separator, text, separator].concat().contains(&[separator, part, separator].concat())
}

fn comment(annotations: &Annotations) -> Option<String> {
    let title = annotations.title.as_ref().map(|title| title.replace(TITLE_END, " "));
    match annotations.full_comment() {
        Some(body) => Some(format!("{}{TITLE_END}{body}", title.unwrap_or_default())),
        None => title,
    }
}

struct File {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
}

impl File {
    fn node(&mut self, mv: Move, flags: u8, comment: Option<&str>, label: Option<&str>) -> Option<()> {
        let parts = comment.map_or(0, |_| HAS_COMMENT) | label.map_or(0, |_| HAS_EXTENSION);
        self.bytes.extend([byte_of(mv)?, flags | parts]);
        self.bytes.extend(label.map(|_| [0, HAS_LABEL]).into_iter().flatten());
        for text in [comment, label].into_iter().flatten() {
            let text = text.replace('\0', " ").replace('\n', "\r\n");
            let (encoded, _, lacks_character) = self.encoding.encode(&text);
            if lacks_character {
                return None;
            }
            self.bytes.extend_from_slice(&encoded);
            self.bytes.resize((self.bytes.len() + 1).next_multiple_of(2), 0);
        }
        Some(())
    }
}
