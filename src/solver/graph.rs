//! One proof, in which each position stands once, and the relevance zone that it has.

use std::cmp::Reverse;

use super::horizon::Plies;
use super::node::Value;
use super::query::WinKind;
use super::simulation::hash_after_pass;
use super::table::{BLOCK_OVERHEAD, ByKey, slot_bytes};
use super::zone::Zone;
use crate::pattern::{Cell, Position};

/// What a proof does in one position.
#[derive(Clone, Debug)]
pub enum Step {
    Fours(Box<[Cell]>),
    Attack(Cell),
    Defences {
        /// The legal replies that need an answer of their own, the toughest first.
        replies: Box<[Cell]>,
        /// Those that would need one, if they were not forbidden.
        fouls: Box<[Cell]>,
    },
}

/// What keeps the whole proof of a win from being gathered or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Time,
    Memory,
}

/// The steps by their positions' Zobrist keys, each with the exact length and kind of its win.
#[derive(Clone, Debug)]
pub struct ProofGraph {
    steps: ByKey<(Step, Value)>,
    bytes: usize,
    most_bytes: usize,
}

impl ProofGraph {
    pub fn new(most_bytes: usize) -> ProofGraph {
        ProofGraph { steps: ByKey::default(), bytes: 0, most_bytes }
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn step(&self, position: &Position) -> Option<&Step> {
        self.steps.get(&position.hash()).map(|(step, _)| step)
    }

    pub fn value(&self, hash: u64) -> Option<Value> {
        self.steps.get(&hash).map(|&(_, value)| value)
    }

    pub fn plies(&self, position: &Position) -> Plies {
        self.value(position.hash()).map_or(0, |value| value.plies)
    }

    pub fn insert(&mut self, hash: u64, step: Step, value: Value) -> Result<Value, Shortfall> {
        let block = |cells: &[Cell]| if cells.is_empty() { 0 } else { size_of_val(cells) + BLOCK_OVERHEAD };
        self.bytes += slot_bytes::<(Step, Value)>();
        self.bytes += match &step {
            Step::Fours(fours) => block(fours),
            Step::Attack(_) => 0,
            Step::Defences { replies, fouls } => block(replies) + block(fouls),
        };
        self.steps.insert(hash, (step, value));
        if self.bytes <= self.most_bytes { Ok(value) } else { Err(Shortfall::Memory) }
    }

    /// Adds a move that leads to a position of the proof, or makes five.
    pub fn add_attack(&mut self, position: &Position, cell: Cell) {
        let rest = self.value(position.hash_after(cell)).unwrap_or(Value::proven(0, WinKind::Vcf));
        self.steps.insert(position.hash(), (Step::Attack(cell), rest.one_ply_earlier()));
    }

    /// The attack, or the defence that lasts longest, which may be the pass. `None` where only fours are left.
    pub fn main_move(&self, position: &mut Position) -> Option<Option<Cell>> {
        match self.step(position)? {
            Step::Fours(_) => None,
            Step::Attack(cell) => Some(Some(*cell)),
            Step::Defences { replies, .. } => {
                let pass = (None, hash_after_pass(position));
                let moves =
                    replies.first().map(|&reply| (Some(reply), position.hash_after(reply))).into_iter().chain([pass]);
                let lengths = moves.filter_map(|(cell, hash)| Some((self.value(hash)?.plies, cell)));
                lengths.max().map(|(_, cell)| cell)
            }
        }
    }

    /// Adds the zone of the proof from `position` for so many extra `stones`.
    pub fn add_zone(&self, position: &mut Position, stones: u8, zone: &mut Zone, seen: &mut ByKey<()>) {
        let Some(step) = self.step(position).filter(|_| seen.insert(position.hash(), ()).is_none()) else { return };
        let mut add_after = |cell: Option<Cell>, position: &mut Position, zone: &mut Zone| {
            play(position, cell);
            self.add_zone(position, stones + u8::from(cell.is_none()), zone, seen);
            position.undo();
        };
        match step {
            Step::Fours(fours) => drop(zone.add_fours(position, fours, stones)),
            Step::Attack(cell) => {
                zone.add_attack(position, *cell, stones);
                add_after(Some(*cell), position, zone);
            }
            Step::Defences { replies, fouls } => {
                zone.add_turn_of_defender(position, stones);
                fouls.iter().for_each(|&foul| zone.add_if_foul(position, foul, stones));
                replies.iter().for_each(|&reply| add_after(Some(reply), position, zone));
                if may_pass(position) {
                    add_after(None, position, zone);
                }
            }
        }
    }
}

/// Whether the defender's pass needs an answer. It needs none if the five follows at once.
pub fn may_pass(position: &Position) -> bool {
    position.fives(!position.to_move()).is_empty()
}

/// Puts the reply that lasts longest first. Between equals, a real defence reads better than a four that only delays.
pub fn toughness(position: &Position, reply: Cell, plies: Plies) -> (Reverse<Plies>, bool, Cell) {
    (Reverse(plies), position.fours(position.to_move()).contains(reply), reply)
}

/// Plays a cell, or passes.
pub fn play(position: &mut Position, cell: Option<Cell>) {
    match cell {
        Some(cell) => position.play(cell),
        None => position.pass(),
    }
}
