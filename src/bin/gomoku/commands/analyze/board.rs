//! A position's findings as marks on its board, and as the legend below it.

use gomoku::Game;
use gomoku::analysis::Findings;
use gomoku::board::spaced;
use gomoku::render::{Mark, Scene, View};
use gomoku::{Color, Point};

/// O is left out, as X would be: in ASCII they are the stones.
const LETTERS: &str = "ABCDEFGHIJKLMNPQRSTUVW";
/// The most moves of a line that fit on a line of the terminal beside its chance.
const SHOWN_PLIES: usize = 11;

fn abridged(line: &[Point]) -> String {
    spaced(&line[..line.len().min(SHOWN_PLIES)]) + if line.len() > SHOWN_PLIES { " ..." } else { "" }
}

fn holds_text(holds: &[Point], mover: Color) -> String {
    match holds {
        [] => format!("No move holds against it: {mover} is lost"),
        [only] => format!("Only {only} holds"),
        _ => format!("These hold: {}", spaced(holds)),
    }
}

pub fn marked(game: &Game, findings: &Findings, view: View) -> Scene {
    let mut scene = Scene::of(game, view);
    let letters = LETTERS.chars().chain(std::iter::repeat('='));
    for (letter, candidate) in letters.zip(&findings.candidates) {
        let (rated, proof) = (&candidate.rated, if candidate.proven { ", proven" } else { "" });
        let text = format!("{:<3} {:<20} {}", rated.turn, rated.outlook() + proof, abridged(&rated.pv));
        scene.explain(Mark::Letter(letter), rated.turn.point(), text.trim_end().to_owned());
    }
    if let Some(&first) = findings.threat.first() {
        let text = format!("{} threatens to win: {}", !findings.to_move, abridged(&findings.threat));
        scene.explain(Mark::Threat, [first], text);
        scene.explain(Mark::Holds, findings.holds.iter().copied(), holds_text(&findings.holds, findings.to_move));
    }
    scene
}
