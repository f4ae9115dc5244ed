//! `analyze`: positions, suites and dataset rows.

use serde_json::{Value, json};

use crate::datasets::rows;
use crate::desk::Desk;

/// White is to move against an open three.
const OPEN_THREE: &str = "h8 a1 i8 a3 j8";
/// The same on the edge, where it is all that Black has.
const EDGE_THREE: &str = "c15 h8 d15 h9 e15";

fn moves(list: &Value) -> Vec<&str> {
    let mut moves: Vec<&str> =
        list.as_array().unwrap().iter().map(|mv| mv.as_str().or(mv["move"].as_str()).unwrap()).collect();
    moves.sort_unstable();
    moves
}

#[test]
fn a_move_holds_only_with_a_real_chance() {
    let desk = Desk::new();
    let [hopeless, held] = [OPEN_THREE, EDGE_THREE].map(|game| desk.report(game, "analyze --nodes 300"));
    assert_eq!([&hopeless["holds"], &hopeless["unsettled"]].map(moves), [vec![], vec!["g8", "k8"]]);
    assert_eq!([&held["holds"], &held["unsettled"]].map(moves), [vec!["b15", "f15"], vec![]]);
    let text = desk.pipe(EDGE_THREE, "analyze --nodes 300").done();
    assert!(text.contains("15 hold\n") && text.contains("Every other move loses"), "{text}");
}

#[test]
fn the_best_moves_are_as_many_as_asked_and_include_equal_wins() {
    let desk = Desk::new();
    let won = format!("{OPEN_THREE} a5");
    for found in [
        desk.report(&won, "analyze --nodes 3k --top 2"),
        desk.report(&won, "ai-move --nodes 3k --top 2")["search"].clone(),
    ] {
        assert_eq!(moves(&found["candidates"]), ["g8", "k8"]);
        assert_eq!(found["candidates"][1]["proven"], true);
    }
    for (game, top, count) in [("h8 i9", 100, 100), (OPEN_THREE, 60, 60), ("h8 i9", 999, 223)] {
        let found = desk.report(game, &format!("analyze --nodes 2k --top {top}"));
        let mut listed = moves(&found["candidates"]);
        listed.dedup();
        assert_eq!(listed.len(), count);
    }
}

#[test]
fn only_a_proof_makes_a_chance_certain() {
    let desk = Desk::new();
    let games = desk.run("selfplay --games 2 --seed 5 --nodes 50 --format json").reports();
    let positions = games.iter().flat_map(|game| {
        let moves = game["moves"].as_array().unwrap();
        (moves.len().saturating_sub(14)..moves.len()).map(|ply| format!("{}\n", json!({"moves": moves[..ply]})))
    });
    let positions: String = positions.collect();
    let searches = desk.pipe(&positions, "ai-move --nodes 2k --top 3 --json").reports();
    let analyses = desk.pipe(&positions, "analyze --nodes 2k --json").reports();
    let found = searches.iter().map(|state| &state["search"]).chain(&analyses);
    let rated: Vec<&Value> = found.flat_map(|found| found["candidates"].as_array().unwrap()).collect();
    for rated in &rated {
        assert_eq!(rated["win_prob"] == 0.0 || rated["win_prob"] == 1.0, rated["proven"] == true, "{rated}");
    }
    assert!([true, false].iter().all(|&proven| rated.iter().any(|rated| rated["proven"] == proven)));
}

#[test]
fn an_opening_rules_decisions_are_rated_for_whoever_makes_them() {
    let desk = Desk::new();
    let cases = [
        ("--opening swap2", "a1 h8 o1", "white"),
        ("--opening swap2", "h8 a1 i8", "black"),
        ("--rule renju --opening rif", "h8 h9 i9 black g7 offer:i8,a1", "a1"),
        ("--rule renju --opening soosyrv-8", "h8 h9 i9 white a1 declare:1", "black"),
        ("--rule renju --opening soosyrv-8", "h8 h9 i9 white a1", "declare:8"),
        ("--rule renju --opening rif", "h8 h9 i9 black g7", "offer:"),
        ("--rule renju --opening taraguchi-10", "h8", "black"),
    ];
    for (flags, actions, best) in cases {
        let game = desk.pipe(desk.run(&format!("new {flags}")).done(), &format!("move {actions}")).done();
        let found = desk.report(&game, "analyze --nodes 4k");
        assert!(found["candidates"][0]["move"].as_str().unwrap().starts_with(best), "{found}");
        moves(&found["candidates"]).iter().for_each(|word| drop(desk.pipe(&game, &format!("move {word}")).done()));
    }
}

#[test]
fn a_threat_is_named_and_a_move_that_ignores_it_is_proven_lost() {
    let found = Desk::new().report(OPEN_THREE, "analyze --nodes 300 --moves o1,g8,G8");
    assert_eq!([&found["ply"], &found["to_move"]], [&json!(5), &json!("white")]);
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
            && text.contains("Not proven to lose: g8 k8")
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
