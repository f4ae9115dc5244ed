//! SGF nodes to the nodes of a tree.
//!
//! The main line holds only what the rules can follow, and a node of it that has no action joins the one before. A side
//! variation is kept whatever it holds, and its faults are left to the referee.

use super::annotations::{Gathered, STONES, bearing_at_root};
use super::controls;
use super::header::Header;
use super::lexer::{Lexer, RawProperty, Token};
use super::points::mv;
use super::scan::check_whole;
use crate::board::{Color, Move, Size};
use crate::error::{Error, ErrorCode};
use crate::game::{Action, Bearing, Choice, NodeId, Problem, Record, Tree};

/// Our property for a decision of an opening rule, spelled as it is typed: `GD[declare:3]`.
pub const DECISION: &str = "GD";

pub struct Builder<'r> {
    record: &'r mut Record,
    pub header: Header,
    current: NodeId,
    gathered: Gathered,
    is_on_main_line: bool,
    is_first_node: bool,
}

/// Adds the variation that a JSON file keeps as SGF.
pub fn read_variation(record: &mut Record, parent: NodeId, text: &str) -> Result<(), Error> {
    check_whole(text)?;
    let mut builder = Builder { current: parent, is_on_main_line: false, is_first_node: false, ..Builder::new(record) };
    builder.read(&mut Lexer { rest: text })
}

impl<'r> Builder<'r> {
    pub fn new(record: &'r mut Record) -> Builder<'r> {
        let (header, gathered) = (Header::default(), Gathered::default());
        Builder { record, header, current: Tree::ROOT, gathered, is_on_main_line: true, is_first_node: true }
    }

    /// Reads one balanced tree. After an error, `lexer` stands at its place.
    pub fn read(&mut self, lexer: &mut Lexer<'_>) -> Result<(), Error> {
        let (mut forks, mut properties, mut has_forked) = (Vec::new(), Vec::new(), false);
        let mut node_start = lexer.rest;
        while let Some(token) = lexer.next() {
            let token = token.map_err(|message| ErrorCode::Unreadable.because(message))?;
            if !matches!(token, Token::Property(_)) && !properties.is_empty() {
                self.add_node(&properties).inspect_err(|_| lexer.rest = node_start)?;
                properties.clear();
            }
            if self.record.tree.node_count() > Tree::MOST_NODES {
                return Err(Tree::too_large());
            }
            match token {
                Token::Property(_) if has_forked => {
                    return Err(ErrorCode::Unreadable
                        .because("a node follows a variation; put it inside the variation's brackets"));
                }
                Token::Property(raw) => properties.push(raw),
                Token::Node => node_start = lexer.rest,
                Token::Open => {
                    forks.push(self.current);
                    has_forked = false;
                }
                Token::Close => {
                    self.leave_main_line();
                    self.move_to(forks.pop().unwrap_or(Tree::ROOT));
                    has_forked = true;
                }
            }
        }
        Ok(())
    }

    fn add_node(&mut self, properties: &[RawProperty<'_>]) -> Result<(), Error> {
        let listed = properties.iter().find(|raw| raw.name == controls::PROPERTY);
        let first_action = properties.iter().position(|raw| self.is_action(raw));
        let is_root = std::mem::take(&mut self.is_first_node);
        // What stands before a node's move is about that move, except in the root.
        let early = first_action.filter(|_| !is_root);
        let mut has_own_node = false;
        for index in early.into_iter().chain((0..properties.len()).filter(|&index| Some(index) != early)) {
            let raw = &properties[index];
            if self.is_action(raw) {
                raw.values().try_for_each(|value| self.act(raw, value))?;
                has_own_node = true;
                continue;
            }
            let (id, size) = (raw.id(), self.record.size);
            let ply = self.record.moves().len().saturating_sub(usize::from(early.is_some_and(|early| index < early)));
            if id == "SZ" && self.is_on_main_line && raw.text().parse().is_ok_and(|stated: Size| stated != size) {
                return Err(ErrorCode::Unreadable.because("the game states two board sizes; remove the wrong SZ"));
            } else if matches!(&*id, "FF" | "GM" | "CA" | "SZ") {
                continue;
            }
            if self.is_on_main_line && ply > 0 && STONES.contains(&&*id) {
                if raw.values().all(|value| value.trim().is_empty()) {
                    continue;
                }
                self.stop(
                    "stones are added or removed in mid-game; only a set-up before the first move can be followed",
                );
                has_own_node = false;
            }
            let place = (ply, self.current == Tree::ROOT);
            if self.is_on_main_line && self.header.take(self.record, raw, place, listed)? {
                continue;
            }
            if !self.is_on_main_line && !std::mem::replace(&mut has_own_node, true) {
                let blank = self.record.tree.add_blank(self.current);
                self.move_to(blank);
            }
            match bearing_at_root(&id) {
                _ if STONES.contains(&&*id) => self.gathered.add_foreign(raw, Bearing::Stones),
                Bearing::Result if self.current == Tree::ROOT => self.gathered.add_foreign(raw, Bearing::Result),
                _ => self.gathered.add(size, raw, listed),
            }
        }
        Ok(())
    }

    fn is_action(&self, raw: &RawProperty<'_>) -> bool {
        match &*raw.id() {
            "B" | "W" => self.is_on_main_line || raw.values().all(|value| mv(self.record.size, value).is_ok()),
            DECISION => raw.values().all(|value| value.parse::<Choice>().is_ok()),
            _ => false,
        }
    }

    fn act(&mut self, raw: &RawProperty<'_>, value: &str) -> Result<(), Error> {
        let color = match &*raw.id() {
            "B" => Color::Black,
            "W" => Color::White,
            _ => return value.parse().map(|choice: Choice| self.add(choice)),
        };
        let ply = self.record.tree.ply(self.current);
        let mv: Move = mv(self.record.size, value).map_err(|error| error.at_move(ply + 1))?;
        if self.record.tree.node_count() >= Tree::MOST_NODES {
            return Err(Tree::too_large());
        }
        if self.is_on_main_line && ply == 0 {
            self.header.first_mover = Some(color);
            self.header.settle_setup(self.record);
        }
        if color == self.record.to_move_after(self.current) {
            self.add(mv);
        } else {
            self.stop(&format!("{color} moves twice running; add the missing move or a pass"));
            let node = self.record.tree.add_out_of_turn(self.current, mv);
            self.move_to(node);
        }
        Ok(())
    }

    fn add(&mut self, action: impl Into<Action>) {
        let tree = &mut self.record.tree;
        let node = if self.is_on_main_line {
            tree.add(self.current, action)
        } else {
            tree.add_variation(self.current, action)
        };
        self.move_to(node);
    }

    /// Ends the main line at a defect. The rest of it is kept as a variation.
    fn stop(&mut self, message: &str) {
        if self.is_on_main_line {
            let ply = self.record.moves().len() + 1;
            self.record.defect = Some(Problem::at_move(ply, ErrorCode::OutOfTurn.because(message)));
            self.leave_main_line();
        }
    }

    fn leave_main_line(&mut self) {
        if std::mem::take(&mut self.is_on_main_line) {
            self.header.settle_setup(self.record);
            self.is_first_node = false;
        }
    }

    fn move_to(&mut self, node: NodeId) {
        if self.gathered.is_touched {
            self.record.tree.annotate(self.current, std::mem::take(&mut self.gathered).finish());
        }
        self.current = node;
    }
}
