//! `check`: that a game's grades tell one story, and what is said of an opening's decisions.

use serde_json::{Value, json};

use crate::desk::{Desk, fixture};

const ERRORS: [&str; 3] = ["inaccuracy", "mistake", "blunder"];
/// Three black stones in a row, against which White's stones are of no use.
const LOPSIDED: &str = "h8 a1 i8";

fn is_error(grade: &Value) -> bool {
    ERRORS.iter().any(|&label| grade["label"] == label)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn check(game: impl AsRef<[u8]>) -> Value {
    Desk::new().report(game, "check --nodes 3000")
}

/// The report on a game between Ann, who opens, and Bob.
fn opened(flags: &str, actions: &str) -> Value {
    let desk = Desk::new();
    let game = desk.run(&format!("new {flags} --black Ann --white Bob")).done();
    check(desk.pipe(game, &format!("move {actions}")).done())
}

fn decision<'a>(report: &'a Value, action: &str) -> &'a Value {
    list(&report["decisions"]).iter().rfind(|decision| decision["action"] == action).unwrap()
}

/// What is said of the turning point must be true of the loser's chances from there on.
fn assert_words_fit(report: &Value, ply: usize) {
    let (rest, story) = (&list(&report["grades"])[ply - 1..], &report["story"]);
    let losers_chance = |grade: &Value| match grade["color"] == story["loser"] {
        true => number(&grade["win_after"]),
        false => 1.0 - number(&grade["win_after"]),
    };
    let highest = rest.iter().map(losers_chance).fold(0.0, f64::max);
    let says = |told: &Value, words: &str| told["comment"].as_str().unwrap().contains(words);
    assert!(highest < 0.5 && number(&rest[0]["win_before"]) > 0.1, "{report}");
    assert_eq!([says(story, "was lost at"), says(&rest[0], "lost the game")], [highest < 0.1; 2], "{report}");
    assert_eq!(says(&rest[0], "in trouble already"), number(&rest[0]["win_before"]) < 1.0 / 3.0, "{report}");
    assert_eq!(story["sure"], !says(story, "not sure"), "{story}");
}

#[test]
fn the_grades_of_weak_games_agree_with_each_other_and_with_the_prover() {
    let desk = Desk::new();
    let (mut turning_points, mut defences) = (0, 0);
    for rule in ["standard", "renju"] {
        let games = desk.run(&format!("selfplay --games 4 --seed 3 --nodes 30 --rule {rule} --format json")).done();
        for report in desk.pipe(games, "check --nodes 300 --json").reports() {
            let grades = list(&report["grades"]);
            for pair in grades.windows(2) {
                assert!(
                    (number(&pair[0]["win_after"]) + number(&pair[1]["win_before"]) - 1.0).abs() < 1e-3,
                    "{pair:?}"
                );
            }
            for (index, grade) in grades.iter().enumerate() {
                let loss = number(&grade["win_before"]) - number(&grade["win_after"]);
                assert!(
                    loss >= 0.0 && is_error(grade) == (loss > 0.07 - 1e-9 && grade["label"] != "opening"),
                    "{grade}"
                );
                assert!(
                    !is_error(grade) || (grade["best"] != grade["move"] && grade["comment"].is_string()),
                    "{grade}"
                );
                if list(&grade["tags"]).iter().any(|tag| tag.as_str().unwrap().starts_with("allowed")) {
                    let moves: Vec<&Value> =
                        grades[..index].iter().map(|grade| &grade["move"]).chain([&grade["best"]]).collect();
                    let advised = json!({"rule": rule, "moves": moves}).to_string();
                    assert_ne!(desk.report(advised, "solve --nodes 1000")["status"], "win", "{grade}");
                    defences += 1;
                }
            }
            if let Some(ply) = report["turning_point"].as_u64() {
                let grade = &grades[ply as usize - 1];
                assert!(is_error(grade) && grade["color"] == report["story"]["loser"], "{grade}");
                assert_words_fit(&report, ply as usize);
                turning_points += 1;
            }
        }
    }
    assert!(turning_points >= 4 && defences >= 3, "{turning_points} turning points, {defences} defences");
}

#[test]
fn a_proof_reaches_the_move_that_allowed_it_and_what_follows_is_no_error() {
    let report = check("h8 h9 i8 i9 j8 a1 g8 f8 k8 l8 a15");
    assert_eq!(report["grades"][5]["tags"], json!(["allowed-vcf"]));
    let report = check("h8 h9 i8 i9 j8 a1 g8 f8 k8");
    assert_eq!((&report["story"]["sealed_at"], &report["story"]["loser"]), (&json!(6), &json!("white")));
    assert!(!list(&report["grades"])[6..].iter().any(is_error));
}

#[test]
fn a_poor_opening_does_not_lower_the_chances_before_it() {
    let thrown = "h8 h9 a1 i9 a15 j9 o1 k9 o15 l9";
    assert!(number(&check(thrown)["grades"][0]["win_before"]) > 0.5);
    let swapped = opened("--opening swap2", "a1 h8 o1 white");
    assert_eq!([&swapped["grades"][0]["win_before"], &swapped["grades"][2]["best"]], [&json!(0.5), &json!("o1")]);
}

#[test]
fn a_forced_win_that_slipped_is_part_of_the_story() {
    let story = check("h8 h9 i8 i9 j8 g8 a15 j9 o13 o1 a13 k9 a11 l9")["story"]["comment"].to_string();
    assert!(story.contains("White left a proven win untaken, and had one again after move 11"), "{story}");
}

#[test]
fn a_resignation_in_a_won_position_has_no_turning_point() {
    let game =
        json!({"moves": ["h8", "a1", "i8", "a3", "j8", "a5"], "result": {"winner": "white", "reason": "resign"}});
    let report = check(game.to_string());
    assert_eq!((&report["turning_point"], &report["story"]["cause"]), (&Value::Null, &json!("off-board")));
}

#[test]
fn accuracy_is_the_documented_mean_of_the_moves_that_count() {
    let report = check(fixture("sample.sgf"));
    for color in ["black", "white"] {
        let own = || list(&report["grades"]).iter().filter(|grade| grade["color"] == color);
        let counts = |grade: &&Value| {
            grade["label"] != "opening" && grade["label"] != "forced" && number(&grade["win_before"]) >= 0.05
        };
        let points_lost = |grade: &Value| 100.0 * (number(&grade["win_before"]) - number(&grade["win_after"]));
        let each: Vec<f64> = own().filter(counts).map(|grade| 100.0 * (-points_lost(grade) / 22.0).exp()).collect();
        let plain = each.iter().sum::<f64>() / each.len() as f64;
        let harmonic = each.len() as f64 / each.iter().map(|accuracy| 1.0 / accuracy.max(10.0)).sum::<f64>();
        let player = &report["players"][color];
        assert!((number(&player["accuracy"]) - (plain + harmonic) / 2.0).abs() <= 0.05 + 1e-9, "{player}");
        for (field, label) in ["inaccuracies", "mistakes", "blunders"].into_iter().zip(ERRORS) {
            assert_eq!(player[field], own().filter(|grade| grade["label"] == label).count());
        }
    }
}

#[test]
fn accuracy_runs_from_a_thrown_win_to_a_taken_one() {
    let setup = json!({"black": ["a1", "b1", "c1", "d1"], "white": ["a9", "b9", "c9", "d9"], "to_move": "black"});
    let accuracies = |moves: Value| {
        let players = check(json!({"setup": setup, "moves": moves}).to_string())["players"].clone();
        [&players["black"], &players["white"]].map(|player| player["accuracy"].as_f64())
    };
    assert_eq!(accuracies(json!(["e1"])), [Some(100.0), None]);
    // The plain mean is 100 × e^(−100 / 22) = 1.06, and the harmonic one counts no move for less than 10.
    assert_eq!(accuracies(json!(["o15", "e9"])), [Some(5.5), Some(100.0)]);
}

#[test]
fn a_lopsided_opening_and_the_wrong_colour_are_their_players_errors() {
    let report = opened("--opening swap2", &format!("{LOPSIDED} white o15 h9 o13 i9 a15 j8 a13 k8 a11 l8"));
    let (laid, chosen) = (decision(&report, "place"), decision(&report, "choose"));
    assert_eq!([&laid["name"], &laid["played"], &laid["label"]], ["Ann", LOPSIDED, "blunder"]);
    assert_eq!(
        [&chosen["name"], &chosen["color"], &chosen["best"], &chosen["label"]],
        ["Bob", "white", "black", "blunder"]
    );
    assert_eq!((&report["turning_point"], &report["story"]["cause"]), (&Value::Null, &json!("opening")));
    assert!(report["story"]["comment"].as_str().unwrap().contains("took white"));
    assert!(
        report["players"]["white"]["opening_errors"] == 1 && number(&report["players"]["white"]["accuracy"]) < 80.0
    );

    let report = opened("--opening swap2", &format!("{LOPSIDED} black"));
    assert_eq!([&decision(&report, "choose")["label"], &decision(&report, "place")["color"]], ["best", "white"]);
    let report = opened("--opening swap2", &format!("{LOPSIDED} extend o15 h9 black"));
    let told = |decision: &Value| json!([decision["name"], decision["played"], is_error(decision)]);
    let expected =
        json!([["Ann", LOPSIDED, true], ["Bob", "extend", true], ["Bob", "o15 h9", true], ["Ann", "black", false]]);
    assert_eq!(list(&report["decisions"]).iter().map(told).collect::<Value>(), expected);
}

#[test]
fn a_fifth_move_is_graded_among_the_offers() {
    // Bob takes Black, and offers a strong move and one in a corner.
    let opening = "h8 h9 i9 black g7 offer:i8,a1";
    let report = opened("--rule renju --opening rif", &format!("{opening} i8"));
    let (offer, selection) = (decision(&report, "offer"), decision(&report, "select"));
    assert!(offer["name"] == "Bob" && is_error(offer) && offer["comment"].as_str().unwrap().contains("a1"), "{offer}");
    assert!(selection["name"] == "Ann" && is_error(selection) && selection["best"] == "a1", "{selection}");
    assert_eq!([&report["grades"][4]["best"], &report["grades"][4]["label"]], ["a1", "opening"]);
    assert_eq!(decision(&report, "choose")["win_before"], Value::Null);
    assert_eq!(decision(&opened("--rule renju --opening rif", &format!("{opening} a1")), "select")["label"], "best");
}

#[test]
fn a_fifth_move_has_no_grade_where_the_record_lacks_the_offers() {
    let game = "(;SZ[15]SW[False]5A[];B[hh];W[hg];B[ig];W[gi];B[ih])";
    let report = Desk::new().report(game, "check --nodes 2k");
    let selection = decision(&report, "select");
    assert_eq!(json!([selection["label"], selection["best"], selection["comment"]]), json!(["opening", null, null]));
    assert_eq!(json!([report["grades"][4]["best"], report["players"]["white"]["opening_errors"]]), json!(["i8", 0]));
}

#[test]
fn one_offer_after_a_weak_fourth_stone_is_too_few() {
    let report = opened("--rule renju --opening soosyrv-8", "h8 h9 i9 white a1 declare:1 white");
    let (declared, chosen) = (decision(&report, "declare"), decision(&report, "choose"));
    assert!(declared["name"] == "Bob" && is_error(declared), "{declared}");
    assert!(chosen["name"] == "Ann" && is_error(chosen) && chosen["best"] == "black", "{chosen}");
}

#[test]
fn a_line_that_does_not_win_is_explained() {
    let cases = [
        (
            "standard",
            "b8 a1 c8 a3 d8 a5 f8 a7 g8 a9 e8",
            "Six in a row does not win under the standard rule: it takes exactly five.",
        ),
        ("renju", "b8 a1 c8 a3 d8 a5 f8 a7 g8 a9 e8", "an overline is a foul"),
        (
            "caro",
            "b8 a8 c8 g8 d8 a1 f8 a3 e8",
            "Five in a row does not win under the caro rule: the line is closed at both ends.",
        ),
    ];
    for (rule, moves, words) in cases {
        let report = Desk::new().report(moves, &format!("check --nodes 200 --rule {rule}"));
        assert!(list(&report["grades"]).last().unwrap()["comment"].as_str().unwrap().contains(words), "{report}");
    }
}
