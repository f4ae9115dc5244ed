//! The rules, and what each calls a five.

use std::str::FromStr;

use crate::board::Color;
use crate::named::named;

named! {
    /// What wins a game.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Rule {
        /// Five or more in a row.
        #[default]
        Freestyle = "freestyle",
        /// Exactly five.
        Standard = "standard",
        /// Black needs exactly five and may not make an overline, a double-four or a double-three.
        Renju = "renju",
        /// Exactly five, not closed at both ends by enemy stones.
        Caro = "caro",
        /// Five or more, not closed at both ends by enemy stones.
        CaroOverline = "caro-overline",
        /// Five not closed at both ends by enemy stones, or six or more even if closed.
        CaroSix = "caro-six",
    }
}

/// A name that is not one of the rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a rule; use freestyle, standard, renju, caro, caro-overline or caro-six")]
pub struct BadRule(String);

impl Rule {
    /// What wins, in a sentence.
    pub(crate) fn aim(self) -> &'static str {
        match self {
            Rule::Freestyle => "Five or more in a row win: across, up or diagonally.",
            Rule::Standard => "Exactly five in a row win; six or more do not.",
            Rule::Renju => "Five in a row win, but Black may not make six, two fours or two open threes at once.",
            Rule::Caro => "Exactly five in a row win, unless enemy stones close both ends.",
            Rule::CaroOverline => "Five or more in a row win, unless enemy stones close both ends.",
            Rule::CaroSix => "Five in a row win, unless enemy stones close both ends; six or more always win.",
        }
    }

    /// The rule's number in weights files and position hashes, which never changes.
    pub(crate) const fn stored_code(self) -> u8 {
        match self {
            Rule::Freestyle => 0,
            Rule::Standard => 1,
            Rule::Renju => 4,
            Rule::Caro => 9,
            Rule::CaroOverline => 8,
            Rule::CaroSix => 10,
        }
    }

    pub(crate) fn from_stored_code(code: u8) -> Option<Rule> {
        Rule::ALL.into_iter().find(|rule| rule.stored_code() == code)
    }

    /// The rule's number in the Gomocup protocol, if it has one.
    pub(crate) const fn gomocup_code(self) -> Option<u8> {
        match self {
            Rule::Freestyle => Some(0),
            Rule::Standard => Some(1),
            Rule::Renju => Some(4),
            Rule::CaroSix => Some(8),
            Rule::Caro => Some(9),
            Rule::CaroOverline => None,
        }
    }

    pub(crate) fn from_gomocup_code(code: u8) -> Option<Rule> {
        Rule::ALL.into_iter().find(|rule| rule.gomocup_code() == Some(code))
    }

    /// Whether an unbroken run wins. `closed` means an enemy stone at each end.
    pub(crate) fn run_wins(self, color: Color, length: i32, closed: bool) -> bool {
        let exact = matches!(self, Rule::Standard | Rule::Caro) || self.has_fouls(color);
        match length {
            ..5 => false,
            5 => !(closed && self.is_caro()),
            _ if self == Rule::CaroOverline => !closed,
            _ => !exact,
        }
    }

    #[inline]
    pub(crate) fn has_fouls(self, color: Color) -> bool {
        self == Rule::Renju && color == Color::Black
    }

    #[inline]
    pub(crate) fn is_caro(self) -> bool {
        matches!(self, Rule::Caro | Rule::CaroOverline | Rule::CaroSix)
    }
}

impl FromStr for Rule {
    type Err = BadRule;

    /// Reads a rule's name, in any case, or its Gomocup code.
    fn from_str(text: &str) -> Result<Rule, BadRule> {
        let plain = crate::board::narrow(text);
        let name = plain.trim();
        let named = Rule::ALL.into_iter().find(|rule| rule.name().eq_ignore_ascii_case(name));
        named
            .or_else(|| Rule::from_gomocup_code(name.parse().ok()?))
            .ok_or_else(|| BadRule(text.chars().take(24).collect()))
    }
}
