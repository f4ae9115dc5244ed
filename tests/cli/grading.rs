//! `check`: verdicts, grades and the forms of its report.

use serde_json::{Value, json};

use crate::desk::{Desk, fixture};

fn last_grade(moves: &str, flags: &str) -> Value {
    let report = Desk::new().report(moves, &format!("check --nodes 3000 {flags}"));
    report["grades"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn a_batch_gets_a_verdict_for_each_game() {
    let games = [
        r#"{"moves":["h8"],"result":{"winner":"black","reason":"resign"}}"#,
        r#"{"moves":["h8","h8"]}"#,
        r#"{"moves":["h8"],"result":{"winner":"black","reason":"five"}}"#,
        r#"{"moves":7}"#,
    ];
    let ran = Desk::new().pipe(games.join("\n"), "check --no-grade --json");
    let verdicts: Value = ran.reports().iter().map(|report| report["verdict"].clone()).collect();
    assert_eq!((ran.status, verdicts), (3, json!(["ok", "illegal", "wrong-result", "unreadable"])));
}

#[test]
fn another_rule_is_suggested_where_it_explains_the_game() {
    let report = Desk::new().report("b8a1c8a3d8a5f8a7g8a9e8o15", "check --no-grade");
    assert_eq!((&report["verdict"], &report["rule_source"]), (&json!("illegal"), &json!("assumed")));
    assert!(report["problems"][0]["message"].as_str().unwrap().contains("standard"));
}

#[test]
fn tactics_are_named_and_proven() {
    let cases = [
        ("h8g8i8a1j8a3k8a5o15", "", "missed-five"),
        ("h8g8i8a1j8a3k8a5", "", "ignored-four"),
        ("h8h9i8i9j8a1", "", "allowed-vcf"),
        ("b2a2c2a15d2d15e3g15e4j15h8m15i8o12j8o1", "", "ignored-three"),
        ("h8h9i8i9j8j9a1", "", "missed-vcf"),
        ("g8a1f8a3h7a5h6a7h8", "--rule renju", "foul"),
    ];
    for (moves, flags, tag) in cases {
        let grade = last_grade(moves, flags);
        assert!(grade["tags"].as_array().unwrap().contains(&json!(tag)) && grade["proven"] == true, "{tag}: {grade}");
    }
}

#[test]
fn a_block_is_forced_and_a_slower_win_is_no_error() {
    assert_eq!(last_grade("h8g8i8a1j8a3k8l8", "")["label"], "forced");
    let slower = last_grade("h8a1i8a3j8a5k8a7o15", "");
    assert_eq!((&slower["label"], &slower["tags"]), (&json!("good"), &json!([])));
    let hopeless = Desk::new().pipe("h8a1i8a3j8g8h9a5i10a7k8o1", "check --nodes 300").done();
    assert!(hopeless.contains("Ignores a four") && !hopeless.contains("good,"), "{hopeless}");
}

#[test]
fn a_pass_that_is_the_only_move_is_the_best() {
    // The board is full but for d1, where Black would make six.
    let is_black = |x: u8, y: u8| if y == 1 { x < 6 } else { (x / 2 + y).is_multiple_of(2) };
    let stones = |black: bool| -> Vec<String> {
        let points = (0..7).flat_map(|x| (1..=7).map(move |y| (x, y)));
        let own = points.filter(|&(x, y)| (x, y) != (3, 1) && is_black(x, y) == black);
        own.map(|(x, y)| format!("{}{y}", char::from(b'a' + x))).collect()
    };
    let setup = json!({"black": stones(true), "white": stones(false), "to_move": "black"});
    let game = json!({"size": 7, "rule": "renju", "setup": setup, "moves": ["pass"]});
    assert_eq!(last_grade(&game.to_string(), "")["label"], "best");
}

#[test]
fn grades_do_not_depend_on_the_threads() {
    let desk = Desk::new();
    let [one, two] =
        [1, 3].map(|threads| desk.report(fixture("sample.sgf"), &format!("check --nodes 2000 --threads {threads}")));
    assert_eq!(one, two);
    let turning = &one["grades"][one["turning_point"].as_u64().unwrap() as usize - 1];
    assert_ne!(turning["color"], one["board_result"]["winner"]);
}

#[test]
fn notes_keep_the_game_and_are_not_added_twice() {
    let desk = Desk::new();
    desk.pipe(fixture("sample.sgf"), "check --nodes 2000 -o once.sgf").done();
    desk.run("check once.sgf --nodes 2000 -o twice.sgf").done();
    assert!(desk.text("once.sgf").contains("BM[") && desk.text("once.sgf").contains("The better line."));
    assert_eq!(desk.text("once.sgf"), desk.text("twice.sgf"));
    assert_eq!(desk.report("", "show once.sgf"), desk.report(fixture("sample.sgf"), "show"));
}

#[test]
fn grading_again_replaces_our_notes_and_keeps_the_users() {
    let desk = Desk::new();
    let own =
        "(;GM[4]SZ[15]RU[renju];B[hh];W[hg];B[ih];W[ig];B[jh](;W[aa]C[What was I thinking?];B[])(;W[kh]C[Obvious.]))";
    let once = desk.pipe(own, "check --nodes 200 --format sgf").done();
    let twice = desk.pipe(once.replace("Obvious.", "Obvious now."), "check --nodes 3000 --format sgf").done();
    let direct = desk.pipe(own.replace("Obvious.", "Obvious now."), "check --nodes 3000 --format sgf").done();
    assert!(twice == direct && twice.contains("What was I thinking?") && twice.contains("Obvious now."), "{twice}");

    let flat = desk.pipe(&twice, "check --nodes 3000 --format sgf --flat").done();
    assert!(
        !flat.contains("(;W") && !flat.contains("(;B") && flat.contains(";B[tt]") && flat.contains("win by fours"),
        "{flat}"
    );
    assert_eq!(desk.report(flat, "show"), desk.report(own, "show"));
}

#[test]
fn a_fault_in_a_variation_is_listed_and_leaves_the_verdict_alone() {
    let ran = Desk::new().pipe("(;GM[4]SZ[15]RU[renju];B[hh](;W[ii])(;W[hh]))", "check --nodes 100 --json");
    let report = &ran.reports()[0];
    assert_eq!(json!([ran.status, report["verdict"], report["problems"][0]["code"]]), json!([0, "ok", "occupied"]));
    assert!(ran.err.starts_with("warning:"), "{ran:?}");
}

#[test]
fn each_piped_game_is_answered_before_the_next_with_its_own_keys() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    for flags in ["--nodes 100 --threads 3", "--no-grade"] {
        let desk = Desk::new();
        let mut check = desk
            .command(&format!("check --json {flags}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut input, mut output) =
            (check.stdin.take().unwrap(), BufReader::new(check.stdout.take().unwrap()).lines());
        for number in 1..=3 {
            writeln!(input, "{}", json!({"moves": ["h8"], "x-id": [number]})).unwrap();
            let report: Value = serde_json::from_str(&output.next().unwrap().unwrap()).unwrap();
            assert_eq!(json!([report["game"], report["x-id"]]), json!([number, [number]]));
        }
        drop(input);
        assert!(check.wait().unwrap().success());
    }
}

#[test]
fn a_name_is_no_formula_in_a_spreadsheet() {
    let game = r#"{"moves":["h8"],"players":{"black":"=1+1,\"x\""}}"#;
    for (flags, column) in [("--no-grade", "black_name"), ("--per move --nodes 100", "name")] {
        let sheet = Desk::new().pipe(game, &format!("check --csv {flags}")).done();
        assert_eq!(crate::datasets::rows(&sheet)[0][column], "'=1+1,\"x\"");
    }
}
