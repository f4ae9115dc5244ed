//! `gomoku move`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::formats::has_record_extension;
use crate::game::Action;
use crate::render::seat_label;
use crate::{Color, Error, ErrorCode, Game, Move, Reason};
use serde::Serialize;

use crate::cli::console::Console;
use crate::cli::flags::{Reading, Writing, color_names, usage};
use crate::cli::step::{self, Change};

#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Side {
    /// Fail unless every stone is this colour's
    #[arg(long = "as", value_name = "COLOR", ignore_case = true, value_parser = color_names())]
    mover: Option<Color>,
}

impl Side {
    /// While an opening rule directs play, the player to act need not be the one whose stone comes next.
    fn require(self, game: &Game, action: Action) -> Result<(), Error> {
        let is_decision = matches!(action, Action::Choice(_)) || !game.offers().is_empty();
        match self.mover {
            Some(color) if is_decision && game.seat_of(color) == game.seat_to_act() => Ok(()),
            Some(color) if is_decision && game.next().is_some() => {
                Err(ErrorCode::OutOfTurn.because(format!("the decision is {}'s, not {color}'s; wait for it", !color)))
            }
            Some(color) => game.require_turn(color),
            None => Ok(()),
        }
    }

    /// As [`apply_all`], if each of the actions is this side's.
    pub fn play(self, game: &mut Game, actions: &[Action], allow_foul: bool) -> Result<String, Error> {
        let play = |&action: &Action| self.require(game, action).and_then(|()| apply_all(game, &[action], allow_foul));
        Ok(actions.iter().map(play).collect::<Result<Vec<String>, Error>>()?.join(" "))
    }

    /// Refuses what can be refused before the action is known.
    pub fn require_next(self, game: &Game) -> Result<(), Error> {
        self.mover
            .filter(|_| game.next().is_none())
            .map_or_else(|| game.require_open(), |color| game.require_turn(color))
    }
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Forfeit {
    Time,
    #[value(alias = "illegal")]
    IllegalMove,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The game file, unless the game is piped in; then points such as h8 or 8,8, pass, resign, or an opening
    /// rule's decision: black, white, extend, declare:3 or offer:g8,i9
    #[arg(required_unless_present = "forfeit", value_name = "MOVE", value_hint = clap::ValueHint::FilePath)]
    words: Vec<OsString>,
    #[command(flatten)]
    side: Side,
    /// Record a point that Renju forbids, and so lose the game
    #[arg(long)]
    allow_foul: bool,
    /// Record that the side to move loses, after any moves that are given
    #[arg(long, value_name = "REASON", ignore_case = true)]
    forfeit: Option<Forfeit>,
    /// Keep the moves as a variation from the start, and leave the main line as it is
    #[arg(long, conflicts_with_all = ["forfeit", "mover"])]
    variation: bool,
    /// The same, after this many moves of the main line
    #[arg(long, value_name = "PLY", conflicts_with_all = ["forfeit", "mover"])]
    at: Option<usize>,
    /// Add to the comment on the last move
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    comment: Option<String>,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    reading: Reading,
}

/// What the report of a variation adds.
#[derive(Serialize)]
struct Varied {
    /// From the start of the game.
    variation: Vec<String>,
    added: usize,
}

/// Plays `actions` in `game`, and tells who did what.
pub fn apply_all(game: &mut Game, actions: &[Action], allow_foul: bool) -> Result<String, Error> {
    let mut sentences = Vec::new();
    for &action in actions {
        let seat =
            game.next().zip(game.record().opening.as_ref()).map(|(next, opening)| seat_label(opening, next.seat));
        let who = seat.unwrap_or_else(|| game.board().to_move().to_string());
        game.apply(action, allow_foul)?;
        sentences.push(match action {
            Action::Move(Move::Pass) => format!("{who} passes."),
            Action::Move(point) => format!("{who} plays {point}."),
            Action::Choice(choice) => format!("{who} {}.", choice.deed()),
            Action::Resign => format!("{who} resigns."),
        });
    }
    Ok(sentences.join(" "))
}

/// Whether a word that names no file and no move was meant as a file, and is not a slip such as `h8.` or `8.8`.
fn looks_like_path(word: &str, is_alone: bool) -> bool {
    let is_name = |piece: &str| {
        piece.chars().count() > 1 && !piece.chars().all(char::is_numeric) && Action::parse_all(piece).is_err()
    };
    let separators = ['.', '/', '\\'];
    let is_path = word.contains(separators) && word.split(separators).any(is_name);
    has_record_extension(Path::new(word)) || word.starts_with("./") || word.starts_with('/') || (is_path && !is_alone)
}

impl Args {
    /// Tells the file from the moves.
    fn split(&self) -> Result<(Option<PathBuf>, Vec<Action>), Error> {
        let texts: Vec<_> = self.words.iter().map(|word| word.to_string_lossy()).collect();
        let (Some(first), Some(path)) = (texts.first(), self.words.first().map(Path::new)) else {
            return Ok((None, Vec::new()));
        };
        let is_move = Action::parse_all(first).is_ok_and(|actions| !actions.is_empty());
        if is_move && path.is_file() {
            return Err(usage(format!(
                "{first} is both a move and a file; write `move ./{first} MOVE` for the file, or `move - {first}` for the move"
            )));
        }
        let is_alone = texts.len() == 1 && self.forfeit.is_none();
        let is_file = !is_move && (path.exists() || first == "-" || looks_like_path(first, is_alone));
        let actions = Action::parse_all(&texts[usize::from(is_file)..].join(" "))?;
        if actions.is_empty() && self.forfeit.is_none() {
            return Err(usage("no move is given; add one, as in `gomoku move game.json h8`"));
        }
        Ok((is_file.then(|| path.to_owned()), actions))
    }

    fn vary(&self, game: &mut Game, ply: usize, actions: &[Action]) -> Result<Change<Varied>, Error> {
        let (node, added) = game.add_variation(ply, actions, self.allow_foul)?;
        self.comment.iter().for_each(|text| game.comment(node, text));
        let tree = &game.record().tree;
        let variation: Vec<String> =
            tree.path(node).into_iter().filter_map(|node| Some(tree.action(node)?.to_string())).collect();
        let news = if added == 0 { "already known".to_owned() } else { format!("{added} new") };
        let sentence = format!("Variation {} ({news}). On the main line:", variation.join(" "));
        Ok(Change { sentence, details: Varied { variation, added } })
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (file, actions) = self.split()?;
        if let Some(ply) = self.at.or(self.variation.then_some(0)) {
            return step::run(console, file.as_ref(), &self.reading, &self.writing, |game| {
                self.vary(game, ply, &actions)
            });
        }
        step::run(console, file.as_ref(), &self.reading, &self.writing, |game| {
            let played = self.side.play(game, &actions, self.allow_foul)?;
            self.comment.iter().for_each(|text| game.comment(game.record().tree.end(), text));
            let Some(forfeit) = self.forfeit else { return Ok(Change::of(played)) };
            self.side.require(game, Action::Resign)?;
            let loser = game.color_to_act();
            game.forfeit(match forfeit {
                Forfeit::Time => Reason::Time,
                Forfeit::IllegalMove => Reason::IllegalMove,
            })?;
            Ok(Change::of(format!("{played} {loser} forfeits.").trim_start().to_owned()))
        })
    }
}
