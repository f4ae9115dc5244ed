//! Builds a proof's steps from the top down. The prover only names winning moves: whatever a short win covers is cut
//! off, and the defences are listed by the verifier's margins. A step is kept once all below it are.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::check::Checker;
use super::choice::Race;
use super::cursor::Cursor;
use super::step::{Reply, Step, Steps};
use crate::board::{Color, Move, Point};
use crate::error::Error;
use crate::eval::Weights;
use crate::parallel::answer_in_order;
use crate::rules::{Board, Key};
use crate::solver::{Oracle, Solver, short_win};
use crate::verifier::{Defences, Passes};

/// Steps are saved in batches of this many.
const BATCH: usize = 2_000;
/// A position that may take more nodes than this has its attack chosen by a race.
const MOST_DIRECT_NODES: u64 = 64_000_000;
/// What the prover gets before such a race.
const QUICK_NODES: u64 = 1_000_000;
/// A win that took the prover more nodes than this is seldom short, so no short one is looked for.
const LONG_WORK: u64 = 20_000;

pub trait Store: Steps {
    /// Adds all of the steps, or none if another writer has stored a different one for any of their positions.
    fn keep(&self, steps: &HashMap<Key, Step>) -> Result<bool, Error>;
}

enum Halt {
    /// This defence was not beaten within the budget.
    Open(Move),
    /// The steps so far rest on one that the store has in another form.
    Overtaken,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

pub struct Builder<'a> {
    pub store: &'a dyn Store,
    pub solver: &'a mut Solver,
    pub weights: &'a Weights,
    /// Attacks to try before the prover is asked, by their canonical positions.
    pub advice: &'a HashMap<Key, Point>,
    pub threads: usize,
    /// Hears how many steps were just saved.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

impl Builder<'_> {
    /// The budget for a position that the prover has won already, or is advised on.
    pub const FOR_KNOWN_WIN: u64 = MOST_DIRECT_NODES;

    /// Stores a proof that `attacker` wins, and says whether there is one. The prover gets `nodes` for any one position.
    /// What is proved on the way is stored either way.
    pub fn prove(&mut self, board: &Board, attacker: Color, nodes: u64) -> Result<bool, Error> {
        if board.outcome().is_some() || (board.just_passed() && board.to_move() != attacker) {
            return Ok(false);
        }
        loop {
            let Builder { store, weights, advice, threads, progress, .. } = *self;
            let (fresh, stop) = (Fresh { store, steps: Mutex::default(), progress }, self.solver.stop.clone());
            let (oracle, checker) = (self.solver.oracle(board, attacker), Checker::new(&fresh));
            let work = Work { fresh: &fresh, oracle, checker, weights, advice, attacker, stop };
            let proved = work.step(&Cursor::new(board.clone()), nodes, threads);
            match proved.and_then(|plies| fresh.save(&mut fresh.locked()).map(|()| plies)) {
                Ok(plies) => return Ok(plies.is_some()),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Overtaken | Halt::Open(_)) => {}
            }
        }
    }
}

/// The store, and the steps that are yet to be saved in it.
struct Fresh<'a> {
    store: &'a dyn Store,
    steps: Mutex<HashMap<Key, Step>>,
    progress: &'a (dyn Fn(usize) + Sync),
}

impl Steps for Fresh<'_> {
    fn step(&self, key: &Key) -> Result<Option<Step>, Error> {
        let steps = self.locked();
        steps.get(key).map_or_else(|| self.store.step(key), |step| Ok(Some(step.clone())))
    }
}

impl Fresh<'_> {
    fn locked(&self) -> MutexGuard<'_, HashMap<Key, Step>> {
        self.steps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn save(&self, steps: &mut HashMap<Key, Step>) -> Result<(), Halt> {
        self.store.keep(steps)?.then_some(()).ok_or(Halt::Overtaken)?;
        (self.progress)(steps.drain().count());
        Ok(())
    }

    /// Returns the length of the step that stands, since another thread's may have come first.
    fn add(&self, key: Key, step: Step) -> Result<usize, Halt> {
        let mut steps = self.locked();
        let plies = match self.store.step(&key)? {
            Some(first) => first.plies,
            None => steps.entry(key).or_insert(step).plies,
        };
        if steps.len() >= BATCH { self.save(&mut steps).map(|()| plies) } else { Ok(plies) }
    }
}

struct Work<'a> {
    fresh: &'a Fresh<'a>,
    oracle: Oracle<'a>,
    checker: Checker<'a>,
    weights: &'a Weights,
    advice: &'a HashMap<Key, Point>,
    attacker: Color,
    stop: Option<Arc<AtomicBool>>,
}

/// `None` if the budget was too small.
type Built<T> = Result<Option<T>, Halt>;

impl Work<'_> {
    fn is_stopped(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed))
    }

    /// The length of the step of a position, which is made if there is none.
    fn step(&self, cursor: &Cursor, nodes: u64, threads: usize) -> Built<usize> {
        let (key, cursor, _) = cursor.canonical();
        let is_attack = cursor.board.to_move() == self.attacker;
        if let Some(step) = self.fresh.step(&key)? {
            return Ok((step.attack.is_some() == is_attack).then_some(step.plies));
        }
        let step = match is_attack {
            true => self.attack(&key, &cursor, nodes, threads)?,
            false => open_as_none(self.step_by(&cursor, None, nodes, threads))?,
        };
        step.map(|step| self.fresh.add(key, step)).transpose()
    }

    fn attack(&self, key: &Key, cursor: &Cursor, nodes: u64, threads: usize) -> Built<Step> {
        if let Some(&advised) = self.advice.get(key)
            && let Some(step) = open_as_none(self.step_by(cursor, Some(advised), nodes, threads))?
        {
            return Ok(Some(step));
        }
        let is_large = nodes > MOST_DIRECT_NODES;
        if let Some(advice) = self.oracle.advise(&cursor.line, if is_large { QUICK_NODES } else { nodes }) {
            let attack = cursor.inward(advice.attack.into()).point();
            return open_as_none(self.step_by(cursor, attack, MOST_DIRECT_NODES, threads));
        }
        if !is_large {
            return Ok(None);
        }
        let mut race = Race::new(cursor, self.fresh, self.weights, self.stop.clone())?;
        while let Some((attack, allowance)) = race.leader(&self.oracle, nodes, MOST_DIRECT_NODES) {
            match self.step_by(cursor, Some(attack), allowance, threads) {
                Err(Halt::Open(defence)) => race.set_back(attack, defence),
                finished => return finished.map(Some),
            }
        }
        Ok(None)
    }

    /// Beats every defence against `attack`, or every move of a position in which the defender is to move.
    fn step_by(&self, cursor: &Cursor, attack: Option<Point>, nodes: u64, threads: usize) -> Result<Step, Halt> {
        let turn =
            attack.map_or(Ok(cursor.clone()), |attack| cursor.after(attack)).map_err(|_| Halt::Open(Move::Pass))?;
        let (mut defences, mut beaten) = (Defences::new(&turn.board, Passes::NONE), Vec::new());
        let mut open = match turn.board.outcome() {
            Some(outcome) if outcome.winner == Some(self.attacker) => Vec::new(),
            Some(_) => return Err(Halt::Open(Move::Pass)),
            None => defences.open(),
        };
        if open == [Move::Pass] {
            let (reply, plies) = self.beat(&turn, Move::Pass, nodes)?;
            defences.answer(Move::Pass, self.checker.check_reply(&turn, reply, Passes::NONE)?);
            (beaten, open) = (vec![(reply, plies)], defences.open());
        }
        // The defences near the stones are the likeliest to hold, so a bad attack fails early.
        let stones: Vec<Point> = turn.board.grid().stones().map(|(point, _)| point).collect();
        let own = |stone: &&Point| turn.board.grid().at(**stone) == Some(self.attacker);
        open.sort_by_cached_key(|mv| {
            mv.point().map(|point| stones.iter().filter(own).map(|stone| stone.distance(point)).sum::<i32>())
        });
        answer_in_order(
            threads,
            open.into_iter(),
            |mv| self.beat(&turn, mv, nodes),
            |found| found.map(|found| beaten.push(found)),
        )?;
        beaten.sort_by_key(|&(reply, plies)| (reply.mv == Move::Pass, Reverse(plies)));
        let longest = beaten.iter().map(|&(_, plies)| plies).max().unwrap_or(1);
        let plies = if turn.board.outcome().is_some() { 1 } else { longest + 1 + usize::from(attack.is_some()) };
        Ok(Step { attack, plies, replies: beaten.into_iter().map(|(reply, _)| reply).collect() })
    }

    /// One defence, and the length of its answer.
    fn beat(&self, turn: &Cursor, mv: Move, nodes: u64) -> Result<(Reply, usize), Halt> {
        let is_open = |next: &Cursor| next.board.outcome().is_none() && !self.is_stopped();
        let next = turn.after(mv).ok().filter(is_open).ok_or(Halt::Open(mv))?;
        let is_long = self.fresh.step(&Key::of(&next.board).0)?.is_some()
            || self.oracle.advise(&next.line, 0).is_some_and(|advice| advice.work > LONG_WORK);
        if !is_long && let Some(tree) = short_win(&next.board) {
            return Ok((Reply { mv, is_short: true }, tree.moves().len() | 1));
        }
        Ok((Reply { mv, is_short: false }, self.step(&next, nodes, 1)?.ok_or(Halt::Open(mv))?))
    }
}

fn open_as_none(built: Result<Step, Halt>) -> Built<Step> {
    match built {
        Err(Halt::Open(_)) => Ok(None),
        built => built.map(Some),
    }
}
