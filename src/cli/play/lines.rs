//! Play without a screen: one move or command a line.

use std::io::{BufRead, Read};

use crate::game::Action;
use crate::render::{Glyphs, Scene, View, to_text};
use crate::{Error, ErrorCode};

use super::autosave::shelf;
use super::interactive::InteractiveGame;
use super::job::{Job, JobContext};
use crate::cli::console::Console;
use crate::cli::interrupt;
use crate::cli::step::Change;

const LONGEST_LINE: u64 = 16 << 10;
const HELP: &str = "Type a point such as h8, or pass, resign, undo, hint, show or quit.";
const OPENING_HELP: &str = "The opening's decisions are typed as black, white, extend, declare:3 or offer:g8,i9.";

/// `None` at the end of the input.
fn next_line() -> Result<Option<String>, Error> {
    let mut bytes = Vec::new();
    match std::io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 {
        0 => Ok(None),
        LONGEST_LINE => {
            Err(ErrorCode::TooLarge.because("a line of standard input is over 16 KB; give one move a line"))
        }
        _ => Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_lowercase())),
    }
}

fn show(console: &Console, live: &InteractiveGame, glyphs: Glyphs) -> Result<(), Error> {
    match console.json {
        true => console.write(&Change::default().message(&live.game, console)),
        false => console.say(&to_text(&Scene::of(&live.game, View::default()), glyphs)),
    }
}

fn obey(live: &mut InteractiveGame, line: &str, context: &JobContext) -> Result<String, Error> {
    match line {
        "undo" | "z" => live.take_back(),
        "hint" | "h" => {
            let words = live.game.require_open().map(|()| Job::hint(&live.game, context, None))?;
            Ok(format!("Hint: {}.", words.iter().map(Action::to_string).collect::<Vec<String>>().join(" ")))
        }
        _ => live.say_in_turn(&Action::parse_all(line)?),
    }
}

pub fn run(console: &Console, mut live: InteractiveGame, context: &JobContext, glyphs: Glyphs) -> Result<(), Error> {
    interrupt::exit_at_once();
    console.note(HELP);
    if live.game.next().is_some() {
        console.note(OPENING_HELP);
    }
    while live.game.outcome().is_none() {
        let sentence = if live.awaits_computer() {
            live.say(&context.book.unless_failed(Ok(Job::words(&live.game, live.options.level, context, None)))?)
        } else {
            console.flush()?;
            let Some(line) = next_line()? else { break };
            live.refresh()?;
            match line.as_str() {
                "quit" | "q" | "exit" => break,
                "show" | "board" => show(console, &live, glyphs)?,
                "help" | "?" => console.insist(HELP),
                _ => {}
            }
            if matches!(line.as_str(), "" | "show" | "board" | "help" | "?") || line.starts_with('#') {
                continue;
            }
            obey(&mut live, &line, context)
        };
        match sentence {
            Ok(sentence) => console.write(&Change::of(sentence).message(&live.game, console))?,
            Err(error) if matches!(error.code(), ErrorCode::Io | ErrorCode::Exists) => return Err(error),
            Err(refusal) => console.fail(&refusal, None)?,
        }
    }
    match live.keep_if_finished(&shelf()) {
        Ok(place) => place.iter().for_each(|place| console.note(place)),
        Err(error) => console.warn(&error.to_string()),
    }
    live.options
        .level_after(&live.game)
        .iter()
        .for_each(|level| console.note(&format!("Next time, try --level {level}.")));
    if console.json { Ok(()) } else { show(console, &live, glyphs) }
}
