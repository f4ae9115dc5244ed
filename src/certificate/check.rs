//! Checks steps by the reference rules. A short win is found again, and handed to the verifier as a plain tree.
//!
//! Every attack adds a stone, so steps that are each in order make a proof. Only the answer to a pass is followed to its
//! ends on the spot, since its margins say which other defences it beats.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, PoisonError};

use super::cursor::Cursor;
use super::step::{Reply, Step, Steps};
use crate::board::{Move, spaced};
use crate::error::{Error, ErrorCode};
use crate::rules::{Board, Key};
use crate::solver::short_win;
use crate::verifier::{Defences, Margins, Passes, verify_part};

pub struct Checker<'a> {
    steps: &'a dyn Steps,
    margins: Mutex<HashMap<(Key, Passes), Margins>>,
}

fn gap(cursor: &Cursor, fault: impl std::fmt::Display) -> Error {
    let cursor =
        if cursor.line.is_empty() { "at the start".to_owned() } else { format!("after {}", spaced(&cursor.line)) };
    ErrorCode::WrongResult.because(format!("{cursor}, {fault}"))
}

fn stored(steps: &dyn Steps, key: &Key, cursor: &Cursor) -> Result<Step, Error> {
    steps.step(key)?.ok_or_else(|| gap(cursor, "the position is not stored"))
}

/// The defender's turn of a step.
fn after_attack(cursor: Cursor, step: &Step) -> Result<Cursor, Error> {
    let Some(attack) = step.attack else { return Ok(cursor) };
    cursor.after(attack).map_err(|_| gap(&cursor, format!("{} cannot be played", cursor.outward(attack.into()))))
}

impl<'a> Checker<'a> {
    pub fn new(steps: &'a dyn Steps) -> Checker<'a> {
        Checker { steps, margins: Mutex::default() }
    }

    /// Checks the step of the position that `line` leads to from `board`. Those that it refers to need only be there.
    pub fn check(&self, board: &Board, line: &[Move]) -> Result<(), Error> {
        let cursor = line.iter().try_fold(Cursor::new(board.clone()), |cursor, &mv| cursor.after(mv))?;
        let (key, cursor, _) = cursor.canonical();
        self.check_step(&stored(self.steps, &key, &cursor)?, cursor, Passes::NONE).map(drop)
    }

    fn check_step(&self, step: &Step, cursor: Cursor, passes: Passes) -> Result<Margins, Error> {
        let (before, attacker) = (cursor.board.clone(), cursor.board.to_move());
        let (turn, attacker) = (after_attack(cursor, step)?, if step.attack.is_some() { attacker } else { !attacker });
        let mut margins = match turn.board.outcome() {
            Some(outcome) if outcome.winner == Some(attacker) => Margins::default(),
            Some(outcome) => return Err(gap(&turn, format!("the attack has failed: {outcome}"))),
            None => self.check_replies(&turn, &step.replies, passes)?,
        };
        step.attack.into_iter().for_each(|attack| margins.add_attack(&before, attack, passes));
        Ok(margins)
    }

    fn check_replies(&self, turn: &Cursor, replies: &[Reply], passes: Passes) -> Result<Margins, Error> {
        let mut defences = Defences::new(&turn.board, passes);
        for &reply in replies {
            defences.answer(reply.mv, self.check_reply(turn, reply, passes)?);
        }
        match defences.open().first() {
            Some(&open) => Err(gap(turn, format!("the defence {} is not answered", turn.outward(open)))),
            None => Ok(defences.into_margins()),
        }
    }

    pub(super) fn check_reply(&self, turn: &Cursor, reply: Reply, passes: Passes) -> Result<Margins, Error> {
        let next = turn.after(reply.mv).map_err(|_| gap(turn, "a defence that is listed cannot be played"))?;
        let passes = passes.after(reply.mv);
        if let Some(outcome) = next.board.outcome() {
            return Err(gap(&next, format!("a defence that is listed ends the game: {outcome}")));
        }
        if reply.is_short {
            let tree = short_win(&next.board).ok_or_else(|| gap(&next, "no short win is found"))?;
            return verify_part(&tree, &next.board, passes).map_err(|_| gap(&next, "the short win does not hold"));
        }
        let (key, cursor, symmetry) = next.canonical();
        let memory = || self.margins.lock().unwrap_or_else(PoisonError::into_inner);
        let (name, size) = ((key, passes), cursor.board.size());
        if let Some(known) = memory().get(&name) {
            return Ok(known.before(size, symmetry));
        }
        let step = stored(self.steps, &name.0, &cursor)?;
        if step.attack.is_none() {
            return Err(gap(&cursor, "the attacker is stored as the loser"));
        } else if passes == Passes::NONE {
            return Ok(Margins::default());
        }
        let margins = self.check_step(&step, cursor, passes)?;
        Ok(memory().entry(name).or_insert(margins).before(size, symmetry))
    }
}

/// Visits each stored step of the proof of `board` once, with the line that leads to it. Where `visit` says so, or
/// a step is missing or cannot be played, the way ends there.
pub fn reachable(
    steps: &dyn Steps,
    board: &Board,
    mut visit: impl FnMut(&Key, &Step, &[Move]) -> bool,
) -> Result<(), Error> {
    let (mut seen, mut due) = (HashSet::new(), vec![Cursor::new(board.clone())]);
    while let Some(cursor) = due.pop() {
        let (key, cursor, _) = cursor.canonical();
        if seen.insert(key.clone())
            && let Some(step) = steps.step(&key)?
            && visit(&key, &step, &cursor.line)
            && let Ok(turn) = after_attack(cursor, &step)
        {
            due.extend(
                step.replies.iter().rev().filter(|reply| !reply.is_short).flat_map(|reply| turn.after(reply.mv)),
            );
        }
    }
    Ok(())
}
