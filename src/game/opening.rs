//! Opening rules: where the first stones may go, and who chooses a colour when.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize, Serializer};

use super::Object;
use crate::board::{ByColor, Color, Move, Size};
use crate::error::{Error, ErrorCode};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum OpeningRule {
    /// The first stone in the centre, and Black's second outside the central 5x5
    Pro,
    /// The same, but outside the central 7x7
    LongPro,
    /// The opener places three stones, and the other player picks a colour
    Swap,
    /// The same, or that player adds two stones and hands the choice back
    Swap2,
}

impl OpeningRule {
    pub fn swaps(self) -> bool {
        matches!(self, OpeningRule::Swap | OpeningRule::Swap2)
    }

    /// How far from the centre Black's second stone must be.
    fn least_distance(self) -> Option<i32> {
        match self {
            OpeningRule::Pro => Some(3),
            OpeningRule::LongPro => Some(4),
            OpeningRule::Swap | OpeningRule::Swap2 => None,
        }
    }

    pub fn check_size(self, size: Size) -> Result<(), Error> {
        match self.least_distance().map(|distance| 2 * distance as usize + 1) {
            Some(least) if size.side() < least => {
                Err(ErrorCode::OpeningRule
                    .because(format!("the {self} opening needs a board of {least}x{least} or more")))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            OpeningRule::Pro => "pro",
            OpeningRule::LongPro => "long-pro",
            OpeningRule::Swap => "swap",
            OpeningRule::Swap2 => "swap2",
        })
    }
}

/// A player, as distinct from a colour. The first seat opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seat {
    First,
    Second,
}

impl Seat {
    pub const BOTH: [Seat; 2] = [Seat::First, Seat::Second];

    pub fn number(self) -> u8 {
        self as u8 + 1
    }

    pub fn other(self) -> Seat {
        Seat::BOTH[1 - self as usize]
    }
}

impl Serialize for Seat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.number())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Choice {
    Black,
    White,
    /// Adds two stones and hands the choice back.
    Extend,
}

impl Choice {
    pub fn of(color: Color) -> Choice {
        if color == Color::Black { Choice::Black } else { Choice::White }
    }

    /// What the player does, as the end of a sentence.
    pub fn deed(self) -> String {
        format!("chooses {}", self.name())
    }

    pub fn name(self) -> &'static str {
        match self {
            Choice::Black => "black",
            Choice::White => "white",
            Choice::Extend => "extend",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chosen {
    /// The stones on the board when the choice was made.
    pub ply: usize,
    pub seat: Seat,
    pub choice: Choice,
    pub unknown: Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ActionKind {
    Place,
    Choose,
}

/// Who must do what, while colours are not yet settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Next {
    pub seat: Seat,
    pub action: ActionKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub rule: OpeningRule,
    pub seats: Option<[String; 2]>,
    pub choices: Vec<Chosen>,
}

fn broken(message: impl Into<String>) -> Error {
    ErrorCode::OpeningRule.because(message)
}

impl Opening {
    pub fn new(rule: OpeningRule) -> Opening {
        Opening { rule, seats: None, choices: Vec::new() }
    }

    /// How many stones the rule places or restricts.
    pub fn plies(&self) -> usize {
        if self.choices.first().is_some_and(|chosen| chosen.choice == Choice::Extend) { 5 } else { 3 }
    }

    pub fn next(&self, ply: usize) -> Option<Next> {
        let placer = match self.choices.last().map(|chosen| chosen.choice) {
            None if self.rule.swaps() => Seat::First,
            Some(Choice::Extend) => Seat::Second,
            _ => return None,
        };
        Some(match ply < self.plies() {
            true => Next { seat: placer, action: ActionKind::Place },
            false => Next { seat: placer.other(), action: ActionKind::Choose },
        })
    }

    pub fn may_extend(&self) -> bool {
        self.rule == OpeningRule::Swap2 && self.choices.is_empty()
    }

    /// The words that the chooser may say, for messages.
    pub fn options(&self) -> &'static str {
        if self.may_extend() { "black, white or extend" } else { "black or white" }
    }

    /// The seat that plays `color`, once that is settled.
    pub fn seat_of(&self, color: Color) -> Option<Seat> {
        match self.choices.last() {
            _ if !self.rule.swaps() => Some(Seat::BOTH[color as usize]),
            Some(last) if last.choice == Choice::of(color) => Some(last.seat),
            Some(last) if last.choice == Choice::of(!color) => Some(last.seat.other()),
            _ => None,
        }
    }

    pub fn seat_name(&self, seat: Seat) -> Option<&str> {
        self.seats.as_ref().map(|seats| seats[seat as usize].as_str()).filter(|name| !name.is_empty())
    }

    pub fn players(&self) -> ByColor<Option<String>> {
        ByColor::from_fn(|color| Some(self.seat_name(self.seat_of(color)?)?.to_owned()))
    }

    /// Whether the rule lets `turn` be the move after `ply` others.
    pub fn check(&self, size: Size, ply: usize, turn: Move) -> Result<(), Error> {
        let (rule, centre) = (self.rule, size.centre());
        match (self.next(ply), turn.point(), rule.least_distance()) {
            (Some(Next { seat, action: ActionKind::Choose }), ..) => {
                Err(broken(format!("under {rule}, player {} must now choose; say {}", seat.number(), self.options())))
            }
            (_, None, _) if ply < self.plies() => {
                Err(broken(format!("the {rule} opening allows no pass; place a stone")))
            }
            (_, Some(point), Some(_)) if ply == 0 && point != centre => {
                Err(broken(format!("under {rule}, the first stone goes in the centre; play {centre}")))
            }
            (_, Some(point), Some(least)) if ply == 2 && point.distance(centre) < least => Err(broken(format!(
                "under {rule}, Black's second stone goes outside the central {0}x{0}; play {least} or more points from {centre}",
                2 * least - 1
            ))),
            _ => Ok(()),
        }
    }

    pub fn choose(&mut self, ply: usize, choice: Choice) -> Result<(), Error> {
        match self.next(ply) {
            Some(Next { seat, action: ActionKind::Choose }) if choice != Choice::Extend || self.may_extend() => {
                self.choices.push(Chosen { ply, seat, choice, unknown: Object::default() });
                Ok(())
            }
            Some(Next { action: ActionKind::Choose, .. }) => {
                Err(broken("the opening cannot be extended now; say black or white"))
            }
            Some(Next { seat, .. }) => Err(broken(format!(
                "it is too early to choose; player {} places stones until there are {}",
                seat.number(),
                self.plies()
            ))),
            None => Err(broken("there is nothing to choose now; play a point")),
        }
    }
}
