//! A record's main line as its opening rule sees it: who did what, and who has which colour.

use super::{Action, ActionKind, Choice, Next, NodeId, OpeningState, Record, Seat};
use crate::board::{ByColor, Color};

/// One action of the main line that an opening rule directed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpeningTurn {
    pub node: NodeId,
    /// The moves before the action.
    pub ply: usize,
    pub seat: Seat,
    pub kind: ActionKind,
    pub action: Action,
    /// The state in which the player acted.
    pub before: OpeningState,
}

impl Record {
    pub(super) fn first_opening_state(&self) -> Option<OpeningState> {
        self.opening.as_ref().map(|opening| OpeningState::new(opening.rule, self.size))
    }

    /// Follows the main line for as long as the rule directs and allows it.
    fn follow_rule(&self, mut observe: impl FnMut(NodeId, Action, &OpeningState)) -> Option<OpeningState> {
        let mut state = self.first_opening_state()?;
        for (node, action) in self.tree.main_line().filter_map(|node| Some((node, self.tree.action(node)?))) {
            let Some(after) = state.following(action).ok().filter(|_| !state.is_over()) else { break };
            observe(node, action, &state);
            state = after;
        }
        Some(state)
    }

    /// The opening rule's state at the end of the main line.
    pub fn opening_state(&self) -> Option<OpeningState> {
        self.follow_rule(|_, _, _| {})
    }

    /// The stones and decisions of a swap opening, in order. The seats are a guess after a swap that the record omits.
    pub fn opening_turns(&self) -> Vec<OpeningTurn> {
        let mut turns = Vec::new();
        self.follow_rule(|node, action, state| {
            let before = state.ready_for(action);
            if let Some(Next { seat, action: due }) = before.next() {
                let kind = if matches!(action, Action::Choice(Choice::Offer(_))) { ActionKind::Offer } else { due };
                turns.push(OpeningTurn { node, ply: before.stones().len(), seat, kind, action, before });
            }
        });
        turns
    }

    /// What the opening rule asks for at the end of the main line.
    pub fn next(&self) -> Option<Next> {
        self.opening_state()?.next()
    }

    pub fn may_choose(&self, choice: Choice) -> bool {
        self.opening_state().is_some_and(|state| state.after(choice.into()).is_ok())
    }

    /// The seat that plays `color`, once an opening rule has settled that and if the record shows every swap.
    pub fn seat_of(&self, color: Color) -> Option<Seat> {
        let state = self.opening_state()?;
        (state.has_settled_colors() && !state.omits_swap()).then(|| state.holder(color))
    }

    /// The name in a seat, which a record may give by the colour that the player ended with.
    pub fn seat_name(&self, seat: Seat) -> Option<&str> {
        let by_color = || {
            let color = Color::BOTH.into_iter().find(|&color| self.seat_of(color) == Some(seat))?;
            self.players[color].as_deref()
        };
        self.opening.as_ref()?.seat_name(seat).or_else(by_color)
    }

    /// The seats' names by colour, if there are names and the colours are known.
    pub fn seated_players(&self) -> Option<ByColor<Option<String>>> {
        let opening = self.opening.as_ref().filter(|opening| opening.seats.is_some())?;
        let black = self.seat_of(Color::Black)?;
        let name = |seat: Seat| opening.seat_name(seat).map(str::to_owned);
        Some(ByColor { black: name(black), white: name(black.other()) })
    }
}
