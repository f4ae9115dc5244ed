//! Other programs in a match, played here by shell scripts.

use serde_json::{Value, json};

use crate::desk::{Desk, PBRAIN};

/// A desk with a program `brain.sh`, which runs `turn` when a move is due and also knows the `more` cases.
fn desk_with(turn: &str, more: &str) -> Desk {
    let (desk, cases) = (Desk::new(), format!("START) echo OK;; END) exit;; DONE|TURN) {turn};; {more}"));
    desk.put("brain.sh", format!("while read word rest; do case $word in {cases} esac; done"));
    desk.put("openings.txt", "h8i9");
    desk
}

/// The first fault of two games against `pattern`.
fn fault_of(desk: &Desk, flags: &str) -> Value {
    let report = desk.report("", &format!("match pattern 'sh brain.sh' --games 2 --openings openings.txt {flags}"));
    assert_eq!((&report["wins"], &report["forfeits"]), (&json!(2), &json!(2)), "{report}");
    report["faults"][0].clone()
}

#[test]
fn a_program_may_pass() {
    let report = desk_with("echo -1,-1", "").report("", "match 'sh brain.sh' 'sh brain.sh' --games 2 --time 10m");
    assert_eq!((&report["draws"], &report["forfeits"]), (&json!(2), &json!(0)), "{report}");
}

#[test]
fn a_broken_program_forfeits_with_its_reply_and_the_match_goes_on() {
    let faults = [
        ("sleep 600", "time", "time", None),
        ("echo '(7, 7)'; echo MESSAGE done", "time", "time", Some("(7, 7)")),
        ("printf 3,4", "time", "time", Some("3,4")),
        ("exit", "crash", "adjudicated", None),
        ("yes", "flood", "adjudicated", Some("y")),
        ("echo ERROR no memory", "refusal", "adjudicated", Some("ERROR no memory")),
        ("echo 99, 99", "illegal-move", "illegal-move", Some("99, 99")),
        ("echo 7,7", "illegal-move", "illegal-move", Some("7,7")),
        ("echo SUGGEST 7,7", "illegal-move", "illegal-move", Some("SUGGEST 7,7")),
    ];
    for (turn, cause, reason, reply) in faults {
        let (desk, time) = (desk_with(turn, ""), if cause == "time" { "1ms" } else { "10m" });
        let fault = fault_of(&desk, &format!("--time {time} --tolerance 400ms -o g.jsonl"));
        assert_eq!((&fault["cause"], &fault["reply"]), (&json!(cause), &json!(reply)), "{turn}");
        let game = &desk.run("convert g.jsonl").reports()[0];
        assert_eq!((&game["result"]["reason"], &game["info"]["forfeit"]), (&json!(reason), &fault["message"]));
    }
}

#[test]
fn a_crash_is_told_with_its_status_and_the_end_of_its_standard_error() {
    // This is more than a pipe holds, so the program would block if nobody read it.
    let desk = desk_with("seq 30000 >&2; printf '  last \\033[2J' >&2; exit 7", "");
    let fault = fault_of(&desk, "--time 10m");
    assert_eq!((&fault["exit_status"], &fault["asked"]), (&json!(7), &json!("BOARD")));
    assert_eq!((&fault["stderr"][8], &fault["stderr"][9]), (&json!("30000"), &json!("  last \u{1b}[2J")));
    let told = desk.run("match pattern 'sh brain.sh' --games 2 --time 10m").err;
    assert_eq!((told.matches("exit status 7").count(), told.matches("|   last ?[2J").count()), (2, 1), "{told}");
    let fault = fault_of(&desk_with("kill -TERM $$", ""), "--time 10m");
    assert_eq!((&fault["exit_status"], &fault["signal"]), (&Value::Null, &json!(15)));
}

#[test]
fn a_suggestion_is_answered_with_play_and_a_bare_carriage_return_ends_a_line() {
    let suggest = "printf 'MESSAGE eval 12\\rSUGGEST %d,0\\r' $((2 * n))";
    let desk = desk_with(suggest, "PLAY) n=$((n + 1)); printf '%s\\r' $rest;;");
    let run = "match 'sh brain.sh' pattern --games 1 --openings openings.txt --max-moves 6 --time 10m -o g.json";
    assert_eq!(desk.report("", run)["forfeits"], 0);
    let game = desk.json("g.json");
    assert_eq!(
        [&game["moves"][2], &game["moves"][4], &game["notes"]["5"]["score"]],
        [&json!("a15"), &json!("c15"), &json!(12)]
    );
}

#[test]
fn the_clock_runs_down_and_its_tolerance_is_granted_once() {
    let desk = desk_with("sleep 0.2; n=$((n + 2)); echo $n,0", "");
    let run = "match 'sh brain.sh',name=slow,clock=300ms random --games 1 --seed 1 --openings openings.txt";
    let report = desk.report("", &format!("{run} --tolerance 700ms --max-moves 14 --log talk.log"));
    assert_eq!((&report["losses"], &report["faults"][0]["cause"]), (&json!(1), &json!("time")), "{report}");
    let log = desk.text("talk.log");
    let left: Vec<u64> = log.lines().filter_map(|line| line.split_once("time_left ")?.1.parse().ok()).collect();
    assert!(log.contains("> INFO timeout_match 300\n") && left[0] == 300, "{log}");
    assert!(left.iter().skip(1).all(|&left| left <= 100), "{log}");
}

#[test]
fn the_log_keeps_the_whole_conversation() {
    let (desk, program) = (desk_with("echo thinking >&2; echo -1,-1", ""), shlex::try_quote(PBRAIN).unwrap());
    let run = format!(
        "match 'sh brain.sh',name=idle {program} --nodes 500 --games 2 --concurrency 1 --seed 1 --log talk.log"
    );
    // The second log replaces the first.
    desk.run(&run).done();
    desk.run(&format!("{run} -o g.jsonl")).done();
    let log = desk.text("talk.log");
    for (number, game) in (1..).zip(desk.run("convert g.jsonl").reports()) {
        let count = |start: &str| log.matches(&format!(" game {number} {start}")).count();
        let passes = game["moves"].as_array().unwrap().iter().filter(|turn| *turn == "pass").count();
        assert!(passes > 0 && [count("idle < -1,-1"), count("idle ! thinking")] == [passes; 2], "{log}");
        let lines = ["idle > START 15", "idle < OK", "idle > END", "pbrain-gomoku > RESTART", "pbrain-gomoku > END"];
        assert_eq!(lines.map(count), [1, 1, number - 1, number - 1, number - 1], "{log}");
        assert!(count("pbrain-gomoku < MESSAGE depth") > 0);
    }
}

#[test]
fn a_program_lives_through_the_match_whatever_it_makes_of_restart() {
    for (restart, starts) in [("RESTART) echo OK;;", 1), ("RESTART) echo UNKNOWN;;", 4), ("", 4)] {
        let desk = desk_with("echo $$ >> pids; echo -1,-1", restart);
        let report = desk.report("", "match 'sh brain.sh' pattern --games 4 --concurrency 1 --time 10m --log talk.log");
        let (pids, log) = (desk.text("pids"), desk.text("talk.log"));
        assert!(report["forfeits"] == 0 && pids.lines().all(|pid| pids.starts_with(pid)), "{report}");
        assert_eq!((log.matches("> START").count(), log.matches("> END").count()), (starts, 1), "{log}");
    }
}

#[test]
fn a_program_that_crashed_is_started_again() {
    let desk = desk_with("if [ -e crashed ]; then echo -1,-1; else : > crashed; exit; fi", "");
    let report = desk.report("", "match 'sh brain.sh' pattern --games 4 --concurrency 1 --time 10m");
    assert_eq!((&report["games"], &report["forfeits"]), (&json!(4), &json!(1)), "{report}");
}

#[test]
fn each_move_earns_the_increment() {
    let desk = desk_with("echo -1,-1", "");
    desk.run(
        "match 'sh brain.sh' pattern --games 1 --openings openings.txt --clock 10m --increment 10m --log talk.log",
    )
    .done();
    let log = desk.text("talk.log");
    let left: Vec<u64> = log.lines().filter_map(|line| line.split_once("time_left ")?.1.parse().ok()).collect();
    assert!(left.len() > 2 && left.is_sorted() && left[2] > 1_200_000, "{log}");
}

#[test]
fn our_engine_labels_a_programs_rows() {
    let desk = desk_with("n=$((n + 1)); echo $n,0", "BEGIN) n=1; echo 1,0;;");
    let rows = desk.run("selfplay --games 1 --seed 1 --start empty --varied-plies 0 --black 'sh brain.sh' --columns to_move,move,best_move,win_prob").done();
    let own: Vec<Vec<&str>> =
        rows.lines().filter(|row| row.starts_with("black")).map(|row| row.split(',').collect()).collect();
    assert_eq!([own[0][1], own[1][1]], ["b15", "c15"], "{rows}");
    assert!(own.iter().all(|row| row[1] != row[2] && row[3].parse::<f64>().is_ok()), "{rows}");
}
