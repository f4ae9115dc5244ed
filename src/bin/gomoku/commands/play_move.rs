//! `gomoku move`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gomoku::game::Action;
use gomoku::render::seat_label;
use gomoku::{Color, Error, Game};

use crate::console::Console;
use crate::flags::{Reading, Writing, usage};
use crate::step::{self, Change};

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Side {
    /// Fail unless it is this colour's turn
    #[arg(long = "as", value_name = "COLOR", ignore_case = true, value_parser = color_names())]
    mover: Option<Color>,
}

fn color_names() -> impl TypedValueParser<Value = Color> {
    PossibleValuesParser::new(["black", "white"]).try_map(|name| Color::from_name(&name).ok_or("say black or white"))
}

impl Side {
    pub fn require(self, game: &Game) -> Result<(), Error> {
        self.mover.map_or_else(|| game.require_open(), |color| game.require_turn(color))
    }
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file, unless the game is piped in; then points such as h8 or 8,8, pass, resign, or a swap
    /// opening's choice: black, white or extend
    #[arg(required = true, value_name = "MOVE", value_hint = clap::ValueHint::FilePath)]
    words: Vec<OsString>,
    #[command(flatten)]
    side: Side,
    /// Record a point that Renju forbids, and so lose the game
    #[arg(long)]
    allow_foul: bool,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    reading: Reading,
}

/// Says `words` in `game`, and tells who did what.
pub fn say_all(game: &mut Game, words: &[Action], allow_foul: bool) -> Result<String, Error> {
    let mut sentences = Vec::new();
    for &word in words {
        let seat =
            game.next().zip(game.record().opening.as_ref()).map(|(next, opening)| seat_label(opening, next.seat));
        let who = seat.unwrap_or_else(|| game.board().to_move().to_string());
        game.apply(word, allow_foul)?;
        sentences.push(match word {
            Action::Move(gomoku::Move::Pass) => format!("{who} passes."),
            Action::Move(point) => format!("{who} plays {point}."),
            Action::Choice(choice) => format!("{who} {}.", choice.deed()),
            Action::Resign => format!("{who} resigns."),
        });
    }
    Ok(sentences.join(" "))
}

impl Args {
    /// Tells the file from the moves.
    fn split(&self) -> Result<(Option<PathBuf>, Vec<Action>), Error> {
        let texts: Vec<_> = self.words.iter().map(|word| word.to_string_lossy()).collect();
        let (first, path) = (&texts[0], Path::new(&self.words[0]));
        let is_move = Action::parse_all(first).is_ok_and(|words| !words.is_empty());
        if is_move && path.is_file() {
            return Err(usage(format!(
                "{first} is both a move and a file; write `move ./{first} MOVE` for the file, or `move - {first}` for the move"
            )));
        }
        let is_file = !is_move && (path.exists() || first == "-" || first.contains(['.', '/', '\\']));
        let words = Action::parse_all(&texts[usize::from(is_file)..].join(" "))?;
        if words.is_empty() {
            return Err(usage("no move is given; add one, as in `gomoku move game.json h8`"));
        }
        Ok((is_file.then(|| path.to_owned()), words))
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (file, words) = self.split()?;
        step::run(console, file.as_ref(), &self.reading, &self.writing, |game| {
            self.side.require(game)?;
            say_all(game, &words, self.allow_foul).map(Change::of)
        })
    }
}
