//! `gomoku check`.

mod chart;
mod players;
mod publisher;
mod selection;
pub mod text;

use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::book::IfMissing;
use crate::grade::{Checked, Thresholds, grade_all};
use crate::{Error, Grader};

use crate::cli::console::Console;
use crate::cli::flags::{BookFlag, Browsing, Cores, LimitFlags, Network, number_within, usage};
use crate::cli::input::{Entry, Input};
use publisher::{Publisher, Publishing};
use selection::Selection;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Game files, or folders to search [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only referee the games
    #[arg(long)]
    no_grade: bool,
    /// Let a Renju foul that nobody claimed lapse
    #[arg(long)]
    lenient: bool,
    #[command(flatten)]
    publishing: Publishing,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    browsing: Browsing,
    #[command(flatten)]
    grading: Grading,
}

#[derive(Debug, clap::Args)]
#[command(
    next_help_heading = "Grading (the limits are for a position, and errors get a multiple; the default is 25k nodes)"
)]
struct Grading {
    #[command(flatten)]
    budget: LimitFlags,
    /// The points of winning chance, out of 100, that an inaccuracy loses
    #[arg(long, value_name = "POINTS", default_value_t = Thresholds::USUAL.inaccuracy, value_parser = number_within(0.0, 100.0))]
    inaccuracy: f64,
    /// The points that a mistake loses
    #[arg(long, value_name = "POINTS", default_value_t = Thresholds::USUAL.mistake, value_parser = number_within(0.0, 100.0))]
    mistake: f64,
    /// The points that a blunder loses
    #[arg(long, value_name = "POINTS", default_value_t = Thresholds::USUAL.blunder, value_parser = number_within(0.0, 100.0))]
    blunder: f64,
    #[command(flatten)]
    cores: Cores,
    #[command(flatten)]
    network: Network,
}

impl Grading {
    fn grader(&self) -> Result<Grader, Error> {
        let budget = self.budget.with(&self.network)?.threads(self.cores.count());
        Grader::new(budget).thresholds(self.inaccuracy, self.mistake, self.blunder)
    }
}

impl Args {
    pub fn run(self, console: &Console) -> Result<(), Error> {
        if let Some(flag) = self.publishing.needs_grades().filter(|_| self.no_grade) {
            return Err(usage(format!("{flag} needs the grades; drop it or --no-grade")));
        }
        let (mut settings, input) =
            (self.grading.grader()?.into_settings(), Input::new(console, &self.files, &self.browsing)?);
        let opened = self.book.open(if self.no_grade { IfMissing::Refuse } else { IfMissing::Create })?;
        settings.book = opened.for_analyst();
        let mut publisher = Publisher::begin(console, &self.publishing, &self.files, &self.browsing)?;
        let mut selection = Selection::new(self.publishing.player.as_deref());
        let games = input.filter_map(|Entry { place, record, .. }| {
            let checked = Checked { keys: place.keys, ..Checked::new(place.file, place.game, record, self.lenient) };
            let left_book =
                opened.0.as_ref().zip(checked.game.as_ref()).and_then(|(book, game)| book.departure(game).ok());
            selection.keep(Checked { left_book, ..checked })
        });
        if self.no_grade {
            let bar = console.progress(None, "games");
            bar.wrap_iter(games).try_for_each(|checked| publisher.add(opened.unless_failed(Ok(checked))?, &[]))?;
            bar.finish_and_clear();
        } else {
            let (bar, mut done) = (console.progress(self.moves_to_grade(console), "moves"), 0_u64);
            let tick = |moves: usize| bar.inc(moves as u64);
            let flow = grade_all(games, &settings, self.publishing.puzzles.is_some(), tick, |checked, puzzles| {
                done += 1;
                bar.set_message(format!("{done} games, "));
                opened
                    .unless_failed(Ok(()))
                    .and_then(|()| publisher.add(checked, &puzzles))
                    .and_then(|()| console.flush())
                    .map_or_else(ControlFlow::Break, ControlFlow::Continue)
            });
            bar.finish_and_clear();
            flow.break_value().map_or(Ok(()), Err)?;
        }
        selection.finish().and_then(|()| publisher.finish())
    }

    /// Reading costs little beside grading, so files are read once beforehand to give the bar its length.
    fn moves_to_grade(&self, console: &Console) -> Option<u64> {
        let can_reread = !self.files.is_empty() && self.files.iter().all(|path| path.is_file() || path.is_dir());
        let silent = Console::new(crate::cli::console::Global { quiet: true, ..Default::default() });
        let is_wanted = can_reread && !console.quiet && std::io::IsTerminal::is_terminal(&std::io::stderr());
        let input = Input::new(&silent, &self.files, &self.browsing).ok().filter(|_| is_wanted)?;
        let mut selection = Selection::new(self.publishing.player.as_deref());
        let games =
            input.filter_map(|entry| selection.keep(Checked::new(String::new(), 0, entry.record, self.lenient)));
        Some(games.filter_map(|checked| checked.plies).sum::<usize>() as u64)
    }
}
