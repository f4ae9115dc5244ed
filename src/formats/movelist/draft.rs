//! One game of a list: which lines belong to it, and the record that they make.

use crate::board::Move;
use crate::error::{Error, Remedy};
use crate::formats::between::{is_comment, syntax_of};
use crate::formats::movetext::{Claim, Token, count_moves, is_move_text, is_numeric_notation, written_moves};
use crate::formats::notation::{Signs, Spelling, Written};
use crate::formats::text::{Role, unreadable};
use crate::formats::transcript::{Transcript, is_turn, outcome};
use crate::game::{Opening, OpeningRule, Record};
use crate::rules::Reason;

pub fn is_result(tokens: &[Token]) -> bool {
    matches!(tokens, [Token::Claim(_)] | [Token::Claim(_), Token::Remark(_)])
}

fn numbers(tokens: &[Token]) -> impl Iterator<Item = usize> {
    tokens.iter().filter_map(|token| if let Token::Number(number) = token { Some(*number) } else { None })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A game a line.
    Line,
    /// The same, after a number that counts the games.
    Indexed,
    /// A move a line.
    Column,
    Numbered,
}

impl Layout {
    /// Of a line that is known to be a whole game, so that a lone number before it counts the games.
    pub fn of_whole(tokens: &[Token]) -> Layout {
        let is_counted = numbers(tokens).count() == 1 && matches!(tokens, [Token::Number(_), ..]);
        if is_counted { Layout::Indexed } else { Layout::Line }
    }

    /// By a game's first line, and the layout of the game before.
    pub fn of(tokens: &[Token], earlier: Option<Layout>) -> Layout {
        let (moves, leads) = (count_moves(tokens), matches!(tokens.first(), Some(Token::Number(_))));
        let starts_with_result = matches!(tokens.first(), Some(Token::Color(_) | Token::Claim(_)));
        // More than two moves to a number mean that the numbers count games.
        let counts_games = match earlier {
            Some(Layout::Indexed) => moves > 2 || tokens.first() != Some(&Token::Number(1)),
            Some(Layout::Numbered) => false,
            _ => moves > 2,
        };
        match numbers(tokens).count() {
            _ if is_numeric_notation(tokens) => Layout::Line,
            1 if leads && counts_games => Layout::Indexed,
            // In `h 8 g 7` the numbers are rows, and the next line is the next game.
            1.. if !leads && moves == 0 => Layout::Line,
            1.. => Layout::Numbered,
            0 if moves > 1 || starts_with_result => Layout::Line,
            0 => Layout::Column,
        }
    }
}

/// One game, while its lines are gathered.
pub struct Draft {
    pub layout: Layout,
    pub transcript: Transcript,
    /// How many lines a wrapped game takes at most. It may end sooner, at a result or a blank line.
    pub wrapped_over: usize,
    lines: usize,
    last_number: usize,
    /// Whether a blank line, or a heading, has come since the last moves.
    is_after_gap: bool,
    pub is_after_text: bool,
    /// The first move that a blank line parts from a column with no other gaps.
    pub parted_at: Option<usize>,
    has_gaps: bool,
}

impl Draft {
    pub fn new(layout: Layout) -> Draft {
        let transcript = Transcript::default();
        Draft {
            layout,
            transcript,
            wrapped_over: 0,
            lines: 0,
            last_number: 0,
            is_after_gap: false,
            is_after_text: false,
            parted_at: None,
            has_gaps: false,
        }
    }

    pub fn add(&mut self, number: usize, tokens: Vec<Token>) -> Role {
        let has_ended = tokens.iter().skip_while(|token| !is_turn(token)).any(|token| matches!(token, Token::Claim(_)));
        self.last_number = numbers(&tokens).last().unwrap_or(self.last_number);
        self.has_gaps |= std::mem::take(&mut self.is_after_gap);
        (self.lines, self.is_after_text) = (self.lines + 1, false);
        self.transcript.add(number, tokens);
        match self.layout {
            _ if has_ended => Role::Last,
            _ if self.lines < self.wrapped_over => Role::Part,
            Layout::Line | Layout::Indexed => Role::Enough,
            Layout::Column | Layout::Numbered => Role::Part,
        }
    }

    /// Whether the first point of `tokens` is taken, so that they cannot go on with this game.
    fn is_restarted_by(&self, tokens: &[Token]) -> bool {
        let first = tokens.iter().find(|token| matches!(token, Token::Move(Written { mv: Move::Place(_), .. })));
        self.transcript.tokens.iter().take(1000).any(|(_, token)| Some(token) == first)
    }

    /// Among other moves, `(7,7)` could be a point or a remark.
    fn is_spelled_otherwise(&self, tokens: &[Token]) -> bool {
        let is_bracketed = |written: Written| written.spelling == Spelling::Bracketed;
        written_moves(tokens).any(is_bracketed) && !self.transcript.moves().next().is_some_and(is_bracketed)
    }

    pub fn role(
        &mut self,
        number: usize,
        line: &str,
        tokens: impl Fn(&str) -> Vec<Token>,
        results_follow: bool,
    ) -> Role {
        if self.lines == 0 {
            return self.add(number, tokens(line));
        }
        let is_wrapped = self.lines < self.wrapped_over;
        let is_one_line = matches!(self.layout, Layout::Line | Layout::Indexed) && !is_wrapped;
        // Most lines of a long list start the next game, and are too long for a result.
        let tokens = if is_comment(line) || is_one_line && line.len() > 60 { Vec::new() } else { tokens(line) };
        match self.layout {
            _ if is_result(&tokens) && results_follow && !self.is_after_text => {
                self.add(number, tokens);
                Role::Last
            }
            _ if is_one_line || syntax_of(line).is_some() => Role::Beyond,
            _ if is_wrapped && line.is_empty() => Role::Last,
            _ if is_wrapped && !tokens.is_empty() => self.add(number, tokens),
            _ if is_numeric_notation(&tokens) || self.is_spelled_otherwise(&tokens) => Role::Beyond,
            _ if tokens.iter().all(|token| matches!(token, Token::Comma | Token::Remark(_))) => {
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
            unreadable(number, format_args!("{what}, so it is not clear where the game ends"))
                .suggest(Remedy::NameListLayout)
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

    pub fn finish(mut self, mut record: Record, signs: &mut Signs) -> Result<Record, Error> {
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
        if matches!(self.layout, Layout::Line | Layout::Indexed) && self.wrapped_over == 0 && !is_evenly_parted(tokens)
        {
            let message =
                "this looks like the row of a table; head the column of moves `moves`, or part all moves alike";
            self.transcript.refuse(unreadable(line, message));
        }
        self.transcript.check()?;
        self.transcript.apply_notation(signs, record.size)?;
        record.opening = self.transcript.has_choice().then(|| Opening::new(OpeningRule::Swap2));
        self.transcript.follow(&mut record)?;
        record.result = self.transcript.claim.and_then(|claim| outcome(claim, &record));
        Ok(record)
    }
}

/// Commas may part all moves, or all pairs. Otherwise some cell holds an id or a name such as `G1`.
fn is_evenly_parted(tokens: &[(usize, Token)]) -> bool {
    let moves = |cell: &[(usize, Token)]| cell.iter().filter(|(_, token)| matches!(token, Token::Move(_))).count();
    let cells: Vec<usize> =
        tokens.split(|(_, token)| *token == Token::Comma).map(moves).filter(|&count| count > 0).collect();
    match cells[..] {
        [first, ref middle @ .., last] => first <= 2 && last <= first && middle.iter().all(|&count| count == first),
        _ => true,
    }
}
