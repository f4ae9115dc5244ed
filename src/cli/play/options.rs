//! What kind of game is played, and the menu's rows that change it.

use crate::game::{OpeningRule, Seat};
use crate::{Error, Game, Level, Rule, Size};
use clap::ValueEnum;

use crate::cli::flags::usage;

const USUAL_TAKE_BACKS: u32 = 3;
/// Keys of the game's `info`, so that a game is continued as it began.
const COMPUTER_KEY: &str = "computer";
const LEVEL_KEY: &str = "computer_level";

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Computer {
    Black,
    White,
    None,
}

impl Computer {
    const NAMES: [&str; 3] = ["black", "white", "none"];

    pub fn seat(self) -> Option<Seat> {
        Seat::BOTH.get(self as usize).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub computer: Computer,
    pub level: Level,
    pub rule: Rule,
    pub size: Size,
    pub opening: Option<OpeningRule>,
    pub undo_limit: Option<u32>,
}

impl Default for Options {
    fn default() -> Options {
        let (rule, size) = (Rule::default(), Size::default());
        Options { computer: Computer::White, level: Level::Medium, rule, size, opening: None, undo_limit: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuItem {
    Continue,
    Start,
    Opponent,
    Starter,
    Level,
    Rule,
    Size,
    Opening,
    Quit,
}

/// The value `step` places after `now`, going round.
pub fn cycled<T: Copy + PartialEq>(values: &[T], now: T, step: isize) -> T {
    let index = values.iter().position(|&value| value == now).unwrap_or(0);
    values[(index.cast_signed() + step).rem_euclid(values.len().cast_signed()).cast_unsigned()]
}

impl Options {
    /// As the game says. Where it does not, the person has the next turn.
    pub fn of(game: &Game) -> Options {
        let (record, waiting) = (game.record(), [Computer::White, Computer::Black][game.seat_to_act() as usize]);
        Options {
            computer: record
                .info
                .get(COMPUTER_KEY)
                .and_then(|name| Computer::from_str(name, true).ok())
                .unwrap_or(waiting),
            level: record.info.get(LEVEL_KEY).and_then(|name| name.parse().ok()).unwrap_or(Options::default().level),
            rule: game.rule(),
            size: game.size(),
            opening: record.opening.as_ref().map(|opening| opening.rule),
            undo_limit: record.undo.map(|undo| undo.limit),
        }
    }

    /// The level to try after `game`: the next after a win against the computer, and the one before after a loss.
    pub fn level_after(self, game: &Game) -> Option<Level> {
        let is_won = game.seat_of(game.outcome()?.winner?) != self.computer.seat()?;
        Level::numbered(if is_won { self.level.number() + 1 } else { self.level.number() - 1 })
    }

    pub fn note_in(self, game: &mut Game) {
        game.inform(COMPUTER_KEY, Computer::NAMES[self.computer as usize]);
        if self.computer != Computer::None {
            game.inform(LEVEL_KEY, self.level.name());
        }
    }

    pub fn new_game(self) -> Result<Game, Error> {
        let names = Seat::BOTH.map(|seat| (self.computer.seat() == Some(seat)).then(|| "Computer".to_owned()));
        let undo_limit = self.undo_limit.or(self.computer.seat().map(|_| USUAL_TAKE_BACKS));
        Game::begin(self.size, self.rule, self.opening, names, undo_limit).map_err(|error| usage(error.to_string()))
    }

    pub fn rows(self, can_continue: bool) -> Vec<MenuItem> {
        let is_shown = |row: &MenuItem| match row {
            MenuItem::Continue => can_continue,
            MenuItem::Starter | MenuItem::Level => self.computer != Computer::None,
            _ => true,
        };
        let settings =
            [MenuItem::Opponent, MenuItem::Starter, MenuItem::Level, MenuItem::Rule, MenuItem::Size, MenuItem::Opening];
        [MenuItem::Continue, MenuItem::Start]
            .into_iter()
            .chain(settings)
            .chain([MenuItem::Quit])
            .filter(is_shown)
            .collect()
    }

    pub fn change(&mut self, row: MenuItem, step: isize) {
        match row {
            MenuItem::Opponent if self.computer == Computer::None => self.computer = Computer::White,
            MenuItem::Opponent => self.computer = Computer::None,
            MenuItem::Starter => self.computer = cycled(&[Computer::White, Computer::Black], self.computer, step),
            MenuItem::Level => self.level = cycled(&Vec::from_iter(Level::all()), self.level, step),
            MenuItem::Rule => {
                self.rule = cycled(&Rule::ALL, self.rule, step);
                self.opening = self.opening.filter(|opening| opening.only_rule().is_none());
            }
            MenuItem::Size => self.size = Size::new(self.size.side().saturating_add_signed(step)).unwrap_or(self.size),
            MenuItem::Opening => {
                let named = OpeningRule::ALL.iter().copied().map(Some);
                self.opening = cycled(&Vec::from_iter([None].into_iter().chain(named)), self.opening, step);
                self.rule = self.opening.and_then(OpeningRule::only_rule).unwrap_or(self.rule);
            }
            MenuItem::Continue | MenuItem::Start | MenuItem::Quit => {}
        }
    }

    /// A row's label, and its value if it is a setting.
    pub fn wording(self, row: MenuItem) -> (&'static str, Option<String>) {
        let either =
            |computer: Computer, words: [&str; 2]| Some(words[usize::from(self.computer == computer)].to_owned());
        match row {
            MenuItem::Continue => ("Continue the saved game", None),
            MenuItem::Start => ("Start a new game", None),
            MenuItem::Opponent => ("Players", either(Computer::None, ["against the computer", "two players"])),
            MenuItem::Starter => ("Who starts", either(Computer::Black, ["you", "the computer"])),
            MenuItem::Level => ("Level", Some(self.level.to_string())),
            MenuItem::Rule => ("Rule", Some(self.rule.to_string())),
            MenuItem::Size => ("Size", Some(format!("{0}x{0}", self.size))),
            MenuItem::Opening => {
                ("Opening", Some(self.opening.map_or("free".to_owned(), |opening| opening.to_string())))
            }
            MenuItem::Quit => ("Quit", None),
        }
    }
}
