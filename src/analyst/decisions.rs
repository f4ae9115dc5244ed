//! What an opening rule's decisions are worth to whoever makes them.
//!
//! A search of free play would misjudge them. Stones laid before a swap should be level, since the other player takes
//! the better colour. White keeps the worst of n offers, so Black gets its n-th best distinct move and not its best.

use std::cmp::Reverse;

use super::effort::Effort;
use super::knowledge::Analyst;
use super::tree::NodeId;
use super::value::{Rating, Value};
use crate::board::{Color, Point};
use crate::game::{Action, ActionKind, Choice, Offers, OpeningState};

/// The stones on the board when fifth moves are offered.
pub const BEFORE_OFFERS: usize = 4;
/// How many of White's best fourth moves are tried against the offers.
const FOURTHS: usize = 3;
/// How many points for a stone before a swap get a search, at least.
const SHORTLIST: usize = 12;

/// The value of the worse colour, to whoever is left with it.
fn worse_side(value: Value) -> Value {
    value.min(-value)
}

impl Analyst {
    /// The best `top` of the decisions that are due, the best first. If `only` is not empty, stones go on its points.
    pub fn decisions(
        &mut self,
        node: NodeId,
        state: &OpeningState,
        only: &[Point],
        top: usize,
        effort: Effort,
    ) -> Vec<Rating<Action>> {
        let (actions, share): (Vec<Action>, Effort) = match state.next().map(|next| next.action) {
            Some(ActionKind::Place | ActionKind::Select) | None => {
                let points = if only.is_empty() { self.shortlist(node, state, top) } else { only.to_vec() };
                (points.iter().copied().map(Action::from).collect(), effort * 2.0 / points.len())
            }
            Some(_) => (self.choices(node, state, top, effort).into_iter().map(Action::from).collect(), effort),
        };
        let mut rated: Vec<Rating<Action>> = actions.into_iter().map(|mv| self.weigh(node, state, mv, share)).collect();
        rated.sort_by_key(|rating| Reverse(rating.value));
        rated.truncate(top);
        rated
    }

    /// The points worth a search for the stone that is due.
    fn shortlist(&mut self, node: NodeId, state: &OpeningState, top: usize) -> Vec<Point> {
        let board = &self.tree[node].board;
        let mut points: Vec<Point> = board.legal_points().filter(|&point| state.allows(point)).collect();
        points.sort_by_key(|point| point.distance(board.size().centre()));
        if !state.offers().is_empty() {
            return points;
        }
        // A stone that the offers will level should be a sound one, and any other should be level itself.
        let is_levelled = state.offers_ahead().is_some() || state.swaps_left() > 1 || state.stones_due() > 1;
        let scores = self.engines[0].shallow_scores(board, &points).into_iter();
        let mut ranked: Vec<(i32, Point)> =
            scores.map(|score| if is_levelled { -score.units() } else { score.units().abs() }).zip(points).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().take(top.max(SHORTLIST)).map(|(_, point)| point).collect()
    }

    /// The colours, the counts and the best offers. Between equals, the first is better.
    fn choices(&mut self, node: NodeId, state: &OpeningState, top: usize, effort: Effort) -> Vec<Choice> {
        let mut choices = state.choices();
        choices.retain(|choice| !matches!(choice, Choice::Offer(_)));
        choices.sort_by_key(|choice| choice.color() != state.later_chooser().or(choice.color()));
        choices.extend(self.best_offers(node, state, if choices.is_empty() { top } else { 1 }, effort));
        choices
    }

    /// The best `top` offers, if one may be made. They differ in their weakest move.
    pub fn best_offers(&mut self, node: NodeId, state: &OpeningState, top: usize, effort: Effort) -> Vec<Choice> {
        let Some(count) = state.offers_due() else { return Vec::new() };
        let fifths = self.fifths(node, state, top.saturating_add(count - 1), effort);
        let points: Vec<Point> = fifths.into_iter().map(|(point, _)| point).collect();
        let (firm, last) = points.split_at((count - 1).min(points.len()));
        last.iter().flat_map(|&last| Offers::new(&[firm, &[last]].concat())).map(Choice::Offer).collect()
    }

    /// What a legal action is worth, if the other player answers it best. An offer's line is its weakest move.
    pub fn weigh(&mut self, node: NodeId, state: &OpeningState, mv: Action, effort: Effort) -> Rating<Action> {
        let (value, line) = match mv {
            Action::Choice(Choice::Offer(offers)) => {
                let values = offers.iter().map(|&point| (self.fifth(node, point, effort / offers.len()), vec![point]));
                values.min().unwrap_or((Value::LEVEL, Vec::new()))
            }
            Action::Choice(Choice::Declare(count)) => {
                let most = state.offers_ahead().map_or(1, |counts| *counts.end());
                (worse_side(self.offer_values(node, state, most, effort)[count as usize - 1]), Vec::new())
            }
            Action::Choice(choice) => {
                let value = choice.color().map_or(Value::LEVEL, |color| {
                    let blacks = self.blacks_value(node, state, effort);
                    if color == Color::Black { blacks } else { -blacks }
                });
                (value, Vec::new())
            }
            _ => (self.weigh_stone(node, state, mv, effort), Vec::from_iter(mv.point())),
        };
        Rating { mv, value, line }
    }

    fn weigh_stone(&mut self, node: NodeId, state: &OpeningState, stone: Action, effort: Effort) -> Value {
        let (Some(point), Some(now), Ok(then)) = (stone.point(), state.next(), state.following(stone)) else {
            return Value::LEVEL;
        };
        let child = self.after(node, point);
        match then.next() {
            None => -self.fifth(node, point, effort),
            // The stones still to come can level any first one.
            Some(next) if next.action == ActionKind::Place => Value::LEVEL,
            Some(next) => {
                let best = self.decisions(child, &then, &[], 1, effort).first().map_or(Value::LEVEL, |best| best.value);
                if next.seat == now.seat { best } else { -best }
            }
        }
    }

    /// What Black's seat is worth while a swap is due.
    fn blacks_value(&mut self, node: NodeId, state: &OpeningState, effort: Effort) -> Value {
        let offers = state.offers_ahead().map(|counts| *counts.end()).or(state.optional_offers());
        let values = match offers {
            _ if state.stones().len() < BEFORE_OFFERS - 1 && state.later_chooser().is_some() => return Value::LEVEL,
            Some(most) => self.offer_values(node, state, most, effort),
            None => {
                self.deepen(node, effort);
                vec![self.value_for(Color::Black, node)]
            }
        };
        let (highest, lowest) = (values[0], values[values.len() - 1]);
        // Whoever swaps last gains what the other cannot level. A stone can always be made worse.
        let beyond_level = match () {
            () if highest < Value::LEVEL => -highest,
            () if offers.is_some() => lowest.max(Value::LEVEL),
            () => Value::LEVEL,
        };
        match state.later_chooser() {
            Some(Color::Black) => beyond_level,
            Some(Color::White) => -beyond_level,
            None => lowest,
        }
    }

    /// Black's values with 1 to `count` offers, after three stones or four.
    fn offer_values(&mut self, node: NodeId, state: &OpeningState, count: usize, effort: Effort) -> Vec<Value> {
        let mut values = vec![Value::Win(0); count];
        if state.stones().len() == BEFORE_OFFERS {
            let fifths = self.fifths(node, state, count, effort);
            // An offer that cannot be filled with sound moves is lost.
            let value = |rank: usize| fifths.get(rank).map_or(Value::Loss(0).unproven(), |&(_, value)| value);
            return (0..count).map(value).collect();
        }
        for (fourth, _) in self.fifths(node, state, FOURTHS, effort / 4) {
            let Ok(then) = state.following(fourth.into()) else { continue };
            let child = self.after(node, fourth);
            for (worst, value) in values.iter_mut().zip(self.offer_values(child, &then, count, effort / 4)) {
                *worst = value.min(*worst);
            }
        }
        values
    }

    /// The mover's value after a stone.
    fn fifth(&mut self, node: NodeId, point: Point, effort: Effort) -> Value {
        let child = self.after(node, point);
        if self.tree[child].value.is_none() {
            self.deepen(child, effort);
        }
        self.value(child).one_ply_earlier()
    }

    /// The mover's best `count` moves that are not alike, the best first.
    fn fifths(&mut self, node: NodeId, state: &OpeningState, count: usize, effort: Effort) -> Vec<(Point, Value)> {
        let board = self.board(node);
        let mut others: Vec<Point> = board.legal_points().collect();
        others.sort_by_key(|point| point.distance(board.size().centre()));
        // A move that has a value stands for those that are alike to it.
        let points = state.distinct(self.tree.valued_branches(node).filter_map(|(mv, _)| mv.point()).chain(others));
        if !self.fifths.iter().any(|&(known, ranked)| known == node && ranked >= count) {
            self.fifths.push((node, count));
            self.search(node, &points, count, effort / 2);
            for point in self.leaders(node, &points, count).into_iter().filter_map(|(mv, _)| mv.point()) {
                self.fifth(node, point, effort / count);
            }
        }
        self.leaders(node, &points, count).into_iter().filter_map(|(mv, value)| Some((mv.point()?, value))).collect()
    }
}
