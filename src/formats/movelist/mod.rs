//! Bare lists of moves: a game a line, a move a line, or a game over numbered lines.

mod draft;

use super::between::{beginning, is_comment, syntax_of};
use super::movetext::{Token, is_move_text, tokens};
use super::text::{Role, unreadable};
use super::{Hints, Text};
use crate::board::{Move, Point};
use crate::error::{Error, ErrorCode};
use crate::game::Record;
use draft::{Draft, Layout, is_result};

/// A line with this many moves may be the start of a game that an editor has wrapped.
const LEAST_WRAPPED: usize = 10;
/// The fewest points, one a line, that are taken for a game and not for a list of paper sizes: by whether there is text
/// on neither, one or both sides of them.
const LEAST_COLUMN: [usize; 3] = [0, 3, 5];

/// Whether the line is moves, perhaps damaged, and neither a heading nor a piece of another format.
pub fn is_game(line: &str) -> bool {
    is_move_text(&tokens(line)) && !is_foreign(line)
}

fn is_foreign(line: &str) -> bool {
    line.contains(['[', ']', '(', '"', '<']) && syntax_of(line).is_some()
}

/// Adds to `record` the game that is all of `text`, such as a table's cell.
pub fn one_line(number: usize, text: &str, record: Record) -> Result<Record, Error> {
    let tokens: Vec<Token> = text.lines().flat_map(tokens).filter(|token| *token != Token::Comma).collect();
    let mut draft = Draft::new(Layout::of(&tokens, None));
    draft.add(number, tokens);
    draft.finish(record)
}

/// Whether the next line has as many cells as the heading above it, so that any of them may be a name such as `A1`.
fn is_under_header(text: &mut Text<'_>) -> bool {
    let cells =
        |line: &str| [',', ';', '\t'].map(|delimiter| line.split(delimiter).filter(|cell| !cell.is_empty()).count());
    let above = cells(text.between.lines().next_back().filter(|line| !is_comment(line)).unwrap_or_default());
    above.into_iter().zip(cells(text.peek_line().unwrap_or_default())).any(|(above, here)| above > 1 && above == here)
}

/// What the games of a list tell about the next.
#[derive(Default)]
pub struct List {
    layout: Option<Layout>,
    last_stones: Vec<Point>,
    /// Set by a result above the first game, after which it is not known which game a result belongs to.
    results_lead: bool,
    has_warned: bool,
}

impl List {
    pub fn next(&mut self, text: &mut Text<'_>, hints: &Hints) -> Result<Option<Record>, Error> {
        let is_start = |line: &str| {
            let tokens = tokens(line);
            (is_move_text(&tokens) || is_result(&tokens)) && !is_foreign(line)
        };
        let (number, first) = loop {
            if !text.seek_game(is_start)? {
                return Ok(None);
            }
            let (number, tokens) = (text.line, tokens(beginning(text.peek_line().unwrap_or_default())));
            if !is_result(&tokens) {
                break (number, tokens);
            }
            self.results_lead |= self.layout.is_none();
            self.warn(text, number, "a result that follows no game is left out; write it on its game's line");
            text.skip_line();
        };
        let mut draft = Draft::new(Layout::of(&first, self.layout));
        let has_title =
            self.layout.is_none() && text.between.lines().any(|line| !line.trim().is_empty() && !is_comment(line));
        if self.layout.is_none() && draft.layout != Layout::Numbered && is_under_header(text) {
            text.give_up(
                ErrorCode::Unreadable.because("this is a table with no column headed moves; rename that of the moves"),
            );
            return Ok(None);
        }
        let mut is_followed = false;
        text.take_game(|number, line| {
            let role = draft.role(number, line, !self.results_lead);
            is_followed = role == Role::Beyond;
            role
        })?;
        let stones: Vec<Point> = draft.transcript.moves().filter_map(Move::point).collect();
        let least = LEAST_COLUMN[usize::from(has_title) + usize::from(draft.is_after_text)];
        if draft.layout == Layout::Column && stones.len() < least && !is_followed {
            let message = "so few points among other text are not taken for a game; number the moves, as in `1. h8`";
            draft.transcript.refuse(unreadable(number, message));
        }
        let is_mixed = self.layout.is_some_and(|earlier| earlier != Layout::Column) || stones.len() == 1 && is_followed;
        let is_in_doubt = match draft.layout {
            Layout::Line | Layout::Indexed => self.may_go_on_with(&stones),
            Layout::Column => is_mixed,
            Layout::Numbered => false,
        };
        if let Some(number) = draft.parted_at {
            self.warn(text, number, "the game is taken to go on after the blank line; number the moves if it does not");
        } else if is_in_doubt {
            self.warn(text, number, "a game of its own is taken to start here; number the moves if none does");
        }
        self.last_stones = stones;
        self.layout = Some(draft.layout);
        draft.finish(hints.record(None, None)).map(Some)
    }

    /// Whether a line could as well be more of the last game: a pair of moves, or the rest of a wrapped line.
    fn may_go_on_with(&self, stones: &[Point]) -> bool {
        let last = &self.last_stones[..self.last_stones.len().min(500)];
        let starts_near = || stones.first().is_some_and(|&first| last.iter().any(|stone| stone.distance(first) <= 2));
        let is_pair = stones.len() <= 2 && (last.len() == 2 || self.layout == Some(Layout::Indexed));
        !stones.iter().any(|stone| last.contains(stone)) && (is_pair || last.len() >= LEAST_WRAPPED && starts_near())
    }

    fn warn(&mut self, text: &mut Text<'_>, line: usize, message: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            text.warnings.push(format!("line {line}: {message}"));
        }
    }
}
