//! `match`.

use serde_json::json;

use crate::desk::{Desk, PBRAIN};

#[test]
fn the_engine_beats_pattern_and_the_saved_games_are_in_order() {
    let desk = Desk::new();
    let report = desk.report("", "match full,nodes=3000 pattern --games 10 --seed 1 -o games.sgf");
    assert!(report["wins"].as_u64() >= Some(9), "{report}");
    assert!(desk.run("check games.sgf --no-grade").done().contains("10 games: 10 ok"));
}

#[test]
fn sprt_stops_a_one_sided_match() {
    let report = Desk::new().report("", "match pattern random --sprt 0,50 --seed 1");
    assert!(report["sprt"]["accepted"] == "H1" && report["games"].as_u64() < Some(200), "{report}");
}

#[test]
fn a_program_plays_swap2_through_the_protocol() {
    let program = shlex::try_quote(PBRAIN).unwrap();
    let line = format!("match {program},nodes=3000,time=10m random --games 2 --opening swap2 --seed 1");
    let report = Desk::new().report("", &line);
    assert_eq!((&report["wins"], &report["forfeits"]), (&json!(2), &json!(0)), "{report}");
}

#[cfg(unix)]
#[test]
fn a_program_may_pass() {
    let desk = Desk::new();
    desk.put("idle.sh", "while read word rest; do case $word in START*) echo OK;; DONE*) echo -1,-1;; esac; done");
    let report = desk.report("", "match 'sh idle.sh' 'sh idle.sh' --games 2 --seed 1 --time 10m");
    assert_eq!((&report["draws"], &report["forfeits"]), (&json!(2), &json!(0)), "{report}");
}

#[cfg(unix)]
#[test]
fn a_broken_program_forfeits_and_the_match_goes_on() {
    let faults = [
        ("sleep 600", "time", "50ms"),
        ("exit", "adjudicated", "10m"),
        ("yes", "adjudicated", "10m"),
        ("echo 99,99", "illegal-move", "10m"),
    ];
    for (fault, reason, time) in faults {
        let desk = Desk::new();
        let script =
            format!("while read word rest; do case $word in START*) echo OK;; DONE*|TURN*) {fault};; esac; done");
        desk.put("bad.sh", script);
        let report = desk.report("", &format!("match pattern 'sh bad.sh' --games 2 --seed 1 --time {time} -o g.jsonl"));
        assert_eq!((&report["wins"], &report["forfeits"]), (&json!(2), &json!(2)), "{fault}");
        assert_eq!(desk.report("", "show g.jsonl")["result"]["reason"], reason, "{fault}");
    }
}
