//! `gomoku analyze`.

mod board;
mod rows;

use std::path::PathBuf;

use crate::analysis::{Expectation, Findings, Question, analyze};
use crate::board::{parse_moves, printable};
use crate::book::IfMissing;
use crate::formats::Format;
use crate::parallel::answer_in_order;
use crate::{Error, ErrorCode, Game, Move, Point};
use serde::Serialize;

use crate::cli::console::{Console, Place, game_report_line};
use crate::cli::flags::{
    BookFlag, Browsing, Cores, Drawing, LimitFlags, Network, OpenBook, Writing, count_up_to, offering, usage,
};
use crate::cli::input::{Entry, Input};
use crate::cli::output::{Destination, Pictures, position};

const FORMATS: &[Format] = &[Format::Text, Format::Svg, Format::Png, Format::Rows];

#[derive(Debug, clap::Args)]
#[command(mut_args = offering(FORMATS, "Write the marked board (.svg, .png, .txt), or the rows of a dataset with labels (.csv)"))]
pub struct Args {
    /// Game files or folders, or one file of dataset rows [default: standard input]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Analyse the position after this many moves
    #[arg(long, value_name = "PLY")]
    at: Option<usize>,
    /// Rate these points, such as g9,i10, in place of the best
    #[arg(long, value_name = "POINTS", conflicts_with = "top")]
    moves: Vec<String>,
    /// Rate the best K moves; in dataset rows, they share the policy [default: 3, or 1 under --test]
    #[arg(long, value_name = "K", value_parser = count_up_to(usize::MAX))]
    top: Option<usize>,
    /// Compare the best move with each game's info.best and info.avoid, and exit with 1 if any fails
    #[arg(long)]
    test: bool,
    #[command(flatten)]
    budget: LimitFlags,
    #[command(flatten)]
    cores: Cores,
    #[command(flatten)]
    network: Network,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    browsing: Browsing,
}

#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    #[serde(flatten)]
    findings: &'a Findings,
    #[serde(skip_serializing_if = "Option::is_none")]
    passed: Option<bool>,
}

struct Answer {
    game: Game,
    findings: Findings,
    expectation: Option<Expectation>,
}

impl Answer {
    fn passed(&self) -> Option<bool> {
        self.expectation.as_ref().map(|expected| expected.is_met_by(self.findings.candidates[0].turn))
    }

    fn test_line(&self, place: &Place, expected: &Expectation) -> String {
        let (best, verdict) = (&self.findings.candidates[0], if self.passed() == Some(true) { "pass" } else { "FAIL" });
        let name = self.game.record().info.get("name").map(|name| format!(" ({name})")).unwrap_or_default();
        printable(&format!("{verdict} {place}{name}: {}, {}; {expected}", best.turn, best.outlook())) + "\n"
    }
}

/// How many positions of a suite there were, and how many of them passed.
#[derive(Default)]
struct Score {
    positions: usize,
    passed: usize,
}

impl Args {
    fn dataset(&self, console: &Console) -> rows::Dataset<'_> {
        let flags = [
            (self.at.is_some(), "--at"),
            (!self.moves.is_empty(), "--moves"),
            (self.test, "--test"),
            (self.browsing.game.is_some(), "--game"),
            (self.book.book.is_some(), "--book"),
            (console.json, "--json"),
        ];
        let flag_for_games = flags.into_iter().find_map(|(is_given, flag)| is_given.then_some(flag));
        rows::Dataset { files: &self.files, browsing: &self.browsing, flag_for_games, threads: self.cores.count() }
    }

    fn asked_points(&self) -> Result<Vec<Point>, Error> {
        let mut points = Vec::new();
        for mv in parse_moves(&self.moves.join(" "))? {
            match mv {
                Move::Place(point) if !points.contains(&point) => points.push(point),
                Move::Place(_) => {}
                Move::Pass => {
                    return Err(ErrorCode::BadPoint.because("--moves takes points; what a pass allows is the threat"));
                }
            }
        }
        if points.is_empty() && !self.moves.is_empty() {
            return Err(usage("--moves names no point; write them as in --moves g9,i10"));
        }
        Ok(points)
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let mut to = Destination::new(console, &self.writing, FORMATS)?.made_from(&self.files);
        let dataset = self.dataset(console);
        if !to.is_chosen && rows::are_given(&dataset) {
            to.format = Format::Rows;
        }
        let is_labelling = to.format == Format::Rows;
        let limits = self.budget.limits_or(if is_labelling { rows::USUAL_NODES } else { Question::USUAL_NODES });
        let top = self.top.unwrap_or(if self.test { 1 } else { 3 });
        let (moves, weights) = (self.asked_points()?, self.network.load()?);
        let opened = if is_labelling { OpenBook::default() } else { self.book.open(IfMissing::Create)? };
        let question = Question { limits, top, moves, weights, stop: None, book: opened.for_analyst() };
        if is_labelling { rows::label(&dataset, &question, to) } else { self.answer(&question, &opened, to) }
    }

    fn answer(&self, question: &Question, opened: &OpenBook, to: Destination<'_>) -> Result<(), Error> {
        let console = to.console;
        let input = Input::new(console, &self.files, &self.browsing)?;
        // A suite's results are lines, so its boards are drawn only where they are asked for.
        let is_drawn = !self.test || self.writing.output.is_some() || to.is_chosen;
        let mut pictures = Pictures::open(to, self.drawing.glyphs())?;
        let answer = |Entry { place, record, .. }| {
            let answer = record.and_then(|record| position(record, self.at)).and_then(|game| {
                if let Some(outcome) = game.outcome() {
                    let refusal = format!("the game is over ({outcome}); name an earlier position with --at PLY");
                    return Err(ErrorCode::GameOver.because(refusal));
                }
                let expectation = self.test.then(|| Expectation::of(&game)).transpose()?;
                Ok(Answer { findings: analyze(&game, question)?, game, expectation })
            });
            (place, answer)
        };
        let mut score = Score::default();
        let mut publish = |place: Place, answer: Result<Answer, Error>| {
            opened.unless_failed(Ok(()))?;
            score.positions += 1;
            let answer = match answer {
                Ok(answer) => answer,
                Err(error) => return console.fail(&error, Some(&place)),
            };
            if is_drawn {
                pictures.add(|| board::marked(&answer.game, &answer.findings, self.drawing.view()))?;
            }
            score.passed += usize::from(answer.passed() == Some(true));
            console.raise_status(u8::from(answer.passed() == Some(false)));
            let report = Report { file: &place.file, findings: &answer.findings, passed: answer.passed() };
            match &answer.expectation {
                _ if console.json => console.write(&game_report_line(&place, &report)),
                Some(expected) => console.say(&answer.test_line(&place, expected)),
                None => Ok(()),
            }
        };
        answer_in_order(self.cores.count(), input, answer, |(place, answer)| {
            publish(place, answer).and_then(|()| console.flush())
        })?;
        if self.test && !console.json {
            console.say(&format!("{} of {} passed\n", score.passed, score.positions))?;
        }
        pictures.finish()
    }
}
