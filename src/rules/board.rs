//! A position under a rule: whose turn it is, what is legal, and whether the game is over.

use super::{Foul, Outcome, Reason, Rule, five_through, foul_at};
use crate::board::{Color, Grid, Move, Point, Size};

/// Why the rules refuse a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("{0} is off the {1}x{1} board; points run from a1 to {last}", last = .1.point_from_top(.1.side() as i32 - 1, 0))]
    OffBoard(Point, Size),
    #[error("{0} is occupied by {1}; choose an empty point")]
    Occupied(Point, Color),
    #[error("{0} is forbidden to Black in Renju ({1})")]
    Forbidden(Point, Foul),
    #[error("the game is over ({0}); undo a move or start a new game")]
    GameOver(Outcome),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    grid: Grid,
    rule: Rule,
    to_move: Color,
    just_passed: bool,
    outcome: Option<Outcome>,
    winning_line: Vec<Point>,
}

impl Board {
    pub fn new(size: Size, rule: Rule) -> Board {
        let grid = Grid::new(size);
        Board { grid, rule, to_move: Color::Black, just_passed: false, outcome: None, winning_line: Vec::new() }
    }

    /// A set-up position. One that holds a five is already won, by the side that moved last if both have one.
    pub fn set_up(grid: Grid, rule: Rule, to_move: Color) -> Board {
        let five_of = |color: Color| {
            let mut own = grid.stones().filter(|&(_, stone)| stone == color);
            Some((color, own.find_map(|(point, _)| five_through(&grid, rule, point, color))?))
        };
        let (outcome, winning_line) = match five_of(!to_move).or_else(|| five_of(to_move)) {
            Some((winner, line)) => (Some(Outcome::win(winner, Reason::Five)), line),
            None => (grid.is_full().then_some(Outcome::draw(Reason::FullBoard)), Vec::new()),
        };
        Board { grid, rule, to_move, just_passed: false, outcome, winning_line }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn size(&self) -> Size {
        self.grid.size()
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The colour whose turn it is, or would be if the game went on.
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    /// Whether a pass now would draw the game.
    pub fn just_passed(&self) -> bool {
        self.just_passed
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    pub fn winning_line(&self) -> &[Point] {
        &self.winning_line
    }

    /// The foul that the side to move would commit on the empty `point`.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        if self.rule.has_fouls(self.to_move) { foul_at(&self.grid, point) } else { None }
    }

    /// The points forbidden to the side to move.
    pub fn forbidden(&self) -> Vec<(Point, Foul)> {
        if self.outcome.is_some() || !self.rule.has_fouls(self.to_move) {
            return Vec::new();
        }
        self.grid.free_points().filter_map(|point| Some((point, self.foul(point)?))).collect()
    }

    pub fn legal_points(&self) -> impl Iterator<Item = Point> {
        self.grid.free_points().filter(|&point| self.outcome.is_none() && self.foul(point).is_none())
    }

    pub fn check(&self, mv: Move) -> Result<(), Illegal> {
        if let Some(outcome) = self.outcome {
            return Err(Illegal::GameOver(outcome));
        }
        let Move::Place(point) = mv else { return Ok(()) };
        if !self.size().contains(point) {
            return Err(Illegal::OffBoard(point, self.size()));
        }
        if let Some(color) = self.grid.at(point) {
            return Err(Illegal::Occupied(point, color));
        }
        self.foul(point).map_or(Ok(()), |foul| Err(Illegal::Forbidden(point, foul)))
    }

    /// Plays a legal move. A refused move changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), Illegal> {
        self.check(mv)?;
        self.apply(mv);
        Ok(())
    }

    /// Like [`Board::play`], but a forbidden point is played and loses the game.
    pub fn play_allowing_foul(&mut self, mv: Move) -> Result<(), Illegal> {
        match self.play(mv) {
            Err(Illegal::Forbidden(..)) => {
                self.apply(mv);
                self.outcome = Some(Outcome::win(Color::White, Reason::Foul));
                Ok(())
            }
            other => other,
        }
    }

    /// Reopens a game that a foul ended, as happens when nobody claims it.
    pub fn let_foul_lapse(&mut self) {
        if self.outcome.is_some_and(|outcome| outcome.reason == Reason::Foul) {
            self.outcome = self.grid.is_full().then_some(Outcome::draw(Reason::FullBoard));
        }
    }

    fn apply(&mut self, mv: Move) {
        match mv {
            Move::Pass if self.just_passed => self.outcome = Some(Outcome::draw(Reason::Passes)),
            Move::Pass => {}
            Move::Place(point) => {
                self.grid.set(point, Some(self.to_move));
                if let Some(line) = five_through(&self.grid, self.rule, point, self.to_move) {
                    self.outcome = Some(Outcome::win(self.to_move, Reason::Five));
                    self.winning_line = line;
                } else if self.grid.is_full() {
                    self.outcome = Some(Outcome::draw(Reason::FullBoard));
                }
            }
        }
        self.just_passed = mv == Move::Pass;
        self.to_move = !self.to_move;
    }
}
