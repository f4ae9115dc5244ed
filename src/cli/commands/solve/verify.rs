//! `gomoku solve --verify`.

use crate::game::Tree;
use crate::verifier::verify;
use crate::{Color, Error, ErrorCode, Game, Move};
use serde::Serialize;

use crate::cli::console::{Console, Place};
use crate::cli::flags::usage;

#[derive(Serialize)]
struct Report {
    verified: bool,
    attacker: Color,
    /// The moves in the tree.
    nodes: usize,
    flaw: Option<FlawReport>,
}

#[derive(Serialize)]
struct FlawReport {
    line: Vec<Move>,
    /// The defence that is not answered, if that is the flaw.
    defence: Option<Move>,
    message: String,
}

/// Checks the tree that starts after `ply` moves of the main line.
pub fn run(console: &Console, place: &Place, game: &Game, ply: usize) -> Result<(), Error> {
    let tree: &Tree = &game.record().tree;
    let start = tree.node_at(ply).zip(game.boards().nth(ply)).filter(|(_, board)| board.outcome().is_none());
    let (root, board) = start.ok_or_else(|| match game.moves().len() {
        plies if ply > plies => usage(format!("the game has {plies} moves; give --at from 0 to {plies}")),
        _ => ErrorCode::GameOver.because("the game is over there, so nothing is left to prove"),
    })?;
    let flaw = verify(tree, root, &board).err().map(|flaw| FlawReport {
        defence: flaw.defence(),
        message: flaw.to_string(),
        line: flaw.line,
    });
    let nodes = tree.nodes_from(root).skip(1).filter(|&node| tree.mv(node).is_some()).count();
    let report = Report { verified: flaw.is_none(), attacker: board.to_move(), nodes, flaw };
    console.raise_status(u8::from(!report.verified));
    console.answer_game(place, &report, || match &report.flaw {
        None => format!("verified: {} wins against every defence; the proof has {nodes} moves", report.attacker),
        Some(flaw) => format!("not verified: {place}: {}", flaw.message),
    })?;
    console.flush()
}
