//! Variations from the shell.

use serde_json::json;

use crate::desk::Desk;

#[test]
fn an_assumed_rule_stays_assumed() {
    let desk = Desk::new();
    for format in ["json", "sgf"] {
        let saved = desk.pipe("(;GM[4];B[hh])", &format!("move i9 --format {format}")).done();
        assert!(!saved.contains("RU["));
        assert_eq!(desk.report(&saved, "check --no-grade")["rule_source"], "assumed");
        assert_eq!(desk.report(&saved, "show --rule renju")["rule"], "renju");
        let edited = saved.replacen("freestyle", "standard", 1).replace("GM[4]", "GM[4]RU[standard]");
        assert_eq!(desk.report(edited, "show --rule renju")["rule"], "standard");
    }
}

#[test]
fn a_repertoire_is_built_and_browsed_from_the_shell() {
    for name in ["r.sgf", "r.json"] {
        let desk = Desk::new();
        let step = |line: &str| desk.report("", &line.replace("FILE", name));
        step("new FILE");
        step("move FILE h8 h9 --comment direct");
        assert_eq!(step("move FILE --at 1 i9 i7 g9 --comment 'a ] b'")["variation"], json!(["h8", "i9", "i7", "g9"]));
        assert_eq!(step("move FILE --variation h8 i9 i7 j6")["added"], 1);
        assert_eq!(step("move FILE --variation i7 i9 h8 a1")["moves"], json!(["h8", "h9"]));
        let before = desk.bytes(name);
        for (line, code) in [("--at 1 i9 h8", "occupied"), ("--at 3 a1", "usage"), ("--variation resign", "usage")] {
            assert_eq!(step(&format!("move FILE {line}"))["error"]["code"], code);
        }
        assert_eq!((step("move FILE --variation h8 h9")["added"].as_u64(), desk.bytes(name)), (Some(0), before));
        let known = |flags: &str, field: &str| -> Vec<serde_json::Value> {
            let report = step(&format!("show FILE --continuations {flags}"));
            report["continuations"].as_array().unwrap().iter().map(|known| known[field].clone()).collect()
        };
        assert_eq!(known("--at 1", "main_line"), [true, false]);
        assert_eq!(known("--variation h8i9i7", "move"), ["g9", "j6", "a1"]);
        assert_eq!(known("--variation h8i9i7", "transposed"), [false, false, true]);
        let board = desk.run(&format!("show {name} --at 1 --variation i9,i7 --continuations")).done();
        assert!(board.contains("A  g9: a ] b"), "{board}");
        assert_eq!(desk.report(board, "show")["board"], desk.report("h8i9i7", "show")["board"]);
    }
}
