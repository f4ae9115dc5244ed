//! Taking one whole proof out of the table. What the garbage collector has dropped is proved again.

use std::cmp::Reverse;

use super::dfpn::Searcher;
use super::horizon::{Horizon, Plies};
use super::table::{ByKey, Method, Win};
use super::vcf::legal_blocks;
use super::zone::Zone;
use crate::game::Tree;
use crate::pattern::{Cell, CellSet, Position};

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

/// A proof in which each position stands once, by its Zobrist key, with its exact length.
#[derive(Clone, Debug, Default)]
pub struct ProofGraph {
    steps: ByKey<(Step, Plies)>,
    /// Whether defences were left out, so that only the main line is there.
    pub is_partial: bool,
}

impl ProofGraph {
    pub fn step(&self, position: &Position) -> Option<&Step> {
        self.steps.get(&position.hash()).map(|(step, _)| step)
    }

    /// Adds a move that leads to a position of the proof, or makes five.
    pub fn add_attack(&mut self, position: &Position, cell: Cell) {
        let rest = self.steps.get(&position.hash_after(cell)).map_or(0, |&(_, plies)| plies);
        self.steps.insert(position.hash(), (Step::Attack(cell), 1 + rest));
    }

    /// Adds the zone of the proof from `position` for so many extra `stones`.
    fn add_zone(&self, position: &mut Position, stones: u8, zone: &mut Zone, seen: &mut ByKey<()>) {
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
fn toughness(position: &Position, reply: Cell, plies: Plies) -> (Reverse<Plies>, bool, Cell) {
    (Reverse(plies), position.fours(position.to_move()).contains(reply), reply)
}

/// Plays a cell, or passes.
pub fn play(position: &mut Position, cell: Option<Cell>) {
    match cell {
        Some(cell) => position.play(cell),
        None => position.pass(),
    }
}

impl Searcher<'_> {
    /// Adds the proof of a position that is known to be won. `None` if the budget ends first, or it is too large.
    pub fn extract(&mut self, horizon: Horizon, graph: &mut ProofGraph) -> Option<Plies> {
        let hash = self.position.hash();
        if let Some(&(_, plies)) = graph.steps.get(&hash) {
            return Some(plies);
        }
        // Each position is at least one move of the tree, so no file could hold more.
        if graph.steps.len() > Tree::MOST_NODES {
            return None;
        }
        let win = self.find_again(horizon)?;
        let (step, plies) = match win.method {
            Method::Fours(fours) => (Step::Fours(fours), win.plies),
            Method::Attack(cell) => (Step::Attack(cell), 1 + self.extract_after(Some(cell), horizon, graph)?),
            Method::NoDefence => self.extract_defences(horizon, graph)?,
        };
        graph.steps.insert(hash, (step, plies));
        Some(plies)
    }

    /// Follows only the main line, down to a win that took under `most_work` nodes, and adds that whole.
    pub fn extract_line(&mut self, horizon: Horizon, most_work: u32, graph: &mut ProofGraph) -> Option<Plies> {
        let win = self.find_again(horizon)?;
        let next = match win.method {
            _ if win.work < most_work => None,
            Method::Attack(cell) => Some((cell, Step::Attack(cell))),
            Method::NoDefence => self
                .toughest_reply(horizon.within_plies(win.plies - 1))
                .map(|cell| (cell, Step::Defences { replies: [cell].into(), fouls: [].into() })),
            Method::Fours(_) => None,
        };
        let Some((cell, step)) = next else { return self.extract(horizon, graph) };
        graph.is_partial = true;
        self.make(Some(cell));
        let rest = self.extract_line(horizon, most_work, graph);
        self.unmake();
        graph.steps.insert(self.position.hash(), (step, 1 + rest?));
        Some(1 + rest?)
    }

    /// Of the legal replies whose wins within `horizon` are in the table, the one that lasts longest.
    fn toughest_reply(&mut self, horizon: Horizon) -> Option<Cell> {
        let (table, position) = (self.shared.table, &mut self.position);
        let replies: CellSet =
            if may_pass(position) { position.free().clone() } else { legal_blocks(position).collect() };
        let rank = |cell: Cell| {
            let plies = table.with_win(position.hash_after(cell), horizon, |win| win.plies)?;
            position.is_legal(cell).then(|| toughness(position, cell, plies))
        };
        replies.iter().filter_map(rank).min().map(|(_, _, cell)| cell)
    }

    fn find_again(&mut self, horizon: Horizon) -> Option<Win> {
        loop {
            if let Some(win) = self.shared.table.with_win(self.position.hash(), horizon, Win::clone) {
                return Some(win);
            }
            self.run_job(horizon).filter(|value| value.is_proven() || !value.is_solved())?;
        }
    }

    fn extract_after(&mut self, cell: Option<Cell>, horizon: Horizon, graph: &mut ProofGraph) -> Option<Plies> {
        self.make(cell);
        let plies = self.extract(horizon, graph);
        self.unmake();
        plies
    }

    fn extract_defences(&mut self, horizon: Horizon, graph: &mut ProofGraph) -> Option<(Step, Plies)> {
        let (cells, mut longest) = match may_pass(&self.position) {
            true => (
                self.zone_of_pass(horizon.after_pass(), graph)?,
                self.extract_after(None, horizon.after_pass(), graph)?,
            ),
            false => (legal_blocks(&mut self.position).collect(), 1),
        };
        let (legal, fouls): (Vec<Cell>, Vec<Cell>) = cells.iter().partition(|&cell| self.position.is_legal(cell));
        let mut replies = Vec::with_capacity(legal.len());
        for cell in legal {
            let plies = self.extract_after(Some(cell), horizon, graph)?;
            longest = longest.max(plies);
            replies.push(toughness(&self.position, cell, plies));
        }
        replies.sort_unstable();
        let replies = replies.into_iter().map(|(_, _, cell)| cell).collect();
        Some((Step::Defences { replies, fouls: fouls.into() }, 1 + longest))
    }

    /// The empty cells that could disturb the win that follows the defender's pass, which is added to `graph`.
    /// `horizon` is that of the position after the pass.
    pub fn zone_of_pass(&mut self, horizon: Horizon, graph: &mut ProofGraph) -> Option<CellSet> {
        self.extract_after(None, horizon, graph)?;
        let mut zone = Zone::default();
        self.position.pass();
        graph.add_zone(&mut self.position, 1, &mut zone, &mut ByKey::default());
        self.position.undo();
        // The win may begin by closing a caro five, and so never touch its point.
        zone.cells.add_all(self.position.fives(self.position.to_move()));
        Some(zone.cells.iter().filter(|&cell| self.position.free().contains(cell)).collect())
    }
}
