//! After a game: its report, and then its errors one by one on the board.

use crate::board::printable;
use crate::game::Record;
use crate::grade::{Decision, Grade, Review};
use crate::render::Glyphs;
use crate::{Game, Move, Point};

use crate::cli::commands::check::text::details;

/// One error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    /// The moves on the board once it was made.
    ply: usize,
    pub heading: String,
    pub comment: String,
    better: Vec<Point>,
    refutation: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tour {
    report: Vec<String>,
    first_line: usize,
    stops: Vec<Stop>,
    /// 0 for the report, and from 1 for the errors.
    page: usize,
    /// How many moves of the better line are shown, or if negative, of the refutation.
    depth: isize,
}

impl Stop {
    fn of_move(grade: &Grade) -> Stop {
        let Grade { ply, color, turn: mv, label, .. } = grade;
        let heading = format!("{ply}. {color} {mv}{} {}", label.sign(), grade.verdict());
        let comment = grade.comment.clone().unwrap_or_default();
        Stop { ply: *ply, heading, comment, better: grade.best_line.clone(), refutation: grade.refutation.clone() }
    }

    fn of_decision(decision: &Decision) -> Option<Stop> {
        let verdict = decision.verdict()?;
        let heading = printable(&format!("{} {}: {verdict}", decision.player(), decision.deed()));
        Some(Stop {
            ply: decision.ply,
            heading,
            comment: decision.comment.clone()?,
            better: Vec::new(),
            refutation: Vec::new(),
        })
    }
}

impl Tour {
    pub fn new(review: &Review, glyphs: Glyphs) -> Tour {
        let decisions =
            review.decisions.iter().filter(|decision| decision.label.is_error()).filter_map(Stop::of_decision);
        let stops = decisions.chain(review.errors().map(Stop::of_move)).collect();
        Tour { report: details(review, glyphs), first_line: 0, stops, page: 0, depth: 0 }
    }

    /// Left and right turn the pages. Up and down scroll the report, or play through an error's lines.
    pub fn press(&mut self, right: i32, up: i32) {
        let page = self.page.saturating_add_signed(right as isize).min(self.stops.len());
        match self.stop() {
            _ if page != self.page => (self.page, self.depth) = (page, 0),
            Some(stop) => {
                self.depth = (self.depth - up as isize)
                    .clamp(-stop.refutation.len().cast_signed(), stop.better.len().cast_signed())
            }
            None => {
                self.first_line =
                    self.first_line.saturating_add_signed(-up as isize).min(self.report.len().saturating_sub(1))
            }
        }
    }

    /// The error that is shown, unless the report is.
    pub fn stop(&self) -> Option<&Stop> {
        self.stops.get(self.page.checked_sub(1)?)
    }

    pub fn report(&self) -> &[String] {
        &self.report[self.first_line..]
    }

    pub fn has_errors(&self) -> bool {
        !self.stops.is_empty()
    }

    /// Which error and which line are on the board.
    pub fn whereabouts(&self) -> String {
        let line = match self.depth {
            0 => String::new(),
            depth @ 1.. => format!(": better line, move {depth}"),
            depth => format!(": what it allows, move {}", -depth),
        };
        format!("Error {} of {}{line}", self.page, self.stops.len())
    }

    /// The better point, while it is bracketed.
    pub fn bracketed(&self) -> Option<Point> {
        self.stop()?.better.first().copied().filter(|_| self.depth == 0)
    }

    /// The keys that do something now.
    pub fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let has = |line: fn(&Stop) -> &Vec<Point>| self.stop().is_some_and(|stop| !line(stop).is_empty());
        let down = (self.depth < 0).then_some("back").or(has(|stop| &stop.better).then_some("better line"));
        let up = (self.depth > 0).then_some("back").or(has(|stop| &stop.refutation).then_some("what it allows"));
        let keys = [("Left, Right", Some("other errors")), ("Down", down), ("Up", up), ("Esc", Some("go back"))];
        keys.into_iter().filter_map(|(key, effect)| Some((key, effect?))).collect()
    }

    /// The position to draw.
    pub fn position(&self, game: &Game) -> Option<Game> {
        let stop = self.stop()?;
        let (ply, line) = if self.depth > 0 { (stop.ply - 1, &stop.better) } else { (stop.ply, &stop.refutation) };
        // A resignation would stand in the way of the line that could have followed.
        let mut shown = Game::from_record(Record { result: None, ..game.cut(ply).record().clone() }).ok()?;
        // A line may end in the foul that loses, which is left unplayed.
        let _ = line.iter().take(self.depth.unsigned_abs()).try_for_each(|&point| shown.play(Move::Place(point)));
        Some(shown)
    }
}
