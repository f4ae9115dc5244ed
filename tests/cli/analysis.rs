//! `analyze`: positions, suites and dataset rows.

use serde_json::{Value, json};

use crate::datasets::rows;
use crate::desk::Desk;

/// White is to move against an open three.
const OPEN_THREE: &str = "h8 a1 i8 a3 j8";

#[test]
fn a_threat_is_named_with_the_moves_that_hold() {
    let found = Desk::new().report(OPEN_THREE, "analyze --nodes 300 --moves o1,g8,G8");
    assert_eq!([&found["ply"], &found["to_move"], &found["holds"]], [&json!(5), &json!("white"), &json!(["g8", "k8"])]);
    assert_eq!(found["threat"].as_array().unwrap().len(), 3);
    let [held, lost] = &found["candidates"].as_array().unwrap()[..] else { panic!("{found}") };
    assert_eq!([&held["move"], &held["proven"]], [&json!("g8"), &json!(false)]);
    assert_eq!(
        [&lost["move"], &lost["proven"], &lost["win_in"], &lost["win_prob"]],
        [&json!("o1"), &json!(true), &json!(-4), &json!(0.0)]
    );
}

#[test]
fn a_proven_line_can_be_played_out() {
    let desk = Desk::new();
    let moves = format!("{OPEN_THREE} a5");
    let best = &desk.report(&moves, "analyze --nodes 300")["candidates"][0];
    assert_eq!([&best["proven"], &best["win_in"]], [&json!(true), &json!(3)]);
    let line: Vec<&str> = best["pv"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    assert_eq!(desk.report(&moves, &format!("move {}", line.join(" ")))["result"]["winner"], "black");
}

#[test]
fn a_quiet_position_has_no_threat_and_a_lost_one_no_defence() {
    let desk = Desk::new();
    let quiet = desk.report(OPEN_THREE, "analyze --nodes 300 --at 1 --top 4");
    assert_eq!([&quiet["threat"], &quiet["holds"]], [&json!([]), &json!([])]);
    assert_eq!(quiet["candidates"].as_array().unwrap().len(), 4);
    let lost = desk.report(format!("{OPEN_THREE} a5 k8"), "analyze --nodes 300");
    assert_eq!([&lost["holds"], &lost["candidates"][0]["win_in"]], [&json!([]), &json!(-2)]);
    // A second pass would draw, but the threat is what the opponent could do on this board.
    assert_eq!(desk.report("h8 pass i8 pass j8 a1 pass", "analyze --nodes 300")["threat"].as_array().unwrap().len(), 3);
}

#[test]
fn a_question_that_has_no_answer_is_refused() {
    let desk = Desk::new();
    let pro = desk.run("new --opening pro").done();
    let refusals = [
        (OPEN_THREE, "--moves h8", "occupied"),
        (OPEN_THREE, "--moves z1", "off-board"),
        (OPEN_THREE, "--moves hh", "bad-point"),
        (OPEN_THREE, "--at 6", "usage"),
        (OPEN_THREE, "--test", "unreadable"),
        (r#"{"moves":["h8"],"info":{"avoid":"h8"}}"#, "--test", "unreadable"),
        ("a1a2b1b2c1c2d1d2e1", "", "game-over"),
        (&pro, "--moves a1", "opening-rule"),
    ];
    for (game, flags, code) in refusals {
        assert_eq!(desk.report(game, &format!("analyze --nodes 100 {flags}"))["error"]["code"], code, "{flags}");
    }
}

#[test]
fn the_board_marks_the_candidates_in_every_medium() {
    let desk = Desk::new();
    let text = desk.pipe(OPEN_THREE, "analyze --nodes 300 --ascii --moves g8,o1").done();
    assert!(
        text.contains(" A X X(X)")
            && text.contains("Only these can hold: g8 k8")
            && text.contains("loses in 4 plies, proven"),
        "{text}"
    );
    desk.pipe(OPEN_THREE, "analyze --nodes 300 -o board.svg").done();
    assert!(desk.text("board.svg").contains(">A</text>") && desk.text("board.svg").contains("Black threatens"));
    desk.pipe(OPEN_THREE, "analyze --nodes 300 -o board.png").done();
    assert!(desk.bytes("board.png").starts_with(b"\x89PNG"));
}

#[test]
fn a_suite_fails_if_any_position_does() {
    let desk = Desk::new();
    let game = |info: Value| format!("{}\n", json!({"moves": ["h8", "a1", "i8", "a3", "j8", "a5"], "info": info}));
    let suite =
        [json!({"best": "g8 k8"}), json!({"avoid": "o1"}), json!({"best": "o1"}), json!({"avoid": "g8,k8"})].map(game);
    let ran = desk.pipe(suite.concat(), "analyze --test --nodes 300 --json");
    let passed: Vec<Value> = ran.reports().iter().map(|report| report["passed"].clone()).collect();
    assert_eq!((ran.status, json!(passed)), (1, json!([true, true, false, false])));
    assert!(desk.pipe(suite[..2].concat(), "analyze --test --nodes 300").done().ends_with("2 of 2 passed\n"));
}

#[test]
fn a_finished_game_is_refused_with_the_way_to_an_earlier_position() {
    let ran = Desk::new().pipe("h8 a1 i8 a3 j8 a5 k8 a7 l8", "analyze");
    assert!(ran.status == 1 && ran.err.contains("--at PLY") && !ran.err.contains("undo"), "{ran:?}");
}

const LABELS: [&str; 5] = ["best_move", "score", "win_prob", "nodes", "policy"];

/// The rows of a game in which Black overlooks a five at the last move.
fn recorded_rows(desk: &Desk) -> String {
    desk.pipe("h8 g8 i8 a1 j8 a3 k8 a5 o15", "replay --rule standard --format csv").done()
}

#[test]
fn rows_get_their_labels_and_keep_every_other_cell() {
    let desk = Desk::new();
    let plain = recorded_rows(&desk);
    desk.put("rows.csv", &plain);
    desk.run("analyze rows.csv --nodes 300 --threads 3 -o labelled.csv").done();
    let labelled = desk.text("labelled.csv");
    assert_eq!(desk.pipe(&plain, "analyze --nodes 300 --threads 1").done(), labelled);
    assert_eq!(rows(&labelled).len(), 9);
    for (before, after) in rows(&plain).iter().zip(rows(&labelled)) {
        assert!(
            before.iter().all(|(name, cell)| LABELS.contains(&name.as_str()) != (after[name] == *cell)),
            "{after:?}"
        );
        let share = |pair: &str| pair.split_once(':').unwrap().1.parse::<f64>().unwrap();
        assert!((after["policy"].split(' ').map(share).sum::<f64>() - 1.0).abs() < 1e-9, "{after:?}");
    }
    let last = &rows(&labelled)[8];
    assert_eq!([&last["move"], &last["best_move"], &last["win_prob"]], ["o15", "l8", "1"]);
    assert!(last["policy"].starts_with("116:"), "{last:?}");

    let reversed = |table: &str| -> String {
        let lines: Vec<&str> = table.split_inclusive('\n').collect();
        lines[..1].iter().chain(lines[1..].iter().rev()).copied().collect()
    };
    assert_eq!(desk.pipe(reversed(&plain), "analyze --nodes 300").done(), reversed(&labelled));
}

#[test]
fn a_spreadsheets_rows_keep_their_own_columns() {
    let board = format!("XXXX.OOOO.{}", ".".repeat(15));
    let sheet =
        format!("\u{feff}My positions;;\r\nBoard;To Move;My Note\r\n{board};White;a, b\r\n;;\r\n{board};;c\r\n");
    let ran = Desk::new().pipe(sheet, "analyze --nodes 100 --format csv");
    assert!(ran.status == 0 && ran.err.contains("freestyle is assumed"), "{ran:?}");
    let found = rows(&ran.out);
    let told: Vec<[&str; 2]> = found.iter().map(|row| [&row["My Note"][..], &row["best_move"]]).collect();
    assert_eq!(told, [["a, b", "e4"], ["c", "e5"]]);
}

#[test]
fn a_damaged_row_is_named_and_its_file_is_never_replaced() {
    let desk = Desk::new();
    let damaged = recorded_rows(&desk).replacen(",white,", ",green,", 1);
    desk.put("rows.csv", &damaged);
    let ran = desk.run("analyze rows.csv --nodes 100");
    assert!(ran.status == 3 && ran.err.contains("line 3") && rows(&ran.out).len() == 8, "{ran:?}");
    for flags in ["-o rows.csv", "-o rows.csv --force"] {
        assert_eq!(desk.run(&format!("analyze rows.csv --nodes 100 {flags}")).status, 3);
        assert_eq!(desk.text("rows.csv"), damaged);
    }
    assert_eq!(desk.run("analyze rows.csv --at 2 -o out.csv").status, 2);
    let ran = desk.pipe(OPEN_THREE, "analyze -o out.csv");
    assert!(ran.status == 3 && ran.err.contains("replay --format csv"), "{ran:?}");
}
