//! Grades a stream of games, move by move on all threads, so that one game uses them as well as many do.

use std::ops::ControlFlow;

use super::judge::Judge;
use super::{Checked, Grade, Review, Standard};
use crate::board::Move;
use crate::parallel::map_in_order;
use crate::rules::Board;

/// Where a record does not say, this many first moves are taken as the opening.
const USUAL_OPENING: usize = 3;

enum Job {
    Move { board: Box<Board>, turn: Move, ply: usize, is_opening: bool },
    End(Box<Checked>),
}

enum Done {
    Move(Grade),
    End(Box<Checked>),
}

fn jobs_of(checked: Checked) -> Vec<Job> {
    let mut jobs = Vec::new();
    if let Some(game) = &checked.game {
        let opening =
            game.record().opening_plies().unwrap_or(if game.record().setup.is_some() { 0 } else { USUAL_OPENING });
        let played = (1..=checked.legal_plies()).zip(game.boards().zip(game.moves()));
        jobs.extend(played.map(|(ply, (board, &turn))| Job::Move {
            board: Box::new(board),
            turn,
            ply,
            is_opening: ply <= opening,
        }));
    }
    jobs.push(Job::End(Box::new(checked)));
    jobs
}

/// Gives each readable game its review and hands it on, in order. `tick` hears of every graded move.
pub fn grade_all<Stop>(
    games: impl Iterator<Item = Checked>,
    standard: &Standard,
    threads: usize,
    mut tick: impl FnMut() -> ControlFlow<Stop>,
    mut deliver: impl FnMut(Checked) -> ControlFlow<Stop>,
) -> ControlFlow<Stop> {
    let work = |judge: &mut Judge<'_>, job: Job| match job {
        Job::Move { board, turn, ply, is_opening } => Done::Move(judge.grade(&board, turn, ply, is_opening)),
        Job::End(checked) => Done::End(checked),
    };
    let mut grades: Vec<Grade> = Vec::new();
    map_in_order(
        threads,
        games.flat_map(jobs_of),
        || Judge::new(standard),
        work,
        |done| match done {
            Done::Move(grade) => {
                grades.push(grade);
                tick()
            }
            Done::End(mut checked) => {
                checked.review =
                    checked.game.as_ref().map(|game| Review::of(game, std::mem::take(&mut grades), standard));
                deliver(*checked)
            }
        },
    )
}
