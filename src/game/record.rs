//! A game as a file tells it. Nothing here has been checked against the rules.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Action, Annotations, NodeId, Object, Opening, Problem, Tree};
use crate::board::{ByColor, Color, Grid, Move, Point, Size};
use crate::rules::{Outcome, Rule};

/// The `info` key that says how many of the first moves were laid down and not chosen by the players.
pub const OPENING_PLIES: &str = "opening_plies";

/// Where a game's rule or size comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    #[default]
    Record,
    Flag,
    Assumed,
}

/// Stones placed before the first move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Setup {
    #[serde(flatten)]
    pub stones: ByColor<Vec<Point>>,
    pub to_move: Color,
}

impl Setup {
    /// With no `to_move`, White moves if Black has more stones.
    pub fn new(stones: ByColor<Vec<Point>>, to_move: Option<Color>) -> Setup {
        let by_count = if stones.black.len() > stones.white.len() { Color::White } else { Color::Black };
        Setup { stones, to_move: to_move.unwrap_or(by_count) }
    }

    pub fn of(grid: &Grid, to_move: Option<Color>) -> Setup {
        let stones = |color: Color| grid.stones().filter(|stone| stone.1 == color).map(|stone| stone.0).collect();
        Setup::new(ByColor::from_fn(stones), to_move)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UndoAllowance {
    pub limit: u32,
    pub used: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    pub size: Size,
    pub size_origin: Origin,
    pub rule: Rule,
    pub rule_origin: Origin,
    pub setup: Option<Setup>,
    pub tree: Tree,
    pub result: Option<Outcome>,
    /// Whether the record's writer is known to leave a losing foul out of the moves.
    pub omits_foul: bool,
    /// Something that the main line cannot hold, such as one colour twice.
    pub defect: Option<Problem>,
    pub players: ByColor<Option<String>>,
    pub undo: Option<UndoAllowance>,
    pub opening: Option<Opening>,
    pub info: BTreeMap<String, String>,
    /// Keys that we do not know, by the top-level key that holds them; `""` is the top level itself.
    pub unknown: BTreeMap<&'static str, Object>,
}

impl Record {
    pub fn new(size: Size, rule: Rule) -> Record {
        Record { size, rule, ..Record::default() }
    }

    /// The main line's moves.
    pub fn moves(&self) -> &[Move] {
        self.tree.moves()
    }

    /// Lengthens the main line.
    pub fn push(&mut self, action: impl Into<Action>) {
        self.tree.add(self.tree.end(), action);
    }

    pub fn extend(&mut self, actions: impl IntoIterator<Item = impl Into<Action>>) {
        actions.into_iter().for_each(|action| self.push(action));
    }

    /// Whether a move of the main line says how long it took.
    pub fn is_timed(&self) -> bool {
        self.tree.main_line().any(|node| self.tree.annotations(node).time.is_some())
    }

    /// Whether there is more than a main line and its times.
    pub fn is_annotated(&self) -> bool {
        let tree = &self.tree;
        let is_bare = |node: NodeId| Annotations { time: None, ..tree.annotations(node).clone() }.is_empty();
        tree.main_line().any(|node| !is_bare(node) || tree.variations(node).next().is_some())
    }

    /// The colour of the next stone after `node`.
    pub fn to_move_after(&self, node: NodeId) -> Color {
        self.color_after(usize::from(self.tree.is_second_to_move(node)))
    }

    /// The colour of the node's move.
    pub fn color_of(&self, node: NodeId) -> Color {
        !self.to_move_after(node)
    }

    /// The colour of the move that follows `ply` others.
    pub fn color_after(&self, ply: usize) -> Color {
        let first = self.setup.as_ref().map_or(Color::Black, |setup| setup.to_move);
        if ply.is_multiple_of(2) { first } else { !first }
    }

    /// How many of the first moves were laid down as an opening, if the record says.
    pub fn opening_plies(&self) -> Option<usize> {
        let stated = self.info.get(OPENING_PLIES).and_then(|plies| plies.parse().ok());
        stated.or_else(|| Some(self.opening_state()?.plies()))
    }

    /// Adds to `info`, unless the text says nothing.
    pub fn inform(&mut self, key: &str, text: &str) {
        if !matches!(text.trim(), "" | "?" | "-") {
            self.info.insert(key.to_owned(), text.trim().to_owned());
        }
    }
}
