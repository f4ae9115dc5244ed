//! The fuzzer's target, on seeded damage to the fixtures.

#[path = "../fuzz/readers.rs"]
mod target;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::desk::{fixture, in_project};

#[test]
fn a_damaged_file_gives_games_that_can_be_written_or_else_errors() {
    let records =
        in_project("fixtures/records").read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
    let typed =
        ["7,7 8,6 0,14\n(7,7) (1,1)", "0,0, 1,-1\n8899AA", "h8 h9 j8\nj9 k8", "[[7,7],[0,14]]", "id,moves\n1,h8 j9"];
    let mut legal = 0;
    for source in records.chain(["gomoku-1.json", "gomoku-1.sgf"].map(fixture)).chain(typed.map(Vec::from)) {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        for _ in 0..400 {
            let mut bytes = source.clone();
            bytes.extend(vec![b'\n'; rng.random_range(0..55)]);
            for _ in 0..3 {
                let [from, to] = [(); 2].map(|()| rng.random_range(0..source.len()));
                bytes[to] = if rng.random_bool(0.7) { bytes[from] } else { rng.random() };
            }
            legal += target::read_and_write(&bytes);
        }
    }
    assert!(legal > 100);
}
