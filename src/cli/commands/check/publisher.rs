//! Which products the flags ask for, on standard output and in files.

use std::path::{Path, PathBuf};

use crate::formats::Format;
use crate::grade::{Checked, Lines, Puzzle, Subject};
use crate::{Error, store};

use super::product::{Product, Table};
use super::text::place_of;
use crate::cli::advice::advised;
use crate::cli::console::{Console, glyphs, status_of};
use crate::cli::flags::{Browsing, Writing, usage};
use crate::cli::output::{Output, Records, file_of, is_among, unwritable};

#[derive(Debug, clap::Args)]
pub struct Publishing {
    /// Print CSV, safe to open in a spreadsheet
    #[arg(long)]
    csv: bool,
    /// What one CSV row stands for; with player, also one JSON report or one profile in text [default: game]
    #[arg(long)]
    per: Option<Subject>,
    /// Only this player's games, moves and puzzles; implies --per player
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// Also write the games with notes (.sgf, .json, .lib), a page (.html), or the report (.csv, .txt)
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write the games with notes in this format, to standard output if there is no -o
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write the notes with no variations, as RenLib's SGF reader needs; the lines stay in the comments
    #[arg(long)]
    flat: bool,
    /// Write the missed wins and defences as a suite for `analyze --test` (.jsonl, .sgf), or a page to try or print (.html)
    #[arg(long, value_name = "PATH")]
    pub puzzles: Option<PathBuf>,
    /// Replace a game record or dataset that exists
    #[arg(long)]
    force: bool,
    /// Draw the chart with plain ASCII
    #[arg(long)]
    ascii: bool,
}

/// What is read, which the products must not destroy.
#[derive(Clone, Copy, Debug)]
pub struct Sources<'a> {
    pub files: &'a [PathBuf],
    pub browsing: &'a Browsing,
}

impl Publishing {
    /// A flag that makes no sense without grading.
    pub fn needs_grades(&self) -> Option<&'static str> {
        (self.per == Some(Subject::Move)).then_some("--per move").or(self.puzzles.as_ref().map(|_| "--puzzles"))
    }

    fn subject(&self) -> Subject {
        self.per.unwrap_or(if self.player.is_some() { Subject::Player } else { Subject::Game })
    }

    fn product<'a>(
        &self,
        console: &'a Console,
        path: Option<&Path>,
        format: Option<Format>,
        sources: Sources<'_>,
    ) -> Result<Product<'a>, Error> {
        let (extension, by_name) = (path.map(store::extension).unwrap_or_default(), path.and_then(Format::of_path));
        let report = || Output::report(console, path, self.force);
        let is_reports = console.json && by_name == Some(Format::Json);
        let asks_for_rows = matches!(self.per, Some(Subject::Game | Subject::Move)) && self.output.is_none();
        match (format.or(by_name.filter(|&format| format != Format::Moves && !is_reports)), extension.as_str()) {
            (Some(format), _) if !format.is_lossless() && format != Format::Lib => {
                Err(usage("only SGF, JSON and RenLib can hold notes; write .sgf, .json or .lib"))
            }
            (Some(format), _) => {
                let lines = if self.flat { Lines::InComments } else { Lines::AsVariations };
                let writing = Writing { output: path.map(Path::to_owned), format: Some(format), force: self.force };
                Ok(Product::Noted(Records::copying(console, sources.files, sources.browsing, &writing)?, lines))
            }
            _ if is_reports => Ok(Product::Table(report()?, Table::new(self.subject(), false))),
            (_, "html" | "htm") => Product::page(report()?),
            (_, "csv") => Product::sheet(report()?, self.subject()),
            (_, "" | "txt" | "tsv") if self.csv || asks_for_rows => Product::sheet(report()?, self.subject()),
            (_, "" | "txt") => Ok(Product::text(report()?, glyphs(self.ascii), self.subject())),
            _ => Err(unwritable(path.unwrap_or(Path::new("")), "use .sgf, .json, .lib, .html, .csv or .txt")),
        }
    }

    fn puzzle_product<'a>(&self, console: &'a Console, path: &Path, inputs: &[PathBuf]) -> Result<Product<'a>, Error> {
        if is_among(path, inputs) || self.output.as_deref() == Some(path) {
            return Err(usage("the puzzles need a file of their own; give --puzzles another name").in_file(path));
        }
        match (Format::of_path(path).filter(|format| format.is_lossless()), store::extension(path).as_str()) {
            (_, "html" | "htm") => Product::puzzle_page(Output::report(console, Some(path), self.force)?),
            (Some(format), _) => {
                Ok(Product::PuzzleRecords(Records::new(Output::data(console, Some(path), self.force)?, Some(format))))
            }
            _ => Err(unwritable(path, "use .jsonl, .sgf or .html for puzzles")),
        }
    }
}

pub struct Publisher<'a> {
    console: &'a Console,
    file: Option<Product<'a>>,
    puzzles: Option<Product<'a>>,
    puzzle_count: usize,
    /// Standard output has this, or else under `--json` the `reports`.
    shown: Option<Product<'a>>,
    reports: Option<Table>,
    replaces_input: bool,
}

impl<'a> Publisher<'a> {
    pub fn begin(console: &'a Console, flags: &Publishing, sources: Sources<'_>) -> Result<Publisher<'a>, Error> {
        let path = file_of(flags.output.as_ref());
        if flags.csv && console.json && path.is_none() {
            return Err(usage("--csv and --json both want standard output; drop one, or write the CSV with -o"));
        }
        let file = path.map(|path| flags.product(console, Some(path), flags.format, sources)).transpose()?;
        let replaces_input = path.is_some_and(|path| is_among(path, sources.files));
        let has_notes = matches!(file, Some(Product::Noted(..))) || flags.format.is_some();
        if flags.flat && !has_notes {
            return Err(usage("--flat is for games with notes; add -o notes.sgf"));
        }
        if replaces_input && has_notes && (flags.flat || flags.player.is_some() || sources.browsing.game.is_some()) {
            return Err(usage(
                "--flat, --player and --game leave things out, so they cannot replace their input; give -o another name",
            ));
        }
        let puzzles =
            flags.puzzles.as_deref().map(|path| flags.puzzle_product(console, path, sources.files)).transpose()?;
        let is_silent = console.json || (flags.csv && matches!(file, Some(Product::Table(..))));
        let shown = (!is_silent)
            .then(|| flags.product(console, None, flags.format.filter(|_| path.is_none()), sources))
            .transpose()?;
        let reports = console.json.then(|| Table::new(flags.subject(), false));
        Ok(Publisher { console, file, puzzles, puzzle_count: 0, shown, reports, replaces_input })
    }

    pub fn add(&mut self, mut checked: Checked, puzzles: &[Puzzle]) -> Result<(), Error> {
        checked.problems.iter_mut().for_each(|problem| problem.reword(advised));
        // A report that is on the screen says it already.
        let is_said = self.console.is_terminal && matches!(self.shown, Some(Product::Text(..)));
        match checked.fault() {
            Some(fault) if is_said => self.console.raise_status(status_of(fault.code)),
            Some(fault) => self.console.complain(&fault.to_error(), Some(&place_of(&checked))),
            None => {}
        }
        for remark in checked.remarks() {
            self.console.warn(&format!("{}: {}", checked.place(), remark.message));
        }
        self.puzzle_count += puzzles.len();
        if let Some(reports) = &mut self.reports {
            self.console.write(&reports.add(&checked))?;
        }
        [&mut self.file, &mut self.puzzles, &mut self.shown]
            .into_iter()
            .flatten()
            .try_for_each(|product| product.add(&checked, puzzles))
    }

    pub fn finish(self) -> Result<(), Error> {
        if self.console.has_failed() && matches!(self.file, Some(Product::Noted(..))) && !self.replaces_input {
            self.console.warn("some games are not in order, so they are left out of the noted file");
        }
        if let Some(reports) = self.reports {
            self.console.write(&reports.finish())?;
        }
        let wants_puzzles = self.puzzles.is_some();
        let puzzles = self.puzzles.filter(|_| self.puzzle_count > 0);
        [self.file, puzzles, self.shown].into_iter().flatten().try_for_each(Product::finish)?;
        match self.puzzle_count {
            0 if wants_puzzles => {
                self.console.warn("no error is a proven missed win or defence, so no puzzles were written")
            }
            0 => {}
            1 => self.console.note("1 puzzle was written."),
            count => self.console.note(&format!("{count} puzzles were written.")),
        }
        Ok(())
    }
}
