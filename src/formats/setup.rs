//! A set-up as moves, for the formats that hold nothing else.

use crate::board::{Color, Move, Point};
use crate::error::{Error, ErrorCode};
use crate::game::{Record, Setup, first_board};
use crate::rules::{Board, Rule};

/// Moves that lead to the record's set-up under `rule`, with a pass wherever a colour has no stone left.
pub fn as_moves(record: &Record, rule: Rule) -> Result<Vec<Move>, Error> {
    let Some(setup) = &record.setup else { return Ok(Vec::new()) };
    // A pass before the game's own would draw it.
    let is_sound = |moves: &Vec<Move>| moves.last() != Some(&Move::Pass) || record.moves().first() != Some(&Move::Pass);
    retract(record, setup, rule).filter(is_sound).ok_or_else(|| {
        ErrorCode::Usage.because(format!("no moves of {rule} lead to this set-up, so it needs JSON or SGF; use one"))
    })
}

/// Retrograde analysis: takes off, from the last ply back, a stone that could have been played then without a foul.
fn retract(record: &Record, setup: &Setup, rule: Rule) -> Option<Vec<Move>> {
    let (mut left, mut grid) = (setup.stones.clone(), first_board(record, rule).ok()?.grid().clone());
    let least = (2 * left.black.len()).saturating_sub(1).max(2 * left.white.len());
    let mut moves = vec![Move::Pass; least + usize::from(Color::BOTH[least % 2] != setup.to_move)];
    for ply in (0..moves.len()).rev() {
        let color = Color::BOTH[ply % 2];
        if ply / 2 < left[color].len() {
            let could_be_last = |&point: &Point| {
                let mut before = grid.clone();
                before.set(point, None);
                Board::set_up(before, rule, color).check(point.into()).is_ok()
            };
            let index = left[color].iter().rposition(could_be_last)?;
            let point = left[color].remove(index);
            grid.set(point, None);
            moves[ply] = point.into();
        }
    }
    let mut board = Board::new(record.size, rule);
    moves.iter().all(|&mv| board.play(mv).is_ok()).then_some(moves)
}
