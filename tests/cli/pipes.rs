//! One process serving a script, which writes a game and waits for the answer.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::desk::Desk;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Server {
    child: Child,
    input: ChildStdin,
    lines: Receiver<String>,
}

impl Server {
    fn start(desk: &Desk, line: &str) -> Server {
        let mut child =
            desk.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let (sender, lines) = channel();
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Server { child, input, lines }
    }

    #[track_caller]
    fn ask(&mut self, text: &str) -> Value {
        self.input.write_all(text.as_bytes()).unwrap();
        let answer = self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no answer to {text:?}"));
        serde_json::from_str(&answer).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn each_command_answers_at_once_and_says_which_game_it_means() {
    let quick = ["show", "move i9", "undo", "convert", "replay --from 1", "check --no-grade"];
    let searching = ["ai-move", "ai-move --dry-run", "solve", "check --threads 2", "analyze --threads 2"];
    for command in quick.map(String::from).into_iter().chain(searching.map(|command| format!("{command} --nodes 100")))
    {
        let desk = Desk::new();
        let mut server = Server::start(&desk, &format!("{command} --json"));
        let first = server.ask("{\"moves\":[\"h8\"],\"x-id\":{\"n\":[1]},\"mine\":2}\n");
        assert_eq!(
            [&first["game"], &first["x-id"], &first["mine"]],
            [&json!(1), &json!({"n": [1]}), &Value::Null],
            "{command}"
        );
        let refused = server.ask("{\"moves\":[\"h8\",\"h8\"],\"x-id\":\"b\"}\n");
        assert_eq!([&refused["game"], &refused["x-id"]], [&json!(2), &json!("b")], "{command}");
        assert_eq!(server.ask("nonsense\n")["game"], 3, "{command}");
        assert_eq!(server.ask("{\"moves\":[\"a1\"]}\n{\"moves\":")["game"], 4, "{command}");
    }
}

#[test]
fn a_game_is_answered_as_soon_as_it_is_whole_in_any_layout() {
    let layouts = [
        ["{\"moves\":[\"h8\"]}", "{\"moves\":[\"h8\"]}"],
        ["{\n  \"moves\": [\n    \"h8\"\n  ]\n}\n", "{\r\n\"moves\": [\"h8\"]\r\n}\r\n"],
        ["[{\"moves\":[\"h8\"]}", ",\n{\"moves\":[\"h8\"]}"],
        ["\u{feff}{\"moves\":[\"h8\"],\"info\":{\"event\":\"名人\"}}\n", "{\"moves\":[\"h8\"]}\n"],
        ["(;GM[4]SZ[15];B[hh])\n", "(;GM[4]SZ[15]\n;B[hh])"],
    ];
    for games in layouts {
        let desk = Desk::new();
        let mut server = Server::start(&desk, "move i9 --format json");
        for game in games {
            assert_eq!(server.ask(game)["moves"], json!(["h8", "i9"]));
        }
    }
}

#[test]
fn legal_lists_what_move_would_take() {
    let desk = Desk::new();
    let legal = |game: &str| desk.report(game, "show --legal")["legal"].clone();
    assert_eq!(legal(&desk.run("new --opening pro").done()), json!(["h8"]));
    let swap = desk.pipe(desk.run("new --opening swap2").done(), "move h8 i9 j8").done();
    assert_eq!(legal(&swap), json!(["black", "white", "extend"]));
    assert!(desk.pipe(&swap, "show --legal").done().contains("Legal: black white extend"));
    let renju = legal(r#"{"rule":"renju","moves":["g8","a1","f8","a3","h7","a5","h6","a7"]}"#);
    assert_eq!((renju.as_array().unwrap().len(), renju.as_array().unwrap().contains(&json!("h8"))), (216, false));
    assert_eq!(legal("a1a2b1b2c1c2d1d2e1"), json!([]));
    assert_eq!(desk.report("h8 i9", "show").get("legal"), None);
}

#[test]
fn as_holds_for_every_stone() {
    let desk = Desk::new();
    let (new, swap) = (desk.run("new").done(), desk.run("new --opening swap").done());
    for (game, line) in [
        (&new, "move h8 i9"),
        (&new, "move h8 resign"),
        (&new, "move h8 --forfeit time"),
        (&swap, "ai-move --nodes 100"),
    ] {
        assert_eq!(desk.report(game, &format!("{line} --as black"))["error"]["code"], "out-of-turn", "{line}");
    }
    assert_eq!(desk.report(&new, "move h8 --as black")["ply"], 1);
    assert_eq!(desk.report(desk.pipe(&swap, "move h8 i9 j8").done(), "move white a1 --as white")["ply"], 4);
}

#[test]
fn a_mistyped_point_is_not_taken_for_a_file() {
    let desk = Desk::new();
    for words in ["h8.", "8.8", "h.8", "h8/i9", "h8. i9", "hh.", "h8 i9.", "pass."] {
        assert_eq!(desk.refusal(&format!("move {words}")), (2, "bad-point".to_owned()), "{words}");
    }
    for (words, code) in [("missing.json h8", "io"), ("./h8 i9", "io"), ("games/a h8", "io"), ("missing.json", "usage")]
    {
        assert_eq!(desk.refusal(&format!("move {words}")).1, code, "{words}");
    }
}

#[test]
fn a_referee_records_a_forfeit_and_undo_takes_it_back() {
    for (name, reason) in [("g.json", "time"), ("g.sgf", "illegal-move")] {
        let desk = Desk::new();
        desk.pipe("h8", &format!("convert -o {name}")).done();
        desk.run(&format!("move {name} --forfeit {reason} --as white")).done();
        assert_eq!(desk.report("", &format!("show {name}"))["result"], json!({"winner": "black", "reason": reason}));
        assert_eq!(desk.refusal(&format!("move {name} --forfeit time")).1, "game-over");
        let undone = desk.report("", &format!("undo {name}"));
        assert_eq!([&undone["result"], &undone["ply"]], [&Value::Null, &json!(1)]);
    }
}

#[test]
fn a_failure_gives_its_facts_and_names_the_flag_that_helps() {
    let desk = Desk::new();
    let error =
        &desk.report(r#"{"rule":"renju","moves":["g8","a1","f8","a3","h7","a5","h6","a7"]}"#, "move h8")["error"];
    assert!(error["point"] == "h8" && error["message"].as_str().unwrap().contains("--allow-foul"), "{error}");
    assert_eq!(desk.report("\n\n{\"moves\":[1]}", "show")["error"]["line"], 3);
    assert_eq!(desk.report("h8 i9 h8", "show")["error"]["ply"], 3);
}

#[test]
fn the_answer_that_refuses_a_game_repeats_its_own_keys_and_no_others() {
    let desk = Desk::new();
    let games = "{\"moves\":[\"zz\"],\"x-id\":1}\n{\"moves\":\n{\"moves\":[\"a1\",\"a1\"],\"x-id\":3}\n";
    desk.put("g.json", games);
    for line in ["show --json", "move h8 --json", "move g.json h8 --json"] {
        let ids: Vec<Option<u64>> = desk.pipe(games, line).reports().iter().map(|it| it["x-id"].as_u64()).collect();
        assert_eq!(ids, [Some(1), None, Some(3)], "{line}");
    }
}
