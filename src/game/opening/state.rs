//! How far a game has come through its opening rule: which actions are legal now, and whose they are.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use super::OpeningRule;
use super::alike::pattern;
use super::table::{Area, Step, steps};
use crate::board::{Color, Point, Size};
use crate::game::{Choice, Offers};

/// No rule places more stones than this.
const MOST_STONES: usize = 5;

/// A player, as distinct from a colour. The first seat opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    /// The opener, who has Black unless the players swap.
    First,
    /// The other player.
    Second,
}

impl Seat {
    pub(crate) const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    pub(crate) fn number(self) -> u8 {
        self as u8 + 1
    }

    pub(crate) fn other(self) -> Seat {
        Seat::BOTH[1 - self as usize]
    }
}

/// The opening rule of one game. Its decisions are nodes of the game's tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub rule: OpeningRule,
    /// The players' names, the opener's first.
    pub seats: Option<[String; 2]>,
}

impl Opening {
    pub fn new(rule: OpeningRule) -> Opening {
        Opening { rule, seats: None }
    }

    pub fn seat_name(&self, seat: Seat) -> Option<&str> {
        self.seats.as_ref().map(|seats| seats[seat as usize].as_str()).filter(|name| !name.is_empty())
    }
}

impl Serialize for Seat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.number())
    }
}

/// What an opening rule asks of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ActionKind {
    /// One or more stones.
    Place,
    /// A colour, or the other way on that some rules allow.
    Choose,
    /// The number of fifth moves.
    Declare,
    /// The fifth moves.
    Offer,
    /// One of the offers, by playing it.
    Select,
}

/// Who must do what, while an opening rule directs play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Next {
    pub seat: Seat,
    pub action: ActionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpeningState {
    pub(super) rule: OpeningRule,
    pub(super) size: Size,
    /// The steps still to take.
    pub(super) steps: &'static [Step],
    pub(super) black: Seat,
    pub(super) stones: [Point; MOST_STONES],
    pub(super) stone_count: usize,
    pub(super) declared: Option<u32>,
    pub(super) offers: Option<Offers>,
    pub(super) omits_swap: bool,
}

impl OpeningState {
    pub fn new(rule: OpeningRule, size: Size) -> OpeningState {
        let (steps, black, stones) = (steps(rule), Seat::First, [size.centre(); MOST_STONES]);
        let (declared, offers) = (None, None);
        OpeningState { rule, size, steps, black, stones, stone_count: 0, declared, offers, omits_swap: false }
    }

    pub fn is_over(&self) -> bool {
        self.steps.is_empty()
    }

    /// `None` once the opening is over, and under rules that only restrict where the colours play.
    pub fn next(&self) -> Option<Next> {
        let step = self.steps.first().filter(|_| self.rule.swaps())?;
        let action = match step {
            Step::Place(..) => ActionKind::Place,
            Step::Swap(_) | Step::SwapOr(..) | Step::Extend => ActionKind::Choose,
            Step::Declare(..) => ActionKind::Declare,
            Step::Offer(_) => ActionKind::Offer,
            Step::Select => ActionKind::Select,
        };
        Some(Next { seat: self.holder(step.player()), action })
    }

    /// The seat that holds `color` for now.
    pub fn holder(&self, color: Color) -> Seat {
        if color == Color::Black { self.black } else { self.black.other() }
    }

    /// Whether no swap is still to come.
    pub fn has_settled_colors(&self) -> bool {
        self.swaps_left() == 0
    }

    pub fn swaps_left(&self) -> usize {
        self.steps.iter().filter(|step| step.is_swap()).count()
    }

    /// The colour whose holder has the swap after the one that is due, if there is another.
    pub fn later_chooser(&self) -> Option<Color> {
        self.steps.iter().filter(|step| step.is_swap()).nth(1).map(|step| step.player())
    }

    /// Whether the record left a swap out, so that the seats are a guess.
    pub fn omits_swap(&self) -> bool {
        self.omits_swap
    }

    /// The stones placed under the rule so far.
    pub fn stones(&self) -> &[Point] {
        &self.stones[..self.stone_count]
    }

    /// How many stones the rule places or restricts, the way that this game has taken.
    pub fn plies(&self) -> usize {
        self.stone_count + self.steps.iter().filter(|step| step.is_stone()).count()
    }

    /// How many stones the player on turn places before anything else happens.
    pub fn stones_due(&self) -> usize {
        let player = self.steps.first().map(|step| step.player());
        self.steps.iter().take_while(|step| matches!(step, Step::Place(color, _) if Some(*color) == player)).count()
    }

    pub fn declared(&self) -> Option<u32> {
        self.declared
    }

    /// The fifth moves that were offered, also after one is selected.
    pub fn offers(&self) -> &[Point] {
        self.offers.as_deref().unwrap_or_default()
    }

    /// How many points an offer must have, if one may be made now.
    pub fn offers_due(&self) -> Option<usize> {
        match self.steps {
            [Step::Offer(count) | Step::SwapOr(_, [Step::Offer(count), ..]), ..] => {
                Some(count.or(self.declared).unwrap_or(1) as usize)
            }
            _ => None,
        }
    }

    /// The numbers of fifth moves that Black may yet have to offer, if it must offer any.
    pub fn offers_ahead(&self) -> Option<RangeInclusive<usize>> {
        self.steps.iter().find_map(|step| match *step {
            Step::Declare(_, most) => Some(1..=most as usize),
            Step::Offer(count) => Some(count.or(self.declared).unwrap_or(1) as usize).map(|count| count..=count),
            _ => None,
        })
    }

    /// The number of fifth moves that Black may yet choose to offer in place of a swap.
    pub fn optional_offers(&self) -> Option<usize> {
        self.steps.iter().find_map(|step| match *step {
            Step::SwapOr(_, &[Step::Offer(count), ..]) => count.map(|count| count as usize),
            _ => None,
        })
    }

    /// Whether the rule keeps the next stone from some empty points.
    pub fn restricts_points(&self) -> bool {
        !matches!(self.steps, [] | [Step::Place(_, Area::Anywhere), ..])
    }

    /// Whether the rule lets the next action be a stone on `point`, which is taken to be empty.
    pub fn allows(&self, point: Point) -> bool {
        match self.steps.first() {
            None => true,
            Some(Step::Place(_, area)) => area.contains(self.size, point),
            Some(Step::Select) => self.offers.is_none_or(|offers| offers.contains(&point)),
            Some(_) => false,
        }
    }

    /// Those of `points` that are empty and not alike to an earlier one as the next stone.
    pub fn distinct(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let mut seen = HashSet::new();
        let empty = points.into_iter().filter(|point| !self.stones().contains(point));
        empty.filter(|&point| seen.insert(pattern(self.size, self.stones(), point, true))).collect()
    }

    /// The decisions that are legal now. Sets of offers are too many to list, so there is one for each distinct
    /// point, filled up with the points that follow it outwards from the centre.
    pub fn choices(&self) -> Vec<Choice> {
        let mut choices = match self.steps.first() {
            Some(Step::SwapOr(_, [Step::Extend, ..])) => vec![Choice::Black, Choice::White, Choice::Extend],
            Some(Step::Swap(_) | Step::SwapOr(..)) => vec![Choice::Black, Choice::White],
            Some(&Step::Declare(_, most)) => (1..=most).map(Choice::Declare).collect(),
            _ => Vec::new(),
        };
        if let Some(count) = self.offers_due() {
            let mut points: Vec<Point> = self.size.points().collect();
            points.sort_by_key(|point| point.distance(self.size.centre()));
            if count > 1 {
                points = self.distinct(points);
                points.extend_from_within(..count - 1);
            }
            let sets = points.windows(count).filter(|set| !self.stones().contains(&set[0]));
            choices.extend(sets.flat_map(Offers::new).map(Choice::Offer));
        }
        choices
    }
}
