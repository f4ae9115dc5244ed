//! The ways in which lists write their points, and the signs by which a list gives its own away.

use crate::board::{Direction, Move, Point, Size, narrow};
use crate::error::{Error, ErrorCode, Remedy};

/// How a list writes its points. Each example is the centre of 15x15, and then the point to its upper right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Notation {
    /// h8 i9
    Letters,
    /// H8 J9, without the letter I, as Go programs write
    NoI,
    /// 8,8 9,9, from the bottom left
    #[cfg_attr(feature = "cli", value(name = "from-1"))]
    From1,
    /// 7,7 8,6, from the top left, as the Gomocup protocol and most bots write
    #[cfg_attr(feature = "cli", value(name = "from-0"))]
    From0,
    /// 0,0, 1,-1, from the centre and downwards, as Gomocup's openings are written
    Offsets,
    /// 8899, a hexadecimal digit each for the column and the row
    Hex,
}

/// Where the games of a list end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum ListLayout {
    /// Each line is a game
    Games,
    /// A game runs on to a result or a blank line
    Wrapped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Letter,
    Pair,
    /// `(7,7)` or `[7,7]`.
    Bracketed,
    Hex,
}

/// A move before its notation is known: `mv` is what it would be with the letter I, or counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    pub mv: Move,
    pub spelling: Spelling,
}

impl Written {
    pub fn pair(x: i16, y: i16, spelling: Spelling) -> Written {
        Written { mv: Point::new(i32::from(x) - 1, i32::from(y) - 1).into(), spelling }
    }

    /// Reads two numbers with a comma between them.
    pub fn parse_pair(text: &str, spelling: Spelling) -> Option<Written> {
        let (x, y) = text.split_once(',')?;
        Some(Written::pair(x.trim().parse().ok()?, y.trim().parse().ok()?, spelling))
    }

    /// The move that was read from `text`.
    pub fn of(mv: Move, text: &str) -> Written {
        let is_pair = narrow(text).trim_start().starts_with(|letter: char| letter.is_ascii_digit());
        Written { mv, spelling: if is_pair { Spelling::Pair } else { Spelling::Letter } }
    }
}

/// Reads stones of two hexadecimal digits each.
pub fn hex_moves(text: &str) -> Option<Vec<Written>> {
    let digit = |letter: char| letter.to_digit(16).filter(|&digit| digit > 0).map(|digit| digit as i16);
    let digits: Vec<i16> = text.chars().map(digit).collect::<Option<_>>()?;
    let (pairs, odd) = digits.as_chunks();
    odd.is_empty().then(|| pairs.iter().map(|&[x, y]| Written::pair(x, y, Spelling::Hex)).collect())
}

impl Notation {
    fn reads(self, written: &Written) -> bool {
        written.mv != Move::Pass
            && match written.spelling {
                Spelling::Letter => matches!(self, Notation::Letters | Notation::NoI),
                Spelling::Pair | Spelling::Bracketed => self.is_pairs(),
                Spelling::Hex => self == Notation::Hex,
            }
    }

    pub(super) fn is_pairs(self) -> bool {
        matches!(self, Notation::From1 | Notation::From0 | Notation::Offsets)
    }

    /// `None` for the letter I where there is none.
    pub(super) fn apply(self, written: Written, size: Size) -> Option<Move> {
        let Some(point) = written.mv.point().filter(|_| self.reads(&written)) else { return Some(written.mv) };
        let ((x, y), centre) = ((point.column() + 1, point.row() + 1), size.to_top(size.centre()));
        Some(Move::Place(match self {
            Notation::NoI if point.column() == COLUMN_I => return None,
            Notation::NoI if point.column() > COLUMN_I => Point::new(point.column() - 1, point.row()),
            Notation::From0 => size.point_from_top(x, y),
            Notation::Offsets => size.point_from_top(centre.0 + x, centre.1 + y),
            _ => point,
        }))
    }

    /// The refusal of a game that may or may not be in this notation.
    fn ambiguity(self) -> Error {
        let (name, cause) = match self {
            Notation::Letters | Notation::NoI => ("no-i", "the game may skip the letter I, or only not use it"),
            Notation::From1 => ("from-1", "these numbers may count from 1 at the bottom left, or from the centre"),
            Notation::From0 => ("from-0", "these numbers may count from 0 at the top left, or in another way"),
            Notation::Offsets => ("offsets", "these numbers may be offsets from the centre, or columns and rows"),
            Notation::Hex => ("hex", "this may be moves in hexadecimal digits"),
        };
        ErrorCode::Unreadable.because(cause).suggest(Remedy::NameNotation(name))
    }
}

const COLUMN_I: i32 = 8;
/// A game of this many moves, with stones on both sides of a column, hardly ever leaves that column empty.
const LEAST_SPANNING: usize = 20;

/// Whether the last move makes five or more in a row, on a board without edges.
pub fn ends_in_five(moves: &[Move]) -> bool {
    let Some(last) = moves.last().and_then(|mv| mv.point()) else { return false };
    let is_own = |point: Point| moves.iter().rev().step_by(2).any(|&mv| mv == point.into());
    let reach =
        |direction: Direction, sign: i32| (1..5).take_while(|steps| is_own(last.step(direction, sign * steps))).count();
    Direction::ALL.into_iter().any(|direction| reach(direction, 1) + reach(direction, -1) >= 4)
}

/// Whether a game with no stone in column I suggests that its writer has no such column.
fn skips_i(as_written: &[Move], skipping: &[Move]) -> bool {
    let is_used = |column: i32| {
        as_written.iter().filter_map(|mv| mv.point()).filter(|point| point.column() == column).count() >= 3
    };
    let leaves_gap = as_written.len() >= LEAST_SPANNING && is_used(COLUMN_I - 1) && is_used(COLUMN_I + 1);
    !ends_in_five(as_written) && (leaves_gap || ends_in_five(skipping))
}

/// What is known of a list's notation, from the user and from its games so far.
#[derive(Debug, Default)]
pub struct Signs {
    pub given: Option<Notation>,
    /// In a list of openings, numbers are usually offsets.
    is_openings: bool,
    shown: Option<Notation>,
    /// Whether a game that showed nothing was read in the usual notation, so that a later one cannot choose another.
    has_assumed: bool,
    /// The notation that an earlier game was refused for.
    suspected: Option<Notation>,
}

impl Signs {
    pub fn new(given: Option<Notation>) -> Signs {
        Signs { given, ..Signs::default() }
    }

    pub fn of_openings(given: Option<Notation>) -> Signs {
        Signs { is_openings: true, ..Signs::new(given) }
    }

    /// The notation to expect of the next line.
    pub fn expected(&self) -> Option<Notation> {
        self.given.or(self.shown).or(self.is_openings.then_some(Notation::Offsets))
    }

    /// The moves of one game. `has_commas` is whether commas part them, as they do Gomocup's offsets.
    pub fn read(&mut self, game: &[Written], has_commas: bool, size: Size) -> Result<Vec<Move>, Error> {
        let notation = self.notation(game, has_commas, size)?;
        let moves: Option<Vec<Move>> = game.iter().map(|&written| notation.apply(written, size)).collect();
        moves.ok_or_else(|| {
            let cause = "the game uses the letter I, which the list's notation skips";
            ErrorCode::Unreadable.because(cause).suggest(Remedy::NameNotation("letters"))
        })
    }

    /// The usual notation, unless another shows its signs. That one is taken only if the usual one makes no sense.
    pub fn notation(&mut self, game: &[Written], has_commas: bool, size: Size) -> Result<Notation, Error> {
        use Notation::{From0, From1, Hex, Letters, NoI, Offsets};
        let is_used = |known: &Notation| game.iter().any(|written| known.reads(written));
        let (known, first) =
            (self.given.into_iter().chain(self.shown).find(is_used), game.iter().find(|first| first.mv != Move::Pass));
        let (None, Some(&first)) = (known, first) else { return Ok(known.unwrap_or(Letters)) };
        let is_on_board = |mv: &Move| mv.point().is_none_or(|point| size.contains(point));
        let reading = |notation: Notation| -> Option<Vec<Move>> {
            game.iter().map(|&written| notation.apply(written, size).filter(is_on_board)).collect()
        };
        let opens_in_centre = |notation: Notation| notation.apply(first, size) == Some(size.centre().into());
        let (usual, others): (Notation, &[Notation]) = match first.spelling {
            Spelling::Letter => (Letters, &[NoI]),
            Spelling::Hex if !opens_in_centre(Hex) => return Err(Hex.ambiguity()),
            Spelling::Hex => (Hex, &[]),
            _ if self.is_openings => (Offsets, &[From0, From1]),
            _ => (From1, &[Offsets, From0]),
        };
        let (as_written, is_bracketed): (Vec<Move>, _) =
            (game.iter().map(|written| written.mv).collect(), first.spelling == Spelling::Bracketed);
        let is_usual_opening = usual != Letters && opens_in_centre(usual);
        let is_usual_possible = is_usual_opening || reading(usual).is_some();
        let shows_signs = |&other: &Notation| match (other, reading(other)) {
            (_, None) => false,
            (NoI, Some(skipping)) => skips_i(&as_written, &skipping),
            (From0, _) => opens_in_centre(From0) || is_bracketed || (usual == From1 && !is_usual_possible),
            (Offsets, _) if reading(From0).is_none() => true,
            (Offsets, _) => !is_bracketed && (opens_in_centre(Offsets) || has_commas && !opens_in_centre(From0)),
            _ => opens_in_centre(other),
        };
        let is_proved = is_usual_opening || is_usual_possible && others.iter().all(|&other| reading(other).is_none());
        let suspected = self.suspected.filter(|suspected| others.contains(suspected) && !is_proved);
        match (&others.iter().copied().filter(shows_signs).collect::<Vec<Notation>>()[..], suspected) {
            (&[only], _) if !is_usual_possible && !self.has_assumed => Ok(*self.shown.insert(only)),
            (&[other, ..], _) | (_, Some(other)) => Err(self.suspected.insert(other).ambiguity()),
            _ if is_proved => Ok(*self.shown.insert(usual)),
            _ => {
                self.has_assumed = true;
                Ok(usual)
            }
        }
    }
}
