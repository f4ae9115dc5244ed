//! Short wins, found without a network by iterative deepening over threats.
//!
//! Stored certificates leave such wins to be found again, and list their defences by the very proof that is found. So
//! what this search finds, its VCF and its zones included, is part of their format and never changes.

use std::cmp::Reverse;

use super::graph::{ProofGraph, Step, toughness};
use super::horizon::Plies;
use super::node::Value;
use super::proof::{Unfolding, growing};
use super::query::WinKind;
use super::table::ByKey;
use super::vcf::{Effort, VcfSearch, legal_blocks};
use super::zone::Zone;
use crate::game::Tree;
use crate::pattern::{Cell, CellSet, Position, Shape};
use crate::rules::Board;

const MOST_NODES: u64 = 600;
/// Of the most promising moves, so many are played, until so many have made a threat.
const MOST_CANDIDATES: usize = 12;
const MOST_TRIED: usize = 4;
const VCF_TRIES: u32 = 6;
const MOST_THREATS: u8 = 8;

/// The whole tree of a short win for the side to move, with every line played out.
pub fn short_win(board: &Board) -> Option<Tree> {
    let mut search = ShortSearch {
        position: Position::new(board),
        graph: ProofGraph::new(usize::MAX),
        failed: ByKey::default(),
        killers: [None; _],
        vcf: VcfSearch::default(),
        nodes: 0,
    };
    (1..=MOST_THREATS).find_map(|threats| search.attack(threats))?;
    let (ShortSearch { graph, position, .. }, mut tree) = (&mut search, Tree::default());
    let whole = {
        let visit = &mut growing(&mut tree, 2 * MOST_NODES as usize);
        Unfolding { graph, attacker: board.to_move(), position, seen: None, visit }.step()
    };
    whole.is_continue().then_some(tree)
}

struct ShortSearch {
    position: Position,
    graph: ProofGraph,
    /// The most threats with which a position was not won.
    failed: ByKey<u8>,
    /// By the threats left, the attack that last won.
    killers: [Option<Cell>; MOST_THREATS as usize + 1],
    vcf: VcfSearch,
    nodes: u64,
}

/// What a stone promises by its four lines.
fn promise(shapes: [Shape; 4]) -> u32 {
    let worth = |shape: Shape| match shape {
        Shape::Dead | Shape::One | Shape::Foul => 0,
        Shape::Two => 1,
        Shape::OpenTwo | Shape::Three => 4,
        Shape::Four => 5,
        Shape::OpenThree | Shape::OpenFour | Shape::Five => 8,
    };
    shapes.into_iter().map(worth).sum()
}

impl ShortSearch {
    fn keep(&mut self, step: Step, plies: Plies) -> Option<Plies> {
        self.graph.insert(self.position.hash(), step, Value::proven(plies, WinKind::Vct)).ok().map(|_| plies)
    }

    fn after<T>(&mut self, cell: Cell, rest: impl FnOnce(&mut Self) -> T) -> T {
        self.nodes += 1;
        self.position.play(cell);
        let found = rest(self);
        self.position.undo();
        found
    }

    /// The length of the mover's win by so many threats and then a VCF.
    fn attack(&mut self, threats: u8) -> Option<Plies> {
        let (hash, attacker) = (self.position.hash(), self.position.to_move());
        if let Some(won) = self.graph.value(hash) {
            return Some(won.plies);
        }
        let failed = self.failed.get(&hash).copied();
        if failed >= Some(threats) || self.nodes >= MOST_NODES {
            return None;
        }
        if failed.is_none()
            && let Some(plies) = self.find_fours()
        {
            return self.keep(Step::Fours(self.vcf.fours.as_slice().into()), plies);
        }
        // Blocking a counter-four is no threat of its own.
        let (cells, left): (Vec<Cell>, u8) = match self.position.fives(!attacker).is_empty() {
            false => (legal_blocks(&mut self.position).collect(), threats),
            true if threats > 0 => (self.candidates(threats), threats - 1),
            true => (Vec::new(), 0),
        };
        let mut tried = 0;
        for cell in cells {
            let nodes = self.nodes;
            if tried < MOST_TRIED
                && self.position.is_legal(cell)
                && let Some(plies) = self.after(cell, |search| search.defend(left))
            {
                self.killers[usize::from(threats)] = Some(cell);
                return self.keep(Step::Attack(cell), plies + 1);
            }
            tried += usize::from(self.nodes > nodes + 1);
        }
        self.failed.insert(hash, threats);
        None
    }

    fn find_fours(&mut self) -> Option<Plies> {
        let plies = self.vcf.find(&mut self.position, Plies::MAX, Effort::quick(VCF_TRIES));
        self.nodes += self.vcf.nodes;
        plies
    }

    /// The moves that may threaten a VCF, the most promising first.
    fn candidates(&mut self, threats: u8) -> Vec<Cell> {
        let (attacker, killer) = (self.position.to_move(), self.killers[usize::from(threats)]);
        let cells = match self.position.winning_four(!attacker) {
            Some(_) => self.position.three_defences().iter().chain(self.position.fours(attacker).iter()).collect(),
            None => self.position.surroundings(),
        };
        let rank = |cell: Cell| {
            let promise = promise(self.position.shapes(cell, attacker));
            (promise >= 5).then_some((Reverse((Some(cell) == killer, promise)), cell))
        };
        let mut ranked: Vec<_> = cells.iter().filter_map(rank).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(MOST_CANDIDATES).map(|(_, cell)| cell).collect()
    }

    /// The cells that disturb the VCF which follows a pass, and its length.
    fn zone(&mut self) -> Option<(CellSet, Plies)> {
        self.position.pass();
        let plies = match self.graph.step(&self.position) {
            Some(_) => Some(self.graph.plies(&self.position)),
            None => self.find_fours().and_then(|plies| self.keep(Step::Fours(self.vcf.fours.as_slice().into()), plies)),
        };
        let found = plies.map(|plies| {
            let mut zone = Zone::default();
            self.graph.add_zone(&mut self.position, 1, &mut zone, &mut ByKey::default());
            (zone.cells, plies)
        });
        self.position.undo();
        found
    }

    fn defend(&mut self, threats: u8) -> Option<Plies> {
        let defender = self.position.to_move();
        if let Some(won) = self.graph.value(self.position.hash()) {
            return Some(won.plies);
        }
        if !self.position.fives(defender).is_empty() {
            return None;
        }
        let (cells, mut longest): (CellSet, Plies) = match self.position.fives(!defender).is_empty() {
            false => (legal_blocks(&mut self.position).collect(), 1),
            true if self.position.winning_four(defender).is_some() => return None,
            true => self.zone()?,
        };
        let position = &mut self.position;
        let free: Vec<Cell> = cells.iter().filter(|&cell| position.free().contains(cell)).collect();
        let (mut legal, fouls): (Vec<Cell>, Vec<Cell>) = free.into_iter().partition(|&cell| position.is_legal(cell));
        // The likeliest to hold come first, and counter-fours that only delay come last.
        legal.sort_by_cached_key(|&cell| Reverse(promise(position.shapes(cell, !defender))));
        let mut replies = Vec::with_capacity(legal.len());
        for cell in legal {
            let plies = self.after(cell, |search| search.attack(threats))?;
            longest = longest.max(plies);
            replies.push(toughness(&self.position, cell, plies));
        }
        replies.sort_unstable();
        let replies = replies.into_iter().map(|(_, _, cell)| cell).collect();
        self.keep(Step::Defences { replies, fouls: fouls.into() }, longest + 1)
    }
}
