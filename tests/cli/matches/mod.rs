//! `match`.

#[cfg(unix)]
mod programs;
mod resuming;

use serde_json::{Value, json};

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
fn two_games_repeated_prove_nothing() {
    let desk = Desk::new();
    desk.put("one.txt", "h8i9\n");
    let ran = desk.run("match full,nodes=300 full,nodes=10 --openings one.txt --sprt 0,20 --json");
    let report = &ran.reports()[0];
    assert_eq!(json!([report["games"], report["distinct_games"], report["sprt"]["accepted"]]), json!([102, 2, null]));
    assert!(report["elo_low"].as_f64().is_none_or(|low| low < 0.0) && ran.err.contains("too few"), "{ran:?}");
}

#[test]
fn a_program_plays_swap2_through_the_protocol() {
    let program = shlex::try_quote(PBRAIN).unwrap();
    let line = format!("match {program},nodes=3000,time=10m random --games 2 --opening swap2 --seed 1");
    let report = Desk::new().report("", &line);
    assert_eq!((&report["wins"], &report["forfeits"]), (&json!(2), &json!(0)), "{report}");
}

#[test]
fn the_referee_opens_for_a_program_under_rules_that_the_protocol_lacks() {
    let program = shlex::try_quote(PBRAIN).unwrap();
    for rule in ["swap", "swap1", "pro", "soosyrv-8"] {
        let desk = Desk::new();
        let line = format!("match {program} random --nodes 300 --games 2 --opening {rule} --seed 1 -o g.jsonl");
        let report = desk.report("", &line);
        assert_eq!((&report["wins"], &report["forfeits"]), (&json!(2), &json!(0)), "{rule}: {report}");
        assert!(desk.run("check g.jsonl --no-grade").done().contains("2 games: 2 ok"), "{rule}");
    }
}

#[test]
fn saved_games_carry_each_moves_time_and_score() {
    let (desk, program) = (Desk::new(), shlex::try_quote(PBRAIN).unwrap());
    desk.run(&format!("match {program} easy --nodes 1000 --games 2 --seed 1 -o g.sgf")).done();
    for game in desk.run("convert g.sgf --format json").reports() {
        let laid: usize = game["info"]["opening_plies"].as_str().unwrap().parse().unwrap();
        let notes = (laid + 1..=game["moves"].as_array().unwrap().len()).map(|ply| &game["notes"][ply.to_string()]);
        let notes: Vec<&Value> = notes.collect();
        assert!(notes.iter().all(|note| note["time_ms"].is_u64() && note["score"].is_i64()), "{game}");
        assert_eq!(notes.last().unwrap()["score"], 29_999);
    }
}

#[test]
fn three_players_play_a_round_robin() {
    let (desk, run) = (Desk::new(), "match random pattern count --games 10 --seed 1");
    let report = desk.report("", &format!("{run} -o g.jsonl"));
    let ratings = report["ratings"].as_array().unwrap();
    let order: Vec<&str> = ratings.iter().map(|rating| rating["player"].as_str().unwrap()).collect();
    assert_eq!((order, &report["games"]), (vec!["pattern", "count", "random"], &json!(30)));
    assert!(ratings.iter().map(|rating| rating["elo"].as_f64().unwrap()).sum::<f64>().abs() < 0.2);
    let games = desk.run("convert g.jsonl").reports();
    for rating in ratings {
        let has_won = |game: &&Value| game["players"][game["result"]["winner"].as_str().unwrap()] == rating["player"];
        assert_eq!((&rating["wins"], &rating["games"]), (&json!(games.iter().filter(has_won).count()), &json!(20)));
    }
    // A pairing is the match that its two players would play alone.
    let (alone, pairing) = (desk.report("", "match pattern count --games 10 --seed 1"), &report["pairings"][2]);
    assert!(["players", "wins", "pairs"].iter().all(|key| alone[key] == pairing[key]), "{pairing}");
    let table = desk.run(run).done();
    assert!(table.lines().last().unwrap().ends_with("0-0-10  0-0-10       x"), "{table}");
    assert_eq!(desk.refusal(&format!("{run} --sprt 0,10")).0, 2);
    let names = desk.report("", "match random random 'count,name=random 2' --games 1 --seed 1");
    assert_eq!(names["players"], json!(["random 1", "random 2 2", "random 2 3"]));
}

#[test]
fn a_level_keeps_to_its_clock() {
    // Without the clock, each move would take three seconds.
    let report = Desk::new().report("", "match max random --games 2 --seed 1 --clock 400ms --tolerance 10s");
    assert_eq!((&report["games"], &report["forfeits"]), (&json!(2), &json!(0)), "{report}");
}

#[test]
fn a_bad_output_fails_before_any_game() {
    let desk = Desk::new();
    for flags in ["-o g.parquet", "-o g.lib", "-o g.sgf --log ./g.sgf", "-o - --resume", "--log talk.gz"] {
        assert_eq!(desk.refusal(&format!("match random random {flags}")).0, 2, "{flags}");
    }
    assert_eq!(desk.refusal("match random random -o g.sgf --log nowhere/talk.log").0, 3);
    assert_eq!(desk.files(), 0);
    desk.put("game.txt", "h8 i9");
    assert_eq!(desk.refusal("match random random --log game.txt"), (3, "exists".to_owned()));
    assert_eq!(desk.text("game.txt"), "h8 i9");
}

#[test]
fn the_ladder_finds_a_level_where_it_stands() {
    let report = Desk::new().report("", "match 5 --ladder --games 60 --seed 1");
    assert!(
        (4..=6).contains(&report["level"].as_u64().unwrap()) && report["margin"].as_f64() < Some(150.0),
        "{report}"
    );
}

#[test]
fn a_level_repeats_by_seed_and_varies_from_game_to_game() {
    let desk = Desk::new();
    let games = [1, 2].map(|cores| {
        desk.run(&format!("match 8 7 --games 8 --start empty --seed 1 --concurrency {cores} --json")).done()
    });
    assert!(games[0] == games[1] && games[0].contains(r#""distinct_games":8"#), "{games:?}");
}
