//! The opening rules by name, and the games that they fit.

use serde::Deserialize;

use crate::board::Size;
use crate::error::{Error, ErrorCode};
use crate::named::named;
use crate::rules::Rule;

named! {
    /// A way to begin a game that takes away Black's advantage. [`Game::with_opening`](crate::Game::with_opening) starts one.
    #[derive(Deserialize)]
    #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
    #[serde(rename_all = "kebab-case")]
    #[non_exhaustive]
    pub enum OpeningRule {
        /// The first stone in the centre, and Black's second outside the central 5x5
        Pro = "pro",
        /// The same, but outside the central 7x7
        LongPro = "long-pro",
        /// The opener places three stones, and the other player picks a colour
        Swap = "swap",
        /// The same, or that player adds two stones and hands the choice back
        Swap2 = "swap2",
        /// The opener places one stone, and the other player picks a colour
        Swap1 = "swap1",
        /// Renju: three stones, a swap, and two fifth moves offered
        Rif = "rif",
        /// Renju: the same, but the opener declares the number of offers
        Yamaguchi = "yamaguchi",
        /// Renju: White declares up to 8 offers with the fourth stone, and Black may swap again
        #[serde(rename = "soosyrv-8")]
        #[cfg_attr(feature = "cli", value(name = "soosyrv-8"))]
        Soosyrv8 = "soosyrv-8",
        /// Renju: a swap after each of five stones, or ten fifth moves offered
        #[serde(rename = "taraguchi-10")]
        #[cfg_attr(feature = "cli", value(name = "taraguchi-10"))]
        Taraguchi10 = "taraguchi-10",
        /// Renju: a swap after each of five stones
        Tarannikov = "tarannikov",
    }
}

impl OpeningRule {
    /// The Renju opening rule that another program's text names, as in `Soosõrv 8` or `A-B : RIF rule`.
    /// Relatives such as Soosyrv-5 and Super Taraguchi-10 are other rules, and give `None`.
    pub(crate) fn named_in(text: &str) -> Option<OpeningRule> {
        let text = text.to_lowercase().replace(['õ', 'ö'], "y").replace("soosorv", "soosyrv");
        let spaced = text.replace("soosyrv", " soosyrv ").replace("taraguchi", " taraguchi ");
        let words: Vec<&str> =
            spaced.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        (0..words.len()).find_map(|index| match words[index..] {
            _ if index > 0 && words[index - 1] == "super" => None,
            ["soosyrv", "8", ..] => Some(OpeningRule::Soosyrv8),
            ["taraguchi", "10", ..] => Some(OpeningRule::Taraguchi10),
            ["yamaguchi", ..] => Some(OpeningRule::Yamaguchi),
            ["tarannikov", ..] => Some(OpeningRule::Tarannikov),
            ["rif", ..] => Some(OpeningRule::Rif),
            _ => None,
        })
    }

    /// Whether this is one of Renju's own opening rules.
    pub(crate) fn is_renju(self) -> bool {
        use OpeningRule::{Rif, Soosyrv8, Taraguchi10, Tarannikov, Yamaguchi};
        matches!(self, Rif | Yamaguchi | Soosyrv8 | Taraguchi10 | Tarannikov)
    }

    /// The rule of play that this opening rule implies.
    pub(crate) fn only_rule(self) -> Option<Rule> {
        self.is_renju().then_some(Rule::Renju)
    }

    pub(crate) fn check_size(self, size: Size) -> Result<(), Error> {
        let least = match self {
            OpeningRule::Swap | OpeningRule::Swap2 | OpeningRule::Swap1 => return Ok(()),
            OpeningRule::Pro => 7,
            _ => 9,
        };
        if size.side() >= least {
            return Ok(());
        }
        Err(ErrorCode::OpeningRule.because(format!("the {self} opening needs a board of {least}x{least} or more")))
    }

    /// Whether a new game may start under this opening rule.
    pub(crate) fn check_game(self, size: Size, rule: Rule) -> Result<(), Error> {
        if self.is_renju() && rule != Rule::Renju {
            return Err(ErrorCode::OpeningRule.because(format!(
                "{self} is an opening rule of Renju, not of {rule}; play renju, or open with swap2"
            )));
        }
        self.check_size(size)
    }
}
