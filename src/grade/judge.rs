//! A grade for each move, read from the values of the positions: the label from the chances, and the tags from the
//! proofs.

use super::hindsight::Hindsight;
use super::mark::{Grade, Label, Tag, Thresholds};
use super::plan::NARROW_DEFENCE_PROOF;
use crate::analyst::{Effort, REAL_CHANCE, Value, Win};
use crate::board::{Color, Move, Point};
use crate::pattern::{Cell, Position};
use crate::rules::Board;
use crate::solver::{Status, WinKind};

/// To show that a move leaves no win of some kind.
const DISPROOF: Effort = Effort(2.0);
/// The length of a win by an open four.
const OPEN_FOUR_PLIES: usize = 3;
/// A move that keeps this much chance may be a slower win, so it is not said to miss one.
const STILL_WINNING: f64 = 0.8;

/// The tag for a win by a five, by fours or by threats.
fn tag_of(win: &Win, [five, vcf, vct]: [Tag; 3]) -> Option<Tag> {
    match win.kind {
        _ if win.line.len() == 1 => Some(five),
        WinKind::Vcf => Some(vcf),
        WinKind::Vct => Some(vct),
        WinKind::Any => None,
    }
}

/// The legal blocks of the opponent's four.
fn blocks(board: &Board) -> Vec<Point> {
    let position = Position::new(board);
    let has_four = !position.fives(!board.to_move()).is_empty() && position.fives(board.to_move()).is_empty();
    let points = position.blocks().into_iter().flatten().map(Cell::point);
    points.filter(|&point| has_four && board.foul(point).is_none()).collect()
}

fn blocks_four(board: &Board, mv: Move) -> bool {
    let (position, mover) = (Position::new(board), board.to_move());
    position.fives(mover).is_empty() && mv.point().is_some_and(|point| position.fives(!mover).contains(Cell::of(point)))
}

/// A legal defence against the opponent's open three, if there is one and `mv` is none.
fn overlooked_defence(board: &Board, mv: Move) -> Option<Point> {
    let mut position = Position::new(board);
    if Color::BOTH.into_iter().any(|color| !position.fives(color).is_empty()) {
        return None;
    }
    position.winning_four(!board.to_move())?;
    let defences: Vec<Point> = position.three_defences().iter().map(Cell::point).collect();
    let is_defence = mv.point().is_some_and(|point| defences.contains(&point));
    defences.into_iter().find(|&point| !is_defence && board.foul(point).is_none())
}

/// A tag, and whether the prover vouches for it.
pub(super) type Finding = (Tag, bool);

/// The prover's win for the side to move in a position.
fn own_win(game: &Hindsight, index: usize) -> Option<Win> {
    let is_own = |win: &&Win| game.value(index).is_win() && !win.line.is_empty();
    game.analyst.win(game.nodes[index]).filter(is_own).cloned()
}

fn missed_win(game: &mut Hindsight, index: usize, win: &Win) -> Option<Finding> {
    let (played, is_five) = (game.played(index), win.line.len() == 1);
    if played.is_win() || (played.chance() >= STILL_WINNING && !is_five) {
        return None;
    }
    let tag = tag_of(win, [Tag::MissedFive, Tag::MissedVcf, Tag::MissedVct])?;
    Some((tag, is_five || game.analyst.prove(game.nodes[index + 1], win.winner, win.kind, DISPROOF) == Status::None))
}

/// Whether the best move holds, or at least stands and is proven to stop every win of the kind that the one played allowed.
fn has_defence(game: &mut Hindsight, index: usize, win: &Win) -> bool {
    let Some((rival, value)) = game.rival(index).filter(|(_, value)| !value.is_loss()) else { return false };
    let after = game.analyst.after(game.nodes[index], rival);
    let mut ask = |kind: WinKind, effort: Effort| game.analyst.prove(after, win.winner, kind, effort);
    value.chance() >= REAL_CHANCE
        || (ask(win.kind, DISPROOF) == Status::None && ask(WinKind::Vct, NARROW_DEFENCE_PROOF) != Status::Win)
}

/// The tag for the opponent's win after the move, if another move would have stopped it.
fn allowed_win(game: &mut Hindsight, index: usize, win: &Win) -> Option<Tag> {
    let tag = tag_of(win, [Tag::IgnoredFour, Tag::AllowedVcf, Tag::AllowedVct])?;
    // In a lost position only a four or an open three that could have been stopped is worth naming.
    match tag {
        _ if has_defence(game, index, win) => Some(tag),
        Tag::IgnoredFour => (!blocks(game.board(index)).is_empty()).then_some(tag),
        _ if win.line.len() == OPEN_FOUR_PLIES => {
            overlooked_defence(game.board(index), game.moves[index]).map(|_| Tag::IgnoredThree)
        }
        _ => None,
    }
}

/// A move's tags. Finding them may still ask the prover, so it comes before any value is read.
pub(super) fn findings(game: &mut Hindsight, index: usize) -> Vec<Finding> {
    let is_foul = game.moves[index].point().is_some_and(|point| game.board(index).foul(point).is_some());
    let missed = own_win(game, index).and_then(|win| missed_win(game, index, &win));
    let allowed = own_win(game, index + 1).and_then(|win| allowed_win(game, index, &win));
    [is_foul.then_some((Tag::Foul, true)), missed, allowed.map(|tag| (tag, true))].into_iter().flatten().collect()
}

/// The grade of the move played in position `index`, as yet without its comment.
pub(super) fn judge(game: &Hindsight, index: usize, findings: &[Finding], thresholds: Thresholds) -> Grade {
    let (board, played) = (game.board(index), game.moves[index]);
    let tags: Vec<Tag> = findings.iter().map(|&(tag, _)| tag).collect();
    let is_miss = tags.iter().any(|tag| tag.is_miss());
    // All losses score alike, but the defence of an open three is a better move than one that ignores it.
    let defence = || overlooked_defence(board, played).filter(|_| tags.contains(&Tag::IgnoredThree)).map(Move::from);
    let rival = || game.rival(index).map(|(rival, _)| rival).or_else(defence).unwrap_or(played);
    let (best, best_line): (Move, Vec<Point>) = match own_win(game, index).filter(|_| is_miss) {
        Some(win) => (win.line[0].into(), win.line),
        None => {
            let line = game.analyst.rating(game.nodes[index], rival()).map(|rating| rating.line);
            (rival(), line.unwrap_or_else(|| Vec::from_iter(rival().point())))
        }
    };
    let label = match thresholds.label(game.loss(index)) {
        _ if index < game.opening => Label::Opening,
        _ if best == played && blocks_four(board, played) => Label::Forced,
        _ if best == played => Label::Best,
        label => label,
    };
    let refutation = match game.played(index) {
        Value::Loss(_) if best != played || !tags.is_empty() => {
            own_win(game, index + 1).map_or_else(|| game.analyst.line(game.nodes[index + 1]), |win| win.line)
        }
        _ => Vec::new(),
    };
    Grade {
        ply: index + 1,
        color: board.to_move(),
        turn: played,
        best,
        win_before: game.chance(index),
        win_after: game.played(index).chance(),
        label,
        tags,
        proven: findings.iter().any(|&(_, is_proven)| is_proven),
        line: if is_miss || refutation.is_empty() { best_line.clone() } else { refutation.clone() },
        best_line,
        refutation,
        comment: None,
    }
}
