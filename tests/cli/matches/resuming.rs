//! A match's file: its lock, and going on from it.

use serde_json::{Value, json};

use crate::desk::Desk;

const RUN: &str = "match pattern count random --games 4";

fn without_kept(mut report: Value) -> Value {
    report["games_kept"].take();
    report
}

#[test]
fn a_torn_match_is_finished_to_the_same_games() {
    for name in ["g.jsonl", "g.sgf", "g.sgf.gz"] {
        let (desk, resume) = (Desk::new(), format!("{RUN} -o {name} --resume"));
        let moves = || desk.run(&format!("convert {name} --format moves")).done();
        // With no seed given, the one that was drawn is taken up again.
        let (whole, games, bytes) = (desk.report("", &resume), moves(), desk.bytes(name));
        assert_eq!(desk.refusal(&format!("{RUN} -o {name}")), (3, "exists".to_owned()));
        assert!(desk.report("", &resume)["games_kept"] == 12 && desk.bytes(name) == bytes);
        desk.put(name, bytes[..bytes.len() * 2 / 3].trim_ascii_end());
        let refused = desk.run(&format!("{resume} --max-moves 50"));
        assert!(refused.status == 2 && refused.err.contains("max-moves was unset and is now 50"), "{refused:?}");
        let resumed = desk.report("", &resume);
        assert!((1..12).contains(&resumed["games_kept"].as_u64().unwrap()), "{resumed}");
        assert_eq!((without_kept(resumed), moves()), (without_kept(whole), games));
    }
}

#[test]
fn a_match_can_be_made_longer_and_one_that_is_decided_is_not() {
    let desk = Desk::new();
    desk.run("match pattern count random --games 3 --seed 1 -o g.sgf").done();
    let (start, longer) = (desk.bytes("g.sgf"), desk.report("", &format!("{RUN} -o g.sgf --resume")));
    assert!(longer["games_kept"] == 9 && desk.bytes("g.sgf").starts_with(&start));
    assert_eq!(without_kept(longer), without_kept(desk.report("", &format!("{RUN} --seed 1"))));
    let test = "match pattern random --sprt 0,200 --seed 1 -o test.sgf --resume";
    let (first, again) = (desk.report("", test), desk.report("", test));
    assert_eq!([&again["games"], &again["games_kept"]], [&first["games"]; 2]);
}

#[test]
fn a_file_that_was_changed_is_not_cut() {
    let (desk, resume) = (Desk::new(), format!("{RUN} --seed 1 -o g.jsonl --resume"));
    desk.run(&resume).done();
    let (whole, other) = (desk.text("g.jsonl"), "{\"moves\":[\"h8\"]}\n");
    let games: Vec<&str> = whole.split_inclusive('\n').collect();
    for changed in [
        games[..11].concat() + other,
        format!("{whole}a note"),
        format!("{whole}{other}"),
        whole.replacen("count", "tally", 1),
        other.to_owned(),
    ] {
        desk.put("g.jsonl", &changed);
        assert_eq!((desk.refusal(&resume), desk.text("g.jsonl")), ((3, "exists".to_owned()), changed));
    }
    std::fs::remove_file(desk.path("g.jsonl.journal")).unwrap();
    assert_eq!((desk.refusal(&resume).0, desk.files()), (3, 1));
}

/// The program counts the games that it is started for, and waits in the third for as long as `hold` exists.
#[cfg(unix)]
#[test]
fn a_running_match_locks_its_file_and_a_killed_one_plays_no_game_twice() {
    let (desk, run) = (Desk::new(), "match 'sh brain.sh' pattern --games 4 --time 10m --concurrency 1 -o g.sgf -q");
    let start = "echo >> starts; while [ -e hold ] && [ $(wc -l < starts) = 3 ]; do sleep 0.05; done; echo OK";
    desk.put("brain.sh", format!("while read word rest; do case $word in START) {start};; DONE) exit 5;; esac; done"));
    desk.put("hold", "");
    let starts = || desk.path("starts").metadata().map_or(0, |found| found.len());
    let mut child = desk.command(&format!("{run} --tolerance 10m")).spawn().unwrap();
    while starts() < 3 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let (kept, rival) = (desk.bytes("g.sgf"), desk.run("match random random -o g.sgf --force"));
    child.kill().and_then(|()| child.wait()).unwrap();
    std::fs::remove_file(desk.path("hold")).unwrap();
    assert!(rival.status == 3 && rival.err.contains("another run is writing"), "{rival:?}");
    let report = desk.report("", &format!("{run} --tolerance 10m --resume"));
    assert_eq!([&report["games_kept"], &report["games"], &report["forfeits"]], [&json!(2), &json!(4), &json!(4)]);
    assert!(starts() == 5 && desk.bytes("g.sgf").starts_with(&kept) && report["faults"][0]["exit_status"] == 5);
}
