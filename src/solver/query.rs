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
    /// The moves that the search made.
    pub nodes: u64,
}

/// A win that the opponent would have if the mover passed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Threat {
    pub line: Vec<Point>,
    /// The legal moves that the prover could not refute.
    pub holds: Vec<Point>,
    pub nodes: u64,
}

#[derive(Clone, Debug)]
pub struct Query {
    /// With `None`, a VCF is reported in preference to a VCT.
    pub kind: Option<WinKind>,
    /// Only `nodes` and `time` count.
    pub limits: Limits,
    /// The most nodes for each try at a shorter win, which also gets no more than a quarter of the limits.
    pub shortening_nodes: u64,
    /// A win that took more nodes than this gives only its main line, as the rest can take as long as its search.
    pub most_work_for_whole: u32,
}

impl Query {
    pub const USUAL_WORK_FOR_WHOLE: u32 = 2_000_000;

    pub fn new(limits: Limits) -> Query {
        Query { kind: None, limits, shortening_nodes: u64::MAX, most_work_for_whole: Query::USUAL_WORK_FOR_WHOLE }
    }
}
