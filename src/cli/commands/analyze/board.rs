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
    for (letter, candidate) in letters.zip(&findings.candidates) {
        let (rated, proof) = (&candidate.rated, if candidate.proven { ", proven" } else { "" });
        let text = format!("{:<3} {:<26} {}", rated.turn, rated.outlook() + proof + ":", abridged(&rated.pv));
        scene.explain(Mark::Letter(letter), rated.turn.point(), text.trim_end().to_owned());
    }
    if let Some(&first) = findings.threat.first() {
        let text = format!("{} threatens to win: {}", !findings.to_move, abridged(&findings.threat));
        scene.explain(Mark::Threat, [first], text);
        match &findings.holds[..] {
            [] => scene.remark(format!("No move holds against it, so {} is lost", findings.to_move)),
            [only] => scene.explain(Mark::Holds, [*only], format!("Only {only} can hold")),
            holds => {
                scene.explain(Mark::Holds, holds.iter().copied(), format!("Only these can hold: {}", spaced(holds)))
            }
        }
    }
    scene
}
