//! Bare lists of moves: a game a line, a move a line, or a game over numbered lines.

mod draft;
mod wrapping;

use super::between::{beginning, is_comment, syntax_of};
use super::movetext::{Token, is_move_text, tokens_in, written_moves};
use super::notation::{ListLayout, Notation, Signs, Spelling};
use super::text::{Role, unreadable};
use super::{Hints, Text};
use crate::board::{Point, Size};
use crate::error::{Error, ErrorCode, Remedy};
use crate::game::Record;
use draft::{Draft, Layout, is_result};
use wrapping::Wrapping;

/// Any text passes for a list of damaged games, so one that starts with this many is taken for none.
const MOST_LEADING_FAULTS: usize = 7;
/// The fewest points, one a line, that are taken for a game and not for a list of paper sizes: by whether there is text
/// on neither, one or both sides of them.
const LEAST_COLUMN: [usize; 3] = [0, 3, 5];

/// Whether the line is moves, perhaps damaged, and neither a heading nor a piece of another format.
pub fn is_game(line: &str, tokens: &[Token]) -> bool {
    is_move_text(tokens) && !is_foreign(line)
}

fn is_foreign(line: &str) -> bool {
    line.contains(['[', ']', '(', '"', '<']) && syntax_of(line).is_some()
}

/// Adds to `record` the game that is all of `text`, such as a table's cell.
pub fn one_line(number: usize, text: &str, record: Record, signs: &mut Signs) -> Result<Record, Error> {
    let tokens: Vec<Token> = text.lines().flat_map(|line| tokens_in(line, signs.expected())).collect();
    let mut draft = Draft::new(Layout::of(&tokens, None));
    draft.wrapped_over = usize::MAX;
    draft.add(number, tokens);
    draft.finish(record, signs)
}

/// Whether the next line has as many cells as the heading above it, so that any of them may be a name such as `A1`.
fn is_under_header(text: &mut Text<'_>) -> bool {
    let cells =
        |line: &str| [',', ';', '\t'].map(|delimiter| line.split(delimiter).filter(|cell| !cell.is_empty()).count());
    let above = cells(text.between.lines().next_back().filter(|line| !is_comment(line)).unwrap_or_default());
    above.into_iter().zip(cells(text.peek_line().unwrap_or_default())).any(|(above, here)| above > 1 && above == here)
}

/// Whether the line has a number below 0, or is small pairs with commas between them.
fn may_be_offsets(tokens: &[Token], size: Size) -> bool {
    let pairs = || {
        written_moves(tokens)
            .filter(|written| written.spelling == Spelling::Pair)
            .filter_map(|written| written.mv.point())
    };
    let is_small = |point: Point| point.column().max(point.row()) < size.side() as i32 / 2;
    pairs().any(|point| point.column().min(point.row()) < -1)
        || (tokens.contains(&Token::Comma) && pairs().next().is_some() && pairs().all(is_small))
}

/// What the games of a list tell about the next.
#[derive(Default)]
pub struct List {
    /// Where the last game started.
    pub line: usize,
    signs: Signs,
    stated_layout: Option<ListLayout>,
    layout: Option<Layout>,
    wrapping: Wrapping,
    /// Set by a result above the first game, after which it is not known which game a result belongs to.
    results_lead: bool,
    has_warned: bool,
    has_game: bool,
    faults: usize,
}

impl List {
    pub fn new(signs: Signs, stated_layout: Option<ListLayout>) -> List {
        List { signs, stated_layout, ..List::default() }
    }

    pub fn next(&mut self, text: &mut Text<'_>, hints: &Hints) -> Result<Option<Record>, Error> {
        let game = self.next_game(text, hints);
        self.has_game |= game.is_ok();
        self.faults += usize::from(!self.has_game && !text.would_wait());
        if self.faults == MOST_LEADING_FAULTS {
            let cause = format!("the first {MOST_LEADING_FAULTS} games are all refused, so the rest is not read");
            text.give_up(ErrorCode::Unreadable.because(cause + "; mend them, if this is a list of moves"));
        }
        game
    }

    fn next_game(&mut self, text: &mut Text<'_>, hints: &Hints) -> Result<Option<Record>, Error> {
        let notation = self.signs.expected();
        let is_start = |line: &str| {
            let tokens = tokens_in(line, notation);
            (is_move_text(&tokens) || is_result(&tokens)) && !is_foreign(line)
        };
        let first = loop {
            if !text.seek_game(is_start)? {
                return Ok(None);
            }
            self.line = text.line;
            let tokens = tokens_in(beginning(text.peek_line().unwrap_or_default()), notation);
            if !is_result(&tokens) {
                break tokens;
            }
            self.results_lead |= self.layout.is_none();
            self.warn(
                text,
                unreadable(self.line, "a result that follows no game is left out; write it on its game's line"),
            );
            text.skip_line();
        };
        let (record, is_first) = (hints.record(None, None), self.layout.is_none());
        let mut draft = self.begin(text, &first, &record);
        let has_title = is_first && text.between.lines().any(|line| !line.trim().is_empty() && !is_comment(line));
        let is_described = notation.is_some() || self.stated_layout.is_some();
        if is_first && !is_described && draft.layout != Layout::Numbered && is_under_header(text) {
            text.give_up(
                ErrorCode::Unreadable.because("this is a table with no column headed moves; rename that of the moves"),
            );
            return Ok(None);
        }
        let mut is_followed = false;
        text.take_game(|number, line| {
            let role = draft.role(number, line, |line| tokens_in(line, notation), !self.results_lead);
            is_followed = role == Role::Beyond;
            role
        })?;
        let (is_column, moves) = (draft.layout == Layout::Column, draft.transcript.moves().count());
        if is_column && moves < LEAST_COLUMN[usize::from(has_title) + usize::from(draft.is_after_text)] && !is_followed
        {
            let message = "so few points among other text are not taken for a game; number the moves, as in `1. h8`";
            draft.transcript.refuse(unreadable(self.line, message));
        }
        let is_mixed = self.layout.is_some_and(|earlier| earlier != Layout::Column) || moves == 1 && is_followed;
        let parted =
            draft.parted_at.map(|number| unreadable(number, "the game is taken to go on after the blank line"));
        let mixed =
            || (is_column && is_mixed).then(|| unreadable(self.line, "a game of its own is taken to start here"));
        if let Some(doubt) = parted.or_else(mixed) {
            self.warn(text, doubt.suggest(Remedy::NameListLayout));
        }
        self.layout = Some(draft.layout);
        draft.finish(record, &mut self.signs).map(Some)
    }

    /// The draft of the game whose `first` line starts the text.
    fn begin(&mut self, text: &mut Text<'_>, first: &[Token], record: &Record) -> Draft {
        let (notation, mut draft) = (self.signs.expected(), Draft::new(Layout::of(first, self.layout)));
        // Offsets and a script's lists of texts are never wrapped.
        let is_whole = notation.map_or_else(|| may_be_offsets(first, record.size), |known| known == Notation::Offsets)
            || ["[\"", "['"].iter().any(|list| text.rest().starts_with(list));
        match self.stated_layout.or(is_whole.then_some(ListLayout::Games)) {
            Some(ListLayout::Games) => draft.layout = Layout::of_whole(first),
            Some(ListLayout::Wrapped) => {
                draft.layout = if draft.layout == Layout::Indexed { Layout::Indexed } else { Layout::Line };
                draft.wrapped_over = usize::MAX;
            }
            None if matches!(draft.layout, Layout::Line | Layout::Indexed) => {
                let Some((lines, is_sure)) = self.wrapping.find(text, first, notation, record.size) else {
                    return draft;
                };
                draft.wrapped_over = lines;
                if !is_sure {
                    let message = format!("the {lines} lines from here could be one game or several");
                    draft.transcript.refuse(unreadable(self.line, message).suggest(Remedy::NameListLayout));
                }
            }
            None => {}
        }
        draft
    }

    fn warn(&mut self, text: &mut Text<'_>, warning: Error) {
        if !std::mem::replace(&mut self.has_warned, true) {
            text.warnings.push(warning);
        }
    }
}
