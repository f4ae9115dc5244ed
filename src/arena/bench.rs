//! Fixed positions, for the search's speed and its fingerprint.

use std::time::Duration;

use crate::board::{Size, parse_moves};
use crate::engine::{Engine, Request};
use crate::eval::{Instructions, Weights};
use crate::rules::{Board, Rule};

/// Undecided middle games from self-play, on 15x15.
const POSITIONS: [(Rule, &str); 1] = [(Rule::Freestyle, "h8")];

#[derive(Clone, Copy, Debug, Default)]
pub struct Bench {
    pub positions: usize,
    pub nodes: u64,
    pub time: Duration,
}

pub fn bench_positions() -> Vec<Board> {
    let board = |&(rule, moves): &(Rule, &str)| {
        let mut board = Board::new(Size::default(), rule);
        parse_moves(moves).ok()?.into_iter().try_for_each(|turn| board.play(turn)).ok().map(|()| board)
    };
    POSITIONS.iter().filter_map(board).collect()
}

/// Searches each board with an empty table.
pub fn bench(boards: &[Board], request: &Request, weights: &Weights, instructions: Instructions) -> Bench {
    let mut engine = Engine::new(weights.clone(), request.limits.table_bytes(request.threads).min(8 << 20));
    engine.instructions = instructions;
    boards.iter().fold(Bench::default(), |total, board| {
        engine.clear();
        let analysis = engine.search(board, request);
        Bench { positions: total.positions + 1, nodes: total.nodes + analysis.nodes, time: total.time + analysis.time }
    })
}
