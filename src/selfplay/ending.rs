//! When a game of self-play is over, which may be before the board says so.

use super::Recipe;
use crate::dataset::Episode;
use crate::engine::Limits;
use crate::pattern::Position;
use crate::rules::{Board, Outcome, Reason};
use crate::solver::{Solver, Status, WinKind};

/// A score this close to 0 is level: from about 43 to 57%.
const LEVEL: i32 = 100;
/// A game is long once this share of the board is filled.
const LONG: f64 = 0.4;

/// The result of `episode`, whose last move led to `board`, if it is over.
pub fn outcome(recipe: &Recipe, episode: &Episode, board: &Board, position: &Position) -> Option<Outcome> {
    let is_at_limit = recipe.max_moves.is_some_and(|most| episode.plies() >= most);
    let is_drawn = || has_stayed_level(recipe, episode) || (recipe.adjudicate && position.is_dead());
    board
        .outcome()
        .or_else(|| proven_win(recipe, episode, board))
        .or_else(|| is_drawn().then_some(Outcome::draw(Reason::Adjudicated)))
        .or(is_at_limit.then_some(Outcome::draw(Reason::MoveLimit)))
}

fn proven_win(recipe: &Recipe, episode: &Episode, board: &Board) -> Option<Outcome> {
    let (finding, mover) = (episode.steps.last()?.finding.as_ref()?, !board.to_move());
    let sees_win = recipe.adjudicate && finding.score.win_in().is_some_and(|plies| plies > 0);
    let limits = Limits::nodes(recipe.nodes.max(recipe.prover_nodes).saturating_mul(2));
    let solve = || Solver::new(recipe.weights.clone(), Solver::USUAL_MEMORY).ask(board, mover, WinKind::Vct, limits);
    (sees_win && solve().status == Status::Win).then_some(Outcome::win(mover, Reason::Adjudicated))
}

/// A weaker level may still lose a level position, so its games go on.
fn has_stayed_level(recipe: &Recipe, episode: &Episode) -> bool {
    let are_strong =
        recipe.black.is_full_strength() && recipe.white.is_full_strength() && recipe.guests.iter().all(Option::is_none);
    let is_long = episode.plies() as f64 >= LONG * recipe.size.area() as f64;
    let scores = episode.steps.iter().rev().filter_map(|step| Some(step.finding.as_ref()?.score.units()));
    let level_run = || scores.take(recipe.draw_after).take_while(|units| units.abs() <= LEVEL).count();
    recipe.draw_after > 0 && are_strong && is_long && level_run() == recipe.draw_after
}
