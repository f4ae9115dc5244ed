//! The analyst's questions to the prover.

use super::effort::Effort;
use super::knowledge::Analyst;
use super::tree::{NodeId, Win};
use super::value::Value;
use crate::board::Color;
use crate::solver::{Solution, Status, WinKind};

impl Analyst {
    /// Whether `attacker` wins by `kind`. The prover goes on from its earlier attempts, until they add up to `effort`.
    pub fn prove(&mut self, node: NodeId, attacker: Color, kind: WinKind, effort: Effort) -> Status {
        let (known, value) = (&self.tree[node], self.value_for(attacker, node));
        let done = known.attempts[attacker][kind as usize];
        let fits = kind == WinKind::Any || known.win.as_ref().is_some_and(|win| win.kind as usize <= kind as usize);
        match value {
            Value::Win(plies) if fits || plies == 0 => return Status::Win,
            Value::Loss(_) | Value::Draw => return Status::None,
            _ if done == Effort::FINAL => return Status::None,
            _ if done >= effort || self.is_stopped() => return Status::Unknown,
            _ => {}
        }
        let solution = self.solver.ask(&known.board, attacker, kind, (effort - done).of_proof(self.budget));
        let status = solution.status;
        self.tree[node].attempts[attacker][kind as usize] = if status == Status::None { Effort::FINAL } else { effort };
        self.note(node, attacker, solution, effort - done);
        status
    }

    /// Looks for the shortest form of the prover's win in a position, by fours alone if it can be had.
    pub fn shorten(&mut self, node: NodeId, effort: Effort) {
        let is_due = self.tree[node].shortened < effort && !self.is_stopped();
        let Some(winner) = self.win(node).filter(|_| is_due).map(|win| win.winner) else { return };
        self.tree[node].shortened = effort;
        let is_proven = |&kind: &WinKind| self.prove(node, winner, kind, effort / 4) == Status::Win;
        let kind = [WinKind::Vcf, WinKind::Vct].into_iter().find(is_proven).unwrap_or(WinKind::Any);
        let solution = self.solver.shorten(&self.tree[node].board, winner, kind, effort.of_proof(self.budget));
        self.note(node, winner, solution, effort);
    }

    fn note(&mut self, node: NodeId, winner: Color, solution: Solution, allowed: Effort) {
        self.charge(solution.nodes, allowed);
        if solution.status != Status::Win {
            return;
        }
        let win = Win { winner, kind: solution.kind, line: solution.line };
        // The first move of the line is a branch too, so that the proof shows among the moves.
        if let Some((&first, rest)) = win.line.split_first()
            && self.board(node).check(first.into()).is_ok()
        {
            let child = self.after(node, first);
            self.keep(child, Win { line: rest.to_vec(), ..win }, allowed);
        }
        self.keep(node, win, allowed);
    }

    /// Keeps the narrower kind of win, or else the shorter, and tells the search of it.
    fn keep(&mut self, node: NodeId, win: Win, allowed: Effort) {
        if win.winner != self.mover(node) {
            // Every move of a lost position is lost, and the table now holds most of why.
            self.tree[node].estimates.clear();
            for (_, child) in self.tree[node].branches.clone() {
                if self.tree[child].value.is_some_and(|value| !value.is_proven()) {
                    self.tree[child].attempts[win.winner][win.kind as usize] = Effort::NONE;
                    self.prove(child, win.winner, win.kind, allowed);
                }
            }
        }
        let cost = |win: &Win| (win.kind as usize, win.line.len());
        if self.win(node).is_none_or(|known| cost(&win) < cost(known)) {
            let first = win.line.first().copied();
            self.tree[node].win = Some(win);
            self.tree.back_up(node);
            let (board, score) = (&self.tree[node].board, self.value(node).score());
            self.engines.iter_mut().for_each(|engine| engine.learn(board, score, first));
        }
        self.tree.back_up(node);
    }
}
