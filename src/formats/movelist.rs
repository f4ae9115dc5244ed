//! Bare lists of moves: a game a line, or one game laid out over numbered or one-move lines.

use super::playok::{Token, follow, read_line, read_word};
use super::{Hints, Text};
use crate::board::{narrow, parse_moves};
use crate::error::Error;
use crate::game::{Opening, OpeningRule, Record};

fn count_moves(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| matches!(token, Token::Move(_))).count()
}

/// Whether the line is a game, perhaps a damaged one, and not a title.
pub fn is_game(line: &str) -> bool {
    let line = narrow(line);
    let (mut tokens, mut strangers) = (Vec::new(), 0);
    for word in line.split_whitespace().take(100) {
        if !read_word(word, &mut tokens) {
            // A joined list with a fault in it is one strange word that starts with moves.
            let start =
                (4..=6).rev().find_map(|end| parse_moves(word.get(..end)?).ok()).filter(|moves| moves.len() > 1);
            tokens.extend(start.into_iter().flatten().map(Token::Move));
            strangers += 1;
        }
    }
    let is_spaced_pairs = || parse_moves(&line).is_ok_and(|moves| !moves.is_empty());
    !line.trim_start().starts_with('#') && (count_moves(&tokens) > strangers || is_spaced_pairs())
}

pub fn next(text: &mut Text<'_>, hints: &Hints) -> Option<Result<Record, Error>> {
    if !text.seek_line(is_game) {
        return None;
    }
    let (mut numbers, mut last_number, mut moves, mut lines) = (0, 0, 0, 0);
    let continues = |line: &str| {
        let mut tokens = Vec::new();
        let _ = read_line(0, line, &mut tokens);
        let follows = match tokens[..] {
            // More than two moves to a number means that the numbers count games.
            [Token::Number(number), ..] => numbers > 0 && number > last_number && moves <= 2 * numbers,
            [Token::Score(_)] => true,
            [Token::Move(_)] if moves == lines => true,
            _ => {
                numbers > 1
                    && tokens.iter().find(|token| matches!(token, Token::Number(_)))
                        == Some(&Token::Number(last_number + 1))
            }
        };
        for token in &tokens {
            if let Token::Number(number) = token {
                (numbers, last_number) = (numbers + 1, (*number).min(usize::MAX - 1));
            }
        }
        (moves, lines) = (moves + count_moves(&tokens), lines + 1);
        follows
    };
    Some(text.take_lines(continues).and_then(|lines| {
        let (mut record, mut tokens) = (hints.record(None, None), Vec::new());
        lines.iter().try_for_each(|(number, line)| read_line(*number, line, &mut tokens))?;
        record.opening =
            tokens.iter().any(|token| matches!(token, Token::Pick(_))).then(|| Opening::new(OpeningRule::Swap2));
        follow(&tokens, &mut record);
        Ok(record)
    }))
}
