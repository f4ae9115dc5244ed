//! Chooses the attack with the smallest proof, which need not be the one that the engine scores best.
//!
//! The work on an attack's toughest defences is a sample of the work on all. So the engine's best few race through those,
//! with twice the nodes in each round, and the first to beat them most cheaply is proved in full. If another defence then
//! takes too long, it joins the toughest and the race goes on.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cursor::Cursor;
use super::step::Steps;
use crate::board::{Move, Point};
use crate::engine::{Engine, Limits, Request};
use crate::error::Error;
use crate::eval::Weights;
use crate::rules::{Board, Key};
use crate::solver::Oracle;

const ATTACKS: usize = 6;
const TOUGHEST: usize = 5;
/// For the engine to name the attacks, and each one's defences.
const ATTACK_NODES: u64 = 600_000;
const DEFENCE_NODES: u64 = 80_000;
/// What a defence may take in the first round.
const FIRST_ALLOWANCE: u64 = 100_000;
/// The leader's other defences may take this many times the round's allowance.
const GRACE: u64 = 16;
/// An attack with this many defences proved is what an earlier run was working on.
const BEGUN: usize = 24;

struct Runner {
    attack: Point,
    turn: Cursor,
    toughest: Vec<Move>,
    /// The allowance under which it has failed, if any.
    failed: u64,
}

pub struct Race<'a> {
    steps: &'a dyn Steps,
    stop: Option<Arc<AtomicBool>>,
    runners: Vec<Runner>,
    allowance: u64,
}

impl<'a> Race<'a> {
    pub fn new(
        cursor: &Cursor,
        steps: &'a dyn Steps,
        weights: &Weights,
        stop: Option<Arc<AtomicBool>>,
    ) -> Result<Race<'a>, Error> {
        let mut engine = Engine::new(weights.clone(), Limits::nodes(ATTACK_NODES).table_bytes(1));
        let mut best = |board: &Board, top: usize, nodes: u64| -> Vec<Point> {
            let mut seen = HashSet::new();
            let is_new = |point: &Point| {
                Cursor::new(board.clone()).after(*point).is_ok_and(|next| seen.insert(Key::of(&next.board).0))
            };
            let (only, stones) = (board.legal_points().filter(is_new).collect(), board.grid().stone_count());
            let request = Request { top, only, stop: stop.clone(), ..Request::new(Limits::nodes(nodes)) };
            let request = if stones == 0 { Request::new(request.limits) } else { request };
            engine.search(board, &request).candidates.iter().filter_map(|found| found.mv.point()).collect()
        };
        let (mut runners, mut most_begun) = (Vec::new(), BEGUN);
        for attack in best(&cursor.board, ATTACKS, ATTACK_NODES) {
            let turn = cursor.after(attack)?;
            let toughest = best(&turn.board, TOUGHEST, DEFENCE_NODES).into_iter().map(Move::from);
            let begun = turn.board.legal_points().filter(|&point| is_proved(steps, &turn, point.into())).count();
            runners.push(Runner {
                attack,
                toughest: [Move::Pass].into_iter().chain(toughest).collect(),
                turn,
                failed: 0,
            });
            if begun > most_begun {
                most_begun = begun;
                runners.rotate_right(1);
                runners[0].toughest.clear();
            }
        }
        Ok(Race { steps, stop, runners, allowance: FIRST_ALLOWANCE })
    }

    /// The attack to prove next, and the nodes that each of its defences may take. That stays under `most_nodes`.
    /// The prover alone is asked for no more than `most_direct`.
    pub fn leader(&mut self, oracle: &Oracle<'_>, most_nodes: u64, most_direct: u64) -> Option<(Point, u64)> {
        while self.allowance < most_nodes / GRACE && !self.stop.as_ref().is_some_and(|stop| stop.load(Relaxed)) {
            let (allowance, mut leader) = (self.allowance, None::<(u64, Point)>);
            for runner in self.runners.iter().filter(|runner| runner.failed < allowance) {
                let most = leader.map_or(u64::MAX, |(work, _)| work);
                let beat = |work: u64, &defence: &Move| {
                    if is_proved(self.steps, &runner.turn, defence) || GRACE * allowance > most_direct {
                        return Some(work);
                    }
                    let line = runner.turn.after(defence).ok()?.line;
                    Some(work + oracle.advise(&line, allowance.min(most - work))?.work).filter(|&work| work < most)
                };
                let work = runner.toughest.iter().try_fold(0, beat).filter(|&work| work < most);
                leader = work.map(|work| (work, runner.attack)).or(leader);
            }
            if let Some((_, attack)) = leader {
                return Some((attack, GRACE * allowance));
            }
            self.allowance *= 2;
        }
        None
    }

    pub fn set_back(&mut self, attack: Point, defence: Move) {
        for runner in self.runners.iter_mut().filter(|runner| runner.attack == attack) {
            runner.toughest.insert(0, defence);
            runner.failed = self.allowance;
        }
    }
}

fn is_proved(steps: &dyn Steps, turn: &Cursor, defence: Move) -> bool {
    let step = |next: Cursor| steps.step(&Key::of(&next.board).0).ok()?;
    turn.after(defence).ok().and_then(step).is_some_and(|step| step.attack.is_some())
}
