//! Lists as other programs write them: read in their own notation and layout, or refused with the flag that settles it.

use gomoku::{ListLayout, Notation, ReadOptions};
use serde_json::json;

use super::typed::{first, games_with, moves};
use crate::desk::Desk;

fn in_notation(input: &str, notation: Notation) -> String {
    games_with(input, ReadOptions::new().notation(notation))
}

fn unasked(input: &str) -> String {
    games_with(input, ReadOptions::new())
}

/// What `show` says in refusing the input.
#[track_caller]
fn refusal(input: &str) -> String {
    let ran = Desk::new().pipe(input, "show");
    assert_eq!(ran.status, 3, "{input}: {ran:?}");
    ran.err
}

#[test]
fn a_named_notation_holds_in_every_layout() {
    let spellings: [(Notation, &[&str]); 6] = [
        (Notation::Letters, &["h8 i9 a1"]),
        (
            Notation::NoI,
            &[
                "H8 J9 A1",
                "1. h8 j9 2. a1",
                "[Black \"a\"]\n1. H8 J9 2. A1 *",
                "id,moves\n1,H8J9A1",
                r#"{"moves":["H8","J9","A1"]}"#,
            ],
        ),
        (Notation::From1, &["8,8 9,9 1,1", "8,8\n9,9\n1,1", "(8,8) (9,9) (1,1)", "8 8 9 9 1 1"]),
        (
            Notation::From0,
            &[
                "7,7 8,6 0,14 1-0",
                "x,y\n7,7\n8,6\n0,14",
                "7 7\n8 6\n0 14",
                "(7,7)\n(8, 6)\n(0,14)",
                "[(7, 7), (8, 6), (0, 14)]",
                "[\n  [7, 7],\n  [8, 6],\n  [0, 14]\n]",
                r#"{"moves": [[7, 7], [8, 6], [0, 14]]}"#,
                r#"{"moves": [[7.0, 7.0], ["8", "6"], "0,14"]}"#,
                "[[[7,7],[8,6],[0,14]]]",
                "id;moves\n1;7,7 8,6 0,14",
            ],
        ),
        (Notation::Offsets, &["0,0, 1,-1, -7,7", "0,0,1,-1,-7,7", "3. 0,0, 1,-1, -7,7 # far"]),
        (Notation::Hex, &["889911", "88 99 11 1-0", "id,moves\n1,889911"]),
    ];
    for (notation, input) in
        spellings.iter().flat_map(|(notation, inputs)| inputs.iter().map(|input| (*notation, input)))
    {
        assert_eq!(in_notation(input, notation), "h8 i9 a1", "{input}");
    }
    assert_eq!(in_notation("2,3, 1,1\n4,1, 2,2", Notation::Offsets), "j5 i7|l7 j6");
    assert_eq!(in_notation("A9B8\n\nh8 i9", Notation::Hex), "j9 k8|h8 i9");
    assert_eq!(in_notation("H8 I9", Notation::NoI), "!1");
    assert_eq!(in_notation("(7,7) (8,x) (9,9)", Notation::From0), "!1");
}

#[test]
fn what_we_have_written_is_not_shifted_again() {
    let desk = Desk::new();
    desk.put("game.json", r#"{"moves":["K10"],"setup":{"black":["J1"],"white":["P1"]}}"#);
    for point in ["a1", "b1"] {
        desk.run(&format!("move game.json {point} --notation no-i")).done();
    }
    let game = desk.json("game.json");
    assert_eq!((&game["moves"], &game["setup"]["white"]), (&json!(["j10", "a1", "b1"]), &json!(["o1"])));
}

#[test]
fn a_notation_is_found_where_no_other_makes_sense() {
    for (input, wanted) in [
        ("7,7 8,6 0,14\n7,7 1,1", "h8 i9 a1|h8 b14"),
        ("7,7\n8,6\n0,14", "h8 i9 a1"),
        ("[[7,7],[0,14]]", "h8 a1"),
        ("0,0, 1,-1\n2,3, 1,1", "h8 i9|j5 i7"),
        ("0;0; 1;-1", "h8 i9"),
        ("8899AA\n77A9", "h8 i9 j10|g7 j9"),
        ("H8 P1 J8 A2 K8 A3 L8 A5 M8", "h8 o1 i8 a2 j8 a3 k8 a5 l8"),
        ("7,7 15,1", "g7 o1"),
        ("8,8 9,9\n7,7 8,8", "h8 i9|g7 h8"),
        ("h8 i9\nh8 a1 j8 a2 k8 a3 l8 a5 m8", "h8 i9|h8 a1 j8 a2 k8 a3 l8 a5 m8"),
    ] {
        assert_eq!(unasked(input), wanted, "{input}");
    }
}

#[test]
fn a_list_that_could_be_in_two_notations_is_refused_with_the_flag() {
    for (input, name) in [
        ("7,7 7,8 8,8", "from-0"),
        ("7,7\n7,8\n8,8", "from-0"),
        ("(8,8) (9,9)", "from-0"),
        (r#"{"moves":[[8,8]]}"#, "from-0"),
        ("id,moves\n1,\"7,7 7,8\"", "from-0"),
        ("5,5 6,6\n5,5 0,3", "from-0"),
        ("2,3, 1,1, 3,2\n4,1, 2,2, -1,3", "offsets"),
        ("7 7\n7 8\n8 8", "from-0"),
        (r#"{"moves":["7,7"]}"#, "from-0"),
        ("0,0 1,1", "offsets"),
        ("H8 H9 J8 J9 K8 K9 G8 F8 L8 1-0", "no-i"),
        ("h8 j8 h9 j9 j7 h7 h11 j11 g8 k8 f6 l6 f9 l9 e7 m7 g11 k12 h5 j4", "no-i"),
        ("7799AABB98", "hex"),
    ] {
        assert!(refusal(input).contains(&format!("--notation {name}")), "{input}");
    }
    assert_eq!(unasked("7,7 7,8\n7,8 6,6"), "!1|!2");
    let desk = Desk::new();
    desk.put("bare.psq", "7,7\n7,8\n");
    assert_eq!(desk.report("", "show bare.psq")["moves"], json!(["g9", "g8"]));
}

#[test]
fn a_wrapped_game_is_one_game_or_is_refused_with_the_flag() {
    let five = "h8 h9 i8 i9\nj8 j9 k8 g8\nl8";
    assert_eq!(unasked(&format!("{five}\n{five}")), [five; 2].join("|").replace('\n', " "));
    let long = "h8 i9 h9 h10 g9 i7 i8 j7 g8 f8\ng7 g10 f6";
    for input in
        ["h8 i9\nh9 h10", "h8 i9 h9\nh10 g9 1-0", "h8 i9 h9\nh10\nh8 g7", &format!("h8 i9\nh8 h9\n{long}\ni9 h8")]
    {
        assert!(refusal(input).contains("--lines wrapped"), "{input}");
    }
    for input in ["h8 i9\nh8 h9", "h8 i9 h9\na1 a2 a3", "h8 i9 1-0\nh9 h10", "h8 i9\n\nh9 h10"] {
        assert_eq!(unasked(input).matches('|').count(), 1, "{input}");
    }
    assert!(Desk::new().pipe("h8\ni9\n\nh9\nh10\ng9", "show").err.contains("--lines games"));
    let laid_out = |input: &str, lines| games_with(input, ReadOptions::new().lines(lines));
    assert_eq!(laid_out("h8\ni9\n1. h9 h10\n2. g9 g10", ListLayout::Games), "h8|i9|h9 h10|g9 g10");
    let wrapped = "Round 1\nh8, i9\n# a note\na1, a2 1-0\nh8\ni9 a1\n\nb2 b3\nb4\n0-1\nc1";
    assert_eq!(laid_out(wrapped, ListLayout::Wrapped), "h8 i9 a1 a2|h8 i9 a1|b2 b3 b4|c1");
}

#[test]
fn openings_take_the_same_flags() {
    let desk = Desk::new();
    desk.put("openings.txt", "H8 J9\nK10\n");
    for command in ["selfplay --nodes 20 --games 1", "match random random --games 2"] {
        desk.run(&format!("{command} --openings openings.txt --notation no-i --lines wrapped -o out.jsonl --force"))
            .done();
        assert!(moves(&first(desk.bytes("out.jsonl"))).starts_with("h8 i9 j10"), "{command}");
    }
}

#[test]
fn renjubase_gives_its_players_result_and_offer() {
    let desk = Desk::new();
    let game = &desk.pipe("1999, 12=[Ann,Bob,-,88997689A998,J10,R]", "convert --format json").reports()[0];
    assert_eq!(
        (&game["rule"], &game["players"]["white"], &game["result"]["winner"]),
        (&json!("renju"), &json!("Bob"), &json!("white"))
    );
    assert_eq!(game["opening"]["choices"][1]["points"], json!(["i10", "j9"]));
    assert_eq!(
        unasked("1999,1=[a,b,F,,,?]\n1999,2=[a,b,+,889,,?]\nb,+,88,,?]\n1999,4=[a,b,=,8899,,?]\n1999,5=[a,b,+,88"),
        "|!2|!3|h8 i9|!5"
    );
}

#[test]
fn katagomos_rules_are_read_and_its_other_games_are_not() {
    let show = |rules: &str| {
        Desk::new().pipe(format!("(;GM[1]SZ[19]KM[0.5]RU[basicrule{rules}]RE[B+0.5];B[jj])"), "show --json")
    };
    for rule in ["FREESTYLE", "STANDARD", "RENJU"] {
        let ran = show(&format!("{rule}vcnruleNOVCfirstpasswin0maxmoves0"));
        assert_eq!((&ran.reports()[0]["rule"], &*ran.err), (&json!(rule.to_lowercase()), ""));
    }
    assert!(show("RENJUvcnruleVCTBfirstpasswin0").err.contains("not applied"));
    assert_eq!(show("CON7maxmoves0").status, 3);
}
