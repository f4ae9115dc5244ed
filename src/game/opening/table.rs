//! The steps of each opening rule. A colour here means the player who holds it at that moment; the opener starts
//! with Black.

use self::Area::{Anywhere, Inside, Outside};
use self::Step::{Declare, Extend, Offer, Place, Select, Swap, SwapOr};
use super::OpeningRule;
use crate::board::Color::{self, Black, White};
use crate::board::{Point, Size};
use crate::game::Offers;

/// Where a stone may go. A number is the side of a square round the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Area {
    Anywhere,
    Inside(i32),
    Outside(i32),
}

impl Area {
    pub(super) fn contains(self, size: Size, point: Point) -> bool {
        let distance = point.distance(size.centre());
        match self {
            Anywhere => true,
            Inside(side) => distance <= side / 2,
            Outside(side) => distance > side / 2,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// The player lays the next stone, whatever its colour.
    Place(Color, Area),
    /// The player takes either colour.
    Swap(Color),
    /// The same, or the player takes the first of these steps, which then replace the rest.
    SwapOr(Color, &'static [Step]),
    Extend,
    /// The player names the number of offers, up to a limit.
    Declare(Color, u32),
    /// Black offers this many fifth moves, or as many as were declared.
    Offer(Option<u32>),
    /// White plays one of them.
    Select,
}

impl Step {
    pub(super) fn player(self) -> Color {
        match self {
            Place(color, _) | Swap(color) | SwapOr(color, _) | Declare(color, _) => color,
            Offer(_) => Black,
            Extend | Select => White,
        }
    }

    pub(super) fn is_swap(self) -> bool {
        matches!(self, Swap(_) | SwapOr(..))
    }

    pub(super) fn is_stone(self) -> bool {
        matches!(self, Place(..) | Select)
    }
}

impl OpeningRule {
    /// Whether the players may change colours.
    pub(crate) fn swaps(self) -> bool {
        steps(self).iter().any(|step| step.is_swap())
    }
}

#[rustfmt::skip]
pub(super) const fn steps(rule: OpeningRule) -> &'static [Step] {
    match rule {
        OpeningRule::Pro => &[Place(Black, Inside(1)), Place(White, Anywhere), Place(Black, Outside(5))],
        OpeningRule::LongPro => &[Place(Black, Inside(1)), Place(White, Anywhere), Place(Black, Outside(7))],
        OpeningRule::Swap1 => &[Place(Black, Anywhere), Swap(White)],
        OpeningRule::Swap => &[Place(Black, Anywhere), Place(Black, Anywhere), Place(Black, Anywhere), Swap(White)],
        OpeningRule::Swap2 => &[
            Place(Black, Anywhere), Place(Black, Anywhere), Place(Black, Anywhere),
            SwapOr(White, &[Extend, Place(White, Anywhere), Place(White, Anywhere), Swap(Black)]),
        ],
        OpeningRule::Rif => &[
            Place(Black, Inside(1)), Place(Black, Inside(3)), Place(Black, Inside(5)), Swap(White),
            Place(White, Anywhere),
            Offer(Some(2)), Select,
        ],
        OpeningRule::Yamaguchi => &[
            Place(Black, Inside(1)), Place(Black, Inside(3)), Place(Black, Inside(5)),
            Declare(Black, Offers::MOST as u32), Swap(White),
            Place(White, Anywhere),
            Offer(None), Select,
        ],
        OpeningRule::Soosyrv8 => &[
            Place(Black, Inside(1)), Place(Black, Inside(3)), Place(Black, Inside(5)), Swap(White),
            Place(White, Anywhere), Declare(White, 8), Swap(Black),
            Offer(None), Select,
        ],
        OpeningRule::Tarannikov => &[
            Place(Black, Inside(1)), Swap(White),
            Place(White, Inside(3)), Swap(Black),
            Place(Black, Inside(5)), Swap(White),
            Place(White, Inside(7)), Swap(Black),
            Place(Black, Inside(9)), Swap(White),
        ],
        OpeningRule::Taraguchi10 => &[
            Place(Black, Inside(1)), Swap(White),
            Place(White, Inside(3)), Swap(Black),
            Place(Black, Inside(5)), Swap(White),
            Place(White, Inside(7)), SwapOr(Black, &[Offer(Some(10)), Select]),
            Place(Black, Inside(9)), Swap(White),
        ],
    }
}
