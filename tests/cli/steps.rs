//! `new`, `move`, `undo`, `show` and `replay`, and how files are saved.

use serde_json::json;

use crate::desk::Desk;

#[test]
fn a_game_is_played_to_a_five_in_a_pipe() {
    let desk = Desk::new();
    let game = desk.pipe(desk.run("new --size 9").done(), "move a1 A2 2,1 ｂ２ c1c2 d1 d2 e1").done();
    let state = desk.report(&game, "show");
    assert_eq!(state["result"], json!({"winner": "black", "reason": "five"}));
    assert_eq!(state["winning_line"], json!(["a1", "b1", "c1", "d1", "e1"]));
    assert_eq!(state["board"][8], "XXXXX....");
    assert_eq!(desk.report(&game, "undo")["to_move"], "black");
}

#[test]
fn each_rule_judges_overlines_and_closed_fives() {
    let (six, closed) = ("b8a1c8a3d8a5f8a7g8a9e8", "c8b8d8h8e8a1f8a3g8");
    let closed_six = "b8a8c8h8d8a1f8a3g8a5e8";
    let winners = [
        ("freestyle", ["black", "black", "black"]),
        ("standard", ["", "black", ""]),
        ("renju", ["white", "black", "white"]),
        ("caro", ["", "", ""]),
        ("caro-overline", ["black", "", ""]),
        ("caro-six", ["black", "", "black"]),
        ("8", ["black", "", "black"]),
    ];
    for (rule, expected) in winners {
        let reports = [six, closed, closed_six]
            .map(|moves| Desk::new().report(moves, &format!("check --no-grade --rule {rule}")));
        let found = reports.each_ref().map(|report| report["board_result"]["winner"].as_str().unwrap_or_default());
        assert_eq!(found, expected, "{rule}");
    }
}

#[test]
fn a_refused_step_names_its_code_and_changes_no_byte() {
    let desk = Desk::new();
    desk.put(
        "g.json",
        r#"{"rule":"renju","moves":["g8","a1","f8","a3","h7","a5","h6","a7"],"undo":{"limit":0,"used":0}}"#,
    );
    let before = desk.bytes("g.json");
    let refusals = [
        ("move g.json o15 g8", 1, "occupied"),
        ("move g.json p1", 1, "off-board"),
        ("move g.json h8", 1, "forbidden"),
        ("move g.json resign b2", 1, "game-over"),
        ("move g.json b2 --as white", 1, "out-of-turn"),
        ("move g.json black", 1, "opening-rule"),
        ("undo g.json", 1, "undo-limit"),
        ("undo g.json -n 9", 1, "nothing-to-undo"),
        ("move g.json hello", 2, "bad-point"),
        ("new g.json --size 4", 2, "usage"),
        ("new g.json", 3, "exists"),
        ("show missing.json", 3, "io"),
    ];
    for (line, status, code) in refusals {
        assert_eq!(desk.refusal(line), (status, code.to_owned()), "{line}");
        assert_eq!((desk.bytes("g.json"), desk.files()), (before.clone(), 1), "{line}");
    }
}

#[test]
fn a_bad_game_in_a_pipe_costs_only_itself() {
    let ran = Desk::new().pipe("{\"moves\":[]}\n{\"moves\":[\"h8\"]}\n{\"moves\":[\n{\"moves\":[\"a1\"]}\n", "move h8");
    assert_eq!((ran.status, ran.reports().len()), (3, 2));
    assert!(ran.err.contains("game 2") && ran.err.contains("game 3"), "{}", ran.err);
}

#[test]
fn writers_at_once_lose_no_move() {
    let desk = Desk::new();
    desk.run("new g.sgf").done();
    let points = ["a1", "c1", "e1", "g1", "i1", "k1", "a3", "c3", "e3", "g3", "i3", "k3"];
    std::thread::scope(|scope| {
        for point in points {
            let desk = &desk;
            scope.spawn(move || desk.run(&format!("move g.sgf {point}")).done());
        }
    });
    assert_eq!((desk.report("", "show g.sgf")["ply"].as_u64(), desk.files()), (Some(12), 1));
}

#[cfg(unix)]
#[test]
fn saving_follows_links_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::new();
    desk.run("new real.json").done();
    std::fs::set_permissions(desk.path("real.json"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("real.json", desk.path("link.json")).unwrap();
    desk.run("move link.json h8").done();
    assert!(desk.path("link.json").is_symlink());
    assert_eq!(desk.json("real.json")["moves"], json!(["h8"]));
    assert_eq!(desk.path("real.json").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_commented_move_that_is_taken_back_stays_as_a_variation() {
    let desk = Desk::new();
    desk.put("g.sgf", "(;GM[4]SZ[15]XY[kept];B[hh];W[ig]C[a good try])");
    desk.run("undo g.sgf").done();
    assert_eq!(desk.report("", "show g.sgf")["moves"], json!(["h8"]));
    assert!(["XY[kept]", "a good try"].iter().all(|part| desk.text("g.sgf").contains(part)));
}

#[test]
fn swap2_keeps_players_apart_from_colours() {
    for name in ["g.json", "g.sgf"] {
        let desk = Desk::new();
        let step = |line: &str| desk.report("", &line.replace("FILE", name));
        step("new FILE --opening swap2 --black Home --white Guest");
        assert_eq!(step("move FILE h8 i9 j8")["next"], json!({"seat": 2, "action": "choose"}));
        assert_eq!(step("move FILE a1")["error"]["code"], "opening-rule");
        assert_eq!(step("move FILE extend a1 o15")["next"], json!({"seat": 1, "action": "choose"}));
        assert_eq!(step("move FILE white")["players"], json!({"black": "Guest", "white": "Home"}));
        assert_eq!(step("undo FILE -n 4")["next"], json!({"seat": 2, "action": "choose"}));
    }
}

#[test]
fn the_pro_openings_restrict_blacks_first_two_stones() {
    let desk = Desk::new();
    for (opening, moves, status) in
        [("pro", "a1", 1), ("pro", "h8h9j8", 1), ("pro", "h8h9k8", 0), ("long-pro", "h8h9k8", 1)]
    {
        let game = desk.run(&format!("new --opening {opening}")).done();
        assert_eq!(desk.pipe(game, &format!("move {moves}")).status, status, "{opening} {moves}");
    }
}

#[test]
fn hints_are_shown_only_when_asked_and_names_stay_text() {
    let desk = Desk::new();
    let game = r#"{"moves":["h8","a1","i8","a2","j8"],"players":{"black":"\u001b[2J<script>"}}"#;
    assert!(desk.pipe(game, "show --hints").done().contains("Black has an open three"));
    let plain = desk.pipe(game, "show").done();
    assert!(plain.contains('●') && !plain.contains("open three") && !plain.contains('\u{1b}'));
    assert!(desk.pipe(game, "show --ascii").done().is_ascii());
    for (line, name) in [("show -o b.svg", "b.svg"), ("replay -o b.html", "b.html")] {
        desk.pipe(game, line).done();
        assert!(!desk.text(name).contains("2J<script>") && desk.text(name).contains("2J"));
    }
    desk.pipe(game, "show -o b.png").done();
    assert!(desk.bytes("b.png").starts_with(b"\x89PNG"));
}

#[test]
fn replay_reports_every_ply_and_cuts_a_game() {
    let (desk, game) = (Desk::new(), "a1a2b1b2c1c2d1d2e1");
    assert_eq!(desk.pipe(game, "replay --json").reports().len(), 10);
    desk.pipe(game, "replay --to 3 -o cut.json").done();
    assert_eq!(
        (&desk.json("cut.json")["moves"], &desk.json("cut.json")["result"]),
        (&json!(["a1", "a2", "b1"]), &json!(null))
    );
}

#[test]
fn play_reads_lines_and_saves_each_move() {
    let desk = Desk::new();
    let ran = desk.pipe("h8\r\nh8\n\nundo\nA1\n", "play g.json --level count --seed 1");
    assert!(ran.err.contains("h8") && ran.out.contains("Took back 2 moves"), "{ran:?}");
    let game = desk.json("g.json");
    assert_eq!((&game["moves"][0], &game["undo"]), (&json!("a1"), &json!({"limit": 3, "used": 1})));
    assert!(["a2", "b1", "b2"].contains(&game["moves"][1].as_str().unwrap()));
}
