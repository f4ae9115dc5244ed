//! Tells a game that an editor has wrapped from a list of games, by whether the next lines could go on with it.

use crate::board::{Move, Size};
use crate::formats::Text;
use crate::formats::between::{beginning, is_comment};
use crate::formats::movetext::{Token, is_move_text, tokens_in, written_moves};
use crate::formats::notation::{Notation, ends_in_five};

/// A line with this many moves may be wrapped even in a list whose shorter games take a line each.
const LEAST_WRAPPED: usize = 10;
/// How much narrower than the widest line a wrapped one may be, as the next move did not fit.
const SLACK: usize = 6;
/// More text than any game takes.
const LOOKAHEAD: usize = 16 << 10;

#[derive(Default)]
pub struct Wrapping {
    /// Whether an unfinished game has had a line to itself.
    is_game_a_line: bool,
    widest: usize,
}

fn has_result(tokens: &[Token]) -> bool {
    let mut after_moves = tokens.iter().rev().take_while(|token| !matches!(token, Token::Move(_)));
    after_moves.any(|token| matches!(token, Token::Claim(_)))
}

/// Whether at least half of `more` are played beside earlier stones, as nearly all moves are.
fn stays_near(moves: &[Move], more: &[Move]) -> bool {
    let is_near = |mv: &&Move| {
        let mut stones = moves.iter().filter_map(|earlier| earlier.point());
        mv.point().is_none_or(|point| stones.any(|stone| stone.distance(point) <= 2))
    };
    2 * more.iter().filter(is_near).count() >= more.len()
}

impl Wrapping {
    /// How many lines may be one game, from the `first` of the text on, and whether they surely are: together they make
    /// a five that none makes alone.
    pub fn find(
        &mut self,
        text: &mut Text<'_>,
        first: &[Token],
        notation: Option<Notation>,
        size: Size,
    ) -> Option<(usize, bool)> {
        let moves_of = |tokens: &[Token]| -> Vec<Move> {
            written_moves(tokens)
                .filter_map(|written| notation.unwrap_or(Notation::Letters).apply(written, size))
                .collect()
        };
        let (mut moves, width) = (moves_of(first), text.peek_line()?.trim().len());
        self.widest = self.widest.max(width);
        let is_full = moves.len() >= LEAST_WRAPPED && width + SLACK >= self.widest;
        if (self.is_game_a_line && !is_full) || moves.is_empty() || has_result(first) || ends_in_five(&moves) {
            return None;
        }
        let (mut count, mut is_near, mut is_tail, mut is_closed) = (1, false, false, true);
        for line in text.lines_ahead(LOOKAHEAD).lines().skip(1).take(size.area()).filter(|line| !is_comment(line)) {
            let tokens = tokens_in(beginning(line), notation);
            let more = moves_of(&tokens);
            if more.is_empty() || !is_move_text(&tokens) {
                break;
            }
            let is_taken = |mv: &Move| *mv != Move::Pass && moves.contains(mv);
            if !matches!(tokens[0], Token::Move(_)) || more.iter().any(is_taken) || moves.len() > size.area() {
                // The next game ends this one as clearly as a blank line, if it has a number or opens in the same way.
                is_closed = more[0] == moves[0] || !matches!(tokens[0], Token::Move(_));
                self.is_game_a_line |= count == 1;
                break;
            }
            if count == 1 {
                (is_near, is_tail) = (stays_near(&moves, &more), line.trim().len() <= width + SLACK);
            }
            count += 1;
            moves.extend(&more);
            if ends_in_five(&more) {
                break;
            } else if ends_in_five(&moves) {
                return Some((count, true));
            } else if has_result(&tokens) {
                break;
            }
        }
        let is_suspect = is_near && (is_closed && !self.is_game_a_line || is_full && is_tail);
        self.is_game_a_line |= count > 1 && !is_suspect;
        is_suspect.then_some((count, false))
    }
}
