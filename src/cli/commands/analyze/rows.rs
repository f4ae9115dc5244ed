//! `analyze` on a dataset: its rows again, with the engine's labels.

use std::io::{self, BufRead, IsTerminal};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::analysis::{Labeller, Question};
use crate::formats::{PositionRow, Positions};
use crate::game::Origin;
use crate::parallel::stream_in_order;
use crate::{Error, ErrorCode};

use crate::cli::console::Console;
use crate::cli::flags::{Browsing, usage};
use crate::cli::input::{is_dash, is_standard_output, open};
use crate::cli::output::{Destination, Output};

/// There are many rows, so each gets far less than a single position does.
pub const USUAL_NODES: u64 = 10_000;

/// What the command line says of the input.
pub struct Dataset<'a> {
    pub files: &'a [PathBuf],
    pub browsing: &'a Browsing,
    /// A flag that asks about a game's position, which a row is not.
    pub flag_for_games: Option<&'static str>,
    pub threads: usize,
}

/// The first input.
fn source<'a>(args: &Dataset<'a>) -> &'a Path {
    args.files.first().map_or(Path::new("-"), AsRef::as_ref)
}

/// Whether the input is a dataset, and nothing is asked of it as a game. It consumes nothing.
pub fn are_given(args: &Dataset<'_>) -> bool {
    let is_dataset = |found: Result<Option<Positions<'_>>, Error>| matches!(found, Ok(Some(_)));
    let hints = args.browsing.reading.hints();
    match source(args) {
        _ if args.flag_for_games.is_some() => false,
        path if is_dash(path) => {
            !io::stdin().is_terminal()
                && io::stdin().lock().fill_buf().is_ok_and(|head| is_dataset(Positions::new(head, hints)))
        }
        path => path.is_file() && is_dataset(open(path).and_then(|file| Positions::new(file, hints))),
    }
}

fn read(args: &Dataset<'_>, console: &Console) -> Result<Positions<'static>, Error> {
    let path = source(args);
    if args.files.is_empty() && io::stdin().is_terminal() {
        return Err(usage("there are no rows to label; name a dataset, or pipe one in"));
    }
    if args.files.len() > 1 || path.is_dir() {
        return Err(usage("rows are labelled one file at a time; name one, or pipe them in with cat"));
    }
    if is_standard_output(path) {
        return Err(usage("this file is also the output; redirect to another").in_file(path));
    }
    let hints = args.browsing.hints();
    let no_rows = || {
        ErrorCode::Unreadable.because(
            "there is no board column, so these are no dataset rows; `gomoku replay --format csv` makes rows of games",
        )
    };
    let rows = open(path).and_then(|file| Positions::new(console.conversing(file), hints)?.ok_or_else(no_rows));
    rows.map_err(|error| placed(error, path))
}

fn placed(error: Error, source: &Path) -> Error {
    if is_dash(source) { error.at("standard input") } else { error.in_file(source) }
}

/// A row that cannot be read is reported and left out, and then the input is not replaced.
pub fn label(args: &Dataset<'_>, question: &Question, to: Destination<'_>) -> Result<(), Error> {
    let console = to.console;
    if let Some(flag) = args.flag_for_games {
        return Err(usage(format!("{flag} is for games, and CSV is for dataset rows; drop one of them")));
    }
    let mut output = Output::open(to.updating())?;
    let mut rows = read(args, console)?;
    let labeller = Labeller::new(rows.columns(), question);
    output.write(labeller.header())?;
    let (bar, mut is_rule_assumed) = (console.progress(None, "rows"), false);
    let warn_once = |row: &Result<PositionRow, Error>| {
        let is_assumed = row.as_ref().is_ok_and(|row| row.rule_origin == Origin::Assumed);
        if is_assumed && !std::mem::replace(&mut is_rule_assumed, true) {
            console.warn("the rows state no rule, so freestyle is assumed; --rule names another");
        }
    };
    let work = |engine: &mut _, row: Result<PositionRow, Error>| row.map(|row| labeller.labelled(engine, row));
    let deliver = |line: Result<Vec<u8>, Error>| {
        bar.inc(1);
        let written = match line {
            Ok(line) => output.write(&line).and_then(|()| console.flush()),
            Err(error) => console.fail(&placed(error, source(args)), None),
        };
        written.map_or_else(ControlFlow::Break, ControlFlow::Continue)
    };
    let flow = stream_in_order(args.threads, rows.by_ref().inspect(warn_once), || labeller.engine(), work, deliver);
    bar.finish_and_clear();
    flow.break_value().map_or(Ok(()), Err)?;
    match rows.doubt().map(|doubt| format!("{doubt}; --encoding names it")) {
        Some(doubt) if output.to.is_source => console.complain(&ErrorCode::Unreadable.because(doubt), None),
        Some(doubt) => console.warn(&doubt),
        None => {}
    }
    output.commit().map(drop)
}
