//! Move text as people write it, cut into tokens. Every character of a line ends up in some token or separator.

use super::notation::{Notation, Spelling, Written, hex_moves};
use super::text::{excerpt, unreadable};
use crate::board::{Color, narrow, parse_moves};
use crate::error::Error;
use crate::game::{Quality, Seat};
use crate::rules::Reason;

/// What a record says of how its game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// `1-0` or `0-1`, which name a seat and not a colour.
    Score(Seat),
    Win(Color, Reason),
    Draw,
    /// By the side to move.
    Resignation,
    Unknown,
}

impl Claim {
    pub fn contradicts(self, other: Claim) -> bool {
        match (self, other) {
            (Claim::Score(one), Claim::Score(other)) => one != other,
            (Claim::Win(one, _), Claim::Win(other, _)) => one != other,
            (Claim::Draw, other) | (other, Claim::Draw) => !matches!(other, Claim::Draw | Claim::Unknown),
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(usize),
    Move(Written),
    /// `--`: filler beside a choice, and otherwise a pass.
    Dash,
    /// A winner or a choice, by where it stands.
    Color(Color),
    Claim(Claim),
    /// `!`, `?` or a pair of them.
    Mark(Quality),
    /// Text in brackets, or after `#`.
    Remark(String),
    /// A comma, semicolon or tab, which may part the cells of a table.
    Comma,
    /// Not a move, but so like one that it is never passed over.
    Damaged(String),
    Word(String),
}

const CLAIMS: [(&str, Claim); 23] = [
    ("1-0", Claim::Score(Seat::First)),
    ("1:0", Claim::Score(Seat::First)),
    ("0-1", Claim::Score(Seat::Second)),
    ("0:1", Claim::Score(Seat::Second)),
    ("1/2-1/2", Claim::Draw),
    ("1/2", Claim::Draw),
    ("½-½", Claim::Draw),
    ("½", Claim::Draw),
    ("0.5-0.5", Claim::Draw),
    ("draw", Claim::Draw),
    ("和棋", Claim::Draw),
    ("黑胜", Claim::Win(Color::Black, Reason::Unknown)),
    ("白胜", Claim::Win(Color::White, Reason::Unknown)),
    ("b+", Claim::Win(Color::Black, Reason::Unknown)),
    ("w+", Claim::Win(Color::White, Reason::Unknown)),
    ("b+r", Claim::Win(Color::Black, Reason::Resign)),
    ("w+r", Claim::Win(Color::White, Reason::Resign)),
    ("b+t", Claim::Win(Color::Black, Reason::Time)),
    ("w+t", Claim::Win(Color::White, Reason::Time)),
    ("resign", Claim::Resignation),
    ("resigns", Claim::Resignation),
    ("unknown", Claim::Unknown),
    ("*", Claim::Unknown),
];

/// The tokens of one line.
pub fn tokens(line: &str) -> Vec<Token> {
    tokens_in(line, None)
}

/// The same in a list that is expected to be in `notation`, where bare numbers may be points.
pub fn tokens_in(line: &str, notation: Option<Notation>) -> Vec<Token> {
    let line = narrow(line);
    bare_pairs(&line, notation).unwrap_or_else(|| scan(body(&line), notation))
}

/// The points of a line of nothing but numbers, such as `7 7 8 6` or `0,0,1,-1`.
fn bare_pairs(line: &str, notation: Option<Notation>) -> Option<Vec<Token>> {
    let is_unmixed = || !(line.contains(',') && line.trim().contains(' '));
    let is_expected =
        notation.is_some_and(|notation| notation == Notation::Offsets || notation.is_pairs() && is_unmixed());
    (is_expected || line.contains('-') && line.contains([',', ';', '\t'])).then_some(())?;
    let words = line.split([',', ' ', '\t', ';']).filter(|word| !word.is_empty());
    let numbers: Vec<i16> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let (pairs, odd) = numbers.as_chunks();
    odd.is_empty().then(|| pairs.iter().map(|&[x, y]| Token::Move(Written::pair(x, y, Spelling::Pair))).collect())
}

/// On a line with no other moves and no words, `(7,7)` is a point and no remark.
fn find_bracketed_points(tokens: &mut [Token]) {
    let point = |token: &Token| match token {
        Token::Remark(text) => Written::parse_pair(text, Spelling::Bracketed),
        _ => None,
    };
    if tokens.iter().any(|token| matches!(token, Token::Move(_) | Token::Word(_)))
        || !tokens.iter().any(|token| point(token).is_some())
    {
        return;
    }
    for token in tokens {
        match (point(token), &*token) {
            (Some(written), _) => *token = Token::Move(written),
            (None, Token::Remark(text)) if text.len() < 12 && text.contains(char::is_numeric) => {
                *token = Token::Damaged(text.clone())
            }
            _ => {}
        }
    }
}

fn scan(mut rest: &str, notation: Option<Notation>) -> Vec<Token> {
    let mut tokens = Vec::new();
    while let Some(letter) = rest.chars().next() {
        let after = &rest[letter.len_utf8()..];
        rest = match letter {
            ',' | ';' | '\t' => {
                tokens.push(Token::Comma);
                after
            }
            '(' | '{' | '[' => remark(rest, &mut tokens),
            _ if letter == '#' || rest.starts_with("//") => {
                tokens.push(Token::Remark(after.trim_start_matches('/').trim().to_owned()));
                ""
            }
            _ if is_space(letter) => after,
            _ => word(rest, notation, &mut tokens),
        };
    }
    find_bracketed_points(&mut tokens);
    tokens
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace()
        || matches!(letter, '_' | '|' | '"' | '\'' | '“' | '”' | '‘' | '’' | '`' | '→' | '。' | '\u{1a}')
}

/// What follows the `#12` or `#12:` that starts the line.
pub fn after_game_number(line: &str) -> Option<&str> {
    let number = line.strip_prefix('#').filter(|number| digits(number) > 0)?;
    let rest = number[digits(number)..].strip_prefix([' ', '\t', ':', '.', ')'])?;
    Some(rest.trim_start())
}

/// The line without what may stand around a whole game: a label, a link's address, or the brackets of a list.
fn body(line: &str) -> &str {
    let is_label = |label: &str| {
        let name = label.trim_end_matches(|letter: char| letter.is_ascii_digit() || matches!(letter, ' ' | '#'));
        ["moves", "game", "result"].iter().any(|known| name.eq_ignore_ascii_case(known))
    };
    let line = after_game_number(line.trim()).unwrap_or(line.trim());
    let line = line.split_once(':').filter(|(label, _)| is_label(label)).map_or(line, |(_, rest)| rest.trim_start());
    let line =
        line.split_once("#/").filter(|(site, _)| site.contains('.') && !site.contains(' ')).map_or(line, |link| link.1);
    let is_list = |inside: &&str| {
        let tokens = scan(inside, None);
        starts_with_move(&tokens)
            && Written::parse_pair(inside, Spelling::Pair).is_none()
            && count_moves(&tokens) > tokens.iter().filter(|token| matches!(token, Token::Word(_))).count()
    };
    let inside =
        line.strip_prefix(['[', '(', '{']).and_then(|rest| rest.trim_end_matches(',').strip_suffix([']', ')', '}']));
    inside.filter(is_list).unwrap_or(line)
}

/// Reads the bracket that starts `text`, and returns what follows it.
fn remark<'a>(text: &'a str, tokens: &mut Vec<Token>) -> &'a str {
    let mut depth = 0;
    let closes = |letter: char| {
        depth += i32::from(matches!(letter, '(' | '{' | '[')) - i32::from(matches!(letter, ')' | '}' | ']'));
        depth == 0
    };
    match text.find(closes) {
        Some(end) => {
            let (inside, rest) = (text[1..end].trim(), &text[end + 1..]);
            // A score in brackets is the result only where the moves end; above them it may be the match's.
            let score = claim_named(inside).filter(|claim| matches!(claim, Claim::Score(_) | Claim::Draw));
            let result = score.filter(|_| rest.is_empty() && matches!(tokens.last(), Some(Token::Move(_))));
            tokens.push(result.map_or_else(|| Token::Remark(inside.to_owned()), Token::Claim));
            rest
        }
        None => {
            // What follows is still read, in case it is moves.
            tokens.push(Token::Word(text.chars().take(30).collect()));
            Some(&text[1..]).filter(|rest| !rest.contains(['(', '{', '['])).unwrap_or_default()
        }
    }
}

/// A word processor turns the hyphen of a score into a dash.
fn claim_named(word: &str) -> Option<Claim> {
    let word = if word.is_ascii() { word } else { &word.replace(['–', '—', '−'], "-") };
    CLAIMS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, claim)| claim)
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of the `8,8` or `8, 8` that starts `text`. A longer run of numbers is some table's row.
fn coordinate_length(text: &str) -> Option<usize> {
    fn after_number(text: &str) -> Option<&str> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        (digits(unsigned) > 0).then(|| &unsigned[digits(unsigned)..])
    }
    let after = after_number(after_number(text)?.strip_prefix(',')?.trim_start_matches(' '))?;
    let goes_on = after.strip_prefix(',').is_some_and(|next| digits(next) > 0);
    (!goes_on).then_some(text.len() - after.len())
}

/// Reads the word that starts `text`, and returns what follows it.
fn word<'a>(text: &'a str, notation: Option<Notation>, tokens: &mut Vec<Token>) -> &'a str {
    let ends = |letter: char| is_space(letter) || matches!(letter, ',' | ';' | '(' | '{' | '[');
    if notation == Some(Notation::Hex) || tokens.is_empty() {
        let (word, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
        let is_likely =
            || (word.len() >= 10 || word.len() >= 4 && word.starts_with("88")) && parse_moves(word).is_err();
        if let Some(moves) = (notation == Some(Notation::Hex) || is_likely()).then(|| hex_moves(word)).flatten() {
            tokens.extend(moves.into_iter().map(Token::Move));
            return rest;
        }
    }
    let numbered = text[digits(text)..].strip_prefix('.').filter(|rest| coordinate_length(rest).is_some());
    if let Some(rest) = numbered.filter(|_| digits(text) > 0) {
        tokens.push(Token::Number(text[..digits(text)].parse().unwrap_or(usize::MAX)));
        return rest;
    }
    let from = coordinate_length(text).unwrap_or(0);
    let (word, rest) = text.split_at(text[from..].find(ends).map_or(text.len(), |length| from + length));
    if digits(word) > 0 && digits(word) == word.len() && rest.strip_prefix(',').is_some_and(|next| digits(next) > 0) {
        tokens.push(Token::Damaged(text.chars().take(30).collect()));
        return "";
    }
    let before = tokens.len();
    if !read_word(word, tokens) {
        tokens.truncate(before);
        tokens.push(if is_near_miss(word) { Token::Damaged(word.to_owned()) } else { Token::Word(word.to_owned()) });
    }
    rest
}

/// Reads a word such as `12.`, `12.h8`, `h8i9!` or `1-0`. Returns false if it is none.
fn read_word(word: &str, tokens: &mut Vec<Token>) -> bool {
    let token = |mv| Token::Move(Written::of(mv, word));
    if let Ok(moves) = parse_moves(word) {
        tokens.extend(moves.into_iter().map(token));
        return true;
    } else if let Some(signed) = Written::parse_pair(word, Spelling::Pair) {
        tokens.push(Token::Move(signed));
        return true;
    }
    let bare = word.trim_end_matches('.');
    let claim = claim_named(bare);
    let says_win = ["wins", "won"].iter().any(|name| name.eq_ignore_ascii_case(bare));
    let (number, after_number) = word.split_at(digits(word));
    let after_stop = after_number.trim_start_matches(['.', ')', ':', '…']);
    let unmarked = bare.trim_end_matches(['!', '?']);
    match (tokens.last_mut(), claim) {
        (Some(last @ &mut Token::Color(color)), Some(Claim::Resignation)) => {
            *last = Token::Claim(Claim::Win(!color, Reason::Resign))
        }
        (Some(last @ &mut Token::Color(color)), _) if says_win => {
            *last = Token::Claim(Claim::Win(color, Reason::Unknown))
        }
        (_, Some(claim)) => tokens.push(Token::Claim(claim)),
        _ if matches!(word, "--" | "—") => tokens.push(Token::Dash),
        _ if matches!(bare, "" | "-" | "–" | "->" | ">" | "…" | "•") => {}
        _ if !number.is_empty() && (after_number.is_empty() || after_stop.len() < after_number.len()) => {
            // `12...` repeats a number before White's move.
            if !after_number.starts_with("..") && !after_number.starts_with('…') {
                tokens.push(Token::Number(number.parse().unwrap_or(usize::MAX)));
            }
            return digits(after_stop) == 0 && read_word(after_stop, tokens);
        }
        _ if ["black", "white"].iter().any(|name| name.eq_ignore_ascii_case(word)) => {
            tokens.extend(Color::from_name(word).map(Token::Color))
        }
        _ => {
            let Ok(moves) = parse_moves(&unmarked.replace("->", " ").replace('-', " ")) else { return false };
            if unmarked.starts_with('-') || unmarked.contains("--") {
                return false;
            }
            tokens.extend(moves.into_iter().map(token));
            tokens.extend(quality(&bare[unmarked.len()..]).map(Token::Mark));
        }
    }
    true
}

fn quality(marks: &str) -> Option<Quality> {
    match marks.as_bytes() {
        [] => None,
        [b'!'] => Some(Quality::Good),
        [b'!', b'?', ..] => Some(Quality::Interesting),
        [b'!', ..] => Some(Quality::Brilliant),
        [_] => Some(Quality::Bad),
        [_, b'!', ..] => Some(Quality::Doubtful),
        _ => Some(Quality::VeryBad),
    }
}

/// Whether a word that is no move is a slip for one (`hh9`, `9h`, a Cyrillic `н8`), or holds joined moves.
fn is_near_miss(word: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphabetic() && letter < '\u{530}';
    let is_ordinal = ["st", "nd", "rd", "th"].contains(&&word[digits(word)..]);
    let is_short = word.chars().count() <= 4 && word.contains(is_letter) && word.contains(char::is_numeric);
    let points =
        word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit()).count();
    let is_joined = points >= 2 && word.len() <= 4 * points
        || word
            .rsplit(['=', '/', ':'])
            .next()
            .and_then(|end| parse_moves(end).ok())
            .is_some_and(|moves| moves.len() > 2);
    (is_short && !is_ordinal) || is_joined
}

pub fn written_moves<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> impl Iterator<Item = Written> {
    tokens.into_iter().filter_map(|token| if let Token::Move(written) = token { Some(*written) } else { None })
}

pub fn count_moves(tokens: &[Token]) -> usize {
    written_moves(tokens).count()
}

/// The first token that is no part of move text.
pub fn stranger(tokens: &[Token]) -> Option<&str> {
    tokens.iter().find_map(|token| match token {
        Token::Damaged(word) | Token::Word(word) => Some(word.as_str()),
        _ => None,
    })
}

pub fn not_a_move(line: usize, word: &str) -> Error {
    let advice = "write points such as h8, and put a remark in brackets or after #";
    unreadable(line, format_args!("{} is not a move; {advice}", excerpt(word)))
}

fn is_like_a_move(token: &Token) -> bool {
    matches!(token, Token::Move(_) | Token::Damaged(_))
}

/// Whether the line starts as a list of moves does, after any number or result.
pub fn starts_with_move(tokens: &[Token]) -> bool {
    match tokens.iter().find(|token| is_like_a_move(token) || matches!(token, Token::Word(_))) {
        // A title may start with a word such as `3D`.
        Some(Token::Damaged(word)) if word.len() <= 4 => {
            count_moves(tokens) > 0 || !tokens.iter().any(|token| matches!(token, Token::Word(_)))
        }
        first => first.is_some_and(is_like_a_move),
    }
}

/// Whether the line is moves, perhaps damaged, and not prose that mentions a point or two.
pub fn is_move_text(tokens: &[Token]) -> bool {
    let is_word = |token: &Token| matches!(token, Token::Word(_));
    let weight = |token: &Token| match token {
        Token::Damaged(word) => (word.len() / 3).max(1),
        other => usize::from(is_like_a_move(other)),
    };
    let longest_run = tokens.split(is_word).map(|run| run.iter().map(weight).sum()).max().unwrap_or(0);
    let words = tokens.iter().filter(|token| is_word(token)).count();
    let is_labelled =
        matches!(tokens, [.., Token::Word(label), Token::Move(_), Token::Move(_)] if label.ends_with(':'));
    let is_pair = longest_run == 2 && (words <= 2 || is_labelled);
    starts_with_move(tokens) || longest_run > 2 || is_pair || is_other_notation(tokens) || is_numeric_notation(tokens)
}

/// Whether the line is only points as numbers or in brackets: `8 8 9 9 8 9`, `8-8 9-9 8-9` or `[h8][i9]`.
pub fn is_numeric_notation(tokens: &[Token]) -> bool {
    let is_coordinate = |text: &str| text.trim().parse::<u8>().is_ok_and(|number| number <= 22);
    let coordinates = |token: &Token| match token {
        Token::Comma => Some(0),
        Token::Number(0..=22) => Some(1),
        Token::Word(word) => {
            word.split_once(['-', '/']).filter(|&(x, y)| is_coordinate(x) && is_coordinate(y)).map(|_| 2)
        }
        Token::Remark(text) if !text.contains(' ') || text.contains(',') => {
            let points = parse_moves(&text.replace(['(', ')', '[', ']'], " ")).ok()?;
            // Brackets leave less doubt, so two points are enough.
            Some(3 * points.len())
        }
        _ => None,
    };
    tokens.iter().map(coordinates).sum::<Option<usize>>().is_some_and(|count| count >= 6)
}

/// Whether the line spells points in a way that is not read: `8 8`, `h 8`, `hh ii`, `B h8` or `Black: h8`.
fn is_other_notation(tokens: &[Token]) -> bool {
    let is_letters = |token: &Token, length: usize| matches!(token, Token::Word(word) if word.len() == length && word.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let is_mover =
        |word: &str| ["b", "w", "black", "white"].contains(&word.trim_end_matches(':').to_lowercase().as_str());
    match tokens {
        [Token::Number(1..=26), Token::Number(1..=26)] => true,
        [Token::Word(word), Token::Move(_), ..] | [Token::Number(_), Token::Word(word), Token::Move(_), ..]
            if is_mover(word) =>
        {
            true
        }
        [first, Token::Number(1..=26) | Token::Move(_), rest @ ..] if is_letters(first, 1) => {
            rest.iter().all(|token| is_letters(token, 1) || !matches!(token, Token::Word(_)))
        }
        _ => tokens.len() > 2 && tokens.iter().all(|token| is_letters(token, 2)),
    }
}
