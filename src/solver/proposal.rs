//! The engine's proposals. In a long proof with quiet moves, the first proof numbers are too weak a guide: the work
//! spreads over every plausible move. So each time the work at an OR node doubles, the engine names a favourite.

use super::horizon::Horizon;
use super::node::{DISPROVEN, Node};
use super::searcher::Searcher;
use super::tuning::TUNING;
use crate::engine::{Engine, Limits, Request};
use crate::pattern::{Cell, CellSet};
use crate::rules::Board;

/// Whether a node whose work grew from `before` to `after` is due a proposal.
pub fn is_due(horizon: Horizon, before: u32, after: u32) -> bool {
    let doublings = |work: u32| (work / TUNING.work_before_proposal).checked_ilog2();
    horizon.allows_quiet_moves() && horizon.is_unbounded() && doublings(before) != doublings(after)
}

impl Searcher<'_> {
    /// Asks the engine for the favourite of the OR node at `key`. It only orders the work, like the network.
    pub fn propose(&mut self, key: u64) {
        let (table, board) = (&self.shared.table, self.board());
        let read = |node: &mut Node| {
            let failed = node.edges.iter().filter(|edge| edge.proof_number == DISPROVEN);
            (node.work, node.favourite(), failed.filter_map(|edge| edge.cell).collect::<CellSet>())
        };
        let Some((work, last, failed)) = table.with_node(key, read) else { return };
        let is_open = |cell: &Cell| !failed.contains(*cell) && board.check(cell.point().into()).is_ok();
        let open: Vec<Cell> = self.position.surroundings().iter().filter(is_open).collect();
        let nodes = (work / TUNING.work_per_engine_node).min(TUNING.most_engine_nodes).into();
        let Some(mut best) = self.best_of(&board, &open, nodes) else { return };
        // Changing the favourite wastes the work on it, so the new one must be clearly better.
        if let Some(last) = last.filter(|last| *last != best.0 && is_open(last))
            && let Some(kept) = self.best_of(&board, &[last], nodes / 2)
            && kept.1 + TUNING.favourite_margin >= best.1
        {
            best = kept;
        }
        table.with_node(key, |node| node.favour((best.1 >= TUNING.least_proposed_score).then_some(best.0)));
    }

    /// The engine's choice among `cells`, and its score. `None` if there is no choice to make, or no budget.
    fn best_of(&mut self, board: &Board, cells: &[Cell], nodes: u64) -> Option<(Cell, i32)> {
        let (shared, limit) = (self.shared, &self.shared.limit);
        if cells.is_empty() || !self.position.fives(!shared.attacker).is_empty() {
            return None;
        }
        let limits = Limits { time: limit.time_left(), ..Limits::nodes(nodes.min(limit.nodes_left()?)) };
        let only = cells.iter().map(|cell| cell.point()).collect();
        let engine = self.engine.get_or_insert_with(|| Engine::new(shared.weights.clone(), shared.engine_bytes));
        let analysis = engine.search(board, &Request { only, stop: limit.stop(), ..Request::new(limits) });
        limit.charge(analysis.nodes);
        Some((Cell::of(analysis.best().mv.point()?), analysis.best().score.units()))
    }

    fn board(&self) -> Board {
        let (root, mut grid) = (self.shared.board, self.shared.board.grid().clone());
        for (turn, color) in self.position.turns().iter().zip([root.to_move(), !root.to_move()].into_iter().cycle()) {
            turn.cell.into_iter().for_each(|cell| grid.set(cell.point(), Some(color)));
        }
        Board::set_up(grid, root.rule(), self.position.to_move())
    }
}
