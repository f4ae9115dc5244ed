//! `gomoku play`: a thin front over the game file and its steps.

mod app;
mod autosave;
mod deciding;
mod interactive;
mod job;
mod lines;
mod options;
mod terminal;
#[cfg(test)]
mod tests;
mod tour;
mod typing;
mod view;

use std::io::IsTerminal;
use std::path::PathBuf;

use crate::book::IfMissing;
use crate::game::OpeningRule;
use crate::{Error, Level, Rule, Size};

use crate::cli::console::{Console, glyphs};
use crate::cli::flags::{BookFlag, level_names, rule_names, usage};
use crate::cli::input::is_dash;
use app::App;
use autosave::Autosave;
use interactive::InteractiveGame;
use job::JobContext;
use options::{Computer, Options};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A game file to continue or start; every move is saved to it at once. Without one, a finished game is
    /// kept in the state folder
    file: Option<PathBuf>,
    /// The computer's colour; under a swap opening, black opens [default: white]
    #[arg(long, value_name = "COLOR", ignore_case = true)]
    computer: Option<Computer>,
    /// Play another person at this keyboard; the same as --computer none
    #[arg(long, conflicts_with = "computer")]
    two_players: bool,
    /// 1 to 20, or random, count, pattern, easy, medium, hard, full or max [default: medium]
    #[arg(long, hide_possible_values = true, value_parser = level_names(), ignore_case = true)]
    level: Option<Level>,
    /// What wins [default: freestyle, or renju under one of its opening rules]
    #[arg(long, value_parser = rule_names(), ignore_case = true)]
    rule: Option<Rule>,
    /// The side of the board, from 5 to 22 [default: 15]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// An opening rule, which takes away Black's advantage
    #[arg(long, ignore_case = true)]
    opening: Option<OpeningRule>,
    /// Allow only this many take-backs in a new game [default: 3 against the computer]
    #[arg(long, value_name = "N")]
    undo_limit: Option<u32>,
    /// Make the computer repeat its moves
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Draw with plain ASCII, as is done anyway outside a UTF-8 locale
    #[arg(long)]
    ascii: bool,
    #[command(flatten)]
    book: BookFlag,
}

impl Args {
    fn computer(&self) -> Option<Computer> {
        self.computer.or(self.two_players.then_some(Computer::None))
    }

    fn shapes_new_game(&self) -> bool {
        self.rule.is_some() || self.size.is_some() || self.opening.is_some() || self.undo_limit.is_some()
    }

    /// `usual`, with whatever the flags say in its place.
    fn options(&self, usual: Options) -> Options {
        Options {
            computer: self.computer().unwrap_or(usual.computer),
            level: self.level.unwrap_or(usual.level),
            rule: self.rule.or(self.opening.and_then(OpeningRule::only_rule)).unwrap_or(usual.rule),
            size: self.size.unwrap_or(usual.size),
            opening: self.opening.or(usual.opening),
            undo_limit: self.undo_limit.or(usual.undo_limit),
        }
    }

    /// The game in FILE, if there is one.
    fn continued(&self, console: &Console, file: Option<&Autosave>) -> Result<Option<InteractiveGame>, Error> {
        let Some(mut autosave) = file.cloned() else { return Ok(None) };
        let Some(game) = autosave.news()? else { return Ok(None) };
        let own = Options::of(&game);
        let players = Options { rule: own.rule, size: own.size, opening: own.opening, ..self.options(own) };
        if self.options(own) != (Options { undo_limit: own.undo_limit, ..players }) {
            console.warn("the game in the file keeps its own rule, size, opening and undo limit");
        }
        Ok(Some(InteractiveGame::at(game, Options { undo_limit: own.undo_limit, ..players }, Some(autosave))))
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        if self.file.as_deref().is_some_and(is_dash) {
            return Err(usage("standard input carries the moves; name a file for the game, or none"));
        }
        let (file, options) = (self.file.clone().map(Autosave::new), self.options(Options::default()));
        let has_screen = std::io::stdin().is_terminal() && console.is_terminal && !console.json;
        let skips_menu = !has_screen || self.shapes_new_game() || self.computer().is_some() || self.level.is_some();
        let context =
            JobContext { seed: self.seed.unwrap_or_else(rand::random), book: self.book.open(IfMissing::Refuse)? };
        let live = match self.continued(console, file.as_ref())? {
            None if skips_menu => Some(InteractiveGame::begin(options, file.clone())?),
            continued => continued,
        };
        let glyphs = glyphs(self.ascii);
        match live {
            Some(live) if !has_screen => lines::run(console, live, &context, glyphs),
            live => context.book.unless_failed(terminal::run(
                console,
                App::new(options, file, autosave::shelf(), live, glyphs),
                &context,
            )),
        }
    }
}
