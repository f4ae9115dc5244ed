//! What the prover is asked, and what it answers.

use serde::Serialize;

use crate::board::Point;
use crate::engine::Limits;

/// Which moves a win may use. Each kind includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WinKind {
    /// Victory by continuous fours
    Vcf,
    /// Victory by continuous threats: each move is a four or threatens a VCF
    Vct,
    /// Any forced win, quiet moves included
    Any,
}

impl WinKind {
    /// The name used in flags, files and reports.
    pub fn name(self) -> &'static str {
        match self {
            WinKind::Vcf => "vcf",
            WinKind::Vct => "vct",
            WinKind::Any => "any",
        }
    }

    /// The kind of an attack after which the defender's pass loses by this kind.
    pub(super) fn before_pass(self) -> WinKind {
        if self == WinKind::Vcf { WinKind::Vct } else { WinKind::Any }
    }

    /// What a sentence calls such a win: `VCF`, `VCT` or `forced win`.
    pub(crate) fn abbreviation(self) -> &'static str {
        match self {
            WinKind::Vcf => "VCF",
            WinKind::Vct => "VCT",
            WinKind::Any => "forced win",
        }
    }
}

/// How a search for a win ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Proven against every defence.
    Win,
    /// Proven: there is no win of this kind.
    None,
    /// The budget ended first.
    Unknown,
}

/// The prover's answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// Whether there is a win.
    pub status: Status,
    /// The kind of win that the status is about.
    pub kind: WinKind,
    /// Both sides' moves against the toughest defence, played out to the five or the foul. Empty without a win.
    pub line: Vec<Point>,
    /// Whether it is proven that no shorter win of that kind exists. A foul counts as if the five followed it.
    pub shortest: bool,
    /// Under [`Prover::all`](crate::Prover::all): the first moves that are proven to win by that kind, quickest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winning: Option<Vec<WinningMove>>,
    /// Beside `winning`: whether every other move is proven not to win by that kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complete: Option<bool>,
    /// The moves that the search made.
    pub nodes: u64,
}

impl Solution {
    pub(crate) fn without_line(status: Status, kind: WinKind, nodes: u64) -> Solution {
        Solution { status, kind, line: Vec::new(), shortest: false, winning: None, complete: None, nodes }
    }
}

/// One of [`Solution::winning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WinningMove {
    /// The first move.
    #[serde(rename = "move")]
    pub point: Point,
    /// The length of the shortest line found for it, the move itself included.
    pub plies: usize,
}

#[derive(Clone, Debug)]
pub struct Query {
    /// With `None`, a VCF is reported in preference to a VCT.
    pub kind: Option<WinKind>,
    /// Only `nodes` and `time` count.
    pub limits: Limits,
    /// The most nodes spent in vain on a shorter win, which also gets no more than half of the limits.
    pub shortening_nodes: u64,
    /// Whether the answer to every defence is wanted, and not only the main line.
    pub wants_proof: bool,
}

impl Query {
    /// Asks for the shortest VCF that can be found, and failing that the shortest VCT.
    pub fn new(limits: Limits) -> Query {
        Query { kind: None, limits, shortening_nodes: u64::MAX, wants_proof: false }
    }

    pub fn first_win(kind: Option<WinKind>, limits: Limits) -> Query {
        Query { kind, shortening_nodes: 0, ..Query::new(limits) }
    }

    /// Of a win that took this many nodes, only the main line is gathered. The rest takes about as long as its search,
    /// and shortening needs it only to measure its gains exactly.
    pub(super) fn most_work_for_whole(&self) -> u64 {
        match (self.wants_proof, self.shortening_nodes) {
            (true, _) => u64::MAX,
            (false, 0) => 0,
            (false, _) => 200_000,
        }
    }
}
