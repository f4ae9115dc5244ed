//! The forms that `check`'s findings take, on standard output and in a file.

use std::path::{Path, PathBuf};

use gomoku::dataset::Per;
use gomoku::formats::Format;
use gomoku::game::Verdict;
use gomoku::grade::{Checked, annotated, sheet_header, sheet_rows};
use gomoku::render::{page_end, page_game, page_start};
use gomoku::{Error, store};
use serde_json::json;

use super::text::{Digest, place_of};
use crate::console::{Console, report_line};
use crate::flags::{Browsing, Writing, usage};
use crate::output::{Output, Records, file_of, is_among, unwritable};

#[derive(Debug, clap::Args)]
pub struct Publishing {
    /// Print CSV, safe to open in a spreadsheet
    #[arg(long)]
    csv: bool,
    /// What one CSV row stands for [default: game]
    #[arg(long)]
    pub per: Option<Per>,
    /// Also write the games with notes (.sgf, .json), a page (.html), or the report (.csv, .txt)
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Write the games with notes in this format, to standard output if there is no -o
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Replace a game record or dataset that exists
    #[arg(long)]
    force: bool,
    /// Draw the chart with plain ASCII
    #[arg(long)]
    ascii: bool,
}

enum Product<'a> {
    Text(Output<'a>, Box<Digest>),
    Sheet(Output<'a>, Per),
    Page(Output<'a>),
    Noted(Records<'a>),
    Reports(Output<'a>),
}

impl<'a> Product<'a> {
    fn begin(
        console: &'a Console,
        flags: &Publishing,
        path: Option<&Path>,
        format: Option<Format>,
        (inputs, browsing): (&[PathBuf], &Browsing),
    ) -> Result<Product<'a>, Error> {
        let extension = path.map(store::extension).unwrap_or_default();
        let report = || Output::report(console, path, flags.force);
        let is_reports = console.json && path.and_then(Format::of_path) == Some(Format::Json);
        match (
            format.or(path.and_then(Format::of_path).filter(|&format| format != Format::Moves && !is_reports)),
            extension.as_str(),
        ) {
            (Some(format), _) if !format.is_lossless() => {
                Err(usage("only SGF and JSON can hold notes; write .sgf or .json"))
            }
            (Some(format), _) => {
                let writing = Writing { output: path.map(Path::to_owned), format: Some(format), force: flags.force };
                Records::copying(console, inputs, browsing, &writing).map(Product::Noted)
            }
            _ if is_reports => Ok(Product::Reports(report()?)),
            (_, "html" | "htm") => {
                let mut output = report()?;
                output.write(page_start().as_bytes()).map(|()| Product::Page(output))
            }
            (_, extension) if extension == "csv" || flags.csv || (flags.per.is_some() && flags.output.is_none()) => {
                let (mut output, per) = (report()?, flags.per.unwrap_or(Per::Game));
                output.write(sheet_header(per).as_bytes()).map(|()| Product::Sheet(output, per))
            }
            (_, "" | "txt") => Ok(Product::Text(report()?, Box::new(Digest::new(crate::console::glyphs(flags.ascii))))),
            _ => Err(unwritable(path.unwrap_or(Path::new("")), "use .sgf, .json, .html, .csv or .txt")),
        }
    }

    fn add(&mut self, checked: &Checked) -> Result<(), Error> {
        match self {
            Product::Text(output, digest) => output.say(&digest.add(checked)),
            Product::Sheet(output, per) => output.write(&sheet_rows(checked, *per)),
            Product::Reports(output) => output.write(&report_line(checked)),
            Product::Page(output) => {
                let mut findings = json!(checked);
                findings["sentences"] = checked
                    .review
                    .iter()
                    .flat_map(|review| review.grades.iter().map(|grade| grade.comment.clone()))
                    .collect();
                output.write(
                    page_game(&place_of(checked).to_string(), checked.game.as_deref(), Some(findings)).as_bytes(),
                )
            }
            Product::Noted(records) => {
                match (checked.game.as_ref().filter(|_| checked.verdict == Verdict::Ok), &checked.review) {
                    (Some(game), Some(review)) => records.add(&annotated(game.record().clone(), review), None),
                    (Some(game), None) => records.add(game.record(), None),
                    (None, _) => Ok(()),
                }
            }
        }
    }

    fn finish(self) -> Result<(), Error> {
        match self {
            Product::Text(mut output, digest) => output.say(&digest.finish()).and_then(|()| output.commit()),
            Product::Page(mut output) => output.write(page_end().as_bytes()).and_then(|()| output.commit()),
            Product::Sheet(output, _) | Product::Reports(output) => output.commit(),
            Product::Noted(records) => records.finish().map(drop),
        }
    }
}

pub struct Publisher<'a> {
    console: &'a Console,
    file: Option<Product<'a>>,
    /// `None` under `--json`.
    shown: Option<Product<'a>>,
    replaces_input: bool,
}

impl<'a> Publisher<'a> {
    pub fn begin(
        console: &'a Console,
        flags: &Publishing,
        inputs: &[PathBuf],
        browsing: &Browsing,
    ) -> Result<Publisher<'a>, Error> {
        let path = file_of(flags.output.as_ref());
        if flags.csv && console.json && path.is_none() {
            return Err(usage("--csv and --json both want standard output; drop one, or write the CSV with -o"));
        }
        let replaces_input = path.is_some_and(|path| is_among(path, inputs));
        if replaces_input && browsing.game.is_some() {
            return Err(usage("with --game, -o would drop the file's other games; write to another file"));
        }
        let file = path
            .map(|path| Product::begin(console, flags, Some(path), flags.format, (inputs, browsing)))
            .transpose()?;
        let is_silent = console.json || (flags.csv && matches!(file, Some(Product::Sheet(..))));
        let shown = (!is_silent)
            .then(|| Product::begin(console, flags, None, flags.format.filter(|_| path.is_none()), (inputs, browsing)))
            .transpose()?;
        Ok(Publisher { console, file, shown, replaces_input })
    }

    pub fn add(&mut self, checked: Checked) -> Result<(), Error> {
        for problem in &checked.problems {
            // A report that is on the screen says it already.
            match self.console.is_terminal && matches!(self.shown, Some(Product::Text(..))) {
                true => self.console.raise_status(crate::console::status_of(problem.code)),
                false => self.console.complain(&problem.to_error(), Some(&place_of(&checked))),
            }
        }
        if self.console.json {
            self.console.write(&report_line(&checked))?;
        }
        self.file.iter_mut().chain(&mut self.shown).try_for_each(|product| product.add(&checked))
    }

    pub fn finish(self) -> Result<(), Error> {
        if self.console.has_failed() && matches!(self.file, Some(Product::Noted(_))) && !self.replaces_input {
            self.console.warn("some games are not in order, so they are left out of the noted file");
        }
        self.file.into_iter().chain(self.shown).try_for_each(Product::finish)
    }
}
