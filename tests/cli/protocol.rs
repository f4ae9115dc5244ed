//! `pbrain-gomoku`.

use std::process::Command;

use crate::desk::{PBRAIN, Ran};

/// The answers to `script`, whose lines are separated by `;`.
fn answers(script: &str) -> Vec<String> {
    let input = format!("INFO max_node 2000;INFO timeout_turn 600000;{script};END;").replace(';', "\r\n");
    let output = Ran::of(&mut Command::new(PBRAIN), input.as_bytes()).done();
    output.lines().filter(|line| !line.starts_with("MESSAGE")).map(str::to_owned).collect()
}

#[test]
fn it_blocks_in_the_protocols_own_coordinates() {
    let board = "board;0,0,2;1,0,2;2,0,2;3,0,2;9,9,1;9,11,1;11,9,1;done";
    assert_eq!(answers(&format!("start 20;{board};TAKEBACK 4,0;RESTART;BEGIN")), ["OK", "4,0", "OK", "OK", "10,10"]);
}

#[test]
fn it_shows_renjus_forbidden_points() {
    let board = "YXBOARD;5,7,1;0,0,2;6,7,1;0,2,2;7,8,1;0,4,2;7,9,1;0,6,2;DONE";
    assert_eq!(answers(&format!("START 15;INFO rule 4;{board};YXSHOWFORBID")), ["OK", "FORBID 0707."]);
}

#[test]
fn black_passes_rather_than_foul_and_stays_black() {
    // The three empty points would each make an overline.
    let rows = ["XXX.XXO", "OXOXOOO", "OXX.XXX", "OOOOXXO", "XXX.XXO", "OOXOXOO", "XOOXOOO"];
    let stones = (0..).zip(rows).flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, mark)| (x, y, mark)));
    let listed: String = stones.filter_map(|(x, y, mark)| Some(format!("{x},{y},{};", " XO".find(mark)?))).collect();
    assert_eq!(answers(&format!("START 7;INFO rule 4;BOARD;{listed}DONE;TURN 3,0")), ["OK", "-1,-1", "-1,-1"]);
}

#[test]
fn it_opens_swap2_and_swaps_to_the_winning_side() {
    let said = answers("START 15;SWAP2BOARD;DONE;SWAP2BOARD;7,7;0,0;8,8;DONE");
    assert_eq!((said[1].split(' ').count(), said[2].as_str()), (3, "SWAP"));
}

#[test]
fn it_survives_nonsense() {
    let said =
        answers("TURN 1,1;START 99;START 15;TURN 99999999999,-5;TURN;hello;INFO x y;BOARD;1,1,1;1,1,2;DONE;ABOUT");
    let kinds: Vec<&str> = said.iter().map(|line| line.split([' ', '=']).next().unwrap()).collect();
    assert_eq!(kinds, ["ERROR", "ERROR", "OK", "ERROR", "ERROR", "UNKNOWN", "ERROR", "name"]);
}
