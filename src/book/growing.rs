//! Analysing on from a position, by drop-out expansion: a line costs its length and what its moves give away, and the
//! cheapest open line is analysed next. The book is the only state, so a run can stop anywhere.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::Ordering::Relaxed;

use super::explorer::Entry;
use super::file::Book;
use crate::analysis::{Question, analyze};
use crate::board::Move;
use crate::error::Error;
use crate::game::{Game, Record};
use crate::parallel::answer_in_order;
use crate::rules::{Board, Key};

/// A ply costs as much as giving away so many points of winning chance.
const PLY: f64 = 3.0;
/// A move that games have costs no more than this times the share of the games that went elsewhere.
const UNPOPULAR: f64 = 6.0;
/// What a ply costs besides, once the chances are as far from even as can be.
const DECIDED: f64 = 12.0;
/// A round analyses one position for so many known ones, since it ends with a walk over those.
const KNOWN_PER_NEW: usize = 32;

/// The moves worth going on with, each with its cost in hundredths.
fn costs(entry: &Entry) -> impl Iterator<Item = (Move, u64)> {
    let (best, games) = (entry.facts.win_prob.unwrap_or(0.5), entry.facts.tally.games.max(1));
    entry.moves.iter().filter(|known| known.facts.proven != Some(true)).map(move |known| {
        let by_chance = known.facts.win_prob.map(|chance| 100.0 * (best - chance).max(0.0));
        let share = f64::from(known.facts.tally.games) / f64::from(games);
        let by_games = (share > 0.0 || by_chance.is_none()).then_some(UNPOPULAR * (1.0 - share));
        let loss = by_chance.into_iter().chain(by_games).fold(f64::MAX, f64::min);
        (known.mv, (100.0 * (PLY + loss + DECIDED * (2.0 * best - 1.0).powi(4))) as u64)
    })
}

impl Book {
    /// The cheapest lines that are not analysed, and the positions on the way to them.
    fn frontier(
        &self,
        root: &Board,
        nodes: u64,
        least: usize,
        done: &HashSet<Key>,
    ) -> Result<(Vec<Vec<Move>>, Vec<Board>), Error> {
        let (mut due, mut seen) = (BTreeMap::from([((0, 0), (root.clone(), Vec::new()))]), HashSet::new());
        let (mut open, mut known, mut serial) = (Vec::new(), Vec::new(), 0);
        while open.len() < least.max(known.len() / KNOWN_PER_NEW)
            && let Some(((cost, _), (board, line))) = due.pop_first()
        {
            let key = Key::of(&board).0;
            if board.outcome().is_some() || !seen.insert(key.clone()) {
                continue;
            }
            let entry = self.entry_of(&board, self.proven(&board, &[])?)?;
            if entry.facts.proven == Some(true) {
                continue;
            } else if entry.facts.nodes < Some(nodes) && !done.contains(&key) {
                open.push(line);
                continue;
            }
            for (mv, more) in costs(&entry) {
                let mut after = board.clone();
                after.play_allowing_foul(mv)?;
                serial += 1;
                due.insert((cost + more, serial), (after, [&line[..], &[mv]].concat()));
            }
            known.push(board);
        }
        Ok((open, known))
    }

    /// Analyses up to `most` positions after `game`, until the question is stopped, and returns how many. The question's
    /// book is this one.
    pub fn grow(
        &self,
        game: &Game,
        question: &Question,
        threads: usize,
        most: usize,
        mut progress: impl FnMut() + Send,
    ) -> Result<usize, Error> {
        let is_stopped = || question.stop.as_ref().is_some_and(|stop| stop.load(Relaxed));
        let (nodes, mut done) = (question.limits.nodes.unwrap_or(1), HashSet::new());
        loop {
            let (open, mut known) = self.frontier(game.board(), nodes, 2 * threads, &done)?;
            let work = |line: &Vec<Move>| {
                // The opening rule is left out, since the book rates free play.
                let mut record = Record { setup: game.record().setup.clone(), ..Record::new(game.size(), game.rule()) };
                record.extend(game.moves().iter().chain(line).copied());
                let reached = Game::from_record(record)?;
                analyze(&reached, question).and_then(|_| self.require_sound()).map(|()| Key::of(reached.board()).0)
            };
            let lines = open.iter().take(most - done.len()).take_while(|_| !is_stopped());
            answer_in_order(threads, lines, work, |key: Result<Key, Error>| {
                let key = key?;
                (!is_stopped() && done.insert(key)).then(&mut progress);
                Ok::<(), Error>(())
            })?;
            known.sort_by_key(|board| Reverse(board.grid().stone_count()));
            self.back_up(known.iter())?;
            if open.is_empty() || done.len() >= most || is_stopped() {
                return Ok(done.len());
            }
        }
    }
}
