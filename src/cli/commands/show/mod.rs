//! `gomoku show`.

mod booked;
mod known;

use std::path::PathBuf;

use crate::book::{self, IfMissing};
use crate::formats::Format;
use crate::game::{Action, Record, State};
use crate::render::Scene;
use crate::{Error, Game};
use serde::Serialize;

use crate::cli::console::{Console, game_report_line};
use crate::cli::flags::{BookFlag, Browsing, Drawing, Writing, offering};
use crate::cli::input::{Entry, Input};
use crate::cli::output::{Destination, Pictures, position};
use known::Known;

const FORMATS: &[Format] = &[Format::Text, Format::Svg, Format::Png];

#[derive(Debug, clap::Args)]
#[command(mut_args = offering(FORMATS, "Write the board to a .svg, .png or .txt file"))]
pub struct Args {
    /// The game file [default: standard input]
    file: Option<PathBuf>,
    /// Show the position after this many moves
    #[arg(long, value_name = "PLY")]
    at: Option<usize>,
    /// Show the position after these moves, played from the start or from --at
    #[arg(long, value_name = "MOVES")]
    variation: Option<String>,
    /// Mark the moves that the file knows from the position
    #[arg(long, conflicts_with = "book")]
    continuations: bool,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    drawing: Drawing,
    /// List all that may be played now, but for pass and resign
    #[arg(long)]
    legal: bool,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    browsing: Browsing,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    state: State<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    legal: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    continuations: Option<Vec<Known>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    book: Option<book::Entry>,
}

impl Args {
    /// The position to show, and its continuations if they are wanted.
    fn find(&self, record: Record, variation: Option<&[Action]>) -> Result<(Game, Option<Vec<Known>>), Error> {
        let whole = self.continuations.then(|| record.clone());
        let game = match (variation, self.at.unwrap_or(0)) {
            (Some(actions), ply) => position(record, Some(ply))?.branch(ply, actions, true)?,
            (None, _) => position(record, self.at)?,
        };
        let continuations = whole.map(|whole| Known::list(&whole, &game));
        Ok((game, continuations))
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let to = Destination::new(console, &self.writing, FORMATS)?.made_from(self.file.as_slice());
        let variation = self.variation.as_deref().map(Action::parse_all).transpose()?;
        let input = Input::new(console, self.file.as_slice(), &self.browsing)?;
        let opened = self.book.open(IfMissing::Refuse)?;
        let mut pictures = Pictures::open(to, self.drawing.glyphs())?;
        for Entry { place, record, .. } in input {
            let (game, continuations) = match record.and_then(|record| self.find(record, variation.as_deref())) {
                Ok(found) => found,
                Err(error) => {
                    console.fail(&error, Some(&place))?;
                    continue;
                }
            };
            let legal: Option<Vec<String>> =
                self.legal.then(|| game.legal_actions().iter().map(ToString::to_string).collect());
            let book = opened.0.as_ref().map(|book| book.entry(&game)).transpose()?;
            pictures.add(|| {
                let mut scene = Scene::of(&game, self.drawing.view());
                continuations.iter().for_each(|known| Known::draw(known, &mut scene));
                book.iter().for_each(|entry| booked::draw(entry, &game, &mut scene));
                match legal.as_deref() {
                    Some([]) => scene.remark("Nothing may be played".to_owned()),
                    Some(legal) => scene.remark(format!("Legal: {}", legal.join(" "))),
                    None => {}
                }
                scene
            })?;
            if console.json {
                console.write(&game_report_line(
                    &place,
                    &Report { state: State::of(&game), legal, continuations, book },
                ))?;
            }
        }
        pictures.finish()
    }
}
