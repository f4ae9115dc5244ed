//! The library's documented interface, which must answer as the commands do. Only its root is imported.

use std::io::Write;
use std::time::Duration;

use gomoku::{
    Action, Budget, Color, ErrorCode, Game, Games, Grader, Level, OpeningRule, ReadOptions, Recipe, Row, Rule, Search,
    Searcher, Size, Start, Stop,
};
use serde_json::{Value, json};

use crate::desk::{Desk, in_project};

const QUIET: &str = "h8 i9 j8 g9";
const LOST_BY_WHITE: &str = "h8 i9 i8 j9 j8 a1 k8 g8 l8";

fn game(moves: &str) -> Game {
    moves.parse().unwrap()
}

/// Through text, as a report's numbers go.
fn as_reported(value: &impl serde::Serialize) -> Value {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[test]
fn a_search_and_a_reply_give_what_ai_move_does() {
    let (desk, searcher) = (Desk::new(), Searcher::new(Budget::new().nodes(3000)).top(3));
    let (mut depths, report) = (Vec::new(), desk.report(QUIET, "ai-move --nodes 3000 --top 3"));
    let found = searcher.search(&game(QUIET), |so_far| depths.push(so_far.depth)).unwrap();
    assert_eq!(as_reported(&found.candidates), report["search"]["candidates"]);
    assert!(found.depth > 1 && depths == (1..=found.depth).collect::<Vec<u32>>(), "{depths:?}");
    for seed in 0..4 {
        let reply = searcher.reply(&game(QUIET), Level::Easy, seed).unwrap();
        let report = desk.report(QUIET, &format!("ai-move --nodes 3000 --top 3 --level easy --seed {seed}"));
        assert_eq!(json!([reply.actions[0].to_string()]), report["said"]);
    }
    assert_eq!(searcher.search(&game(LOST_BY_WHITE), |_| {}).unwrap_err().code(), ErrorCode::GameOver);
}

#[test]
fn a_stop_ends_an_endless_search_with_the_depth_that_was_heard() {
    for threads in [1, 2] {
        let stop = Stop::new();
        let searcher = Searcher::new(Budget::new().nodes(u64::MAX).time(Duration::MAX).threads(threads).stop(&stop));
        let stop_at_four = |so_far: &Search| {
            if so_far.depth == 4 {
                stop.raise();
            }
        };
        let found = searcher.search(&game(QUIET), stop_at_four).unwrap();
        assert!(stop.is_raised() && found.depth >= 4);
        // The signal stays raised, and the answer is still a legal move.
        game(QUIET).play(searcher.search(&game(QUIET), |_| {}).unwrap().chosen.turn).unwrap();
    }
}

#[test]
fn a_panic_in_the_callback_ends_an_endless_search() {
    let search = || Searcher::new(Budget::new().nodes(u64::MAX)).search(&game(QUIET), |_| panic!("the caller's"));
    assert!(std::thread::scope(|scope| scope.spawn(search).join()).is_err());
}

#[test]
fn the_smallest_budgets_give_legal_replies_under_every_opening_rule() {
    use OpeningRule::*;
    let stopped = Stop::new();
    stopped.raise();
    let budgets = [Budget::new().nodes(0).threads(0), Budget::new().time(Duration::ZERO), Budget::new().stop(&stopped)];
    for rule in [Pro, LongPro, Swap, Swap1, Swap2, Rif, Yamaguchi, Soosyrv8, Taraguchi10, Tarannikov] {
        for budget in &budgets {
            let searcher = Searcher::new(budget.clone().nodes(20)).top(0);
            let mut game = Game::with_opening(Size::new(9).unwrap(), Rule::Renju, rule).unwrap();
            while game.moves().len() < 6 {
                let actions = searcher.reply(&game, Level::Full, 1).unwrap().actions;
                assert!(!actions.is_empty(), "{rule}: {}", game.to_json());
                for action in actions {
                    assert_eq!(action.to_string().parse::<Action>(), Ok(action));
                    game.act(action).unwrap();
                }
            }
        }
    }
    assert!(["", "h8 i9"].iter().all(|text| text.parse::<Action>().is_err()));
}

#[test]
fn a_review_is_that_of_check_unless_it_is_stopped() {
    let (stop, mut heard) = (Stop::new(), Vec::new());
    let grader = Grader::new(Budget::new().nodes(300).stop(&stop)).thresholds(1.0, 2.0, 3.0).unwrap();
    let review = grader.grade(&game(LOST_BY_WHITE), |done, moves| heard.push((done, moves))).unwrap();
    let report = Desk::new().report(LOST_BY_WHITE, "check --nodes 300 --inaccuracy 1 --mistake 2 --blunder 3");
    for (key, value) in as_reported(&review).as_object().unwrap() {
        assert_eq!(value, &report[key], "{key}");
    }
    assert!(review.players[Color::White].blunders > 0);
    assert!(heard.is_sorted() && heard.last() == Some(&(9, 9)), "{heard:?}");

    let stopped = grader.grade(&game(LOST_BY_WHITE), |_, _| stop.raise());
    assert_eq!(stopped.unwrap_err().code(), ErrorCode::Stopped);
    for [inaccuracy, mistake, blunder] in [[3.0, 2.0, 4.0], [-1.0, 2.0, 3.0], [1.0, 2.0, 101.0], [1.0, f64::NAN, 3.0]] {
        assert_eq!(grader.clone().thresholds(inaccuracy, mistake, blunder).unwrap_err().code(), ErrorCode::Usage);
    }
}

#[test]
fn rows_are_those_of_selfplay_and_replay() {
    const COLUMNS: &str = "--columns game_id,ply,move,result,split";
    let lines = |rows: Vec<Row>| -> Vec<String> {
        let line = |Row { game_id, ply, played, result, split, .. }: Row| {
            format!("{game_id},{ply},{played},{},{}", result.unwrap(), split.name())
        };
        rows.into_iter().map(line).collect()
    };
    let (desk, mut recipe) = (Desk::new(), Recipe::new(Size::new(9).unwrap(), Rule::Renju, 5));
    (recipe.nodes, recipe.start) = (100, Start::Empty);
    let csv =
        desk.run(&format!("selfplay --games 2 --seed 5 --size 9 --rule renju --nodes 100 --start empty {COLUMNS}"));
    assert_eq!(lines(recipe.rows(1..=2).unwrap().collect()), csv.done().lines().skip(1).collect::<Vec<&str>>());
    let csv = desk.pipe(LOST_BY_WHITE, &format!("replay --format csv {COLUMNS}"));
    assert_eq!(lines(game(LOST_BY_WHITE).rows(1)), csv.done().lines().skip(1).collect::<Vec<&str>>());

    assert_eq!(recipe.rows(1..).unwrap().nth(2).unwrap().ply, 2);
    recipe.random_rate = 2.0;
    assert_eq!(recipe.rows(1..).err().unwrap().code(), ErrorCode::Usage);
}

#[test]
fn every_fixture_reads_with_the_verdicts_of_check() {
    let (desk, mut count) = (Desk::new(), 0);
    for entry in in_project("fixtures/records").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let reports = crate::desk::Ran::of(desk.command("check --no-grade --json").arg(&path), b"").reports();
        let plies = |report: &Value| report["plies"].as_u64().filter(|_| report["verdict"] == "ok");
        let games = ReadOptions::new().open(&path).unwrap();
        let read: Vec<Option<u64>> = games.map(|game| Some(game.ok()?.moves().len() as u64)).collect();
        assert_eq!(read, reports.iter().map(plies).collect::<Vec<Option<u64>>>(), "{path:?}");
        count += read.iter().flatten().count();
    }
    assert!(count > 0);
}

#[test]
fn reading_takes_options_and_names_the_file_at_fault() {
    let first = |options: ReadOptions, bytes: &[u8]| options.read(bytes).unwrap().next().unwrap();
    let unclaimed_foul = b"h8 a1 i8 a3 j9 a5 j10 a7 j8 a9";
    assert_eq!(first(ReadOptions::new().rule(Rule::Renju), unclaimed_foul).unwrap_err().ply(), Some(10));
    assert_eq!(first(ReadOptions::new().rule(Rule::Renju).lenient(), unclaimed_foul).unwrap().moves().len(), 10);
    let standard = Game::new(Size::default(), Rule::Standard).to_sgf();
    assert_eq!(first(ReadOptions::new().rule(Rule::Caro), standard.as_bytes()).unwrap().rule(), Rule::Standard);
    assert_eq!(first(ReadOptions::new().override_rule(Rule::Caro), standard.as_bytes()).unwrap().rule(), Rule::Caro);
    assert_eq!(first(ReadOptions::new().size(Size::new(20).unwrap()), b"t20").unwrap().size().side(), 20);
    let cyrillic = first(ReadOptions::new().encoding("koi8-r").unwrap(), b"(;GM[4]PB[\xf1\xce]EV[Cup];B[hh])").unwrap();
    assert_eq!((cyrillic.player(Color::Black), cyrillic.info("event")), (Some("Ян"), Some("Cup")));
    assert_eq!(ReadOptions::new().encoding("runes").unwrap_err().code(), ErrorCode::Usage);

    let (desk, mut zipped) = (Desk::new(), flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    zipped.write_all(b"(;GM[4];B[hh];W[hh])(;GM[4];B[hh])").unwrap();
    desk.put("two.sgf.gz", zipped.finish().unwrap());
    let (path, missing) = (desk.path("two.sgf.gz"), desk.path("none.sgf"));
    let mut games: Games<'static> = ReadOptions::new().open(&path).unwrap();
    assert_eq!(games.next().unwrap().unwrap_err().file(), Some(path.as_path()));
    assert_eq!(std::thread::spawn(move || games.flatten().count()).join().unwrap(), 1);
    assert_eq!(ReadOptions::new().open(&missing).unwrap_err().file(), Some(missing.as_path()));
}
