//! `check` over many games: players, and puzzles from their errors.

use serde_json::{Value, json};

use crate::datasets::rows;
use crate::desk::Desk;

/// White, who is well ahead, ignores an open three at move 6, and loses.
const IGNORED_THREE: &str = "c15 h8 d15 h9 e15 a1 f15 b15 g15";
/// The same, upside down.
const MIRRORED: &str = "c1 h8 d1 h7 e1 o1 f1 b1 g1";
/// White makes a three of its own instead, after which Black does not take the win.
const MISSED_WIN: &str = "c15 h8 d15 h9 e15 h10 o1";

fn game(black: &str, white: &str, moves: &str, date: &str) -> Value {
    let moves: Vec<&str> = moves.split(' ').collect();
    json!({"moves": moves, "players": {"black": black, "white": white}, "info": {"date": date}})
}

fn club() -> String {
    let mut drawn = game("Bob", "Cy", "h8", "2024.3.1");
    drawn["result"] = json!({"winner": null, "reason": "agreement"});
    let games = [
        game("Ann", "Bob", IGNORED_THREE, "2024-01-05"),
        game("Cy", "Bob", MIRRORED, "2024-02-09"),
        drawn,
        game("Ann", "Cy", "h8", ""),
    ];
    games.map(|game| format!("{game}\n")).concat()
}

fn results(standing: &Value) -> [u64; 4] {
    ["games", "wins", "draws", "losses"].map(|key| standing[key].as_u64().unwrap())
}

#[test]
fn a_player_has_results_a_trend_tactics_and_repeated_errors() {
    let desk = Desk::new();
    let reports = desk.pipe(club(), "check --nodes 1000 --player bob --json").reports();
    let [bob] = &reports[..] else { panic!("{reports:?}") };
    assert_eq!([bob, &bob["black"], &bob["white"]].map(results), [[3, 0, 1, 2], [1, 0, 1, 0], [2, 0, 0, 2]]);
    assert_eq!((&bob["openings"][0]["color"], results(&bob["openings"][0])), (&json!("white"), [2, 0, 0, 2]));
    let periods: Value = bob["trend"].as_array().unwrap().iter().map(|period| period["period"].clone()).collect();
    assert_eq!(periods, json!(["2024-01-05", "2024-02-09", "2024-03-01"]));
    assert_eq!(bob["tactics"]["allowed-vcf"], 2);
    let repeat =
        bob["repeated"].as_array().unwrap().iter().find(|repeat| repeat["occurrences"][0]["ply"] == 6).unwrap();
    assert_eq!(json!([repeat["times"], repeat["occurrences"][1]["played"]]), json!([2, "o1"]));

    let games = desk.pipe(club(), "check --nodes 1000 --player Bob --per game --json").reports();
    let accuracies: Vec<f64> =
        games[..2].iter().map(|game| game["players"]["white"]["accuracy"].as_f64().unwrap()).collect();
    assert!(
        games.len() == 3 && (bob["accuracy"].as_f64().unwrap() - (accuracies[0] + accuracies[1]) / 2.0).abs() < 0.051
    );

    let row = &rows(&desk.pipe(club(), "check --nodes 1000 --player Bob --csv").done())[0];
    assert_eq!(
        [&row["player"], &row["white_losses"], &row["allowed_vcf"], &row["missed_five"]],
        ["Bob", "2", "2", "0"]
    );
    let moves = rows(&desk.pipe(club(), "check --nodes 100 --player Bob --per move").done());
    assert!(moves.len() == 9 && moves.iter().all(|row| row["name"] == "Bob"));
    let text = desk.pipe(club(), "check --nodes 1000 --player Bob").done();
    assert!(
        ["Cy - Bob", "As White", "2024-02-09", "allowed VCF 2", "2 times after c15 h8 d15 h9 e15"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn results_are_counted_without_grading() {
    let desk = Desk::new();
    let text = desk.pipe(club(), "check --no-grade").done();
    let ann: Vec<&str> = text.lines().find(|line| line.starts_with("Ann")).unwrap().split_whitespace().collect();
    assert_eq!(ann, ["Ann", "2", "1", "0", "0"]);
    let players = desk.pipe(club(), "check --no-grade --per player --json").reports();
    assert_eq!(players.iter().map(results).collect::<Vec<_>>(), [[3, 0, 1, 2], [3, 1, 1, 0], [2, 1, 0, 0]]);
}

#[test]
fn a_name_that_no_game_has_is_refused_with_some_that_they_have() {
    let ran = Desk::new().pipe(club(), "check --no-grade --player An");
    assert!(ran.status == 2 && ran.err.contains(r#"such as "Ann", "Bob""#), "{ran:?}");
}

#[test]
fn puzzles_have_all_the_right_moves_and_pass_as_a_suite() {
    let desk = Desk::new();
    desk.put("game.json", game("Ann", "Bob", MISSED_WIN, "").to_string());
    for file in ["puzzles.jsonl", "puzzles.sgf"] {
        desk.run(&format!("check game.json --nodes 2000 --puzzles {file}")).done();
        let puzzles = desk.run(&format!("convert {file} --format json")).reports();
        let answers = |ply: usize| {
            let puzzle = puzzles
                .iter()
                .find(|puzzle| puzzle["info"]["name"].as_str().unwrap().ends_with(&format!("move {ply}")));
            let mut points: Vec<&str> = puzzle.unwrap()["info"]["best"].as_str().unwrap().split(' ').collect();
            points.sort_unstable();
            points
        };
        assert_eq!(answers(6), ["b15", "f15"]);
        assert!(answers(7).contains(&"b15") && answers(7).contains(&"f15") && !answers(7).contains(&"o1"));
        desk.run(&format!("analyze {file} --test --nodes 5000")).done();
    }
    desk.run("check game.json --nodes 2000 --player Ann --puzzles ann.jsonl").done();
    assert!(desk.text("ann.jsonl").contains("move 7") && !desk.text("ann.jsonl").contains("move 6"));
}

#[test]
fn a_position_is_set_once_however_it_is_turned() {
    let desk = Desk::new();
    desk.pipe(club(), "check --nodes 1000 --puzzles all.jsonl").done();
    assert!(desk.text("all.jsonl").contains("game 1, move 6") && !desk.text("all.jsonl").contains("game 2"));
}

#[test]
fn what_a_puzzle_calls_right_or_wrong_is_so() {
    let desk = Desk::new();
    let games = desk.run("selfplay --games 6 --seed 3 --nodes 30 --rule renju --format json").done();
    desk.pipe(games, "check --nodes 500 --puzzles suite.jsonl").done();
    let puzzles = desk.run("convert suite.jsonl --format json").reports();
    for puzzle in &puzzles {
        let (info, is_win) = (&puzzle["info"], puzzle["info"]["task"] == "win");
        let is_right = |point: &str| {
            let game = json!({"rule": "renju", "setup": puzzle["setup"], "moves": [point]}).to_string();
            let flags = if is_win { "--last-move" } else { "" };
            (desk.report(game, &format!("solve --first --nodes 50k {flags}"))["status"] == "win") == is_win
        };
        let best: Vec<&str> = info["best"].as_str().unwrap().split(' ').collect();
        assert!(
            best.len() <= 3 && best.into_iter().all(is_right) && !info["avoid"].as_str().is_some_and(is_right),
            "{puzzle}"
        );
        assert!(("1"..="5").contains(&info["difficulty"].as_str().unwrap()), "{info}");
    }
    assert!(["win", "defend"].iter().all(|&task| puzzles.iter().any(|puzzle| puzzle["info"]["task"] == task)));
}

#[test]
fn puzzles_replace_no_games() {
    let desk = Desk::new();
    desk.put("club.jsonl", club());
    desk.put("other.jsonl", club());
    assert_eq!(desk.refusal("check club.jsonl --puzzles club.jsonl --force"), (2, "usage".to_owned()));
    assert_eq!(desk.refusal("check club.jsonl --puzzles other.jsonl"), (3, "exists".to_owned()));
    assert_eq!(desk.refusal("check club.jsonl --puzzles out.pdf"), (2, "usage".to_owned()));
    assert_eq!(desk.refusal("check club.jsonl --puzzles out.sgf --no-grade"), (2, "usage".to_owned()));
    assert_eq!(
        desk.refusal("check club.jsonl --player Bob -o club.jsonl --format json --force"),
        (2, "usage".to_owned())
    );
    assert_eq!([desk.text("club.jsonl"), desk.text("other.jsonl")], [club(), club()]);
}
