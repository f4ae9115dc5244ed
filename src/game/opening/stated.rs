//! Swaps and offers as other programs record them: beside the moves, and often only in part.

use super::table::Step;
use super::{Opening, OpeningRule, OpeningState};
use crate::board::{Move, Point, Size};
use crate::game::{Action, Choice, NodeId, Offers, Record};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stated {
    /// For each chance to swap in turn, whether it was taken.
    pub swaps: Vec<bool>,
    /// The offered fifth moves, with or without the one that was played.
    pub offers: Vec<Point>,
}

impl Stated {
    /// The decisions that this makes among `moves`, each with the number of moves before it. What the rule does not
    /// allow is left out.
    pub fn choices(&self, rule: OpeningRule, size: Size, moves: &[Move]) -> Vec<(usize, Choice)> {
        let fifth = moves.get(4).and_then(|mv| mv.point()).filter(|fifth| !self.offers.contains(fifth));
        let points: Vec<Point> = self.offers.iter().copied().chain(fifth).collect();
        let offers = Offers::new(&points).ok().filter(|_| !self.offers.is_empty());
        let whole = self.walk(rule, size, moves, offers);
        match whole.iter().any(|(_, choice)| matches!(choice, Choice::Offer(_))) {
            true => whole,
            // The number declared is known only from offers that hold.
            false => self.walk(rule, size, moves, None),
        }
    }

    fn walk(&self, rule: OpeningRule, size: Size, moves: &[Move], offers: Option<Offers>) -> Vec<(usize, Choice)> {
        let (mut state, mut swaps, mut choices) = (OpeningState::new(rule, size), self.swaps.iter(), Vec::new());
        while let [step, rest @ ..] = state.steps {
            let ply = state.stones().len();
            let fits = |choice: &Choice| state.following((*choice).into()).is_ok();
            let offer = offers.map(Choice::Offer).filter(|_| state.offers_due().is_some()).filter(fits);
            // Under Taraguchi, a fifth stone far from the centre shows that there were offers and no swap.
            let is_far = |mv: &Move| state.ready_for((*mv).into()).steps == [Step::Select];
            let choice = match step {
                Step::SwapOr(..) if offer.is_some() || moves.get(ply).is_some_and(is_far) => offer,
                Step::Swap(color) | Step::SwapOr(color, _) => {
                    swaps.next().map(|&swapped| Choice::of(if swapped { !*color } else { *color }))
                }
                Step::Declare(..) => offers.map(|offers| Choice::Declare(offers.len() as u32)).filter(fits),
                _ => offer,
            };
            choices.extend(choice.map(|choice| (ply, choice)));
            let action = choice.map(Action::Choice).or(moves.get(ply).copied().map(Action::Move));
            state = match action.map(|action| state.following(action)) {
                _ if choice.is_none() && matches!(step, Step::Declare(..) | Step::Swap(_)) => state.with_steps(rest),
                Some(Ok(state)) => state,
                _ => break,
            };
        }
        choices
    }
}

impl Record {
    /// Names the opening rule of a record that holds only moves so far, and puts the stated decisions among them.
    pub fn follow_opening(&mut self, rule: OpeningRule, stated: &Stated) {
        self.opening.get_or_insert(Opening::new(rule)).rule = rule;
        for (ply, choice) in stated.choices(rule, self.size, self.moves()) {
            self.insert_choice(ply, choice);
        }
    }

    /// Puts a decision into the main line, after move `ply` and any decisions already there.
    pub fn insert_choice(&mut self, ply: usize, choice: Choice) -> Option<NodeId> {
        self.tree.fork_at(ply).map(|node| self.tree.insert_choice(node, choice))
    }
}
