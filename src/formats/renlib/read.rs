//! A library's bytes to a record.

use encoding_rs::{Encoding, UTF_8};

use super::layout::{
    ENCODING_KEY, HAS_COMMENT, HAS_EXTENSION, HAS_LABEL, HAS_OLD_COMMENT, HAS_SIBLING, HEADER_BYTES, IS_LEAF,
    IS_MARKED, IS_NO_MOVE, IS_START, MAGIC, START_PROPERTY, TITLE_END, VERSION, move_of,
};
use crate::board::{Move, Size};
use crate::error::{Error, ErrorCode};
use crate::formats::decode::{PIECE, guess};
use crate::formats::{Doubt, Hints};
use crate::game::{Annotations, Bearing, Property, Record, Tree};
use crate::rules::{Board, Rule};

/// A record that was read whole, and what there is to say of it.
pub struct Loaded {
    pub record: Record,
    pub doubt: Option<Doubt>,
    pub warning: Option<String>,
}

fn damaged(offset: usize, what: &str) -> Error {
    ErrorCode::Unreadable.because(format!("byte {offset}: {what}, so the library is damaged; copy it again"))
}

/// One node as it is stored.
struct Node<'a> {
    offset: usize,
    mv: Move,
    flags: u8,
    comment: Option<&'a [u8]>,
    label: Option<&'a [u8]>,
}

struct Nodes<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Nodes<'a> {
    fn pair(&mut self) -> Option<[u8; 2]> {
        let pair = *self.bytes.get(self.offset..)?.first_chunk()?;
        self.offset += 2;
        Some(pair)
    }

    /// The text up to and with the first byte that `is_last` accepts.
    fn text(&mut self, is_last: impl Fn(&u8) -> bool) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.offset..)?;
        let text = &rest[..=rest.iter().position(is_last)?];
        self.offset += text.len().next_multiple_of(2);
        Some(text)
    }

    /// The comment and the label, or `None` if the file ends within them.
    fn parts(&mut self, flags: u8) -> Option<[Option<&'a [u8]>; 2]> {
        let has_label = flags & HAS_EXTENSION != 0 && self.pair()?[1] & HAS_LABEL != 0;
        let comment = match flags {
            _ if flags & HAS_OLD_COMMENT != 0 => Some(self.text(|byte| !byte.is_ascii())?),
            _ if flags & HAS_COMMENT != 0 => Some(self.text(|&byte| byte == 0)?.split_last()?.1),
            _ => None,
        };
        Some([comment, if has_label { Some(self.text(|&byte| byte == 0)?.split_last()?.1) } else { None }])
    }
}

impl<'a> Iterator for Nodes<'a> {
    type Item = Result<Node<'a>, Error>;

    /// A stray last byte is passed over, as RenLib's own files have one.
    fn next(&mut self) -> Option<Self::Item> {
        let (offset, [point, flags]) = (self.offset, self.pair()?);
        Some(match (move_of(point), self.parts(flags)) {
            (Some(mv), Some([comment, label])) => Ok(Node { offset, mv, flags, comment, label }),
            (None, _) => Err(damaged(offset, "a node is off the board")),
            (_, None) => Err(damaged(offset, "the file ends within a node")),
        })
    }
}

/// Decodes every text of a library by one encoding.
struct Texts {
    encoding: &'static Encoding,
    doubt: Option<Doubt>,
}

impl Texts {
    fn new(nodes: Nodes<'_>, named: Option<&'static Encoding>) -> Texts {
        let nodes = nodes.map_while(Result::ok).filter(|node| node.flags & HAS_OLD_COMMENT == 0);
        let texts = nodes.flat_map(|node| [node.comment, node.label]).flatten().filter(|text| !text.is_ascii());
        let sample: Vec<u8> = texts.flat_map(|text| [text, b"\n"]).flatten().copied().take(PIECE).collect();
        let (encoding, is_guess) = named.map_or_else(|| guess(&sample, None), |named| (named, false));
        Texts { encoding, doubt: is_guess.then_some(Doubt::Guessed(encoding)) }
    }

    fn decode(&mut self, bytes: &[u8]) -> String {
        let (text, is_malformed) = self.encoding.decode_without_bom_handling(bytes);
        if is_malformed {
            self.doubt.get_or_insert(Doubt::Damaged(self.encoding));
        }
        if text.contains('\r') { text.replace("\r\n", "\n") } else { text.into_owned() }
    }

    fn annotations(&mut self, node: &Node<'_>) -> Annotations {
        let mut annotations = Annotations { is_hotspot: node.flags & IS_MARKED != 0, ..Annotations::default() };
        if let Some(bytes) = node.comment {
            let is_old = node.flags & HAS_OLD_COMMENT != 0;
            let text =
                if is_old { bytes.iter().map(|byte| char::from(byte & 0x7f)).collect() } else { self.decode(bytes) };
            let (title, body) = text.split_once(TITLE_END).unwrap_or((&text, ""));
            annotations.title = Some(title.to_owned()).filter(|title| !title.is_empty());
            if !body.is_empty() {
                annotations.add_comment(body);
            }
        }
        match (node.label.map(|label| self.decode(label)).filter(|label| !label.is_empty()), node.mv.point()) {
            (Some(label), Some(point)) => annotations.labels = vec![(point, label)],
            // A pass has no point to put a label on.
            (Some(label), None) => annotations.add_comment(&label),
            (None, _) => {}
        }
        if node.flags & IS_START != 0 {
            let (name, values) = (START_PROPERTY.to_owned(), vec![String::new()]);
            annotations.foreign.push(Property { name, values, bearing: Bearing::None });
        }
        annotations
    }
}

pub fn read(bytes: &[u8], hints: &Hints) -> Result<Loaded, Error> {
    let header = bytes.get(..HEADER_BYTES).ok_or_else(|| damaged(bytes.len(), "the file ends within its header"))?;
    let version = [header[MAGIC.len()], header[MAGIC.len() + 1]];
    if version > VERSION {
        let message =
            format!("this RenLib library is of version {}.{}; save it as 3.4 or earlier", version[0], version[1]);
        return Err(ErrorCode::Unreadable.because(message));
    }
    let nodes = || Nodes { bytes, offset: HEADER_BYTES };
    let mut texts = Texts::new(nodes(), hints.encoding);
    let mut record = hints.record(Some(Size::default()), Some(Rule::Renju));
    let (mut board, tree) = (Board::new(record.size, record.rule), &mut record.tree);
    // The parent of the next node, and the parents whose later children are still to come.
    let (mut next_parent, mut pending) = (Some(Tree::ROOT), Vec::new());
    for node in nodes() {
        let node = node?;
        let parent = next_parent.ok_or_else(|| damaged(node.offset, "nodes follow the end of the tree"))?;
        let annotations = texts.annotations(&node);
        let is_root = node.offset == HEADER_BYTES && node.mv == Move::Pass;
        let is_label = node.flags & (IS_NO_MOVE | IS_LEAF) == IS_NO_MOVE | IS_LEAF && node.comment.is_none();
        let id = match () {
            _ if is_root || is_label => parent,
            // The first line is only the first by its points, so it is the main line no further than it is legal.
            _ if parent == tree.end()
                && tree.first_child(parent).is_none()
                && board.play_allowing_foul(node.mv).is_ok() =>
            {
                tree.add(parent, node.mv)
            }
            _ => tree.add_variation(parent, node.mv),
        };
        match is_label && !is_root {
            true => tree.annotations_mut(id).labels.extend(annotations.labels),
            false => tree.annotate(id, annotations),
        }
        pending.extend((node.flags & HAS_SIBLING != 0).then_some(parent));
        next_parent = if node.flags & IS_LEAF == 0 || is_root { Some(id) } else { pending.pop() };
        if tree.node_count() > Tree::MOST_NODES || pending.len() > Tree::MOST_NODES {
            return Err(Tree::too_large());
        }
    }
    let is_cut = next_parent.is_some_and(|parent| !pending.is_empty() || tree.first_child(parent).is_some());
    let warning = is_cut.then(|| "the library ends before its last branches, so it may be cut short".to_owned());
    if texts.encoding != UTF_8 {
        record.inform(ENCODING_KEY, texts.encoding.name());
    }
    Ok(Loaded { record, doubt: texts.doubt, warning })
}
