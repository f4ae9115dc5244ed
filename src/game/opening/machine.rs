//! The machine that follows every opening rule's table, one action at a time.

use super::table::Step;
use super::{Likeness, OpeningState};
use crate::board::Move;
use crate::error::Error;
use crate::game::{Action, Choice};

impl OpeningState {
    /// The state after a player's action. Whether a stone's point is empty is for the board to say.
    pub fn after(self, action: Action) -> Result<OpeningState, Error> {
        self.step(action, Likeness::Distinct)
    }

    /// The state after a record's action. A record is held only to what it shows: decisions may be left out, and
    /// offers may be alike in the way that not every program tests for.
    pub fn following(self, action: Action) -> Result<OpeningState, Error> {
        self.ready_for(action).step(action, Likeness::Shifted)
    }

    /// Passes over the decisions that a record leaves out before `action`.
    pub fn ready_for(mut self, action: Action) -> OpeningState {
        while let [step, rest @ ..] = self.steps {
            if step.is_stone() || is_answer(*step, action) {
                break;
            }
            let usual = OpeningState { steps: rest, omits_swap: self.omits_swap || step.is_swap(), ..self };
            self = match step {
                Step::SwapOr(_, other) if action.point().is_some_and(|point| !usual.allows(point)) => {
                    self.with_steps(other)
                }
                _ => usual,
            };
        }
        self
    }

    pub(super) fn with_steps(self, steps: &'static [Step]) -> OpeningState {
        OpeningState { steps, ..self }
    }

    fn step(mut self, action: Action, tolerated: Likeness) -> Result<OpeningState, Error> {
        let [step, rest @ ..] = self.steps else {
            return if matches!(action, Action::Choice(_)) { Err(self.refusal(action)) } else { Ok(self) };
        };
        match (*step, action) {
            _ if !is_answer(*step, action) => return Err(self.refusal(action)),
            (_, Action::Move(Move::Place(point))) if self.allows(point) => {
                self.stones[self.stone_count] = point;
                self.stone_count += 1;
            }
            (_, Action::Choice(choice @ (Choice::Black | Choice::White))) => {
                let chooser = self.holder(step.player());
                self.black = if choice == Choice::Black { chooser } else { chooser.other() };
            }
            (Step::SwapOr(_, other), _) => return self.with_steps(other).step(action, tolerated),
            (Step::Extend, _) => {}
            (Step::Declare(_, most), Action::Choice(Choice::Declare(count))) if (1..=most).contains(&count) => {
                self.declared = Some(count)
            }
            (Step::Offer(count), Action::Choice(Choice::Offer(offers))) => {
                self.check_offers(&offers, count.or(self.declared), tolerated)?;
                self.offers = Some(offers);
            }
            _ => return Err(self.refusal(action)),
        }
        Ok(self.with_steps(rest))
    }
}

/// Whether `action` is of the kind that `step` asks for.
fn is_answer(step: Step, action: Action) -> bool {
    match (step, action) {
        (Step::Place(..) | Step::Select, Action::Move(_))
        | (Step::Swap(_) | Step::SwapOr(..), Action::Choice(Choice::Black | Choice::White))
        | (Step::Extend, Action::Choice(Choice::Extend))
        | (Step::Declare(..), Action::Choice(Choice::Declare(_)))
        | (Step::Offer(_), Action::Choice(Choice::Offer(_))) => true,
        (Step::SwapOr(_, [other, ..]), _) => is_answer(*other, action),
        _ => false,
    }
}
