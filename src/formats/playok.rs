//! PlayOK's text: PGN-style tags, then moves that alternate between two seats, not two colours.

use super::between::{is_comment, syntax_of};
use super::movetext::{Token, is_move_text, stranger, tokens};
use super::text::{Role, excerpt, unreadable};
use super::transcript::{Transcript, is_turn};
use super::{Hints, Text};
use crate::board::{Color, Size};
use crate::error::Error;
use crate::game::{Opening, OpeningRule, Origin, Record, Seat};
use crate::rules::Rule;

const SWAP2_GAME: &str = "61";
const MOST_TAGS: usize = 100;
const INFO: [(&str, &str); 6] = [
    ("Event", "event"),
    ("Site", "place"),
    ("Date", "date"),
    ("Round", "round"),
    ("Time", "time"),
    ("TimeControl", "time_control"),
];

pub fn tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) =
        line.trim().trim_start_matches('\u{feff}').strip_prefix('[')?.strip_suffix(']')?.split_once(' ')?;
    let value = value.trim().strip_prefix(['"', '“'])?.strip_suffix(['"', '”'])?;
    name.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some((name, value))
}

/// One game, while its lines are gathered.
#[derive(Default)]
struct Draft {
    tags: Vec<(String, String)>,
    transcript: Transcript,
    is_after_gap: bool,
}

impl Draft {
    fn value(&self, wanted: &str) -> Option<&str> {
        self.tags.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.as_str())
    }

    fn role(&mut self, number: usize, line: &str) -> Role {
        let is_after_gap = std::mem::replace(&mut self.is_after_gap, line.is_empty());
        if let Some((name, value)) = tag(line) {
            let is_repeated = self.value(name).is_some();
            if !self.transcript.tokens.is_empty() || (is_repeated && is_after_gap) || self.tags.len() > MOST_TAGS {
                return Role::Beyond;
            } else if is_repeated {
                self.transcript
                    .refuse(unreadable(number, format_args!("the game has a second {name} tag; remove one")));
            }
            self.tags.push((name.to_owned(), value.to_owned()));
            return Role::Part;
        }
        let mut tokens = tokens(line);
        // Files that stop without a line end, once joined, have the next game's first tag here.
        let is_joined = matches!(tokens.last(), Some(Token::Remark(text)) if tag(&format!("[{text}]")).is_some());
        tokens.truncate(tokens.len() - usize::from(is_joined));
        let is_moves = is_move_text(&tokens)
            || (stranger(&tokens).is_none() && tokens.iter().any(|token| !matches!(token, Token::Remark(_))));
        match syntax_of(line).filter(|_| !is_joined) {
            _ if is_comment(line) => Role::Aside,
            Some(format) => {
                let message = format!("{} looks like part of {format}, and is no tag or move; mend it", excerpt(line));
                self.transcript.refuse(unreadable(number, message));
                Role::Part
            }
            None if is_moves || self.is_next_number(&tokens) => {
                let has_ended = matches!(tokens.last(), Some(Token::Claim(_)));
                self.transcript.add(number, tokens);
                if has_ended { Role::Last } else { Role::Part }
            }
            None => Role::Aside,
        }
    }

    fn is_next_number(&self, tokens: &[Token]) -> bool {
        let count =
            self.transcript.tokens.iter().take(2000).filter(|(_, token)| matches!(token, Token::Number(_))).count();
        tokens.contains(&Token::Number(count + 1)) && matches!(tokens[0], Token::Number(_))
    }

    /// The same tags head the records of chess, of the site's other games, and of referees that leave the moves out.
    fn check_is_ours(&self) -> Result<(), &'static str> {
        let turns = self.transcript.tokens.iter().filter(|(_, token)| is_turn(token)).count();
        let first = self.transcript.tokens.first().map(|(_, token)| token);
        match self.value("GameType") {
            Some(kind) if !kind.starts_with('6') && !kind.contains(',') => Err("its GameType is not Gomoku or Renju"),
            None if self.value("ECO").or(self.value("FEN")).is_some() => Err("it is a game of chess"),
            None if turns == 0 => Err("it has tags and no moves"),
            _ if turns == 0 && self.value("Black").is_none() => Err("it has tags and no moves"),
            _ if (1..=2).contains(&turns) && first != Some(&Token::Number(1)) => Err("its first moves are missing"),
            _ => Ok(()),
        }
    }
}

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Result<Option<Record>, Error> {
    if !text.seek_game(|line| tag(line).is_some())? {
        return Ok(None);
    }
    let (line, mut draft) = (text.line, Draft::default());
    text.take_game(|number, line| draft.role(number, line))?;
    if let Some([Token::Claim(claim)]) = draft.value("Result").map(tokens).as_deref() {
        draft.transcript.claim = Some(*claim);
    }
    draft.transcript.check()?;
    draft.check_is_ours().map_err(|cause| unreadable(line, format_args!("this is no PlayOK game: {cause}")))?;
    parse(draft, hints).map(Some).map_err(|error| if error.line().is_none() { error.at_line(line) } else { error })
}

fn parse(mut draft: Draft, hints: &Hints) -> Result<Record, Error> {
    let mut transcript = std::mem::take(&mut draft.transcript);
    let value = |name: &str| draft.value(name).unwrap_or_default();
    let mut game_type = value("GameType").split(',').map(str::trim);
    let is_swap2 = game_type.next() == Some(SWAP2_GAME);
    let size = game_type.next().map(str::parse::<Size>).transpose();
    let size = size.map_err(|error| crate::error::ErrorCode::Unreadable.because(error.to_string()))?;
    let is_renju = !is_swap2 && strip_renju_opening(&mut transcript.tokens);
    let mut record = hints.record(
        size,
        [(is_swap2, Rule::Standard), (is_renju, Rule::Renju)].into_iter().find_map(|(is, rule)| is.then_some(rule)),
    );
    if record.rule_origin == Origin::Assumed {
        record.rule = Rule::Standard;
    }
    INFO.into_iter().for_each(|(name, key)| record.inform(key, value(name)));
    let seats = ["Black", "White"].map(|name| value(name).replace("\\\"", "\""));
    let has_picks = transcript.has_choice();
    let rule = [(is_renju && has_picks, OpeningRule::Swap), (is_swap2 || has_picks, OpeningRule::Swap2)]
        .into_iter()
        .find_map(|(is, rule)| is.then_some(rule));
    record.opening = rule.map(|rule| Opening { seats: Some(seats.clone()), ..Opening::new(rule) });
    let black = transcript.follow(&mut record)?;
    for (seat, name) in Seat::BOTH.into_iter().zip(["BlackElo", "WhiteElo"]) {
        let color = if black == seat { Color::Black } else { Color::White };
        record.inform(&format!("{}_rank", color.name()), value(name));
        record.players[color] = Some(seats[seat as usize].clone()).filter(|name| !name.is_empty());
    }
    Ok(record)
}

/// Old Renju records have filler after the first two stones, and list both offered fifth moves before the chosen one.
fn strip_renju_opening(tokens: &mut Vec<(usize, Token)>) -> bool {
    let said: Vec<Token> = tokens.iter().map(|(_, token)| token.clone()).filter(is_turn).collect();
    if !matches!(said[..], [Token::Move(_), Token::Dash, Token::Move(_), Token::Dash, ..]) {
        return false;
    }
    let stones: Vec<usize> = (0..said.len()).filter(|&index| matches!(said[index], Token::Move(_))).take(7).collect();
    let offers = stones
        .get(4..6)
        .filter(|offers| stones.get(6).is_some_and(|&chosen| offers.iter().any(|&offer| said[offer] == said[chosen])));
    let end = stones.last().copied().unwrap_or(0).max(4);
    let is_kept = |index: usize| {
        !(index < end && said[index] == Token::Dash) && offers.is_none_or(|offers| !offers.contains(&index))
    };
    let mut indexes = 0..;
    tokens.retain(|(_, token)| is_turn(token) && indexes.next().is_some_and(is_kept));
    true
}
