//! One game's move text, checked as a whole: its numbers run without a gap, and its result stands at one end.

use super::movetext::{Claim, Token, is_numeric_notation, not_a_move, stranger, written_moves};
use super::notation::{Signs, Written};
use super::text::unreadable;
use crate::board::{Color, Move, Size};
use crate::error::{Error, Remedy};
use crate::game::{Action, Choice, OpeningRule, OpeningState, Record, Seat, Stated};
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
        let is_bare = tokens.len() > 1 && tokens.iter().all(|token| matches!(token, Token::Number(0..=22)));
        if is_bare && self.tokens.is_empty() {
            let cause = "these numbers could be points in several notations";
            self.refuse(unreadable(line, cause).suggest(Remedy::NameNotation("from-0")));
        } else if is_numeric_notation(&tokens) {
            self.refuse(unreadable(line, "points written like this are not read; write them as h8 i9, or as 8,8 9,9"));
        } else if let Some(word) = stranger(&tokens) {
            self.refuse(not_a_move(line, word));
        }
        self.tokens.extend(tokens.into_iter().map(|token| (line, token)));
    }

    pub fn refuse(&mut self, fault: Error) {
        self.fault.get_or_insert(fault);
    }

    pub fn moves(&self) -> impl Iterator<Item = Written> {
        written_moves(self.tokens.iter().map(|(_, token)| token))
    }

    /// Turns the moves as they are written into those that are meant.
    pub fn apply_notation(&mut self, signs: &mut Signs, size: Size) -> Result<(), Error> {
        let Some(&(line, _)) = self.tokens.first() else { return Ok(()) };
        let has_commas = self.tokens.iter().any(|(_, token)| *token == Token::Comma);
        let meant = signs.read(&self.moves().collect::<Vec<Written>>(), has_commas, size);
        let places = self
            .tokens
            .iter_mut()
            .filter_map(|(_, token)| if let Token::Move(written) = token { Some(written) } else { None });
        places.zip(meant.map_err(|error| error.at_line(line))?).for_each(|(written, mv)| written.mv = mv);
        Ok(())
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
                Token::Mark(_) if last > 0 && turns == 0 => format!("a move is missing after number {last}"),
                _ if last > 0 && turns > stride.unwrap_or(2) => format!("too many moves follow number {last}"),
                _ => continue,
            };
            return Err(unreadable(*line, format_args!("{fault}; mend the moves or their numbers")));
        }
        Ok(())
    }

    /// Adds the moves and choices to `record`, each with the marks and remarks that follow it.
    pub fn follow(&self, record: &mut Record) -> Result<(), Error> {
        let mut previous = None;
        for (line, token) in &self.tokens {
            let end = record.tree.end();
            match *token {
                Token::Move(Written { mv, .. }) if record.moves().len() == 3 && record.may_choose(Choice::Extend) => {
                    record.extend([Action::Choice(Choice::Extend), Action::Move(mv)])
                }
                Token::Move(written) => record.push(written.mv),
                Token::Color(color) if record.may_choose(Choice::of(color)) => record.push(Choice::of(color)),
                Token::Color(color) => return Err(not_a_move(*line, color.name())),
                Token::Dash if record.next().is_none() && previous != Some(&Token::Color(Color::White)) => {
                    record.push(Move::Pass)
                }
                Token::Mark(quality) if record.tree.mv(end).is_some() => {
                    record.tree.annotations_mut(end).quality = Some(quality)
                }
                Token::Remark(ref text) if !text.is_empty() => record.tree.annotations_mut(end).add_comment(text),
                _ => {}
            }
            previous = Some(token).filter(|token| is_turn(token)).or(previous);
        }
        Ok(())
    }
}

/// The seat that has Black, which is the first unless the record shows a swap.
pub fn black_seat(record: &Record) -> Seat {
    record.opening_state().map_or(Seat::First, |state| state.holder(Color::Black))
}

/// Whether a Renju record can be under the opening rule that it names. RIF also names the rules of play, so it counts
/// only if the first moves fit it.
pub fn may_open_with(record: &Record, rule: OpeningRule) -> bool {
    let mut actions = record.moves().iter().take(5).map(|&mv| Action::Move(mv));
    let fits = actions.try_fold(OpeningState::new(rule, record.size), OpeningState::following).is_ok();
    (fits || rule != OpeningRule::Rif) && rule.check_game(record.size, record.rule).is_ok()
}

/// Puts the record's moves under its opening rule, or returns false if they cannot be.
pub fn open_with(record: &mut Record, rule: OpeningRule, stated: &Stated) -> bool {
    let holds = may_open_with(record, rule);
    if holds {
        record.follow_opening(rule, stated);
    }
    holds
}

pub fn outcome(claim: Claim, record: &Record) -> Option<Outcome> {
    match claim {
        Claim::Score(seat) => {
            Some(Outcome::win(if seat == black_seat(record) { Color::Black } else { Color::White }, Reason::Unknown))
        }
        Claim::Win(color, reason) => Some(Outcome::win(color, reason)),
        Claim::Draw => Some(Outcome::draw(Reason::Unknown)),
        Claim::Resignation => Some(Outcome::win(!record.color_after(record.moves().len()), Reason::Resign)),
        Claim::Unknown => None,
    }
}
