//! The questions that the prover answers, and the winning line played out.

use serde::Serialize;

use super::fours::ANY_DEPTH;
use super::threats::{DEAREST, PROVEN};
use super::work::Work;
use crate::board::{Color, Point};
use crate::engine::Limits;
use crate::eval::Weights;
use crate::pattern::{Cell, Threat};
use crate::rules::Board;

/// The most nodes spent on looking for a shorter win by fours than the one found.
const SHORTENING_NODES: u64 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum WinKind {
    /// Victory by continuous fours
    Vcf,
    /// Victory by continuous threats: each move is a four or threatens a VCF
    Vct,
}

impl WinKind {
    pub fn abbreviation(self) -> &'static str {
        if self == WinKind::Vcf { "VCF" } else { "VCT" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Win,
    /// Proven: there is no win of this kind.
    None,
    /// The budget ended first.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Solution {
    pub status: Status,
    pub kind: WinKind,
    /// Both sides' moves from the position, played out to the five or the foul.
    pub line: Vec<Point>,
    pub nodes: u64,
}

/// Looks for a win for the side to move. With no `kind`, a VCF is reported in preference to a VCT.
pub fn solve(board: &Board, kind: Option<WinKind>, limits: Limits, weights: &Weights) -> Solution {
    let mut work = Work::new(board, board.to_move(), limits, weights);
    // Proving that there is no VCF can take very long, and must leave room for the VCT.
    let share = if kind == Some(WinKind::Vcf) { 1 } else { 8 };
    work.limits = Limits {
        nodes: limits.nodes.map(|nodes| nodes / share),
        time: limits.time.map(|time| time / share as u32),
        ..limits
    };
    let status = work.fours();
    if status == Status::Win || kind == Some(WinKind::Vcf) {
        return work.solution(status, kind.unwrap_or(WinKind::Vcf));
    }
    (work.limits, work.is_spent) = (limits, false);
    let status = work.threats();
    work.solution(status, WinKind::Vct)
}

/// Looks for a VCT that `attacker` has begun with the last move, so that the defender is to move.
pub fn prove(board: &Board, attacker: Color, limits: Limits, weights: &Weights) -> Solution {
    let mut work = Work::new(board, attacker, limits, weights);
    let status = work.threats();
    work.solution(status, WinKind::Vct)
}

impl Work {
    fn fours(&mut self) -> Status {
        let found = [false, true].into_iter().find_map(|is_thorough| {
            self.is_thorough = is_thorough;
            self.win_by_fours(ANY_DEPTH)
        });
        let Some(plies) = found else { return if self.is_spent { Status::Unknown } else { Status::None } };
        self.is_thorough = true;
        self.limits.nodes = Some(self.limits.nodes.unwrap_or(u64::MAX).min(self.nodes + SHORTENING_NODES));
        let _ = (1..(plies / 2) as u8).find_map(|depth| self.win_by_fours(depth));
        Status::Win
    }

    fn threats(&mut self) -> Status {
        for is_thorough in [false, true] {
            (self.is_thorough, self.branch_count) = (is_thorough, 0);
            self.branches.clear();
            match self.press(DEAREST) {
                (PROVEN, _) => return Status::Win,
                _ if self.is_spent => return Status::Unknown,
                _ => {}
            }
        }
        Status::None
    }

    fn solution(mut self, status: Status, kind: WinKind) -> Solution {
        let (nodes, mut line) = (self.nodes, Vec::new());
        while let Some(cell) = (status == Status::Win).then(|| self.next_in_line()).flatten() {
            line.push(cell.point());
            if self.position.threat(cell, self.position.to_move()) == Threat::Five || !self.position.is_legal(cell) {
                break;
            }
            self.position.play(cell);
        }
        Solution { status, kind, line, nodes }
    }

    /// The attacker's proven move, or the defender's longest resistance.
    fn next_in_line(&mut self) -> Option<Cell> {
        let branches = self.branches.get(&self.position.hash()).into_iter().flatten();
        let proven =
            branches.filter(|branch| branch.cost == PROVEN).max_by_key(|branch| branch.plies).map(|branch| branch.cell);
        if self.position.to_move() == self.attacker {
            return self.known_four().map(|(cell, _)| cell).or(proven);
        }
        let block = self.legal_blocks().into_iter().flatten().next();
        // With no defence left, the defender takes a point of the threat, even if that is a foul.
        block.or(self.position.fives(self.attacker).first()).or(proven).or_else(|| self.replies()?.first())
    }
}
