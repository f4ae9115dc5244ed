//! `pbrain-gomoku` as Yixin-Board and `pygomo-lib` drive it.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::desk::PBRAIN;

/// What the fork sends as it starts, with its preset clock of 2,000 s a turn.
const FORK: &str = "info show_detail 3;yxshowinfo;START 15;INFO timeout_match 100000000;INFO time_left 100000000;\
    INFO timeout_turn 2000000;INFO max_depth 225;INFO caution_factor 1;INFO hash_size 4096;INFO max_node 3000";
const THREES: &str = "7,5,1;0,0,2;7,6,1;0,14,2;5,7,1;14,0,2;6,7,1;14,14,2";

/// A running engine. Lines are sent separated by `;`.
struct Talk {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Talk {
    fn after(greeting: &str) -> Talk {
        let mut child = Command::new(PBRAIN).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut talk = Talk { child, lines };
        talk.ask(greeting);
        talk
    }

    fn send(&mut self, script: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{}", script.replace(';', "\n")).unwrap();
    }

    /// The lines up to the first that starts with `start`, which is left out.
    fn until(&mut self, start: &str) -> Vec<String> {
        self.lines.by_ref().map(Result::unwrap).take_while(|line| !line.starts_with(start)).collect()
    }

    /// All that `script` is answered.
    fn ask(&mut self, script: &str) -> Vec<String> {
        self.send(&format!("{script};ABOUT"));
        self.until("name=")
    }

    fn last(&mut self, script: &str) -> String {
        self.ask(script).pop().unwrap()
    }
}

impl Drop for Talk {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn values<'a>(lines: &'a [String], start: &str) -> Vec<&'a str> {
    lines.iter().filter_map(|line| line.strip_prefix(start)).collect()
}

fn is_move(line: &str) -> bool {
    line.split_once(',').is_some_and(|(x, y)| x.parse::<u8>().is_ok() && y.parse::<u8>().is_ok())
}

#[test]
fn rule_2_is_renju_only_to_the_board() {
    let script = format!("start 15 15;INFO rule 2;yxboard;{THREES};done;yxshowforbid");
    assert_eq!(Talk::after("yxshowinfo").ask(&script), ["OK", "FORBID 0707."]);
    assert_eq!(Talk::after("").ask(&script), ["OK", "FORBID ."]);
    assert!(Talk::after(FORK).last("start 15 20").starts_with("ERROR"));
}

#[test]
fn blacks_forbidden_points_are_shown_after_our_move_as_white() {
    let mut talk = Talk::after(&format!("{FORK};INFO rule 2"));
    // White must block the four on the top row.
    talk.ask(
        "board;7,5,2;0,0,1;7,6,2;14,3,1;5,7,2;14,0,1;6,7,2;14,14,1;0,1,2;14,8,1;0,2,2;12,0,1;0,3,2;12,14,1;0,4,2;done",
    );
    assert_eq!(talk.ask("yxshowforbid"), ["FORBID 0707."]);
}

#[test]
fn rule_8_blocks_a_closed_six() {
    let six = "BOARD;1,7,2;0,7,1;2,7,2;7,7,1;3,7,2;0,0,1;5,7,2;2,0,1;6,7,2;DONE";
    assert_eq!(Talk::after("START 15;INFO rule 8;INFO max_node 500").last(six), "4,7");
}

#[test]
fn an_endless_search_reports_as_it_goes_and_each_stop_ends_one() {
    let mut talk = Talk::after(&format!("{FORK};INFO max_node -1;INFO thread_num 2"));
    talk.send("yxboard;7,7,2;done;yxnbest 3");
    assert_eq!(values(&talk.until("MESSAGE REALTIME BEST"), "INFO PV "), ["0", "DONE", "1", "DONE", "2", "DONE"]);
    let said = talk.ask("yxstop;board;7,7,2;done;yxstop");
    assert_eq!(said.iter().filter(|line| is_move(line)).count(), 2);
    // The stops are spent, so the next search runs to its limit.
    let said = talk.ask("INFO thread_num 1;INFO max_node 3000;board;7,7,2;done");
    assert!(values(&said, "MESSAGE depth").pop().unwrap().contains(" n 3000 "), "{said:?}");
}

/// The original takes any line that it does not know for a move.
#[test]
fn the_original_hears_only_messages_and_the_move_in_its_own_labels() {
    let mut talk = Talk::after(&FORK.replace("show_detail 3", "show_detail 1"));
    let mut said = talk.ask("board;2,0,1;9,9,2;2,1,1;9,11,2;2,2,1;11,9,2;2,3,1;11,11,2;done");
    assert_eq!(said.pop().unwrap(), "2,4");
    assert!(said.iter().all(|line| line.starts_with("MESSAGE")), "{said:?}");
    assert_eq!(values(&said, "MESSAGE REALTIME PV ").pop(), Some("e13"));
}

#[test]
fn the_last_message_gives_pygomo_the_best_move() {
    let mut talk =
        Talk::after("START 15;INFO max_node 500;YXBOARD;2,0,1;9,9,2;2,1,1;9,11,2;2,2,1;11,9,2;2,3,1;11,11,2;DONE");
    let said = talk.ask("YXNBEST 2");
    assert!(said[0].starts_with("MESSAGE depth") && said[0].contains(" score 29999 nodes "), "{said:?}");
    let words: Vec<&str> = said[said.len() - 2].split(' ').collect();
    let keys: Vec<&str> = words[1..].iter().step_by(2).copied().collect();
    assert_eq!(keys, ["depth", "multipv", "ev", "n", "n/ms", "tm", "pv"]);
    assert_eq!((words[2].split('-').count(), words[4], words[6], words[14]), (2, "1", "+M1", "c5"));
}

#[test]
fn blocked_points_outlast_start_until_they_are_freed() {
    let (mut talk, four) =
        (Talk::after(FORK), "start 15;board;2,0,1;9,9,2;2,1,1;9,11,2;2,2,1;11,9,2;2,3,1;11,11,2;done");
    assert!(talk.ask("yxblock;2,4;done;yxblock;7,7;done").is_empty());
    assert!(is_move(&talk.last(four)) && talk.last(four) != "2,4");
    assert_eq!(talk.last(&format!("yxblockundo;2,4;done;{four}")), "2,4");
    assert_ne!(talk.last("start 15;begin"), "7,7");
    assert_eq!(talk.last("yxblockreset;start 15;begin"), "7,7");
}

#[test]
fn the_search_for_defences_marks_every_other_point_as_lost() {
    let said = Talk::after(FORK)
        .ask("INFO max_node 20000;yxboard;2,0,2;9,9,1;2,1,2;9,12,1;2,2,2;12,9,1;2,3,2;done;yxsearchdefend");
    let last = said.rsplit(|line| line == "MESSAGE REALTIME REFRESH").next().unwrap();
    assert_eq!(
        (values(&said, "MESSAGE REALTIME LOSE").len(), values(last, "MESSAGE REALTIME POS ")),
        (217, vec!["2,4"])
    );
}

#[test]
fn balancing_reaches_the_score_that_is_asked() {
    let mut talk = Talk::after(&format!("{FORK};INFO max_node 12000"));
    for (command, target, stones) in [("yxbalanceone", 0, 1), ("yxbalanceone", -200, 1), ("yxbalancetwo", 100, 2)] {
        let said = talk.ask(&format!("yxboard;7,7,1;6,7,2;done;{command} {target}"));
        let score: i32 = values(&said, "MESSAGE REALTIME VAL ").pop().unwrap().parse().unwrap();
        assert!(score.abs_diff(target) < 60, "{command} {target}: {score}");
        assert_eq!(said.last().unwrap().split(' ').filter(|word| is_move(word)).count(), stones);
    }
}

#[test]
fn the_hash_size_is_in_kilobytes_and_within_the_memory() {
    let mut talk = Talk::after(FORK);
    assert_eq!(talk.last("yxshowhashusage"), "MESSAGE the hash table has 4096 KB");
    assert_eq!(talk.last("INFO max_memory 18874368;yxshowhashusage"), "MESSAGE the hash table has 1024 KB");
}

#[test]
fn what_we_lack_is_passed_over_and_leaves_the_position() {
    let mut talk = Talk::after(&format!("{FORK};INFO rule 2;yxboard;{THREES};done"));
    let unasked = "yxquerydatabaseallt;1,1;2,2;done;yxblockpath;1,1;done;yxblockpathreset;\
        yxedittextdatabase \"a;start 9;b\"1,1;done;yxedittextdatabase \"c\"done";
    assert_eq!(talk.ask(&format!("{unasked};yxshowforbid")), ["FORBID 0707."]);
    assert_eq!(talk.ask("yxsetdatabase;begin"), ["MESSAGE this engine has no database"]);
}

#[test]
fn swap2_goes_by_the_boards_steps() {
    let mut talk = Talk::after(FORK);
    let laid: Vec<String> = talk.ask("yxswap2step1").iter().map(|line| line[..19].to_owned()).collect();
    assert_eq!(laid, [1, 2, 3].map(|number| format!("MESSAGE SWAP2 MOVE{number}")));
    assert_eq!(talk.last("yxboard;7,7,2;0,0,1;8,8,2;done;yxswap2step2"), "MESSAGE SWAP2 SWAP1 YES");
    assert_eq!(talk.last("yxboard;0,0,2;7,7,1;0,14,2;7,8,1;14,0,2;done;yxswap2step3"), "MESSAGE SWAP2 SWAP2 NO");
}

#[test]
fn soosyrv_goes_by_the_boards_steps() {
    let mut talk = Talk::after(&format!("{FORK};INFO rule 2"));
    let laid = talk.ask("yxsoosorvstep1");
    assert_eq!((laid.len(), laid[0].as_str()), (3, "MESSAGE SOOSORV MOVE1 7 7"));
    // Kagetsu wins for Black.
    assert_eq!(talk.ask("yxsoosorvstep2;7,7;6,7;6,8;done"), ["MESSAGE SOOSORV SWAP1 YES"]);
    let fourth = talk.last("yxsoosorvstep3;7,7;6,7;6,8;done");
    assert_eq!(fourth.strip_prefix("MESSAGE SOOSORV MOVE4 ").unwrap().split(' ').count(), 3);
    assert_eq!(talk.ask("yxsoosorvstep4 1;7,7;6,7;6,8;0,0;done"), ["MESSAGE SOOSORV SWAP2 NO"]);
    let offers = talk.ask("yxsoosorvstep5 3;7,7;6,7;6,8;8,6;done");
    assert_eq!((offers.len(), offers[4].as_str()), (5, "MESSAGE SOOSORV MOVE5 DONE"));
    assert_eq!(talk.ask("yxsoosorvstep6;7,7;6,7;6,8;8,6;7,8;0,1;done"), ["MESSAGE SOOSORV MOVE5C 0 1"]);
}

#[test]
fn a_bare_carriage_return_ends_a_line() {
    let mut talk = Talk::after("");
    write!(talk.child.stdin.as_mut().unwrap(), "START 15\rABOUT\r").unwrap();
    assert_eq!(talk.until("name="), ["OK"]);
}
