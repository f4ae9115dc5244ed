//! The book: what it counts, what it remembers, and what it survives.

use serde_json::{Value, json};

use crate::desk::{Desk, fixture};

/// A win for Black that needs a quiet move.
const WON: &str = "h8 a1 i8 a15 j10 o1 j11 o15";

fn game(desk: &Desk, moves: &str) -> String {
    let new = desk.run("new").done();
    if moves.is_empty() { new } else { desk.pipe(new, &format!("move {moves}")).done() }
}

fn entry(desk: &Desk, book: &str, moves: &str) -> Value {
    desk.report(game(desk, moves), &format!("show --book {book}"))["book"].take()
}

fn desk_with_games() -> Desk {
    let desk = Desk::new();
    let games = [
        "(;GM[4]SZ[15]PB[Ann]PW[Bo]RE[B+R];B[hh];W[ih];B[ig];W[gi]C[solid])",
        "(;GM[4]SZ[15]PB[Cy]PW[Ann]RE[W+R];B[hh];W[gh];B[gg];W[ii])",
        "(;GM[4]SZ[15]PB[Bo]PW[Cy]RE[0];B[ig];W[ih];B[hh];W[aa])",
    ];
    desk.put("games.sgf", games.join("\n"));
    desk.run("book add my.book games.sgf").done();
    desk
}

fn counts(entry: &Value) -> [u64; 4] {
    ["games", "black_wins", "draws", "white_wins"].map(|name| entry[name].as_u64().unwrap())
}

#[test]
fn mirror_images_and_other_orders_are_one_position() {
    let desk = desk_with_games();
    for (moves, reply) in [("h8 i8 i9", "g7"), ("h8 g8 g9", "i7"), ("g7 h7 h8", "i9")] {
        let found = entry(&desk, "my.book", moves);
        assert_eq!((counts(&found), counts(&found["moves"][0])), ([3, 1, 1, 1], [2, 1, 0, 1]));
        assert_eq!((&found["moves"][0]["move"], &found["moves"][0]["comment"]), (&json!(reply), &json!("solid")));
    }
    let through = desk.pipe(game(&desk, "h8 i8 i9"), "book games my.book --player Ann").reports();
    assert_eq!(through.len(), 2);
}

#[test]
fn a_game_counts_once_and_a_bad_one_costs_only_itself() {
    let desk = desk_with_games();
    desk.put("more.sgf", "(;GM[4]SZ[15];B[hh];W[hh])(;GM[4]SZ[15];B[hh];W[ig])");
    desk.run("book add other.book games.sgf").done();
    let ran = desk.run("book add my.book games.sgf more.sgf other.book");
    assert!(ran.status != 0 && ran.err.contains("more.sgf, game 1"), "{ran:?}");
    assert_eq!(desk.report("", "book info my.book")["games"], 4);
}

#[test]
fn a_second_comment_joins_the_first() {
    let desk = desk_with_games();
    for _ in 0..2 {
        desk.pipe("(;GM[4]SZ[15];B[hh];W[gh];B[gg];W[ii]C[passive])", "book add my.book").done();
    }
    let found = entry(&desk, "my.book", "h8 i8 i9 g7");
    assert_eq!(found["comment"].as_str().unwrap().split_whitespace().collect::<Vec<&str>>(), ["solid", "passive"]);
}

#[test]
fn deeper_analysis_replaces_shallower() {
    let desk = Desk::new();
    let mut kept = Vec::new();
    for (moves, nodes) in [("a1 i9 g7", "2k"), ("a15 i7 g9", "20k"), ("g7 i9 a1", "2k")] {
        desk.pipe(game(&desk, moves), &format!("analyze --book my.book --nodes {nodes}")).done();
        kept.push(entry(&desk, "my.book", "a1 i9 g7")["nodes"].as_u64().unwrap());
    }
    assert!(kept[0] < kept[1] && kept[1] == kept[2], "{kept:?}");
}

#[test]
fn a_proof_is_kept_played_and_verified() {
    let desk = Desk::new();
    assert_eq!(desk.report(game(&desk, WON), "solve --book my.book")["status"], "win");
    assert_eq!(entry(&desk, "my.book", WON)["proven"], true);
    assert_eq!(desk.report(game(&desk, WON), "ai-move --book my.book --nodes 1")["search"]["proven"], true);
    assert_eq!(desk.report("", "book verify my.book")["verified"], true);

    let connection = rusqlite::Connection::open(desk.path("my.book")).unwrap();
    connection.execute("UPDATE proofs SET step = x'037000'", []).unwrap();
    let ran = desk.run("book verify my.book");
    assert!(ran.status == 1 && ran.out.starts_with("not verified"), "{ran:?}");
}

#[test]
fn growing_goes_on_where_it_stopped() {
    let desk = desk_with_games();
    for analysed in [3, 6] {
        desk.pipe(game(&desk, "a1 i9"), "book grow my.book --nodes 2k --positions 3").done();
        assert_eq!(desk.report("", "book info my.book")["analysed"], analysed);
    }
    desk.pipe(game(&desk, WON), "book grow proved.book --prove").done();
    desk.run("book add my.book proved.book").done();
    assert_eq!(entry(&desk, "my.book", WON)["proven"], true);
}

#[test]
fn a_db_carries_comments_and_its_wins_are_only_claims() {
    let desk = desk_with_games();
    desk.pipe(game(&desk, WON), "solve --book my.book").done();
    desk.run("book export my.book -o my.db").done();
    desk.run("book add copy.book my.db").done();
    assert_eq!(entry(&desk, "copy.book", "h8 g8 g9 i7")["comment"], "solid");
    let claimed = entry(&desk, "copy.book", WON);
    assert!(claimed["proven"] != true && !claimed["claim"].is_null(), "{claimed}");
}

#[test]
fn foreign_newer_and_damaged_files_are_refused_untouched() {
    let desk = desk_with_games();
    let (mut newer, mut cut) = (desk.bytes("my.book"), desk.bytes("my.book"));
    newer[63] = 2;
    cut.truncate(5000);
    for (bytes, cause) in [(fixture("sample.sgf"), "no book"), (newer, "version 2"), (cut, "damaged")] {
        desk.put("bad.book", &bytes);
        let ran = desk.run("book add bad.book games.sgf");
        assert!(ran.status != 0 && ran.err.contains(cause) && desk.bytes("bad.book") == bytes, "{ran:?}");
    }
}

#[test]
fn writers_at_once_all_finish() {
    let desk = Desk::new();
    std::thread::scope(|scope| {
        for column in ['a', 'b', 'c', 'd', 'e', 'f'] {
            let desk = &desk;
            scope.spawn(move || desk.pipe(game(desk, &format!("h8 {column}2")), "book add my.book").done());
        }
    });
    assert_eq!(entry(&desk, "my.book", "h8")["games"], 6);
}

#[test]
fn a_killed_addition_leaves_the_book_as_it_was() {
    use std::io::Write;
    let desk = desk_with_games();
    let mut adding = desk.command("book add my.book").stdin(std::process::Stdio::piped()).spawn().unwrap();
    // This is more than a pipe holds, so most of it has been taken in at the kill.
    for number in 0..20_000 {
        writeln!(adding.stdin.as_ref().unwrap(), "(;GM[4]SZ[15]PB[{number}];B[hh];W[ig])").unwrap();
    }
    adding.kill().and_then(|()| adding.wait()).unwrap();
    assert_eq!(
        (&entry(&desk, "my.book", "")["games"], &desk.report("", "book verify my.book")["verified"]),
        (&json!(3), &json!(true))
    );
}

#[test]
fn only_full_strength_plays_the_solution() {
    let desk = Desk::new();
    assert_eq!(desk.report(game(&desk, ""), "solve --kind any")["status"], "win");
    let unwritten = desk.pipe(game(&desk, ""), "solve --kind any --nodes 1k -o proof.sgf");
    assert!(unwritten.status != 0 && unwritten.err.contains("book export"), "{unwritten:?}");
    for (flags, is_proven) in [("--nodes 1000", true), ("--level hard", false), ("--level hard --book built-in", true)]
    {
        let reply = desk.report(game(&desk, "h8 c5"), &format!("ai-move {flags}"));
        assert_eq!(reply["search"]["proven"] == true, is_proven, "{flags}");
    }
}

#[test]
fn an_export_counts_a_lone_game_once_and_not_at_every_move() {
    let desk = Desk::new();
    desk.pipe(game(&desk, "h8 i9 j9 k10"), "book add my.book").done();
    let tree = desk.run("book export my.book --format sgf").done();
    assert_eq!((tree.matches("1 game:").count(), tree.matches(";W[").count()), (1, 2), "{tree}");
}
