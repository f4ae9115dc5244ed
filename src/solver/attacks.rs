//! Expanding an OR node: the attacker's moves, and their first proof numbers.
//!
//! The network sets these numbers, as in df-pn+. Every legal move gets a finite one, so none is lost.

use super::horizon::Horizon;
use super::node::{DISPROVEN, Edge, Node, Value};
use super::searcher::{Expansion, Searcher};
use super::tuning::{ProofNumber, TUNING};
use super::vcf::sorted_shapes;
use crate::eval::{LOGIT_PER_BIT, scale};
use crate::pattern::{Cell, CellSet, Shape};

/// 2 to the power of `exponent`, by straight lines between whole numbers, so that every platform agrees.
fn exp2(exponent: f32) -> f32 {
    // A float's bits are its exponent and then its fraction.
    f32::from_bits(((exponent.clamp(-40.0, 40.0) + 127.0) * (1 << 23) as f32) as u32)
}

/// The proof number of a position that the network scores so for the attacker.
pub fn difficulty(score: i32) -> ProofNumber {
    1.0 + exp2(TUNING.level_bits - TUNING.bits_per_odds * score as f32 / scale::ODDS as f32)
}

impl Searcher<'_> {
    /// The proof number of an OR node that has not been expanded.
    pub fn estimate(&mut self, horizon: Horizon) -> ProofNumber {
        if !horizon.has_room() {
            DISPROVEN
        } else if self.simulation.twin_attack(&self.position, self.shared.table).is_some() {
            TUNING.twin
        } else if horizon.counts_attacks() {
            1.0
        } else {
            difficulty(self.evaluate().2)
        }
    }

    pub fn expand_attacks(&mut self, horizon: Horizon) -> Expansion {
        let attacker = self.shared.attacker;
        if !self.position.fives(attacker).is_empty() {
            return Expansion::Leaf(self.quick_win(horizon).unwrap_or(Value::DISPROVEN));
        }
        let is_forced = !self.position.fives(!attacker).is_empty();
        let node = if is_forced && horizon.plies >= 3 {
            let blocks = self.position.blocks().into_iter().flatten();
            Node::new(blocks.map(|cell| Edge::new(Some(cell), TUNING.twin / 4.0, 1.0)).collect(), DISPROVEN)
        } else if horizon.is_fours_only() && horizon.plies >= 3 {
            let edge = |cell: Cell| Edge::new(Some(cell), exp2(self.shape_surprise(cell)), TUNING.four_weight);
            Node::new(self.position.fours(attacker).iter().map(edge).collect(), DISPROVEN)
        } else if horizon.has_room() {
            self.attacks(horizon, &CellSet::default())
        } else {
            Node::disproven()
        };
        if node.edges.is_empty() && node.unlisted == DISPROVEN {
            return Expansion::Leaf(Value::DISPROVEN);
        }
        Expansion::Open(node)
    }

    pub fn widen_attacks(&mut self, horizon: Horizon) {
        let (table, key) = (&self.shared.table, horizon.key(self.position.hash()));
        let listed = |node: &mut Node| node.edges.iter().filter_map(|edge| edge.cell).collect::<CellSet>();
        let Some(listed) = table.with_node(key, listed) else { return };
        let more = self.attacks(horizon, &listed);
        self.nodes += 1;
        table.with_node(key, |node| {
            // Another thread may have widened the node meanwhile.
            if node.edges.len() == listed.iter().count() {
                node.edges.reserve_exact(more.edges.len());
                node.edges.extend(more.edges);
                node.unlisted = more.unlisted;
            }
        });
    }

    /// The next batch of moves, best first, without those `listed` already.
    fn attacks(&mut self, horizon: Horizon, listed: &CellSet) -> Node {
        let (likely, attacker) = (self.likely_attacks(horizon), self.shared.attacker);
        let is_new = |edge: &Edge| edge.cell.is_some_and(|cell| !listed.contains(cell));
        let (mut edges, base) = self.rated(horizon, &likely);
        edges.retain(is_new);
        let mut unlikely = if horizon.counts_attacks() { DISPROVEN } else { base * TUNING.idle_attack };
        if edges.is_empty() && !horizon.counts_attacks() {
            let free = self.position.free();
            if free.iter().any(|cell| self.position.shapes(cell, attacker) != [Shape::Dead; 4]) {
                edges
                    .extend(free.iter().map(|cell| Edge::new(Some(cell), unlikely, TUNING.idle_weight)).filter(is_new));
            }
            return Node::new(edges, DISPROVEN);
        }
        let batch = TUNING.first_batch + 2 * listed.iter().count();
        if edges.len() > batch {
            let order = |one: &Edge, other: &Edge| {
                one.proof_number.total_cmp(&other.proof_number).then(one.cell.cmp(&other.cell))
            };
            unlikely = unlikely.min(edges.select_nth_unstable_by(batch, order).1.proof_number);
            edges.truncate(batch);
            edges.sort_unstable_by(order);
        }
        edges.shrink_to_fit();
        Node::new(edges, unlikely)
    }

    /// The moves that make a two or more, or that answer the defender's open three.
    fn likely_attacks(&mut self, horizon: Horizon) -> CellSet {
        let attacker = self.shared.attacker;
        if self.position.winning_four(!attacker).is_some() {
            let mut cells = self.position.three_defences();
            cells.add_all(self.position.fours(attacker));
            return cells;
        }
        let position = &self.position;
        if position.turns().is_empty() {
            return position.free().clone();
        }
        let least = if horizon.allows_quiet_moves() { Shape::Two } else { Shape::OpenTwo };
        let builds = |&cell: &Cell| position.shapes(cell, attacker).iter().any(|&shape| shape >= least);
        let mut cells: CellSet = position.surroundings().iter().filter(builds).collect();
        // Taking the point of a counter-four can make a VCF work.
        cells.add_all(position.fours(!attacker));
        cells.add_all(position.fours(attacker));
        cells
    }

    /// An edge for each of `cells`, and the proof number of the likeliest.
    fn rated(&mut self, horizon: Horizon, cells: &CellSet) -> (Vec<Edge>, ProofNumber) {
        let twin = self.simulation.twin_attack(&self.position, self.shared.table);
        let killer = self.simulation.killer(&self.position);
        let mut moves: Vec<(Cell, i32)> = cells.iter().map(|cell| (cell, 0)).collect();
        moves.extend(twin.filter(|&cell| !cells.contains(cell)).map(|cell| (cell, 0)));
        let mut base = 1.0;
        if !horizon.counts_attacks() {
            let (evaluator, position, score) = self.evaluate();
            evaluator.rank(position, &mut moves);
            base = TUNING.best_attack * difficulty(score);
        }
        let top = moves.iter().map(|&(_, logit)| logit).max().unwrap_or(0);
        let edge = |(cell, logit): (Cell, i32)| {
            if Some(cell) == twin {
                return Edge::new(Some(cell), TUNING.twin, 1.0);
            }
            if Some(cell) == killer {
                return Edge::new(Some(cell), base * TUNING.killer, 1.0);
            }
            // The policy is blind to some traps, so surprise past a point counts for little.
            let bits = (top - logit) as f32 / LOGIT_PER_BIT as f32;
            let by_policy = bits.min(TUNING.trusted_bits + (bits - TUNING.trusted_bits) * TUNING.untrusted_share);
            let by_shape = self.shape_surprise(cell);
            let weight =
                TUNING.attack_weight * exp2(TUNING.weight_by_policy * by_policy + TUNING.weight_by_shape * by_shape);
            Edge::new(
                Some(cell),
                base * exp2(TUNING.first_by_policy * by_policy + TUNING.first_by_shape * by_shape),
                weight,
            )
        };
        (moves.into_iter().map(edge).collect(), base)
    }

    /// How unlikely an attack is, in bits, by the two best lines that it makes.
    fn shape_surprise(&self, cell: Cell) -> f32 {
        let [_, _, second, best] = sorted_shapes(&self.position, cell, self.shared.attacker);
        let by_best = match best {
            Shape::Dead | Shape::One | Shape::Foul => 4.0,
            Shape::Two => 3.0,
            Shape::OpenTwo => 2.0,
            Shape::Three => 1.0,
            Shape::OpenThree | Shape::Four | Shape::OpenFour | Shape::Five => 0.0,
        };
        let by_second = match second {
            Shape::Dead | Shape::One => 2.0,
            Shape::Two => 1.5,
            Shape::OpenTwo => 0.7,
            Shape::Three => 0.5,
            _ => 0.0,
        };
        by_best + by_second
    }
}
