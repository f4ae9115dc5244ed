//! A grade for each move, read from the values of the positions: the label from the chances, and the tags from the
//! proofs.

use super::findings::{after, is_loss, is_win};
use super::hindsight::{Hindsight, Value};
use super::settings::BUDGET;
use super::{Grade, Label, Settings, Tag};
use crate::board::{Color, Move, Point};
use crate::engine::Candidate;
use crate::pattern::{Cell, Position};
use crate::rules::Board;
use crate::solver::{Solution, Status, WinKind, solve};

/// The length of a win by an open four.
const OPEN_FOUR_PLIES: usize = 3;
/// A move that keeps this much chance may be a slower win, so it is not said to miss one.
const STILL_WINNING: f64 = 0.8;

fn tag_of(win: &Solution, [five, vcf, vct]: [Tag; 3]) -> Tag {
    match win.kind {
        _ if win.line.len() == 1 => five,
        WinKind::Vcf => vcf,
        _ => vct,
    }
}

/// The legal blocks of the opponent's four.
fn blocks(board: &Board) -> Vec<Point> {
    let position = Position::new(board);
    let has_four = !position.fives(!board.to_move()).is_empty() && position.fives(board.to_move()).is_empty();
    let points = position.blocks().into_iter().flatten().map(Cell::point);
    points.filter(|&point| has_four && board.foul(point).is_none()).collect()
}

fn blocks_four(board: &Board, turn: Move) -> bool {
    let (position, mover) = (Position::new(board), board.to_move());
    position.fives(mover).is_empty()
        && turn.point().is_some_and(|point| position.fives(!mover).contains(Cell::of(point)))
}

/// A legal defence against the opponent's open three, if there is one and `turn` is none.
fn overlooked_defence(board: &Board, turn: Move) -> Option<Point> {
    let mut position = Position::new(board);
    if Color::BOTH.into_iter().any(|color| !position.fives(color).is_empty()) {
        return None;
    }
    position.winning_four(!board.to_move())?;
    let defences: Vec<Point> = position.three_defences().iter().map(Cell::point).collect();
    let is_defence = turn.point().is_some_and(|point| defences.contains(&point));
    defences.into_iter().find(|&point| !is_defence && board.foul(point).is_none())
}

/// A tag, and whether the prover vouches for it.
type Finding = (Tag, bool);

fn missed_win(game: &Hindsight, index: usize, win_after: f64, settings: &Settings) -> Option<Finding> {
    let (win, Value { best, played }) = (game.positions[index].win.as_ref()?, &game.values[index]);
    let is_five = win.line.len() == 1;
    if best.turn == played.turn || is_win(played.score) || (win_after >= STILL_WINNING && !is_five) {
        return None;
    }
    // The miss is proven if the best reply leaves no win of that kind.
    let next = &game.positions[index + 1];
    let is_gone = || {
        let answered = after(&next.board, game.values[index + 1].best.turn);
        let again = || solve(&answered, Some(win.kind), settings.prover_limits(2 * BUDGET), &settings.weights).status;
        answered.outcome().is_some() || again() == Status::None
    };
    let is_proven = is_five || next.win.is_some() || next.board.outcome().is_some() || is_gone();
    Some((tag_of(win, [Tag::MissedFive, Tag::MissedVcf, Tag::MissedVct]), is_proven))
}

/// The opponent's proven win after the move, if another move would have stopped it.
fn allowed_win(game: &Hindsight, index: usize) -> Option<(Tag, &Solution)> {
    let (win, Value { best, played }) = (game.positions[index + 1].win.as_ref()?, &game.values[index]);
    let tag = tag_of(win, [Tag::IgnoredFour, Tag::AllowedVcf, Tag::AllowedVct]);
    if !is_loss(played.score) {
        return None;
    }
    // In a lost position only a four or an open three that could have been stopped is worth naming.
    let board = &game.positions[index].board;
    match tag {
        _ if !is_loss(best.score) => Some((tag, win)),
        Tag::IgnoredFour => (!blocks(board).is_empty()).then_some((tag, win)),
        _ if win.line.len() == OPEN_FOUR_PLIES => {
            overlooked_defence(board, played.turn).map(|_| (Tag::IgnoredThree, win))
        }
        _ => None,
    }
}

/// The grade of the move played in position `index`, as yet without its comment.
pub(super) fn judge(game: &Hindsight, index: usize, settings: &Settings) -> Grade {
    let (board, Value { best, played }) = (&game.positions[index].board, &game.values[index]);
    let allowed = allowed_win(game, index);
    // All losses score alike, but the defence of an open three is a better move than one that ignores it.
    let defence =
        allowed.filter(|&(tag, _)| tag == Tag::IgnoredThree).and_then(|_| overlooked_defence(board, played.turn));
    let defence = defence.map(|point| Candidate { turn: point.into(), score: best.score, line: vec![point] });
    let best = defence.as_ref().unwrap_or(best);
    let [win_before, win_after] = [best, played].map(|candidate| candidate.score.win_prob());
    let is_opening = index < game.opening;
    let label = match settings.thresholds.label(win_before - win_after) {
        _ if is_opening => Label::Opening,
        _ if best.turn == played.turn && blocks_four(board, played.turn) => Label::Forced,
        _ if best.turn == played.turn => Label::Best,
        label => label,
    };
    let is_foul = played.turn.point().is_some_and(|point| board.foul(point).is_some());
    let missed = missed_win(game, index, win_after, settings);
    let findings: Vec<Finding> = [is_foul.then_some((Tag::Foul, true)), missed, allowed.map(|(tag, _)| (tag, true))]
        .into_iter()
        .flatten()
        .collect();
    let refutation = allowed.map(|(_, win)| win.line.clone()).unwrap_or_default();
    let only_allowed = missed.is_none() && !refutation.is_empty();
    Grade {
        ply: index + 1,
        color: board.to_move(),
        turn: played.turn,
        best: best.turn,
        win_before,
        win_after,
        label,
        tags: findings.iter().map(|&(tag, _)| tag).collect(),
        proven: findings.iter().any(|&(_, is_proven)| is_proven),
        line: if only_allowed { refutation.clone() } else { best.line.clone() },
        best_line: best.line.clone(),
        refutation,
        comment: None,
    }
}
