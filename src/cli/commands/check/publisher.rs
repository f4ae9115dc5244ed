//! The forms that `check`'s findings take, on standard output and in files.

use std::path::PathBuf;

use super::text::{Digest, place_of};
use crate::Error;
use crate::cli::advice::advised;
use crate::cli::console::{Console, glyphs, report_line, status_of};
use crate::cli::flags::{Browsing, Writing, offering, usage};
use crate::cli::output::{Destination, Output, Records};
use crate::formats::Format;
use crate::game::Verdict;
use crate::grade::{
    Checked, Lines, Puzzle, Roster, Subject, annotated, game_row, move_rows, page_of_game, page_of_players,
    page_of_puzzle, player_row,
};

const FORMATS: &[Format] = &[Format::Text, Format::Sheet, Format::Html, Format::Json, Format::Sgf, Format::Lib];
const PUZZLE_FORMATS: &[Format] = &[Format::Json, Format::Sgf, Format::Html];

#[derive(Debug, clap::Args)]
#[command(mut_args = offering(
    FORMATS,
    "Also write the games with notes (.sgf, .json, .lib), a page (.html), or the report (.csv, .txt)"
))]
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
    #[command(flatten)]
    writing: Writing,
    /// Write the notes with no variations, as RenLib's SGF reader needs; the lines stay in the comments
    #[arg(long)]
    flat: bool,
    /// Write the missed wins and defences as a suite for `analyze --test` (.jsonl, .sgf), or a page to try or print (.html)
    #[arg(long, value_name = "PATH")]
    pub puzzles: Option<PathBuf>,
    /// Draw the chart with plain ASCII
    #[arg(long)]
    ascii: bool,
}

impl Publishing {
    /// A flag that makes no sense without grading.
    pub fn needs_grades(&self) -> Option<&'static str> {
        (self.per == Some(Subject::Move)).then_some("--per move").or(self.puzzles.as_ref().map(|_| "--puzzles"))
    }

    fn subject(&self) -> Subject {
        self.per.unwrap_or(if self.player.is_some() { Subject::Player } else { Subject::Game })
    }

    fn findings<'a>(&self, to: Destination<'a>) -> Result<Sink<'a>, Error> {
        let (format, subject, mut output) = (to.format, self.subject(), Output::open(to)?);
        if format == Format::Text {
            return Ok(Sink::Text(output, Box::new(Digest::new(glyphs(self.ascii), subject == Subject::Player))));
        } else if format == Format::Sheet {
            output.write(subject.header())?;
        }
        Ok(Sink::Findings(output, subject, Roster::detailed()))
    }
}

enum Sink<'a> {
    Text(Output<'a>, Box<Digest>),
    /// A page, rows of CSV or lines of JSON.
    Findings(Output<'a>, Subject, Roster),
    Noted(Records<'a>, Lines),
    PuzzlePage(Output<'a>),
    PuzzleRecords(Records<'a>),
}

impl Sink<'_> {
    fn add(&mut self, checked: &Checked, puzzles: &[Puzzle]) -> Result<(), Error> {
        match self {
            Sink::Text(output, digest) => output.say(&digest.add(checked)),
            Sink::Findings(output, subject, roster) => {
                if output.to.format == Format::Html || *subject == Subject::Player {
                    roster.add(checked);
                }
                match (output.to.format, subject) {
                    (Format::Html, _) => output.write(page_of_game(checked)),
                    (_, Subject::Player) => Ok(()),
                    (Format::Reports, _) => output.write(report_line(checked)),
                    (_, Subject::Game) => output.write(game_row(checked)),
                    (_, Subject::Move) => output.write(move_rows(checked)),
                }
            }
            Sink::Noted(records, lines) => match checked.game.as_ref().filter(|_| checked.verdict == Verdict::Ok) {
                Some(game) => records.add(&annotated(game.record().clone(), checked.review.as_ref(), *lines), None),
                None => Ok(()),
            },
            Sink::PuzzlePage(output) => puzzles.iter().try_for_each(|puzzle| output.write(page_of_puzzle(puzzle))),
            Sink::PuzzleRecords(records) => puzzles.iter().try_for_each(|one| records.add(&one.to_record(), None)),
        }
    }

    fn finish(self) -> Result<(), Error> {
        let output = match self {
            Sink::Noted(records, _) | Sink::PuzzleRecords(records) => return records.finish().map(drop),
            Sink::PuzzlePage(output) => output,
            Sink::Text(mut output, digest) => output.say(&digest.finish()).map(|()| output)?,
            Sink::Findings(mut output, _, roster) => {
                let profiles = roster.into_profiles();
                output.write(match output.to.format {
                    Format::Html => page_of_players(&profiles).into_bytes(),
                    Format::Sheet => profiles.iter().flat_map(player_row).collect(),
                    _ => profiles.iter().flat_map(report_line).collect(),
                })?;
                output
            }
        };
        output.commit().map(drop)
    }
}

pub struct Publisher<'a> {
    console: &'a Console,
    /// That of standard output comes last.
    sinks: Vec<Sink<'a>>,
    /// `None` if no puzzles are wanted.
    puzzle_count: Option<usize>,
    /// Whether a file of games with notes leaves out those that are not in order.
    leaves_out: bool,
}

impl<'a> Publisher<'a> {
    pub fn begin(
        console: &'a Console,
        flags: &Publishing,
        files: &[PathBuf],
        browsing: &Browsing,
    ) -> Result<Publisher<'a>, Error> {
        let offered = FORMATS.iter().map(|&format| match format {
            Format::Json if console.json => Format::Reports,
            format => format,
        });
        let mut to = Destination::new(console, &flags.writing, &Vec::from_iter(offered))?.made_from(files);
        let has_rows = matches!(flags.per, Some(Subject::Game | Subject::Move)) && flags.writing.output.is_none();
        if to.format == Format::Text && (flags.csv || has_rows) {
            to.format = Format::Sheet;
        }
        let (has_notes, is_file) = (to.format.holds_games(), to.path.is_some());
        if flags.csv && console.json && !is_file {
            return Err(usage("--csv and --json both want standard output; drop one, or write the CSV with -o"));
        } else if flags.flat && !has_notes {
            return Err(usage("--flat is for games with notes; add -o notes.sgf"));
        } else if to.is_source && has_notes && (flags.flat || flags.player.is_some() || browsing.game.is_some()) {
            return Err(usage(
                "--flat, --player and --game leave things out, so they cannot replace their input; give -o another name",
            ));
        }
        let printed = match (is_file, flags.csv) {
            _ if console.json => Some(Format::Reports),
            (true, false) => Some(Format::Text),
            (true, true) if to.format != Format::Sheet => Some(Format::Sheet),
            _ => None,
        };
        let (mut sinks, leaves_out) = (Vec::new(), has_notes && is_file && !to.is_source);
        if let Some(path) = &flags.puzzles {
            let to = Destination::new(console, &Writing::to(path, flags.writing.force), PUZZLE_FORMATS)?;
            to.require_kept()?;
            sinks.push(match to.made_from(files) {
                to if to.format == Format::Html => Sink::PuzzlePage(Output::open(to)?),
                to => Sink::PuzzleRecords(Records::open(to)?),
            });
        }
        let lines = if flags.flat { Lines::InComments } else { Lines::AsVariations };
        match to {
            to if to.is_discarded() => {}
            to if has_notes => sinks.push(Sink::Noted(Records::copying(to, files, browsing)?, lines)),
            to => sinks.push(flags.findings(to)?),
        }
        sinks.extend(printed.map(|format| flags.findings(Destination::standard_output(console, format))).transpose()?);
        Ok(Publisher { console, sinks, puzzle_count: flags.puzzles.as_ref().map(|_| 0), leaves_out })
    }

    pub fn add(&mut self, mut checked: Checked, puzzles: &[Puzzle]) -> Result<(), Error> {
        checked.problems.iter_mut().for_each(|problem| problem.reword(advised));
        // A report that is on the screen says it already.
        let is_said = self.console.is_terminal && matches!(self.sinks.last(), Some(Sink::Text(..)));
        match checked.fault() {
            Some(fault) if is_said => self.console.raise_status(status_of(fault.code)),
            Some(fault) => self.console.complain(&fault.to_error(), Some(&place_of(&checked))),
            None => {}
        }
        for remark in checked.remarks() {
            self.console.warn(&format!("{}: {}", checked.place(), remark.message));
        }
        self.puzzle_count = self.puzzle_count.map(|count| count + puzzles.len());
        self.sinks.iter_mut().try_for_each(|sink| sink.add(&checked, puzzles))
    }

    pub fn finish(self) -> Result<(), Error> {
        if self.console.has_failed() && self.leaves_out {
            self.console.warn("some games are not in order, so they are left out of the noted file");
        }
        self.sinks.into_iter().try_for_each(Sink::finish)?;
        match self.puzzle_count {
            Some(0) => self.console.warn("no error is a proven missed win or defence, so no puzzles were written"),
            Some(1) => self.console.note("1 puzzle was written."),
            Some(count) => self.console.note(&format!("{count} puzzles were written.")),
            None => {}
        }
        Ok(())
    }
}
