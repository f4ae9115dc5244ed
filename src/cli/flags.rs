//! Groups of flags that several subcommands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::analyst::BookStore;
use crate::arena::{parse_duration, parse_nodes};
use crate::book::{Book, IfMissing};
use crate::dataset::{Per, RowWriter, Shares};
use crate::engine::Limits;
use crate::eval::Weights;
use crate::formats::{Format, Hints, ListLayout, Notation, encoding_named};
use crate::game::OpeningRule;
use crate::parallel::{MOST_THREADS, all_cores};
use crate::player::{Level, Start};
use crate::render::{Glyphs, View};
use crate::{Color, Error, ErrorCode, Rule, Size};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};

pub fn usage(message: impl Into<String>) -> Error {
    ErrorCode::Usage.because(message)
}

/// Listing the names lets help and shell completion offer them.
pub fn rule_names() -> impl TypedValueParser<Value = Rule> {
    const CODES: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
    let code = |rule: Rule| rule.gomocup_code().map(|code| CODES[usize::from(code)]);
    let value = |rule: Rule| clap::builder::PossibleValue::new(rule.name()).aliases(code(rule));
    PossibleValuesParser::new(Rule::ALL.map(value)).try_map(|name| name.parse::<Rule>())
}

pub fn level_names() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(Level::all().map(Level::name)).try_map(|name| name.parse::<Level>())
}

pub fn count_up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

pub fn number_within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.trim()
            .parse()
            .ok()
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| format!("write a number from {least} to {most}"))
    }
}

// The board of a new game.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Setting {
    /// What wins; an opening rule of Renju implies renju
    #[arg(long, value_parser = rule_names(), ignore_case = true, default_value = "freestyle")]
    #[arg(default_value_ifs = implied_rules())]
    pub rule: Rule,
    /// The side of the board, from 5 to 22
    #[arg(long, value_name = "N", default_value = "15")]
    pub size: Size,
}

/// For each `--opening` that implies a rule, that rule.
fn implied_rules() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    OpeningRule::ALL.iter().filter_map(|opening| Some(("opening", opening.name(), opening.only_rule()?.name())))
}

// How a file of records or openings is written, where it does not show that itself.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Dialect {
    /// The text's encoding, such as gbk or shift_jis, where the guess is wrong
    #[arg(long, value_name = "NAME", value_parser = encoding_named, help_heading = "Reading records")]
    encoding: Option<&'static encoding_rs::Encoding>,
    /// How a list of moves writes its points
    #[arg(long, value_name = "NAME", ignore_case = true, help_heading = "Reading records")]
    notation: Option<Notation>,
    /// Where the games of a list end
    #[arg(long, value_name = "LAYOUT", ignore_case = true, help_heading = "Reading records")]
    lines: Option<ListLayout>,
}

impl Dialect {
    pub fn hints(self) -> Hints {
        Hints { encoding: self.encoding, notation: self.notation, lines: self.lines, ..Hints::default() }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Reading {
    /// The rule of a record that states none
    #[arg(long, value_parser = rule_names(), ignore_case = true, help_heading = "Reading records")]
    pub rule: Option<Rule>,
    /// The board size of a record that states none
    #[arg(long, value_name = "N", help_heading = "Reading records")]
    pub size: Option<Size>,
    #[command(flatten)]
    pub dialect: Dialect,
}

impl Reading {
    pub fn hints(&self) -> Hints {
        Hints { rule: self.rule, size: self.size, ..self.dialect.hints() }
    }
}

// Reading, for the subcommands that change no game.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Browsing {
    #[command(flatten)]
    pub reading: Reading,
    /// Use this rule even where the record states another
    #[arg(long, value_name = "RULE", value_parser = rule_names(), ignore_case = true, hide_possible_values = true, help_heading = "Reading records")]
    pub override_rule: Option<Rule>,
    /// Read only the N-th game of each file
    #[arg(long, value_name = "N", value_parser = count_up_to(usize::MAX), help_heading = "Reading records")]
    pub game: Option<usize>,
}

impl Browsing {
    pub fn hints(&self) -> Hints {
        Hints { override_rule: self.override_rule, ..self.reading.hints() }
    }
}

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Writing {
    /// Write here; - is standard output
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// What to write [default: by the file's extension, else the input's, else json]
    #[arg(long, ignore_case = true, value_parser = format_names(Format::GAMES))]
    pub format: Option<Format>,
    /// Replace a file that exists
    #[arg(long)]
    pub force: bool,
}

impl Writing {
    /// For an output that has a flag of its own, or no choice of format.
    pub fn to(path: &Path, force: bool) -> Writing {
        Writing { output: Some(path.to_owned()), format: None, force }
    }
}

/// A format also answers to its extensions.
fn format_names(offered: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    let value = |format: &Format| clap::builder::PossibleValue::new(format.name()).aliases(format.extensions());
    let named = move |name: String| offered.iter().copied().find(|format| value(format).matches(&name, true));
    PossibleValuesParser::new(offered.iter().map(value)).try_map(move |name| named(name).ok_or("no such format"))
}

/// Fits the flags of [`Writing`] to a command's formats, of which the first is the usual one.
pub fn offering(offered: &'static [Format], help: &'static str) -> impl FnMut(clap::Arg) -> clap::Arg {
    move |flag| match flag.get_id().as_str() {
        "output" => flag.help(help),
        "format" if offered[0] == Format::Json => flag.value_parser(format_names(offered)),
        "format" => flag
            .value_parser(format_names(offered))
            .help(format!("What to write [default: by the file's extension, else {}]", offered[0].name())),
        _ => flag,
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct LimitFlags {
    /// Stop after this many nodes, such as 20000, 20k or 1.5M
    #[arg(long, value_name = "N", value_parser = parse_nodes)]
    pub nodes: Option<u64>,
    /// Stop after this long, such as 500ms or 2s
    #[arg(long, value_parser = parse_duration)]
    pub time: Option<Duration>,
}

impl LimitFlags {
    pub fn limits(&self) -> Limits {
        Limits { nodes: self.nodes, time: self.time, ..Limits::default() }
    }

    /// These limits as the library takes them.
    pub fn with(&self, network: &Network) -> Result<crate::Budget, Error> {
        let mut budget = crate::Budget::new();
        if let Some(nodes) = self.nodes {
            budget = budget.nodes(nodes);
        }
        if let Some(time) = self.time {
            budget = budget.time(time);
        }
        match &network.weights {
            Some(path) => budget.weights(path),
            None => Ok(budget),
        }
    }

    pub fn limits_or(&self, usual_nodes: u64) -> Limits {
        if self.limits().is_unlimited() { Limits::nodes(usual_nodes) } else { self.limits() }
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct Network {
    /// A network from `gomoku train` in place of the built-in one, or `tables` for none
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
}

impl Network {
    pub fn load(&self) -> Result<Weights, Error> {
        self.weights.as_deref().map_or(Ok(Weights::BuiltIn), Weights::load)
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct BookFlag {
    /// Use what this book knows; analyze, solve and check also store what they find in it
    #[arg(long, value_name = "BOOK")]
    pub book: Option<PathBuf>,
}

/// The book of `--book`, if one is given.
#[derive(Clone, Debug, Default)]
pub struct OpenBook(pub Option<Arc<Book>>);

impl BookFlag {
    pub fn open(&self, if_missing: IfMissing) -> Result<OpenBook, Error> {
        Ok(OpenBook(self.book.as_deref().map(|path| Book::open(path, if_missing).map(Arc::new)).transpose()?))
    }
}

impl OpenBook {
    pub fn for_player(&self) -> Option<Arc<dyn BookStore>> {
        Some(self.0.clone()?)
    }

    /// An analyst knows the built-in book anyway, and could store nothing in it.
    pub fn for_analyst(&self) -> Option<Arc<dyn BookStore>> {
        Some(self.0.clone().filter(|book| book.path.is_some())?)
    }

    /// `done`, unless the book has failed meanwhile.
    pub fn unless_failed<T>(&self, done: Result<T, Error>) -> Result<T, Error> {
        self.0.as_deref().map_or(Ok(()), Book::require_sound).and(done)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum StartName {
    /// Random balanced stones around any point
    Scattered,
    /// The same around a first stone in the centre
    #[value(alias = "center")]
    Centre,
    /// One of Renju's 26 openings and two more stones, level or not
    Canonical,
    /// The empty board
    Empty,
}

// How the games of a run begin.
#[derive(Clone, Debug, clap::Args)]
pub struct Starting {
    /// How games start
    #[arg(long, default_value = "scattered", ignore_case = true)]
    start: StartName,
    /// How many stones they start with [default: 5 to 8]
    #[arg(long, value_name = "N")]
    stones: Option<usize>,
    /// Start under an opening rule
    #[arg(long, value_name = "RULE", ignore_case = true, conflicts_with_all = ["start", "stones"])]
    opening: Option<OpeningRule>,
    /// Take the openings in turn from this file: points, or Gomocup's offsets
    #[arg(long, value_name = "FILE", conflicts_with_all = ["start", "stones", "opening"])]
    pub openings: Option<PathBuf>,
    #[command(flatten)]
    pub dialect: Dialect,
}

impl Starting {
    pub fn start(&self) -> Result<Start, Error> {
        match (self.opening, self.start, self.stones) {
            (Some(rule), ..) => Ok(Start::Rule(rule)),
            (None, _, Some(0)) | (None, StartName::Empty, None) => Ok(Start::Empty),
            (None, StartName::Empty, Some(_)) => Err(usage("the empty board has no stones; drop --stones or --start")),
            (None, StartName::Canonical, None) => Ok(Start::Canonical),
            (None, StartName::Canonical, Some(_)) => Err(usage("a canonical start has five stones; drop --stones")),
            (None, StartName::Scattered, stones) => Ok(Start::Scattered(stones)),
            (None, StartName::Centre, stones) => Ok(Start::Centre(stones)),
        }
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Cores {
    /// How many threads to use; the results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = count_up_to(MOST_THREADS))]
    pub threads: Option<usize>,
}

impl Cores {
    pub fn count(self) -> usize {
        self.threads.unwrap_or_else(all_cores)
    }
}

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Drawing {
    /// Draw with plain ASCII, as is done anyway outside a UTF-8 locale
    #[arg(long)]
    pub ascii: bool,
    /// Number the stones
    #[arg(long)]
    pub numbers: bool,
    /// Put row 1 on top
    #[arg(long)]
    pub flip: bool,
    /// Mark both sides' fours and open threes
    #[arg(long)]
    pub hints: bool,
}

impl Drawing {
    pub fn view(self) -> View {
        View { numbers: self.numbers, flip: self.flip, hints: self.hints }
    }

    pub fn glyphs(self) -> Glyphs {
        crate::cli::console::glyphs(self.ascii)
    }
}

#[derive(Clone, Debug, clap::Args)]
pub struct RowFlags {
    /// What one CSV row stands for
    #[arg(long, default_value = "move", help_heading = "Dataset rows")]
    pub per: Per,
    /// Only these columns, in this order, such as board,move_index,result
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Dataset rows")]
    pub columns: Vec<String>,
    /// Percentages of the openings for training, validation and test
    #[arg(long, value_name = "T/V/T", default_value = "90/5/5", help_heading = "Dataset rows")]
    pub split: Shares,
    /// Write each row under all 8 symmetries
    #[arg(long, help_heading = "Dataset rows")]
    pub augment: bool,
}

impl RowFlags {
    pub fn writer(&self, run_id: String) -> Result<RowWriter, Error> {
        Ok(RowWriter {
            run_id,
            per: self.per,
            columns: self.per.select(&self.columns)?,
            shares: self.split,
            augment: self.augment,
        })
    }
}

pub fn color_names() -> impl TypedValueParser<Value = Color> {
    PossibleValuesParser::new(["black", "white"]).try_map(|name| Color::from_name(&name).ok_or("say black or white"))
}
