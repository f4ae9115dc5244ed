//! `solve`: its kinds of win, whole proofs, and `--verify`.

use serde_json::{Value, json};

use crate::desk::Desk;

/// Black wins with threes, and has no VCF.
const VCT: &str = "h8a1i8a3h9a5i10o15";
/// White wins, but only with a quiet move.
const QUIET: &str = r#"{"rule": "renju", "setup": {"black": ["h11", "g8", "h8", "i7"], "white": ["i10", "h9", "i8"],
    "to_move": "white"}, "moves": ["i9", "g9", "i11", "i12", "f10", "j6"]}"#;

fn status(desk: &Desk, game: &str, flags: &str) -> Value {
    desk.report(game, &format!("solve {flags}"))["status"].clone()
}

#[test]
fn a_proof_is_written_in_each_format_and_verified() {
    let desk = Desk::new();
    for name in ["proof.sgf", "proof.json"] {
        let line = &desk.report(VCT, &format!("solve --nodes 50k -o {name}"))["line"];
        assert_eq!(&desk.report("", &format!("show {name}"))["moves"], line);
        assert!(desk.run(&format!("solve --verify {name}")).done().starts_with("verified: Black wins"));
        assert_eq!(desk.pipe(VCT, &format!("solve --nodes 50k -o {name}")).status, 3, "a record is not replaced");
    }
    let piped = desk.pipe(VCT, "solve --nodes 50k -o -").done();
    assert_eq!(desk.report(piped, "solve --verify")["verified"], true);
    desk.pipe(VCT, "solve --nodes 50k -o proof.html").done();
    assert!(desk.text("proof.html").contains(r#""attacker":"black""#));
    let mut damaged = desk.json("proof.json");
    damaged.as_object_mut().unwrap().remove("notes").unwrap();
    let page = desk.pipe(damaged.to_string(), "replay --format html").done();
    assert!(page.contains(r#""attacker":null"#), "the page calls a tree a proof only if it is one");
}

#[test]
fn one_line_is_no_proof_and_the_first_open_defence_is_named() {
    let desk = Desk::new();
    let start = "(;GM[4]SZ[15]AB[fh][gh][hi][hj]AW[ao][am][oo][om]PL[B]";
    let by_pass = ";B[hh](;W[];B[ih];W[jh];B[eh])";
    let by_blocks = "(;W[ih];B[hg];W[hf];B[hk])(;W[jh];B[hg];W[hf];B[hk])";
    desk.pipe(format!("{start}{by_pass}{by_blocks}(;W[eh];B[hg];W[hf];B[hk]))"), "solve --verify").done();
    let short = format!("{start}{by_pass}{by_blocks})");
    let ran = desk.pipe(&short, "solve --verify");
    assert_eq!(ran.status, 1);
    assert!(ran.out.contains("after h8, the defence e8 is not answered"), "{ran:?}");
    let flaw = &desk.report(&short, "solve --verify")["flaw"];
    assert_eq!((&flaw["line"], &flaw["defence"]), (&json!(["h8"]), &json!("e8")));
}

#[test]
fn a_quiet_win_is_found_only_under_kind_any() {
    let desk = Desk::new();
    assert_eq!(status(&desk, QUIET, ""), "none");
    assert_eq!(status(&desk, QUIET, "--kind any --first -o proof.sgf"), "win");
    desk.run("solve --verify proof.sgf").done();
}

#[test]
fn at_game_and_last_move_pick_the_question() {
    let (desk, games) = (Desk::new(), "h8 i9\nh8 a1 i8 a3 j8 a5 k8 a7 l8\n");
    assert_eq!(desk.report(games, "solve --game 2")["error"]["code"], "game-over");
    assert_eq!(desk.report(games, "solve --game 2 --at 8")["line"].as_array().unwrap().len(), 1);
    assert_eq!(status(&desk, games, "--game 2 --at 7"), "none");
    assert_eq!(desk.report(games, "solve --game 2 --at 7 --last-move")["line"][0], "k8");
    assert_eq!(desk.report(games, "solve --game 2 --at 9 --last-move")["line"], json!(["l8"]));
    assert_eq!(status(&desk, games, "--game 2 --at 2 --last-move"), "none");
    assert_eq!(desk.pipe(games, "solve --at 0 --last-move").status, 2);
}

#[test]
fn nothing_is_written_without_a_proof_or_over_the_input() {
    let desk = Desk::new();
    assert!(desk.pipe("h8 i9", "solve -o proof.sgf").err.contains("no proof"));
    assert_eq!(desk.pipe(VCT, "solve -o proof.psq").status, 2);
    assert_eq!(desk.files(), 0);
    let game = desk.pipe(VCT, "convert --format sgf").done();
    desk.put("game.sgf", &game);
    assert_eq!(desk.run("solve game.sgf -o game.sgf --force").status, 2);
    assert_eq!(desk.text("game.sgf"), game);
}

#[test]
fn the_line_is_numbered_on_the_board() {
    let text = Desk::new().pipe("h8 a1 i8 a3 j8 a5", "solve --board --ascii").done();
    assert!(text.starts_with("win: Black has a VCF in 3 plies\n"), "{text}");
    assert!(text.lines().count() > 15 && text.contains(" 3.") && text.ends_with("five in a row.\n"), "{text}");
}

#[test]
fn all_lists_the_first_moves_that_win() {
    let (desk, three) = (Desk::new(), "h8 a1 i8 a3 j8 a5");
    let report = desk.report(three, "solve --all");
    let mut winning = report["winning"].as_array().unwrap().clone();
    winning.sort_by_key(Value::to_string);
    assert_eq!(winning, [json!({"move": "g8", "plies": 3}), json!({"move": "k8", "plies": 3})]);
    assert_eq!((&report["complete"], &report["shortest"]), (&json!(true), &json!(true)));
    let text = desk.pipe(three, "solve --all").done();
    assert!(text.ends_with("\ncomplete: no other move starts a VCF\nshortest: there is no shorter VCF\n"), "{text}");
    assert!(desk.pipe(three, "solve --all --kind any --nodes 2k").done().contains("\nnot complete: "));
    let none = desk.report("h8 i9", "solve --all");
    assert_eq!((&none["winning"], &none["complete"], &none["shortest"]), (&json!([]), &json!(true), &json!(false)));
    assert_eq!(desk.report(three, "solve").get("winning"), None);
}

#[test]
fn a_problem_is_set_up_with_either_side_to_move() {
    let desk = Desk::new();
    let problem = desk.run("new --black-stones h8,i8,j8 --white-stones a1 --to-move black").done();
    assert_eq!(status(&desk, &problem, ""), "win");
    for (flags, to_move) in
        [("--black-stones h8", "white"), ("--white-stones h8", "black"), ("--to-move WHITE", "white")]
    {
        assert_eq!(desk.report("", &format!("new {flags}"))["to_move"], to_move, "{flags}");
    }
    for flags in [
        "--black-stones h8 --white-stones h8",
        "--black-stones z99",
        "--white-stones pass",
        "--to-move white --opening swap2",
    ] {
        assert_ne!(desk.run(&format!("new game.json {flags}")).status, 0, "{flags}");
    }
    assert_eq!(desk.files(), 0);
}

#[cfg(unix)]
#[test]
fn a_long_search_shows_progress_and_answers_when_interrupted() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    let desk = Desk::new();
    desk.put("game.json", r#"{"size": 15, "rule": "standard", "moves": ["h8", "i9"]}"#);
    let mut command = desk.command("solve game.json --kind any --time 1m --threads 2 --memory 1 --progress 1ms");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let line = lines.next().unwrap().unwrap();
    assert!(line.contains(" nodes, 0 MB: trying"), "{line}");
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    lines.for_each(drop);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stdout).ends_with("the search was interrupted\n"));
}
