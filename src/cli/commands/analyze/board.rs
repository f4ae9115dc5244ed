//! A position's findings as marks on its board, and as the legend below it.

use crate::analysis::Findings;
use crate::board::spaced;
use crate::render::{Mark, Scene, View};
use crate::{Game, Point};

/// O is left out, as X would be: in ASCII they are the stones.
const LETTERS: &str = "ABCDEFGHIJKLMNPQRSTUVW";
/// The most moves of a line that fit on a line of the terminal beside its chance.
const SHOWN_PLIES: usize = 10;

fn abridged(line: &[Point]) -> String {
    spaced(&line[..line.len().min(SHOWN_PLIES)]) + if line.len() > SHOWN_PLIES { " ..." } else { "" }
}

pub fn marked(game: &Game, findings: &Findings, view: View) -> Scene {
    let mut scene = Scene::of(game, view);
    let letters = LETTERS.chars().chain(std::iter::repeat('='));
    for (letter, rated) in letters.zip(&findings.candidates) {
        let outlook = rated.outlook() + if rated.proven { ", proven" } else { "" };
        let text = format!("{:<3} {:<26} {}", rated.turn, outlook + ":", abridged(&rated.pv));
        scene.explain(Mark::Letter(letter), rated.turn.point(), text.trim_end_matches([' ', ':']).to_owned());
    }
    if let Some(&first) = findings.threat.first() {
        let text = format!("{} threatens to win: {}", !findings.to_move, abridged(&findings.threat));
        scene.explain(Mark::Threat, [first], text);
        let Findings { holds, unsettled, to_move, .. } = findings;
        let verb = if holds.len() == 1 { "holds" } else { "hold" };
        if !holds.is_empty() {
            scene.explain(Mark::Holds, holds.iter().copied(), format!("{} {verb}", spaced(holds)));
        }
        scene.remark(match (holds.is_empty(), unsettled.is_empty()) {
            (true, true) => format!("Every move loses, so {to_move} is lost"),
            (false, true) => "Every other move loses".to_owned(),
            (true, false) => format!("No move is known to hold. Not proven to lose: {}", abridged(unsettled)),
            (false, false) => format!("Neither known to hold nor proven to lose: {}", abridged(unsettled)),
        });
    }
    scene
}
