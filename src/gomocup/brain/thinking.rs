//! The brain's searches: their limits, the points open to them, and the answer.

use std::sync::Arc;

use super::balance::{Balancer, near_stones};
use super::messages::Reporter;
use super::state::{Brain, Reply};
use super::stones::Owner;
use crate::board::Point;
use crate::engine::{Analysis, Limits, Request};
use crate::gomocup::wire::{pass_point, spell};
use crate::pattern::Position;
use crate::player::{Level, Player, Rng, Settings, forced_move};
use crate::rules::Board;

/// How fast a new table is taken to be made, with room to spare.
const TABLE_BYTES_PER_MICROSECOND: u128 = 200;

/// How many moves get a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    Best,
    Several(usize),
    /// Every legal point, which shows the ones that lose.
    Every,
}

impl Brain {
    /// The player, with what is left of this move's time after making its table.
    pub(super) fn ready(&mut self) -> (&mut Player, &mut Rng) {
        let (bytes, limits) = (self.info.table_bytes(), self.info.limits());
        self.player.take_if(|(size, _)| *size != bytes);
        // A clock that is nearly out leaves no time to make a large table.
        let affordable = limits.time.map_or(u128::MAX, |time| time.as_micros() * TABLE_BYTES_PER_MICROSECOND);
        let made = affordable.max(16 << 10).min(bytes as u128) as usize;
        let (_, player) =
            self.player.get_or_insert_with(|| (bytes, Player::with_table(Settings::new(Level::Full), made)));
        player.settings.limits =
            Limits { time: limits.time.map(|time| time.saturating_sub(self.asked.elapsed())), ..limits };
        (player.settings.threads, player.stop) = (self.info.threads, Some(self.stop.clone()));
        (player, &mut self.rng)
    }

    fn reporter(&self, board: &Board) -> Reporter {
        let (size, detail, is_yixin) = (board.size(), self.info.detail, self.info.is_yixin);
        Reporter { size, is_realtime: detail & 1 != 0, is_detailed: detail & 2 != 0, is_yixin, lost: Arc::default() }
    }

    /// The position with us to move, and the legal points open to us. Blocks that leave no move are ignored.
    fn choices(&self) -> Result<(Board, Vec<Point>), String> {
        let stones = self.stones()?;
        let board = stones.as_seen_by(Owner::Own, self.info.rule());
        let mut open: Vec<Point> = board.grid().free_points().filter(|&point| !stones.is_spoiled(point)).collect();
        if open.is_empty() {
            return Err("the board is full".to_owned());
        }
        let is_wanted = |point: &Point| !self.blocked.contains(&board.size().to_top(*point));
        if !self.blocked.is_empty() && open.iter().any(|point| is_wanted(point) && board.foul(*point).is_none()) {
            open.retain(is_wanted);
        }
        Ok((board, open))
    }

    pub(super) fn think(&mut self, breadth: Breadth) -> Reply {
        let (board, mut open) = self.choices()?;
        let top = match breadth {
            Breadth::Best => 1,
            Breadth::Several(count) => count,
            Breadth::Every => open.len(),
        };
        let only = match breadth {
            Breadth::Every => open,
            _ if open.len() == board.grid().free_points().count() => Vec::new(),
            _ if open.iter().all(|&point| board.foul(point).is_some()) => open,
            _ => {
                open.retain(|&point| board.foul(point).is_none());
                near_stones(&board, open)
            }
        };
        let reporter = self.reporter(&board);
        let observer = reporter.observer(self.listener);
        let moves = self.stones()?.as_moves().filter(|_| breadth == Breadth::Best && only.is_empty());
        let (player, _) = self.ready();
        let proven = moves.and_then(|moves| player.proven_move(&Board::new(board.size(), board.rule()), &moves));
        let mut request = Request { top, only, observer, ..player.request() };
        let is_open = |point: Point| request.only.is_empty() || request.only.contains(&point);
        if top == 1 && forced_move(&mut Position::new(&board)).is_some_and(is_open) {
            request.limits.depth = Some(2);
        }
        let analysis = proven.map_or_else(|| player.search(&board, &request), |proven| proven.analysis);
        let point = analysis.best().mv.point().unwrap_or(pass_point(board.size()));
        self.answer(&reporter, &[point], &analysis)
    }

    /// Plays the `count` moves after which our score is closest to `target`.
    pub(super) fn balance(&mut self, count: usize, target: i32) -> Reply {
        let (board, open) = self.choices()?;
        let reporter = self.reporter(&board);
        let observer = reporter.observer(self.listener);
        let (player, _) = self.ready();
        let request = Request { observer, ..player.request() };
        match (Balancer { engine: &mut player.engine, board: &board, request, target }).level(open, count) {
            Some(analysis) => self.answer(&reporter, &analysis.best().line[..count], &analysis),
            None => self.think(Breadth::Best),
        }
    }

    /// Plays `points` in turn, the first for us.
    fn answer(&mut self, reporter: &Reporter, points: &[Point], analysis: &Analysis) -> Reply {
        self.info.spend(self.asked.elapsed());
        for (&point, owner) in points.iter().zip([Owner::Own, Owner::Opponent]) {
            self.stones_mut()?.play(point, owner)?;
        }
        let mut lines = reporter.lines(analysis);
        lines.push(spell(points, reporter.size));
        Ok(lines)
    }
}
