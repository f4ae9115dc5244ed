//! One thread of the prover: its position, its quick looks, and what it shares with the other threads.

use super::graph::play;
use super::horizon::{Horizon, Plies};
use super::limit::WorkLimit;
use super::node::{Node, NodeKind, Value};
use super::query::WinKind;
use super::simulation::Simulation;
use super::table::{Method, Table, Win};
use super::tuning::TUNING;
use super::vcf::{Effort, VcfSearch};
use crate::board::Color;
use crate::engine::Engine;
use crate::eval::{Evaluator, Instructions, Weights};
use crate::pattern::{Cell, Position};
use crate::rules::Board;

/// What the threads of one question share.
pub struct Shared<'a> {
    pub board: &'a Board,
    pub attacker: Color,
    pub weights: &'a Weights,
    pub table: &'a Table,
    pub limit: WorkLimit,
    /// The size of the transposition table of each thread's engine.
    pub engine_bytes: usize,
    /// The most that a proof may take, once it is out of the table.
    pub proof_bytes: usize,
}

pub struct Searcher<'a> {
    pub shared: &'a Shared<'a>,
    pub position: Position,
    pub vcf: VcfSearch,
    pub simulation: Simulation,
    /// The moves that this thread has made.
    pub nodes: u64,
    /// Made when first needed, since a VCF needs no network.
    evaluator: Option<Evaluator>,
    /// Likewise, since only long proofs with quiet moves need it.
    pub engine: Option<Engine>,
    nodes_charged: u64,
    /// The count of nodes at which the present job ends.
    pub job_end: u64,
}

pub enum Expansion {
    /// The position needs no node in the table.
    Leaf(Value),
    Open(Node),
}

impl<'a> Searcher<'a> {
    pub fn new(shared: &'a Shared<'a>) -> Searcher<'a> {
        Searcher {
            shared,
            position: Position::new(shared.board),
            vcf: VcfSearch::default(),
            simulation: Simulation::default(),
            nodes: 0,
            evaluator: None,
            engine: None,
            nodes_charged: 0,
            job_end: 0,
        }
    }

    pub fn node_kind(&self) -> NodeKind {
        if self.position.to_move() == self.shared.attacker { NodeKind::Or } else { NodeKind::And }
    }

    /// The network, and its score for the side to move.
    pub fn evaluate(&mut self) -> (&mut Evaluator, &mut Position, i32) {
        let Shared { board, weights, .. } = self.shared;
        let evaluator = self.evaluator.get_or_insert_with(|| {
            let mut evaluator = Evaluator::new(weights.network(board.rule()), Instructions::default());
            evaluator.reset(&Position::new(board));
            evaluator
        });
        let score = evaluator.value(&mut self.position);
        (evaluator, &mut self.position, score)
    }

    /// Plays a cell, or passes.
    pub fn make(&mut self, cell: Option<Cell>) {
        self.nodes += 1;
        self.simulation.enter(&mut self.position, cell, self.shared.attacker, self.shared.table);
        play(&mut self.position, cell);
    }

    pub fn unmake(&mut self) {
        self.position.undo();
        self.simulation.leave();
    }

    pub fn horizon_after(&self, horizon: Horizon, cell: Option<Cell>) -> Horizon {
        let is_forced = !self.position.fives(!self.position.to_move()).is_empty();
        match (cell, self.node_kind()) {
            (None, _) => horizon.after_pass(),
            (Some(_), NodeKind::Or) if !is_forced => horizon.after_attack(),
            (Some(_), _) => horizon.after_reply(),
        }
    }

    pub fn charge_nodes(&mut self) {
        self.shared.limit.charge(self.nodes - std::mem::replace(&mut self.nodes_charged, self.nodes));
    }

    pub fn known_win(&self, horizon: Horizon) -> Option<Value> {
        self.shared.table.with_win(self.position.hash(), horizon, |win| Value::proven(win.plies, win.kind))
    }

    /// A quick look for a VCF of the side to move, whichever that is.
    pub fn find_vcf(&mut self, most_plies: Plies, effort: Effort) -> Option<Plies> {
        let plies = self.vcf.find(&mut self.position, most_plies, effort);
        self.nodes += self.vcf.nodes;
        plies
    }

    /// At an OR node, looks for a VCF and stores it.
    pub fn quick_win(&mut self, horizon: Horizon) -> Option<Value> {
        // A composer's key move hides its threat, and there are few first moves, so these get a longer look.
        let is_first_threat = matches!(self.position.turns(), [_, reply] if reply.cell.is_none());
        let effort = match horizon.counts_attacks() {
            true if is_first_threat => Effort::thorough(TUNING.first_threat_vcf_tries),
            true => Effort::quick(TUNING.deepening_vcf_tries),
            false => Effort::quick(TUNING.vcf_tries),
        };
        self.quick_win_within(horizon.plies, effort)
    }

    pub fn quick_win_within(&mut self, most_plies: Plies, effort: Effort) -> Option<Value> {
        let plies = (self.node_kind() == NodeKind::Or).then(|| self.find_vcf(most_plies, effort))??;
        let win = Win { method: Method::Fours(self.vcf.fours.as_slice().into()), plies, kind: WinKind::Vcf, work: 0 };
        self.shared.table.insert_win(self.position.hash(), win);
        Some(Value::proven(plies, WinKind::Vcf))
    }
}
