//! The opening rules from the shell.

use std::collections::BTreeSet;

use serde_json::json;

use crate::desk::Desk;

#[test]
fn an_opening_is_named_however_it_is_turned() {
    let desk = Desk::new();
    for (moves, code, name) in
        [("h8 g8 g9", "D4", "Kagetsu"), ("h8 g7 i7", "I7", "Hogetsu"), ("h8 i9 f6", "I13", "Suisei")]
    {
        let opening = &desk.report(moves, "show --rule renju")["opening"];
        assert_eq!((&opening["code"], &opening["name"]), (&json!(code), &json!(name)));
    }
    assert_eq!(desk.report("h8 g8 a1", "show --rule renju")["opening"], json!(null));
}

#[test]
fn a_canonical_start_is_a_named_opening_and_two_more_stones() {
    let desk = Desk::new();
    desk.run("match random random --rule renju --start canonical --games 60 --max-moves 5 --seed 1 -o games.jsonl")
        .done();
    let games = desk.text("games.jsonl");
    let states: Vec<_> = games.lines().map(|game| desk.report(game, "show")).collect();
    assert!(states.iter().all(|state| state["ply"] == 5));
    let codes: BTreeSet<&str> = states.iter().map(|state| state["opening"]["code"].as_str().unwrap()).collect();
    assert!(codes.len() >= 13, "{codes:?}");
    assert_eq!(desk.refusal("selfplay --games 1 --start canonical --stones 7").1, "usage");
}

#[test]
fn offers_are_drawn_and_only_white_selects_one() {
    let desk = Desk::new();
    let game = desk.pipe(desk.run("new --opening rif").done(), "move h8 h9 j10 white g9 offer:g8,i9").done();
    let state = desk.report(&game, "show --legal");
    assert_eq!((&state["rule"], &state["legal"]), (&json!("renju"), &json!(["i9", "g8"])));
    let board = desk.pipe(&game, "show").done();
    assert!(board.matches('@').count() == 3 && board.contains("D3 Sosei"), "{board}");
    assert_eq!(desk.report(board, "show")["board"], state["board"]);
    assert_eq!(["black", "white"].map(|side| desk.pipe(&game, &format!("move i9 --as {side}")).status), [1, 0]);
    assert_eq!(desk.report(&game, "move resign")["result"]["winner"], "black");
    assert_eq!(desk.run("new --opening rif --rule standard").status, 2);
}
