//! `ai-move`, `solve` and `bench`.

use gomoku::{Game, Level, Rule, Size, choose_move};
use serde_json::json;

use crate::desk::Desk;

#[test]
fn levels_that_see_shapes_take_a_five_and_block_a_four() {
    let desk = Desk::new();
    for level in ["pattern", "easy", "medium", "hard", "full"] {
        for position in ["h8g8i8a1j8a3k8", "h8g8i8a1j8a3k8a5"] {
            let line = format!("ai-move --dry-run --level {level} --nodes 2000 --seed 1");
            assert_eq!(desk.pipe(position, &line).done(), "l8\n", "{level}");
        }
    }
}

#[test]
fn every_level_finishes_a_legal_game_under_every_rule() {
    let rules = [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroOverline, Rule::CaroSix];
    let levels = [Level::Random, Level::Count, Level::Pattern, Level::Easy, Level::Medium];
    for (rule, level) in rules.into_iter().flat_map(|rule| levels.map(|level| (rule, level))) {
        let mut game = Game::new(Size::new(7).unwrap(), rule);
        while game.outcome().is_none() {
            let turn = choose_move(&game, level, game.moves().len() as u64).unwrap();
            assert_eq!(game.play(turn), Ok(()), "{rule} {level}: {}", game.to_json());
        }
    }
}

#[test]
fn a_search_keeps_to_its_nodes_and_ranks_its_candidates() {
    let search = Desk::new().report("h8i9h9", "ai-move --nodes 5000 --top 3")["search"].clone();
    let scores: Vec<i64> = (0..3).map(|rank| search["candidates"][rank]["score"].as_i64().unwrap()).collect();
    assert!(scores.is_sorted_by(|better, worse| better >= worse));
    assert_eq!((&search["nodes"], &search["move"]), (&json!(5000), &search["pv"][0]));
}

#[test]
fn a_small_search_finds_a_win_by_fours_that_make_only_twos() {
    let position = "l10k11l13i10k13l12j10i11h11i12i13j13i8k12m12k10l9l11m10";
    let search = Desk::new().report(position, "ai-move --nodes 5000")["search"].clone();
    assert!(search["win_in"].as_i64().is_some_and(|plies| plies > 0), "{search}");
}

#[test]
fn a_small_search_finds_a_win_by_fours_that_share_no_line() {
    let position = "h10h9l9g11g10f10e9e11f11i11i12j11k11f12g9g13h14h12f14i10k12d12e12d13d11h11f13";
    let search = Desk::new().report(position, "ai-move --nodes 5000")["search"].clone();
    assert!(search["win_in"].as_i64().is_some_and(|plies| plies > 0), "{search}");
}

#[test]
fn a_small_search_finds_a_win_by_fours_that_end_in_a_foul_trap() {
    let desk = Desk::new();
    let renju = desk.run("new --rule renju").done();
    for moves in ["m6j5k5m5i4l3k4k2j3l2n3m2j2", "e8g10i8e7d7h7f7e6g7f6c6g6d6h6i6d5g5f5h5e4i5i4d3f3i2"] {
        let game = desk.pipe(&renju, &format!("move {moves}")).done();
        let search = desk.report(game, "ai-move --nodes 2000")["search"].clone();
        assert!(search["win_in"].as_i64().is_some_and(|plies| plies > 0), "{search}");
    }
}

#[test]
fn two_threads_find_the_same_forced_win() {
    let search = Desk::new().report("h8a1i8a3j8a5", "ai-move --nodes 5000 --threads 2")["search"].clone();
    assert_eq!(search["win_in"], 3);
}

#[test]
fn two_threads_share_a_long_search_and_find_its_win() {
    let position = "h8a1i8a3h9a5i10o15";
    let search = Desk::new().report(position, "ai-move --nodes 60000 --threads 2")["search"].clone();
    assert!(search["win_in"].as_i64().is_some_and(|plies| plies >= 7), "{search}");
    let quiet = Desk::new().report("d4f2f3c4e1d6g4c5", "ai-move --nodes 60000 --threads 2")["search"].clone();
    let nodes = quiet["nodes"].as_u64().unwrap();
    assert!((60_000..61_100).contains(&nodes) && quiet["depth"].as_u64() >= Some(7), "{quiet}");
}

#[test]
fn the_computer_lays_a_swap2_opening_and_takes_the_winning_colour() {
    let desk = Desk::new();
    let empty = desk.run("new --opening swap2").done();
    assert_eq!(desk.report(&empty, "ai-move --nodes 20000 --seed 1")["ply"], 3);
    let lopsided = desk.pipe(&empty, "move h8 a1 i9").done();
    assert_eq!(desk.report(lopsided, "ai-move --nodes 20000")["said"], json!(["black"]));
}

#[test]
fn solve_plays_its_line_out_and_admits_what_it_does_not_know() {
    let (desk, position) = (Desk::new(), "h8a1i8a3h9a5i10o15");
    let solution = desk.report(position, "solve");
    assert_eq!((&solution["status"], &solution["kind"]), (&json!("win"), &json!("vct")));
    let line: String = solution["line"].as_array().unwrap().iter().map(|point| point.as_str().unwrap()).collect();
    assert_eq!(
        desk.report(format!("{position}{line}"), "show")["result"],
        json!({"winner": "black", "reason": "five"})
    );
    assert_eq!(desk.report(position, "solve --kind vcf")["status"], "none");
    assert_eq!(desk.report(position, "solve --kind vct --nodes 2")["status"], "unknown");
}

/// A change that is meant to leave the search alone leaves this count alone, on any CPU.
#[test]
fn the_bench_fingerprint_holds_for_vector_and_scalar_code() {
    for flags in ["", "--scalar"] {
        assert_eq!(Desk::new().report("", &format!("bench --depth 8 {flags}"))["nodes"], 73550);
    }
}
