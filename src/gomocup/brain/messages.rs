//! A search told in the lines that managers, boards and `pygomo-lib` read.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::board::{Point, Size};
use crate::engine::{Analysis, Candidate, Observer, Score};
use crate::gomocup::wire::spell;
use crate::rules::Board;

/// A board redraws for every line, so iterations that end sooner than this after the last report are passed over.
const REPORT_INTERVAL: Duration = Duration::from_millis(40);
/// How many lines of one report go to a board's log, and how many of its moves are marked as candidates.
const MOST_LOGGED: usize = 16;

/// Takes the lines that are due while a search runs.
pub type Listener = fn(&[String]);

/// Tells of one search as much as the manager wants to hear, by `INFO show_detail`.
#[derive(Clone, Debug)]
pub struct Reporter {
    pub size: Size,
    /// `MESSAGE REALTIME` lines, which both boards draw.
    pub is_realtime: bool,
    /// `INFO` lines, which the fork draws and the original would take for moves.
    pub is_detailed: bool,
    pub is_yixin: bool,
    /// The board keeps a point's mark as lost, and is slow to draw it again.
    pub lost: Arc<Mutex<HashSet<Point>>>,
}

pub fn forbidden(board: &Board) -> String {
    let points = board.forbidden().into_iter().map(|(point, _)| board.size().to_top(point));
    format!("FORBID {}.", points.map(|(x, y)| format!("{x:02}{y:02}")).collect::<String>())
}

/// The score in units, or `+M5` for a five in five plies.
fn evaluation(score: Score) -> String {
    match score.win_in() {
        Some(plies) if plies > 0 => format!("+M{plies}"),
        Some(plies) => format!("-M{}", -plies),
        None => score.units().to_string(),
    }
}

fn is_lost(candidate: &Candidate) -> bool {
    candidate.score.win_in().is_some_and(|plies| plies < 0)
}

impl Reporter {
    fn is_live(&self) -> bool {
        self.is_realtime || self.is_detailed
    }

    /// Passes the iterations on to `listener`, if the manager asked for that.
    pub fn observer(&self, listener: Option<Listener>) -> Option<Observer> {
        let (listener, last_report) = (listener.filter(|_| self.is_live())?, Mutex::new(None::<Duration>));
        let reporter = self.clone();
        Some(Observer(Arc::new(move |analysis: &Analysis| {
            let Ok(mut last) = last_report.lock() else { return };
            if last.is_none_or(|last| analysis.time >= last + REPORT_INTERVAL) {
                *last = Some(analysis.time);
                listener(&reporter.lines(analysis));
            }
        })))
    }

    pub fn lines(&self, analysis: &Analysis) -> Vec<String> {
        let ranked = || analysis.candidates.iter().enumerate().filter(|(_, candidate)| !candidate.line.is_empty());
        let summary = |(rank, candidate): (usize, &Candidate)| self.summary(analysis, rank, candidate);
        if !self.is_live() {
            // `pygomo-lib` takes the last message for the search's result, so the best move comes last.
            let plain = analysis.candidates.iter().map(|candidate| self.plain(analysis, candidate));
            return plain.chain(ranked().rev().map(summary)).collect();
        }
        let is_worth_logging = |&(rank, candidate): &(usize, &Candidate)| rank == 0 || !is_lost(candidate);
        let mut lines: Vec<String> = ranked().take(MOST_LOGGED).filter(is_worth_logging).map(summary).collect();
        if self.is_detailed {
            lines.extend(ranked().flat_map(|(rank, candidate)| self.details(analysis, rank, candidate)));
        }
        if self.is_realtime && !analysis.best().line.is_empty() {
            lines.extend(self.realtime(analysis));
        }
        lines
    }

    fn plain(&self, analysis: &Analysis, candidate: &Candidate) -> String {
        let Analysis { depth, nodes, time, .. } = analysis;
        let (score, line) = (candidate.score.units(), spell(&candidate.line, self.size));
        format!("MESSAGE depth {depth} score {score} nodes {nodes} ms {} pv {line}", time.as_millis())
    }

    /// The form that `pygomo-lib` parses. Its second depth is how far the line reaches.
    fn summary(&self, analysis: &Analysis, rank: usize, candidate: &Candidate) -> String {
        let Analysis { depth, nodes, time, candidates, .. } = analysis;
        let (reach, millis) = (candidate.line.len().max(*depth as usize), time.as_millis());
        let multipv = if candidates.len() > 1 { format!(" multipv {}", rank + 1) } else { String::new() };
        let (score, speed) = (evaluation(candidate.score), u128::from(*nodes) / millis.max(1));
        let line = self.named(&candidate.line);
        format!("MESSAGE depth {depth}-{reach}{multipv} ev {score} n {nodes} n/ms {speed} tm {millis} pv {line}")
    }

    /// Points as their reader labels them. Yixin-Board sends the row first, and counts its labels from the bottom.
    fn named(&self, line: &[Point]) -> String {
        let name = |&point: &Point| match self.size.to_top(point) {
            (row, column) if self.is_yixin && self.is_live() => self.size.point_from_top(column, row).to_string(),
            (x, y) => Point::new(x, y).to_string(),
        };
        line.iter().map(name).collect::<Vec<String>>().join(" ")
    }

    fn details(&self, analysis: &Analysis, rank: usize, candidate: &Candidate) -> [String; 7] {
        [
            format!("INFO PV {rank}"),
            format!("INFO NUMPV {}", analysis.candidates.len()),
            format!("INFO DEPTH {}", analysis.depth),
            format!("INFO EVAL {}", evaluation(candidate.score)),
            format!("INFO WINRATE {}", candidate.score.win_prob()),
            format!("INFO BESTLINE {}", spell(&candidate.line, self.size)),
            "INFO PV DONE".to_owned(),
        ]
    }

    fn realtime(&self, analysis: &Analysis) -> Vec<String> {
        let (best, first) = (analysis.best(), |candidate: &Candidate| spell(&candidate.line[..1], self.size));
        let mut lost = self.lost.lock().unwrap_or_else(PoisonError::into_inner);
        let marks = analysis.candidates.iter().enumerate().flat_map(|(rank, candidate)| match is_lost(candidate) {
            true if lost.insert(candidate.line[0]) => vec![format!("LOSE {}", first(candidate))],
            false if rank < MOST_LOGGED => {
                vec![format!("POS {}", first(candidate)), format!("DONE {}", first(candidate))]
            }
            _ => Vec::new(),
        });
        let leader = [
            format!("VAL {}", best.score.units()),
            format!("PV {}", self.named(&best.line)),
            format!("BEST {}", first(best)),
        ];
        let lines = ["REFRESH".to_owned()].into_iter().chain(marks).chain(leader);
        lines.map(|line| format!("MESSAGE REALTIME {line}")).collect()
    }
}
