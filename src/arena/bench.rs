//! Fixed positions, for the search's speed and its fingerprint.

use std::time::Duration;

use crate::board::{Size, parse_moves};
use crate::engine::{Engine, Request};
use crate::eval::{Instructions, Weights};
use crate::rules::{Board, Rule};

/// Undecided middle games from self-play, on 15x15.
const POSITIONS: [(Rule, &str); 16] = [
    (Rule::Freestyle, "j2n3h1l2k1k3j4j5k6i6"),
    (Rule::Freestyle, "d4f2f3c4e1d6g4c5c6e5e7d5b5f4g3"),
    (Rule::Freestyle, "m3k4i5k6k5l5l6j4j6l4m4j3i2k7i4i3h5m6n7j5"),
    (Rule::Freestyle, "n5o3o2o4n1k6l2m3k4j5k2l4k5k3m5o5i4h5j7l6l3o6o7i5h4"),
    (Rule::Freestyle, "j12f13g12h12g13f15e15h10g11g10h9g8f10"),
    (Rule::Freestyle, "i3j9k4k6f9i8h8e2h9i6h7h6j6i7i5j8k9g5"),
    (Rule::Freestyle, "c2b5f5d1b1e4h5e6f7f6g6e8e5g5c6e7d8g9f4f9e9g10h11"),
    (Rule::Freestyle, "j14l15k15k14h14h12j12j11k10k11i11"),
    (Rule::Freestyle, "h4e5c9c8d5f7e4f3g6h7f6g5d6e6d7d8"),
    (Rule::Freestyle, "h10l10j12i9j10i12e14i11i10g10h11j11e12h13k10g12e11e13f11l11g11"),
    (Rule::Standard, "j4l6l7i4k6j6m2i5k7j7j9k8i6j11k11g5g8h7h5m8f8e8l8f6e7d6"),
    (Rule::Standard, "j4f4e10f6f7l5f1g6h6e4f5i5g4d7"),
    (Rule::Renju, "d4f2f3c4e1e5e6d7f7d6f4c6e8c5c7e7b4f5d5"),
    (Rule::Renju, "c6b6b3d4e6d5f5d7d6e7c7g6g7f4h5e3c5c4g4i5h8h6h3i2"),
    (Rule::Renju, "m3k4i5k6j4l5k3l2l4j3i2j7"),
    (Rule::Caro, "j2n3h1l2m1i5i8k6j6j9f11i7g7g8e10k9k8"),
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Bench {
    pub positions: usize,
    pub nodes: u64,
    pub time: Duration,
}

pub fn bench_positions() -> Vec<Board> {
    let board = |&(rule, moves): &(Rule, &str)| {
        let mut board = Board::new(Size::default(), rule);
        parse_moves(moves).ok()?.into_iter().try_for_each(|mv| board.play(mv)).ok().map(|()| board)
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
