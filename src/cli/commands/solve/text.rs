//! The prover's answers and its progress, in words.

use crate::board::spaced;
use crate::render::{Glyphs, Scene, View, board_lines};
use crate::rules::Board;
use crate::solver::record_at;
use crate::{Game, PathStep, Point, Progress, Solution, Status};
use indicatif::HumanCount;

use crate::cli::console::wrapped;

const LINE_WIDTH: usize = 78;
/// How much of the path to the most-proving node is shown beside the spinner, and in a log.
const STEPS_IN_MESSAGE: usize = 2;
const STEPS_IN_LINE: usize = 10;

/// The position to be won, and the move that must win it, if only one is asked about.
pub struct Question {
    pub board: Board,
    first: Option<Point>,
}

impl Question {
    pub fn of(game: &Game, is_about_last_move: bool) -> Question {
        let first = game.moves().last().and_then(|mv| mv.point()).filter(|_| is_about_last_move);
        let before = first.and_then(|_| game.boards().nth(game.moves().len() - 1));
        Question { board: before.unwrap_or_else(|| game.board().clone()), first }
    }
}

pub fn verdict(
    Solution { status, kind, line, nodes, .. }: &Solution,
    question: &Question,
    was_stopped: bool,
) -> String {
    let (mover, kind, line) = (question.board.to_move(), kind.abbreviation(), spaced(line));
    let from = question.first.map(|first| format!(" that starts with {first}")).unwrap_or_default();
    match status {
        Status::Win => format!("win: {mover} has a {kind}: {line}"),
        Status::None => format!("none: {mover} has no {kind}{from}"),
        Status::Unknown => {
            format!("unknown: no {kind} for {mover}{from} was found in {nodes} nodes; {}", advice(was_stopped))
        }
    }
}

fn advice(was_stopped: bool) -> &'static str {
    if was_stopped { "the search was interrupted" } else { "raise --nodes or --time" }
}

fn count_of_plies(plies: usize) -> String {
    format!("{plies} {}", if plies == 1 { "ply" } else { "plies" })
}

/// The lines that `--all` adds to a win, each after a line break.
pub fn first_moves(solution: &Solution, was_stopped: bool) -> String {
    let Some(winning) = solution.winning.as_ref().filter(|_| solution.status == Status::Win) else {
        return String::new();
    };
    let (kind, mut lines) = (solution.kind.abbreviation(), vec![String::new()]);
    for equals in winning.chunk_by(|one, other| one.plies == other.plies) {
        let points: Vec<Point> = equals.iter().map(|each| each.point).collect();
        lines.extend(wrapped(
            &format!("winning in {}: {}", count_of_plies(equals[0].plies), spaced(&points)),
            LINE_WIDTH,
        ));
    }
    lines.push(match solution.complete {
        Some(true) => format!("complete: no other move starts a {kind}"),
        _ => format!("not complete: other moves may start a {kind} too; {}", advice(was_stopped)),
    });
    lines.push(match solution.shortest {
        true => format!("shortest: there is no shorter {kind}"),
        false => format!("not proven shortest: there may be a shorter {kind}"),
    });
    lines.join("\n")
}

/// A win with its moves numbered, in the text and on the board. Any other answer is just its `verdict`.
pub fn with_board(verdict: String, solution: &Solution, board: &Board, glyphs: Glyphs) -> String {
    let mut record = record_at(board);
    record.extend(solution.line.iter().copied());
    let Some(end) = Game::from_record(record).ok().filter(|_| solution.status == Status::Win) else { return verdict };
    let (mover, kind, plies) = (board.to_move(), solution.kind.abbreviation(), solution.line.len());
    let mut lines = vec![format!("win: {mover} has a {kind} in {}", count_of_plies(plies))];
    lines.extend(board_lines(&Scene::of(&end, View { numbers: true, ..View::default() }), glyphs, None));
    let numbered: Vec<String> = (1..).zip(&solution.line).map(|(number, point)| format!("{number}.{point}")).collect();
    lines.extend(wrapped(&numbered.join(" "), LINE_WIDTH));
    lines.extend(end.outcome().map(|outcome| format!("{outcome}.")));
    lines.join("\n")
}

fn path(steps: &[PathStep], most: usize) -> String {
    let word = |step: &PathStep| match step.replies {
        Some((proven, all)) if all > 1 => format!("{} ({proven}/{all} proved)", step.turn),
        _ => step.turn.to_string(),
    };
    steps.iter().take(most).map(word).collect::<Vec<String>>().join(" ")
}

fn state(progress: &Progress, most_steps: usize) -> String {
    match progress.win_in {
        Some(plies) => format!("a win in {plies} plies, looking for a shorter one"),
        None => format!("trying {}", path(&progress.path, most_steps)),
    }
}

pub fn progress_message(progress: &Progress) -> String {
    format!("{}, ", state(progress, STEPS_IN_MESSAGE))
}

pub fn progress_line(progress: &Progress) -> String {
    let (seconds, nodes, megabytes) = (progress.time.as_secs(), HumanCount(progress.nodes), progress.bytes >> 20);
    format!("{seconds} s, {nodes} nodes, {megabytes} MB: {}", state(progress, STEPS_IN_LINE))
}
