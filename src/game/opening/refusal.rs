//! Why an opening rule refuses an action, and what it wants instead.

use super::table::{Area, Step, steps};
use super::{Likeness, OpeningState, likeness};
use crate::board::{Move, Point};
use crate::error::{Error, ErrorCode};
use crate::game::{Action, Choice};

impl OpeningState {
    /// What the player on turn may say, for messages; empty unless a decision or a selection is due.
    pub fn options(&self) -> String {
        let points =
            |count: usize| format!("offer:A{}", [",B", ",B,…"].get(count.min(3).wrapping_sub(2)).unwrap_or(&""));
        match (self.steps.first(), self.offers_due()) {
            (Some(Step::SwapOr(..)), Some(count)) => format!("black, white, or {} with {count} points", points(count)),
            (_, Some(count)) if count > 2 => format!("{} with {count} points", points(count)),
            (_, Some(count)) => points(count),
            (Some(Step::SwapOr(..)), _) => "black, white or extend".to_owned(),
            (Some(Step::Swap(_)), _) => "black or white".to_owned(),
            (Some(Step::Declare(_, most)), _) => format!("declare:1 to declare:{most}"),
            (Some(Step::Select), _) => self.offers().iter().map(Point::to_string).collect::<Vec<String>>().join(", "),
            _ => String::new(),
        }
    }

    /// Where the next stone must go, for messages.
    pub fn area(&self) -> Option<String> {
        let Some(&Step::Place(_, area)) = self.steps.first() else { return None };
        let centre = self.size.centre();
        let corner = |reach: i32| Point::new(centre.column() + reach, centre.row() + reach);
        let square = |side: i32| format!("the central {side}x{side} ({} to {})", corner(-side / 2), corner(side / 2));
        match area {
            Area::Anywhere => None,
            Area::Inside(1) => Some(format!("in the centre ({centre})")),
            Area::Inside(side) => Some(format!("in {}", square(side))),
            Area::Outside(side) => Some(format!("outside {}", square(side))),
        }
    }

    pub(super) fn refusal(&self, action: Action) -> Error {
        let Some(&step) = self.steps.first() else {
            return ErrorCode::OpeningRule.because("there is nothing to choose now; play a point");
        };
        let (player, stone, options) = (self.holder(step.player()).number(), self.stones().len() + 1, self.options());
        let area = self.area().unwrap_or_else(|| "anywhere".to_owned());
        self.broken(match (step, action) {
            (Step::Place(..), Action::Move(Move::Pass)) => format!("there is no pass yet; place stone {stone} {area}"),
            (Step::Place(..), Action::Move(point)) => format!("stone {stone} cannot go on {point}; place it {area}"),
            (Step::Place(..), _) => format!("there is nothing to decide now; player {player} places stone {stone}"),
            (Step::Select, _) => format!("player {player} must now select a fifth move; play one of {options}"),
            (Step::Declare(..), Action::Choice(Choice::Declare(count))) => {
                format!("{count} offers cannot be declared; say {options}")
            }
            (Step::Declare(..), _) => format!("player {player} must now declare the number of offers; say {options}"),
            (Step::Offer(_), _) => format!("player {player} must now offer fifth moves; say {options}"),
            _ => format!("player {player} must now choose; say {options}"),
        })
    }

    /// `count` is `None` if the record left the declaration out.
    pub(super) fn check_offers(&self, offers: &[Point], count: Option<u32>, tolerated: Likeness) -> Result<(), Error> {
        let limit = |step: &Step| if let Step::Declare(_, most) = *step { Some(most) } else { None };
        let (given, most) = (offers.len() as u32, steps(self.rule).iter().find_map(limit));
        match (count, most) {
            (Some(count), _) if count != given => {
                return Err(
                    self.broken(format!("the number of offers is {count}, not {given}; say {}", self.options()))
                );
            }
            (None, Some(most)) if given > most => {
                return Err(self.broken(format!("at most {most} fifth moves are offered, not {given}; leave some out")));
            }
            _ => {}
        }
        if let Some(point) = offers.iter().find(|&point| !self.size.contains(*point) || self.stones().contains(point)) {
            return Err(self.broken(format!("{point} is not an empty point of the board; offer another")));
        }
        self.alike_offers(offers, tolerated).map_or(Ok(()), Err)
    }

    /// The first two of `offers` that are more alike than is `tolerated`.
    pub fn alike_offers(&self, offers: &[Point], tolerated: Likeness) -> Option<Error> {
        let mut pairs =
            offers.iter().enumerate().flat_map(|(index, &later)| offers[..index].iter().map(move |&one| (one, later)));
        let (one, other) = pairs.find(|&(one, other)| likeness(self.size, self.stones(), one, other) > tolerated)?;
        Some(self.broken(match one == other {
            true => format!("{one} is offered twice; offer different points"),
            false => format!("the offers {one} and {other} make the same pattern of five stones; replace one of them"),
        }))
    }

    fn broken(&self, message: String) -> Error {
        ErrorCode::OpeningRule.because(format!("under {}, {message}", self.rule))
    }
}
