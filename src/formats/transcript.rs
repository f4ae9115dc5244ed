//! One game's move text, checked as a whole: its numbers run without a gap, and its result stands at one end.

use super::movetext::{Claim, Token, not_a_move, stranger};
use super::text::unreadable;
use crate::board::{Color, Move};
use crate::error::Error;
use crate::game::{Action, Choice, Record, Seat};
use crate::rules::{Outcome, Reason};

#[derive(Default)]
pub struct Transcript {
    /// Each token, after the number of its line.
    pub tokens: Vec<(usize, Token)>,
    /// The first thing found wrong.
    pub fault: Option<Error>,
    pub claim: Option<Claim>,
}

/// Whether the token takes a turn, and so counts towards the next move number.
pub fn is_turn(token: &Token) -> bool {
    matches!(token, Token::Move(_) | Token::Dash | Token::Color(_))
}

impl Transcript {
    pub fn add(&mut self, line: usize, tokens: Vec<Token>) {
        if let Some(word) = stranger(&tokens) {
            self.refuse(not_a_move(line, word));
        }
        self.tokens.extend(tokens.into_iter().map(|token| (line, token)));
    }

    pub fn refuse(&mut self, fault: Error) {
        self.fault.get_or_insert(fault);
    }

    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.tokens.iter().filter_map(|(_, token)| if let Token::Move(turn) = token { Some(*turn) } else { None })
    }

    pub fn has_choice(&self) -> bool {
        self.tokens.iter().any(|(_, token)| matches!(token, Token::Color(_)))
    }

    /// Takes the result out of the tokens, and finds any fault.
    pub fn check(&mut self) -> Result<(), Error> {
        self.fault.take().map_or(Ok(()), Err)?;
        let is_move = |(_, token): &(usize, Token)| matches!(token, Token::Move(_));
        let moves =
            self.tokens.iter().position(is_move).unwrap_or(0)..self.tokens.iter().rposition(is_move).unwrap_or(0);
        for (index, (line, token)) in self.tokens.iter().enumerate() {
            match (token, self.claim) {
                (Token::Claim(_), _) if moves.contains(&index) => {
                    return Err(unreadable(*line, "a result stands among the moves; give each game its own line"));
                }
                (&Token::Claim(claim), None | Some(Claim::Unknown)) => self.claim = Some(claim),
                (&Token::Claim(claim), Some(earlier)) if claim.contradicts(earlier) => {
                    return Err(unreadable(*line, "the game has two results that differ; remove the wrong one"));
                }
                _ => {}
            }
        }
        self.check_numbers()
    }

    /// Numbers count single moves or pairs. Either way they show a line that was lost or repeated.
    fn check_numbers(&self) -> Result<(), Error> {
        let (mut last, mut turns, mut stride) = (0, 0, None);
        for (line, token) in &self.tokens {
            turns += usize::from(is_turn(token));
            let fault = match *token {
                Token::Number(number) if last == 0 && (number != 1 || turns > 0) => {
                    format!("the moves before number {number} are missing or not numbered")
                }
                Token::Number(number) if number != last + 1 => format!("move number {number} follows number {last}"),
                Token::Number(_) if last > 0 && (turns == 0 || turns != *stride.get_or_insert(turns)) => {
                    format!("a move is missing after number {last}")
                }
                Token::Number(number) => {
                    (last, turns) = (number, 0);
                    continue;
                }
                _ if last > 0 && turns > stride.unwrap_or(2) => format!("too many moves follow number {last}"),
                _ => continue,
            };
            return Err(unreadable(*line, format_args!("{fault}; mend the moves or their numbers")));
        }
        Ok(())
    }

    /// Adds the moves, choices and result to `record`. Returns the seat that has Black.
    pub fn follow(&self, record: &mut Record) -> Result<Seat, Error> {
        let mut previous = None;
        for (line, token) in self.tokens.iter().filter(|(_, token)| is_turn(token)) {
            match *token {
                Token::Move(turn) if record.may_choose(Choice::Extend) => {
                    record.extend([Action::Choice(Choice::Extend), Action::Move(turn)])
                }
                Token::Move(turn) => record.push(turn),
                Token::Color(color) if record.may_choose(Choice::of(color)) => record.push(Choice::of(color)),
                Token::Color(color) => return Err(not_a_move(*line, color.name())),
                _ if record.next().is_some() || previous == Some(&Token::Color(Color::White)) => {}
                _ => record.push(Move::Pass),
            }
            previous = Some(token);
        }
        let black = record.seat_of(Color::Black).unwrap_or(Seat::First);
        record.result = self.claim.and_then(|claim| outcome(claim, black, record));
        Ok(black)
    }
}

pub fn outcome(claim: Claim, black: Seat, record: &Record) -> Option<Outcome> {
    match claim {
        Claim::Score(seat) => {
            Some(Outcome::win(if seat == black { Color::Black } else { Color::White }, Reason::Unknown))
        }
        Claim::Win(color, reason) => Some(Outcome::win(color, reason)),
        Claim::Draw => Some(Outcome::draw(Reason::Unknown)),
        Claim::Resignation => Some(Outcome::win(!record.color_after(record.moves().len()), Reason::Resign)),
        Claim::Unknown => None,
    }
}
