//! Where the budget goes: a first look at every position, proofs wherever a grade rests on them, and what is
//! left to the moves at which the chances change. Forced and decided play costs next to nothing.

use super::Settings;
use super::findings::{Efforts, is_loss, is_win};
use super::hindsight::Hindsight;
use super::settings::{BUDGET, Effort};
use super::story::suspects;

/// A game's deeper searches stop when all its work reaches this much for the game, and this much for each move.
const ALLOWANCE_PER_GAME: Effort = 90 * BUDGET;
const ALLOWANCE_PER_MOVE: Effort = 3 * BUDGET / 2;

/// A proof that is looked for in passing, one on which advice rests, and one on which a tag rests.
const QUICK_PROOF: Effort = BUDGET;
const CAREFUL_PROOF: Effort = 3 * BUDGET;
const FULL_PROOF: Effort = 12 * BUDGET;
/// A defence that is recommended against a proven win is the first thing that a reader puts to the prover.
const DEFENCE_PROOF: Effort = 36 * BUDGET;
/// A first look at every position, a second at a move that seems to lose something, and a third at one that may have
/// lost the game.
const FIRST_LOOK: Effort = BUDGET / 2;
const SECOND_LOOK: Effort = 3 * BUDGET;
const THIRD_LOOK: Effort = 16 * BUDGET;

/// How many of the moves that may have lost the game get the third look. Others may then take their places.
const MOST_SUSPECTS: usize = 2;

/// A win is looked for in passing with this much chance, and in full with that much if a grade rests on it.
const HOPEFUL: f64 = 0.5;
const NEARLY_WON: f64 = 0.85;
/// A move that seems to lose this much gets a second look.
const NOTABLE_LOSS: f64 = 0.05;

pub(super) fn allowance(game: &Hindsight) -> f64 {
    f64::from(ALLOWANCE_PER_GAME) + f64::from(ALLOWANCE_PER_MOVE) * game.plies() as f64
}

/// The positions to work on next, costliest first. Empty when the study is over.
pub(super) fn next_round(game: &Hindsight, settings: &Settings) -> Vec<(usize, Efforts)> {
    let lacking = |wanted: Vec<(usize, Efforts)>| -> Option<Vec<(usize, Efforts)>> {
        let mut left: Vec<(usize, Efforts)> =
            wanted.into_iter().filter(|&(index, efforts)| game.positions[index].lacks(efforts)).collect();
        left.sort_by_key(|(_, efforts)| {
            std::cmp::Reverse(efforts.search + efforts.win + efforts.loss + efforts.refutation)
        });
        (!left.is_empty()).then_some(left)
    };
    let each = |efforts: &dyn Fn(usize) -> Efforts| {
        lacking((game.opening..=game.plies()).map(|index| (index, efforts(index))).collect())
    };
    let decisive = || suspects(game).into_iter().take(MOST_SUSPECTS).map(|suspect| suspect.index);
    each(&|_| Efforts { search: FIRST_LOOK, ..Efforts::default() })
        .or_else(|| each(&|index| quick_proofs(game, index)))
        .or_else(|| lacking(deeper(game, decisive(), SECOND_LOOK)))
        .or_else(|| each(&|index| full_proofs(game, index, settings)))
        .or_else(|| lacking(deeper(game, std::iter::once(game.opening), SECOND_LOOK)))
        .or_else(|| lacking(deeper(game, decisive(), THIRD_LOOK)))
        .or_else(|| lacking(deeper(game, notable_moves(game).into_iter(), SECOND_LOOK)))
        .or_else(|| each(&|index| defence_proof(game, index)))
        .unwrap_or_default()
}

fn when(condition: bool, effort: Effort) -> Effort {
    if condition { effort } else { 0 }
}

/// Whether the rival is what the report will recommend.
fn is_advice(game: &Hindsight, index: usize) -> bool {
    game.positions[index].played != Some(game.values[index].best.turn)
}

fn quick_proofs(game: &Hindsight, index: usize) -> Efforts {
    let follows_win = index > 0 && game.positions[index - 1].win.is_some();
    Efforts {
        search: 0,
        win: when(game.chance(index) >= HOPEFUL, QUICK_PROOF),
        loss: when(follows_win, QUICK_PROOF),
        refutation: when(is_advice(game, index), QUICK_PROOF / 2),
    }
}

fn full_proofs(game: &Hindsight, index: usize, settings: &Settings) -> Efforts {
    let is_error = |index: usize| settings.thresholds.label(game.loss(index)).is_error();
    let before = index.checked_sub(1).map(|before| &game.positions[before]);
    let follows_error = index > game.opening && is_error(index - 1);
    let is_known_won = before.is_some_and(|before| before.is_lost);
    let value = &game.values[index];
    let refutation = if is_loss(value.played.score) { FULL_PROOF } else { when(is_error(index), CAREFUL_PROOF) };
    Efforts {
        search: 0,
        win: when(is_known_won || ((follows_error || is_error(index)) && game.chance(index) >= NEARLY_WON), FULL_PROOF),
        // A slower win must not pass for a missed one.
        loss: when(before.is_some_and(|before| before.win.is_some()) && !is_loss(value.best.score), FULL_PROOF),
        refutation: when(is_advice(game, index) && !is_win(value.best.score), refutation),
    }
}

fn defence_proof(game: &Hindsight, index: usize) -> Efforts {
    let allows_win = game.positions.get(index + 1).is_some_and(|next| next.win.is_some());
    Efforts { refutation: when(allows_win && is_advice(game, index), DEFENCE_PROOF), ..Efforts::default() }
}

/// The positions whose move seems to lose something, the costliest first.
fn notable_moves(game: &Hindsight) -> Vec<usize> {
    let mut found: Vec<usize> =
        (game.opening..game.plies()).filter(|&index| game.loss(index) >= NOTABLE_LOSS).collect();
    found.sort_by(|&one, &other| game.loss(other).total_cmp(&game.loss(one)));
    found
}

/// The searches on which the losses of these moves rest, as far as the allowance goes: each move's rival, and the
/// later rival from which the move played has its value.
fn deeper(game: &Hindsight, moves: impl Iterator<Item = usize>, effort: Effort) -> Vec<(usize, Efforts)> {
    let source = |index: usize| (index + 1..=game.plies()).find(|&later| is_advice(game, later));
    let (wanted, mut chosen) = (Efforts { search: effort, ..Efforts::default() }, Vec::new());
    let affordable = ((allowance(game) - game.spent()) / f64::from(effort)).ceil().max(0.0) as usize;
    for index in moves.flat_map(|index| [Some(index), source(index)]).flatten() {
        if chosen.len() < affordable && game.positions[index].lacks(wanted) && !chosen.contains(&(index, wanted)) {
            chosen.push((index, wanted));
        }
    }
    chosen
}
