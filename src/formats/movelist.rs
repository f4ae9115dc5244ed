//! Bare lists of moves: a game a line, a move a line, or a game over numbered lines.

use super::between::{is_comment, syntax_of};
use super::movetext::{Claim, Token, count_moves, is_move_text, tokens};
use super::text::{Role, unreadable};
use super::transcript::{Transcript, is_turn};
use super::{Hints, Text};
use crate::board::Move;
use crate::error::{Error, ErrorCode};
use crate::game::{Opening, OpeningRule, Record};
use crate::rules::Reason;

/// Fewer points than this, one a line among other text, are more likely a list of paper sizes than a game.
const LEAST_COLUMN: usize = 3;

/// Whether the line is moves, perhaps damaged, and neither a heading nor a piece of another format.
pub fn is_game(line: &str) -> bool {
    is_move_text(&tokens(line)) && !is_foreign(line)
}

fn is_foreign(line: &str) -> bool {
    line.contains(['[', ']', '(', '"', '<']) && syntax_of(line).is_some()
}

fn is_result(tokens: &[Token]) -> bool {
    matches!(tokens, [Token::Claim(_)] | [Token::Claim(_), Token::Remark(_)])
}

fn numbers(tokens: &[Token]) -> impl Iterator<Item = usize> {
    tokens.iter().filter_map(|token| if let Token::Number(number) = token { Some(*number) } else { None })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    /// A game a line.
    Line,
    /// The same, after a number that counts the games.
    Indexed,
    /// A move a line.
    Column,
    Numbered,
}

impl Layout {
    /// By a game's first line, and the layout of the game before.
    fn of(tokens: &[Token], earlier: Option<Layout>) -> Layout {
        let (moves, leads) = (count_moves(tokens), matches!(tokens.first(), Some(Token::Number(_))));
        let starts_with_result = matches!(tokens.first(), Some(Token::Color(_) | Token::Claim(_)));
        match numbers(tokens).count() {
            1 if leads && (earlier == Some(Layout::Indexed) || moves > 2 && earlier != Some(Layout::Numbered)) => {
                Layout::Indexed
            }
            1.. => Layout::Numbered,
            0 if moves > 1 || starts_with_result || earlier == Some(Layout::Line) => Layout::Line,
            0 => Layout::Column,
        }
    }
}

/// One game, while its lines are gathered.
struct Draft {
    layout: Layout,
    transcript: Transcript,
    lines: usize,
    last_number: usize,
    /// Whether a blank line, or a heading, has come since the last moves.
    is_after_gap: bool,
    is_after_text: bool,
    /// The first move that a blank line parts from a column with no other gaps.
    parted_at: Option<usize>,
    has_gaps: bool,
}

impl Draft {
    fn new(layout: Layout) -> Draft {
        let transcript = Transcript::default();
        Draft {
            layout,
            transcript,
            lines: 0,
            last_number: 0,
            is_after_gap: false,
            is_after_text: false,
            parted_at: None,
            has_gaps: false,
        }
    }

    fn add(&mut self, number: usize, tokens: Vec<Token>) -> Role {
        let has_ended = tokens.iter().skip_while(|token| !is_turn(token)).any(|token| matches!(token, Token::Claim(_)));
        self.last_number = numbers(&tokens).last().unwrap_or(self.last_number);
        self.has_gaps |= std::mem::take(&mut self.is_after_gap);
        (self.lines, self.is_after_text) = (self.lines + 1, false);
        self.transcript.add(number, tokens);
        match self.layout {
            _ if has_ended => Role::Last,
            Layout::Line | Layout::Indexed => Role::Enough,
            Layout::Column | Layout::Numbered => Role::Part,
        }
    }

    /// Whether the first point of `tokens` is taken, so that they cannot go on with this game.
    fn is_restarted_by(&self, tokens: &[Token]) -> bool {
        let first = tokens.iter().find(|token| matches!(token, Token::Move(Move::Place(_))));
        self.transcript.tokens.iter().take(1000).any(|(_, token)| Some(token) == first)
    }

    /// The role of a line after the first.
    fn role(&mut self, number: usize, line: &str, results_follow: bool) -> Role {
        let is_one_line = matches!(self.layout, Layout::Line | Layout::Indexed);
        // Most lines of a long list start the next game, and are too long for a result.
        let tokens = if is_comment(line) || is_one_line && line.len() > 60 { Vec::new() } else { tokens(line) };
        match self.layout {
            _ if is_result(&tokens) && results_follow && !self.is_after_text => {
                self.add(number, tokens);
                Role::Last
            }
            _ if is_one_line || syntax_of(line).is_some() => Role::Beyond,
            _ if tokens.iter().all(|token| matches!(token, Token::Comma)) => {
                self.is_after_gap = true;
                Role::Aside
            }
            Layout::Numbered => self.role_in_numbered(number, tokens),
            _ => self.role_in_column(number, line, tokens),
        }
    }

    fn pass_text(&mut self) -> Role {
        (self.is_after_gap, self.is_after_text) = (true, true);
        Role::Aside
    }

    fn role_in_numbered(&mut self, number: usize, tokens: Vec<Token>) -> Role {
        let is_unnumbered_game = || {
            numbers(&tokens).next().is_none()
                && (self.is_restarted_by(&tokens) || self.is_after_gap)
                && count_moves(&tokens) > 2
        };
        match tokens[0] {
            Token::Number(next) if next.checked_sub(1) == Some(self.last_number) => self.add(number, tokens),
            Token::Color(_) | Token::Dash if tokens.iter().all(is_turn) => self.add(number, tokens),
            _ if !is_move_text(&tokens) => self.pass_text(),
            Token::Number(1) => Role::Beyond,
            _ if is_unnumbered_game() => Role::Beyond,
            _ => self.add(number, tokens),
        }
    }

    fn role_in_column(&mut self, number: usize, line: &str, tokens: Vec<Token>) -> Role {
        let ambiguous = |what: &str| {
            unreadable(
                number,
                format_args!(
                    "{what}, so it is not clear where the game ends; number the moves, or give each game one line"
                ),
            )
        };
        let is_first_move_again =
            || self.transcript.moves().next().is_some_and(|first| tokens[0] == Token::Move(first));
        match count_moves(&tokens) {
            0 if !is_move_text(&tokens) && line.chars().count() > 3 && !is_turn(&tokens[0]) => return self.pass_text(),
            _ if self.is_after_gap && (is_first_move_again() || tokens[0] == Token::Number(1)) => return Role::Beyond,
            2.. if self.lines == 1 || self.is_after_gap || self.is_restarted_by(&tokens) => return Role::Beyond,
            2.. => self.transcript.refuse(ambiguous("several moves follow lines of one move")),
            _ if self.is_after_text => self.transcript.refuse(ambiguous("text stands above this move")),
            _ if self.is_after_gap && !self.has_gaps && self.lines > 1 => self.parted_at = Some(number),
            _ => {}
        }
        self.add(number, tokens)
    }

    fn finish(mut self, mut record: Record) -> Result<Record, Error> {
        let (moves, tokens) = (self.transcript.moves().count(), &mut self.transcript.tokens);
        let line = tokens.first().map_or(0, |&(line, _)| line);
        if self.layout == Layout::Indexed {
            tokens.remove(0);
        }
        // A colour at either end is the winner, except where Swap2 has a choice. Before one point it says who plays it.
        let first = tokens.iter().position(|(_, token)| is_turn(token)).filter(|_| moves > 1);
        let last = tokens.iter().rposition(|(_, token)| is_turn(token)).filter(|_| moves > 5);
        for index in first.into_iter().chain(last) {
            if let Token::Color(winner) = tokens[index].1 {
                tokens[index].1 = Token::Claim(Claim::Win(winner, Reason::Unknown));
            }
        }
        let cells = tokens.split(|(_, token)| *token == Token::Comma);
        let cells: Vec<usize> = cells
            .map(|cell| cell.iter().filter(|(_, token)| matches!(token, Token::Move(_))).count())
            .filter(|&count| count > 0)
            .collect();
        // Commas may part all moves, or all pairs. Otherwise some cell holds an id or a name such as `G1`.
        let is_even = cells.len() < 2
            || cells[0] <= 2
                && cells[..cells.len() - 1].iter().all(|&count| count == cells[0])
                && cells.last() <= cells.first();
        if !is_even && matches!(self.layout, Layout::Line | Layout::Indexed) {
            let message =
                "this looks like the row of a table; head the column of moves `moves`, or part all moves alike";
            self.transcript.refuse(unreadable(line, message));
        }
        self.transcript.check()?;
        record.opening = self.transcript.has_choice().then(|| Opening::new(OpeningRule::Swap2));
        self.transcript.follow(&mut record)?;
        Ok(record)
    }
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
    /// The moves of the last game, if a line with so few may as well be a part of a game.
    short_line: Vec<Move>,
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
        let (number, mut first) = loop {
            if !text.seek_game(is_start)? {
                return Ok(None);
            }
            let (number, tokens) = (text.line, tokens(text.peek_line().unwrap_or_default()));
            if !is_result(&tokens) {
                break (number, Some(tokens));
            }
            self.results_lead |= self.layout.is_none();
            self.warn(text, number, "a result that follows no game is left out; write it on its game's line");
            text.skip_line();
        };
        let mut draft = Draft::new(Layout::of(first.as_deref().unwrap_or_default(), self.layout));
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
            let role = match first.take() {
                Some(tokens) => draft.add(number, tokens),
                None => draft.role(number, line, !self.results_lead),
            };
            is_followed = role == Role::Beyond;
            role
        })?;
        let moves: Vec<Move> = draft.transcript.moves().collect();
        if draft.layout == Layout::Column
            && moves.len() < LEAST_COLUMN
            && (has_title || draft.is_after_text)
            && !is_followed
        {
            let message = "a point or two among other text is not taken for a game; number the moves, as in `1. h8`";
            draft.transcript.refuse(unreadable(number, message));
        }
        if let Some(number) = draft.parted_at {
            self.warn(text, number, "the game is taken to go on after the blank line; number the moves if it does not");
        }
        let is_short = moves.len() <= 2 && draft.layout != Layout::Numbered;
        let may_go_on = !self.short_line.is_empty() && !moves.iter().any(|turn| self.short_line.contains(turn));
        if is_short && may_go_on || moves.len() == 1 && (is_followed || self.layout.is_some()) {
            self.warn(text, number, "this short line is read as a game of its own; number the moves if it is not");
        }
        self.short_line = if is_short || draft.layout == Layout::Indexed { moves } else { Vec::new() };
        self.layout = Some(draft.layout);
        draft.finish(hints.record(None, None)).map(Some)
    }

    fn warn(&mut self, text: &mut Text<'_>, line: usize, message: &str) {
        if !std::mem::replace(&mut self.has_warned, true) {
            text.warnings.push(format!("line {line}: {message}"));
        }
    }
}
