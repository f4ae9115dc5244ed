//! PlayOK's text: PGN-style tags, then moves that alternate between two seats, not two colours.

use super::between::{is_comment, syntax_of};
use super::movetext::{Claim, Token, is_move_text, stranger, tokens};
use super::notation::Signs;
use super::text::{Role, excerpt, unreadable};
use super::transcript::{Transcript, black_seat, is_turn, open_with, outcome};
use super::wording::rule_named;
use super::{Hints, Text};
use crate::board::{Color, Size};
use crate::error::Error;
use crate::game::{Opening, OpeningRule, Origin, Record, Seat, Stated};
use crate::rules::Rule;

const SWAP2_GAME: &str = "61";
const MOST_TAGS: usize = 100;
/// The site writes neither, but people who copy its format do.
const RULE_TAGS: [&str; 3] = ["Rule", "Rules", "Variant"];
const SIZE_TAGS: [&str; 2] = ["Size", "BoardSize"];
/// The other tags that are read into the game. The rest become its `info`.
const READ: [&str; 6] = ["Black", "White", "BlackElo", "WhiteElo", "Result", "GameType"];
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
    let runs_on = value.contains("\"]") && value.contains('[') && !value.contains("\\\"]");
    (name.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !runs_on).then_some((name, value))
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
    let has_end = matches!(draft.transcript.tokens.last(), None | Some((_, Token::Claim(_))));
    if !has_end && draft.transcript.claim.is_some_and(|claim| claim != Claim::Unknown) {
        text.warnings.push(unreadable(line, "the moves stop without a result, so the game may be cut short"));
    }
    draft.transcript.check()?;
    draft.check_is_ours().map_err(|cause| unreadable(line, format_args!("this is no PlayOK game: {cause}")))?;
    parse(draft, line, hints).map(Some)
}

fn parse(mut draft: Draft, line: usize, hints: &Hints) -> Result<Record, Error> {
    let mut transcript = std::mem::take(&mut draft.transcript);
    let value = |name: &str| draft.value(name).unwrap_or_default();
    let mut game_type = value("GameType").split(',').map(str::trim);
    let is_swap2 = game_type.next() == Some(SWAP2_GAME);
    let size = game_type.next().or(SIZE_TAGS.into_iter().find_map(|name| draft.value(name)));
    let wording = RULE_TAGS.into_iter().find_map(|name| draft.value(name)).unwrap_or_default();
    let size = size.map(str::parse::<Size>).transpose().map_err(|error| unreadable(line, error))?;
    if hints.notation.is_some() {
        transcript.apply_notation(&mut Signs::new(hints.notation), size.or(hints.size).unwrap_or_default())?;
    }
    let renju = if is_swap2 { None } else { take_renju_decisions(&mut transcript.tokens) };
    let implied = is_swap2.then_some(Rule::Standard).or(renju.as_ref().map(|_| Rule::Renju));
    let mut record = hints.record(size, rule_named(wording).or(implied));
    if record.rule_origin == Origin::Assumed {
        record.rule = Rule::Standard;
    }
    for (name, text) in draft.tags.iter().filter(|(name, _)| !READ.contains(&&**name) && !SIZE_TAGS.contains(&&**name))
    {
        let key = INFO.iter().find(|(known, _)| known == name).map_or(name.to_lowercase(), |&(_, key)| key.to_owned());
        record.inform(&key, text);
    }
    record.opening = (is_swap2 || transcript.has_choice()).then(|| Opening::new(OpeningRule::Swap2));
    transcript.follow(&mut record)?;
    if let Some(stated) = renju.filter(|_| record.opening.is_none())
        && !open_with(&mut record, OpeningRule::Rif, &stated)
        && !stated.swaps.is_empty()
    {
        // The swap still says who has which colour.
        record.follow_opening(OpeningRule::Swap, &stated);
    }
    if let Some(rule) = OpeningRule::named_in(wording).filter(|_| record.opening.is_none()) {
        open_with(&mut record, rule, &Stated::default());
    }
    record.result = transcript.claim.and_then(|claim| outcome(claim, &record));
    let seats = ["Black", "White"].map(|name| value(name).replace("\\\"", "\""));
    for (seat, name) in Seat::BOTH.into_iter().zip(["BlackElo", "WhiteElo"]) {
        let color = if black_seat(&record) == seat { Color::Black } else { Color::White };
        record.inform(&format!("{}_rank", color.name()), value(name));
        record.players[color] = Some(seats[seat as usize].clone()).filter(|name| !name.is_empty());
    }
    if let Some(opening) = &mut record.opening {
        opening.seats = Some(seats);
    }
    Ok(record)
}

/// Old Renju records have filler after the first two stones, and list both offered fifth moves before the chosen one.
/// Takes all that out of the tokens, or returns `None` if the record is of another kind.
fn take_renju_decisions(tokens: &mut Vec<(usize, Token)>) -> Option<Stated> {
    let turns: Vec<Token> = tokens.iter().map(|(_, token)| token.clone()).filter(is_turn).collect();
    if !matches!(turns[..], [Token::Move(_), Token::Dash, Token::Move(_), Token::Dash, ..]) {
        return None;
    }
    let point = |index: usize| if let Token::Move(written) = turns[index] { written.mv.point() } else { None };
    let stones: Vec<usize> = (0..turns.len()).filter(|&index| point(index).is_some()).take(7).collect();
    let offers = match stones[..] {
        [_, _, _, _, one, other] => vec![one, other],
        [_, _, _, _, one, other, chosen] if [point(one), point(other)].contains(&point(chosen)) => vec![one, other],
        _ => Vec::new(),
    };
    let end = if stones.len() < 7 { turns.len() } else { stones[6] };
    let choice = turns[..end].iter().position(|token| matches!(token, Token::Color(_)));
    let is_decision =
        |index: usize| index < end && (turns[index] == Token::Dash || offers.contains(&index) || choice == Some(index));
    let mut indexes = 0..;
    tokens.retain(|(_, token)| !is_turn(token) || !indexes.next().is_some_and(is_decision));
    let swaps = choice.map(|index| turns[index] == Token::Color(Color::Black)).into_iter().collect();
    Some(Stated { swaps, offers: offers.into_iter().filter_map(point).collect() })
}
