//! What a player can do on a turn, and how it is typed.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::board::{Color, Move, Point, narrow, parse_moves};
use crate::error::{Error, ErrorCode};

/// The fifth moves that Black proposes in a Renju opening. It reads as a slice of points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Offers {
    count: u8,
    points: [Point; Offers::MOST],
}

impl Offers {
    /// Yamaguchi's rule sets no limit. This one is past tournament practice, and any four stones leave room for it.
    pub(crate) const MOST: usize = 20;

    /// An offer of these points. Playing it is what checks them.
    ///
    /// # Errors
    /// If there are no points, or more than any rule asks for.
    pub fn new(points: &[Point]) -> Result<Offers, Error> {
        if !(1..=Offers::MOST).contains(&points.len()) {
            let (most, count) = (Offers::MOST, points.len());
            return Err(ErrorCode::OpeningRule.because(format!("an offer has 1 to {most} points, not {count}")));
        }
        let mut offers = Offers { count: points.len() as u8, points: [Point::new(0, 0); Offers::MOST] };
        offers.points[..points.len()].copy_from_slice(points);
        Ok(offers)
    }
}

impl Deref for Offers {
    type Target = [Point];

    fn deref(&self) -> &[Point] {
        &self.points[..usize::from(self.count)]
    }
}

impl fmt::Display for Offers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(Point::to_string).collect::<Vec<String>>().join(","))
    }
}

/// A decision that an opening rule asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Choice {
    /// The chooser takes, or keeps, the black stones.
    Black,
    /// The chooser takes, or keeps, the white stones.
    White,
    /// Adds two stones and hands the choice back.
    Extend,
    /// Names how many fifth moves will be offered.
    Declare(u32),
    /// Proposes fifth moves, of which the other player selects one by playing it.
    Offer(Offers),
}

impl Choice {
    pub(crate) fn of(color: Color) -> Choice {
        if color == Color::Black { Choice::Black } else { Choice::White }
    }

    /// The colour that the chooser takes.
    pub(crate) fn color(self) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self == Choice::of(color))
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Choice::Black => "black",
            Choice::White => "white",
            Choice::Extend => "extend",
            Choice::Declare(_) => "declare",
            Choice::Offer(_) => "offer",
        }
    }

    /// What the player does, as the end of a sentence.
    pub(crate) fn deed(self) -> String {
        match self {
            Choice::Declare(count) => format!("declares {count}"),
            Choice::Offer(offers) => format!("offers {}", offers.to_string().replace(',', ", ")),
            _ => format!("chooses {self}"),
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Choice::Declare(count) => f.pad(&format!("declare:{count}")),
            Choice::Offer(offers) => f.pad(&format!("offer:{offers}")),
            _ => f.pad(self.name()),
        }
    }
}

impl FromStr for Choice {
    type Err = Error;

    /// Reads `black`, `white`, `extend`, `declare:3` or `offer:g8,i9`.
    fn from_str(text: &str) -> Result<Choice, Error> {
        let mistyped = |form: &str| {
            let shown: String = text.chars().take(40).collect();
            ErrorCode::BadPoint.because(format!("{shown:?} is not understood; write {form}"))
        };
        let (name, value) = text.split_once(':').unwrap_or((text, ""));
        match (name.trim().to_ascii_lowercase().as_str(), value.trim()) {
            ("black", "") => Ok(Choice::Black),
            ("white", "") => Ok(Choice::White),
            ("extend", "") => Ok(Choice::Extend),
            ("declare", count) => count.parse().map(Choice::Declare).map_err(|_| mistyped("a number, as in declare:3")),
            ("offer", listed) => {
                let points: Option<Vec<Point>> = parse_moves(listed)?.into_iter().map(Move::point).collect();
                let points = points.filter(|points| !points.is_empty());
                Offers::new(&points.ok_or_else(|| mistyped("the points, as in offer:g8,i9"))?).map(Choice::Offer)
            }
            _ => Err(mistyped("black, white, extend, declare:3 or offer:g8,i9")),
        }
    }
}

/// Anything that a player can do on their turn. It is parsed and displayed as the command line writes it.
///
/// ```
/// use gomoku::{Action, Choice};
///
/// assert_eq!("declare:3".parse::<Action>()?, Action::Choice(Choice::Declare(3)));
/// assert_eq!("H8".parse::<Action>()?.to_string(), "h8");
/// # Ok::<(), gomoku::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Action {
    /// A stone or a pass.
    Move(Move),
    /// A decision of the opening rule.
    Choice(Choice),
    /// Loses the game. A record keeps this as its result, and not among its moves.
    Resign,
}

impl Action {
    /// Reads points, `pass`, `resign` and the decisions of an opening rule.
    pub(crate) fn parse_all(text: &str) -> Result<Vec<Action>, Error> {
        let text = narrow(text);
        let (mut actions, mut points, mut words) = (Vec::new(), String::new(), text.split_whitespace());
        while let Some(word) = words.next() {
            let name = word.split([':', ',']).next().unwrap_or(word).to_ascii_lowercase();
            if matches!(name.as_str(), "swap" | "stay") {
                let advice = "name the colour that the chooser takes or keeps: black or white";
                return Err(ErrorCode::BadPoint.because(format!("{name:?} is not understood; {advice}")));
            } else if !matches!(name.as_str(), "black" | "white" | "extend" | "declare" | "offer" | "resign") {
                points.extend([" ", word]);
                continue;
            }
            actions.extend(parse_moves(&std::mem::take(&mut points))?.into_iter().map(Action::Move));
            // People put a space after the colon, and after each comma of an offer.
            let mut word = word.to_owned();
            while word.ends_with(':') || (name == "offer" && word.ends_with(',')) {
                let Some(more) = words.next() else { break };
                word.push_str(more);
            }
            let word = word.trim_end_matches(',');
            actions.push(if word.eq_ignore_ascii_case("resign") {
                Action::Resign
            } else {
                Action::Choice(word.parse()?)
            });
        }
        actions.extend(parse_moves(&points)?.into_iter().map(Action::Move));
        Ok(actions)
    }

    /// The point on which this puts a stone.
    pub fn point(self) -> Option<Point> {
        if let Action::Move(mv) = self { mv.point() } else { None }
    }
}

impl FromStr for Action {
    type Err = Error;

    /// Reads one point, `pass`, `resign` or a [`Choice`].
    fn from_str(text: &str) -> Result<Action, Error> {
        match Action::parse_all(text)?[..] {
            [action] => Ok(action),
            ref all => Err(ErrorCode::BadPoint.because(format!("the text holds {} actions; give one", all.len()))),
        }
    }
}

impl From<Move> for Action {
    fn from(mv: Move) -> Action {
        Action::Move(mv)
    }
}

impl From<Point> for Action {
    fn from(point: Point) -> Action {
        Action::Move(point.into())
    }
}

impl From<Choice> for Action {
    fn from(choice: Choice) -> Action {
        Action::Choice(choice)
    }
}

impl Serialize for Action {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Action::Move(mv) => mv.fmt(f),
            Action::Choice(choice) => choice.fmt(f),
            Action::Resign => f.pad("resign"),
        }
    }
}
