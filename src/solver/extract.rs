//! Taking one proof out of the table. What the garbage collector has dropped is proved again.

use super::graph::{ProofGraph, Shortfall, Step, may_pass, toughness};
use super::horizon::Horizon;
use super::node::Value;
use super::query::WinKind;
use super::searcher::Searcher;
use super::table::{ByKey, Method, Win};
use super::vcf::legal_blocks;
use super::zone::Zone;
use crate::pattern::{Cell, CellSet};

/// The clock is read once in so many positions, so a small proof is gathered however late it is.
const POSITIONS_BETWEEN_CLOCK_READINGS: usize = 4096;

type Extracted<T> = Result<T, Shortfall>;

impl Searcher<'_> {
    /// Adds the whole proof of a position that is known to be won.
    fn extract(&mut self, horizon: Horizon, graph: &mut ProofGraph) -> Extracted<Value> {
        let hash = self.position.hash();
        if let Some(value) = graph.value(hash) {
            return Ok(value);
        }
        let win = self.find_again(horizon)?;
        let (step, value) = match &win.method {
            Method::Fours(fours) => (Step::Fours(fours.clone()), Value::proven(win.plies, win.kind)),
            &Method::Attack(cell) => {
                (Step::Attack(cell), self.extract_after(Some(cell), horizon, graph)?.one_ply_earlier())
            }
            Method::NoDefence => self.extract_defences(horizon, graph)?,
        };
        // The wins below may have become shorter since this one was stored.
        if value.plies < win.plies || value.kind < win.kind {
            self.shared.table.insert_win(hash, Win { plies: value.plies, kind: value.kind, ..win });
        }
        graph.insert(hash, step, value)?;
        let is_late = graph.len().is_multiple_of(POSITIONS_BETWEEN_CLOCK_READINGS) && self.shared.limit.is_late();
        if is_late { Err(Shortfall::Time) } else { Ok(value) }
    }

    /// Follows only the main line, down to a win that took under `most_work` nodes, and adds that whole.
    pub fn extract_line(&mut self, horizon: Horizon, most_work: u64, graph: &mut ProofGraph) -> Extracted<Value> {
        let win = self.find_again(horizon)?;
        let next = match win.method {
            _ if u64::from(win.work) < most_work => None,
            Method::Attack(cell) => Some((cell, Step::Attack(cell))),
            Method::NoDefence => self
                .toughest_reply(horizon.within_plies(win.plies - 1))
                .map(|cell| (cell, Step::Defences { replies: [cell].into(), fouls: [].into() })),
            Method::Fours(_) => None,
        };
        let Some((cell, step)) = next else { return self.extract(horizon, graph) };
        self.make(Some(cell));
        let rest = self.extract_line(horizon, most_work, graph);
        self.unmake();
        // The branches that are left out are known only by the table's word.
        let rest = rest?.one_ply_earlier();
        graph.insert(self.position.hash(), step, Value::proven(win.plies.max(rest.plies), win.kind.max(rest.kind)))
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

    fn find_again(&mut self, horizon: Horizon) -> Extracted<Win> {
        loop {
            if let Some(win) = self.shared.table.with_win(self.position.hash(), horizon, Win::clone) {
                return Ok(win);
            }
            self.run_job(horizon).filter(|&value| value != Value::DISPROVEN).ok_or(Shortfall::Time)?;
        }
    }

    fn extract_after(&mut self, cell: Option<Cell>, horizon: Horizon, graph: &mut ProofGraph) -> Extracted<Value> {
        self.make(cell);
        let value = self.extract(horizon, graph);
        self.unmake();
        value
    }

    fn extract_defences(&mut self, horizon: Horizon, graph: &mut ProofGraph) -> Extracted<(Step, Value)> {
        let (cells, mut longest, mut kind) = if may_pass(&self.position) {
            let passed = self.extract_after(None, horizon.after_pass(), graph)?;
            (self.zone_of_pass(horizon.after_pass(), graph)?, passed.plies, passed.kind.before_pass())
        } else {
            (legal_blocks(&mut self.position).collect(), 1, WinKind::Vcf)
        };
        let (legal, fouls): (Vec<Cell>, Vec<Cell>) = cells.iter().partition(|&cell| self.position.is_legal(cell));
        let mut replies = Vec::with_capacity(legal.len());
        for cell in legal {
            let value = self.extract_after(Some(cell), horizon, graph)?;
            (longest, kind) = (longest.max(value.plies), kind.max(value.kind));
            replies.push(toughness(&self.position, cell, value.plies));
        }
        replies.sort_unstable();
        let replies = replies.into_iter().map(|(_, _, cell)| cell).collect();
        Ok((Step::Defences { replies, fouls: fouls.into() }, Value::proven(1 + longest, kind)))
    }

    /// The empty cells that could disturb the win that follows the defender's pass, which is added to `graph`.
    /// `horizon` is that of the position after the pass.
    pub fn zone_of_pass(&mut self, horizon: Horizon, graph: &mut ProofGraph) -> Extracted<CellSet> {
        self.extract_after(None, horizon, graph)?;
        let mut zone = Zone::default();
        self.position.pass();
        graph.add_zone(&mut self.position, 1, &mut zone, &mut ByKey::default());
        self.position.undo();
        // The win may begin by closing a caro five, and so never touch its point.
        zone.cells.add_all(self.position.fives(self.position.to_move()));
        Ok(zone.cells.iter().filter(|&cell| self.position.free().contains(cell)).collect())
    }
}
