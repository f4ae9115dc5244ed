//! The options of `selfplay` that decide how games start and end, and what their rows hold.

use std::collections::{HashMap, HashSet};

use gomoku::Recipe;
use gomoku::{Rule, Size};
use serde_json::json;

use super::rows;
use crate::desk::Desk;

type Row = HashMap<String, String>;

fn played(options: &str) -> Vec<Row> {
    rows(&Desk::new().run(&format!("selfplay --seed 3 --nodes 100 {options}")).done())
}

fn games(rows: &[Row]) -> Vec<&[Row]> {
    rows.chunk_by(|one, next| one["game_id"] == next["game_id"]).collect()
}

fn policy(row: &Row) -> Vec<(usize, f64)> {
    let pairs = row["policy"].split_whitespace().map(|pair| pair.split_once(':').unwrap());
    pairs.map(|(index, share)| (index.parse().unwrap(), share.parse().unwrap())).collect()
}

#[test]
fn games_from_the_empty_board_differ_and_fall_in_different_splits() {
    let (desk, run) =
        (Desk::new(), "selfplay --seed 4 --nodes 100 --games 12 --start empty --max-moves 9 --split 50/50/0");
    let all = rows(&desk.run(run).done());
    assert!(games(&all).iter().all(|game| game[0]["ply"] == "0" && game[0]["policy"] == "112:1"));
    let distinct = |column: &str| all.iter().map(|row| &row[column]).collect::<HashSet<&String>>().len();
    // The moves are drawn at random, so a few games may open alike.
    assert!(distinct("opening_id") >= 9);
    assert_eq!(distinct("split"), 2);
    desk.run(&format!("{run} -o games.sgf")).done();
    desk.run("replay games.sgf -o again.csv").done();
    let ids = |rows: &[Row]| -> Vec<String> { rows.iter().map(|row| row["opening_id"].clone()).collect() };
    assert_eq!(ids(&rows(&desk.text("again.csv"))), ids(&all));
}

#[test]
fn games_start_with_the_stones_that_are_asked() {
    for (options, stones) in
        [("--stones 2", 2), ("--stones 11", 11), ("--start centre --stones 4", 4), ("--opening pro", 3)]
    {
        for game in games(&played(&format!("--games 3 --max-moves 12 {options}"))) {
            let board = game[0]["board"].as_bytes();
            assert_eq!(board.iter().filter(|&&point| point != b'.').count(), stones, "{options}");
            assert!(board[112] == b'X' || options.starts_with("--stones"), "{options}");
        }
    }
    assert_eq!(Desk::new().run("selfplay --games 1 --size 5 --stones 6").status, 2);
}

#[test]
fn games_under_an_opening_rule_keep_its_decisions() {
    for options in ["--opening swap2", "--rule renju --opening soosyrv-8"] {
        let desk = Desk::new();
        desk.run(&format!("selfplay --seed 3 --nodes 100 --games 2 --max-moves 10 {options} -o g.jsonl")).done();
        assert!(desk.run("check g.jsonl --no-grade").done().contains("2 games: 2 ok"), "{options}");
        for game in desk.run("convert g.jsonl").reports() {
            assert!(game["opening"]["choices"][0].is_object() && game["moves"][9].is_string(), "{game}");
        }
    }
}

#[test]
fn a_forced_row_has_its_move_as_policy() {
    let forced: Vec<Row> = played("--games 2").into_iter().filter(|row| row["source"] == "forced").collect();
    assert!(forced.len() > 2 && forced.iter().all(|row| row["policy"] == format!("{}:1", row["move_index"])));
}

#[test]
fn a_full_policy_covers_just_the_legal_points_and_changes_no_move() {
    let options = "--games 12 --rule renju --size 9 --black count --white count --max-moves 45";
    let (narrow, full) = (played(options), played(&format!("{options} --policy all")));
    assert!(narrow.iter().map(|row| &row["move"]).eq(full.iter().map(|row| &row["move"])));
    assert!(full.iter().any(|row| !row["forbidden"].is_empty()), "no position has a forbidden point");
    for row in full.iter().filter(|row| row["source"] != "forced") {
        let forbidden: Vec<usize> = row["forbidden"].split_whitespace().map(|index| index.parse().unwrap()).collect();
        let legal = row["board"].match_indices('.').map(|(index, _)| index).filter(|index| !forbidden.contains(index));
        let policy = policy(row);
        assert_eq!(policy.iter().map(|&(index, _)| index).collect::<HashSet<usize>>(), legal.collect());
        assert!((policy.iter().map(|&(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9);
        assert!(policy.iter().all(|&(_, share)| 0.0 < share && share <= policy[0].1));
    }
}

#[test]
fn the_forbidden_points_turn_with_the_board() {
    let desk = Desk::new();
    desk.pipe("b4a15c4c15d2e15d3g15o1", "replay --rule renju --from 8 --augment -o rows.csv").done();
    let found: HashSet<String> = rows(&desk.text("rows.csv")).iter().map(|row| row["forbidden"].clone()).collect();
    // d4 and its three images.
    assert_eq!(found, ["48", "56", "168", "176"].map(str::to_owned).into());
}

#[test]
fn adjudication_cuts_games_short_and_keeps_their_winners() {
    let (whole, cut) = (played("--games 4"), played("--games 4 --adjudicate"));
    let mut shortened = 0;
    for (whole, cut) in games(&whole).into_iter().zip(games(&cut)) {
        assert!(whole.iter().zip(cut).all(|(one, other)| one["move"] == other["move"]));
        if cut.len() < whole.len() && cut[0]["result"] != "0" {
            assert_eq!((cut[0]["end_reason"].as_str(), &cut[0]["result"]), ("adjudicated", &whole[0]["result"]));
            shortened += 1;
        }
    }
    assert!(shortened > 0);
}

#[test]
fn a_side_that_has_seen_a_win_keeps_it_however_few_its_nodes() {
    let line = "selfplay --seed 3 --nodes 30 --games 80 --top 1 --temperature 0 --random-rate 0";
    let all = rows(&Desk::new().run(line).done());
    let sees_win = |row: &Row| row["score"].parse().is_ok_and(|score: i32| score > 29_000);
    let mut seen = 0;
    for turns in games(&all).into_iter().flat_map(|game| game.windows(3)).filter(|turns| sees_win(&turns[0])) {
        assert!(sees_win(&turns[2]) || turns[2]["source"] == "forced", "{:?}", turns[2]);
        seen += 1;
    }
    assert!(seen > 50, "{seen}");
}

#[test]
fn the_prover_corrects_rows_whose_win_the_search_misses() {
    let options = "--games 6 --temperature 0";
    let (plain, proved) = (played(options), played(&format!("{options} --prover-nodes 5000")));
    let mut corrected = 0;
    for (plain, proved) in games(&plain).into_iter().zip(games(&proved)) {
        let Some((missed, found)) = plain.iter().zip(proved).find(|(one, other)| one["score"] != other["score"]) else {
            continue;
        };
        assert_eq!(missed["board"], found["board"]);
        assert_eq!([&found["win_prob"], &found["result"], &found["source"]], ["1", "1", "search"], "{found:?}");
        assert_eq!(policy(found), [(found["move_index"].parse().unwrap(), 1.0)]);
        corrected += 1;
    }
    assert!(corrected >= 3);
}

#[test]
fn a_run_of_draws_is_cut_short_and_says_so() {
    let (desk, run) = (Desk::new(), "selfplay --seed 3 --nodes 30 --games 20 --size 6");
    let ran = desk.run(&format!("{run} --draw-after 4 -o cut.csv --json"));
    let (cut, whole) = (&ran.reports()[0], desk.report("", &format!("{run} --draw-after 0 -o whole.csv")));
    assert!(cut["warnings"] == json!(["mostly-drawn"]) && ran.err.contains("of the games are drawn"), "{ran:?}");
    assert!(cut["end_reasons"]["adjudicated"].is_u64() && whole["end_reasons"]["adjudicated"].is_null());
    assert!(cut["rows"].as_u64() < whole["rows"].as_u64());
    let uneven =
        desk.report("", "selfplay --seed 3 --nodes 30 --games 20 --black pattern --white random -o uneven.csv");
    assert_eq!(uneven["warnings"], json!(["one-sided"]));
}

#[test]
fn the_librarys_rows_are_the_commands() {
    let mut recipe = Recipe::new(Size::default(), Rule::Freestyle, 3);
    recipe.nodes = 100;
    let typed = recipe.rows(2..=3).unwrap().map(|row| {
        let stones = row.board.iter().flatten().count();
        [recipe.run_id(), row.played.to_string(), format!("p{}", row.position_id), stones.to_string()]
    });
    let printed = played("--games 3").into_iter().filter(|row| row["game_id"] != "1");
    let printed = printed.map(|row| ["run_id", "move", "position_id", "ply"].map(|column| row[column].clone()));
    assert_eq!(typed.collect::<Vec<[String; 4]>>(), printed.collect::<Vec<[String; 4]>>());
    recipe.random_rate = f64::NAN;
    assert!(recipe.rows(1..).is_err());
}
