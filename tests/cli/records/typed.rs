//! Records as people type and save them: read rightly, or refused with the line at fault.

use gomoku::{Color, Error, Game, Move, ReadOptions, Reason, Rule, Size};

use crate::desk::Desk;

pub fn moves(game: &Game) -> String {
    game.moves().iter().map(Move::to_string).collect::<Vec<String>>().join(" ")
}

/// Each game's moves, or `!` and the line at fault.
fn games(input: impl AsRef<[u8]>) -> String {
    games_with(input, ReadOptions::new())
}

pub fn games_with(input: impl AsRef<[u8]>, options: ReadOptions) -> String {
    let fault = |error: Error| format!("!{}", error.line().map_or(String::new(), |line| line.to_string()));
    let told = |game: Result<Game, Error>| game.map_or_else(fault, |game| moves(&game));
    options.read(input.as_ref()).map_or_else(fault, |games| games.map(told).collect::<Vec<String>>().join("|"))
}

pub fn first(input: impl AsRef<[u8]>) -> Game {
    ReadOptions::new().read(input.as_ref()).unwrap().next().unwrap().unwrap()
}

#[track_caller]
fn assert_games(cases: &[(&str, &str)]) {
    let wrong: Vec<_> =
        cases.iter().map(|(input, wanted)| (input, wanted, games(input))).filter(|case| *case.1 != case.2).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn decorations_leave_a_list_of_moves_as_it_is() {
    let spellings = [
        "a1_o15_b2",
        "https://example.org/board#/a1o15b2",
        "['a1', 'o15', 'b2']",
        "A1-O15-B2",
        "a1 -> o15 -> b2",
        "1,1 15, 15 2,2",
        "a1?! o15 (a corner, like a15) b2!! # quiet",
        "1. a1 o15\n\nBlack thinks it over\n2. b2 *",
        "1.a1 {far} 1...o15 2.b2",
        "1) a1\n2) o15\n3) b2\n4) resigns",
        "1\ta1\to15\n2\tb2\t",
        "１．Ａ１　Ｏ１５　２．Ｂ２",
        "My 2nd game, table A4\n\na1\n\no15\n\nb2\n\n1-0",
        "a1\no15 // far\n(a remark)\nb2",
        "Game 7: a1 o15 b2",
        "17. a1 o15 b2",
        "#17: a1 o15 b2",
        "“a1 o15 b2”",
        "\u{200e}a1 o15 b2\u{202c}",
    ];
    assert_games(&spellings.map(|input| (input, "a1 o15 b2")));
}

#[test]
fn marks_and_remarks_stay_with_their_moves() {
    let sgf = Desk::new().pipe("h8 i9? (too far) h9", "convert --format sgf").done();
    let node = sgf.split(';').find(|node| node.starts_with("W[ig]")).unwrap();
    assert!(node.contains("C[too far]") && node.contains("BM[1]"), "{sgf}");
}

#[test]
fn a_list_says_where_each_game_ends() {
    assert_games(&[
        ("1. h8 i9\n2. h9\n1. h8 g7", "h8 i9 h9|h8 g7"),
        ("1. h8 i9 h9\n2. h8 g7\n3. a1 a2 a3", "h8 i9 h9|h8 g7|a1 a2 a3"),
        ("h8\ni9\nh9\n\nh8\ng7\nf6", "h8 i9 h9|h8 g7 f6"),
        ("h8 i9 h9\nh8\nh8 h7", "h8 i9 h9|h8|h8 h7"),
        ("1. h8 i9 h9\n1. h8 g7\n2. f6", "h8 i9 h9|h8 g7 f6"),
        ("1. h8 i9 2. h9 h10 3.\ng9 i7", "h8 i9 h9 h10 g9 i7"),
    ]);
}

#[test]
fn a_damaged_or_doubtful_list_is_refused_by_line() {
    assert_games(&[
        ("h8 i9 h9\nh8 i9 jj10\nh8 g7 f6", "h8 i9 h9|!2|h8 g7 f6"),
        ("h8\ni9\n9h\nh10", "!3"),
        ("h8\ni9\nh\nh10", "!3"),
        ("h8\ni9\nh9\nAnother game\na1\nb2", "!5"),
        ("h8 i9 h9\nAnn against Bob h8 g7 f6", "h8 i9 h9|!2"),
        ("h8 i9 h9\nAnn against Bob: h8 g7", "h8 i9 h9|!2"),
        ("h8 i9 h9\nhttps://example.org/?moves=h8g7f6", "h8 i9 h9|!2"),
        ("1. h8 i9\n3. g9 i7", "!2"),
        ("1. h8 i9\n2. h9\n3. g9 i7", "!3"),
        ("1. h8 i9\nh9 h10", "!2"),
        ("2. h9 h10\n3. g9 i7", "!1"),
        ("h8 i9 1-0 h8 g7", "!1"),
        ("h8 i9 (unclosed h9", "!1"),
        ("black h8\nwhite i9", "!1|!2"),
        ("G1,h8 i9 h9", "!1"),
        ("1. h8 i9\n2. ??", "!2"),
        (
            "h8 i9\n(8,8) (9,9)\n[(7, 7), (7, 8)]\n[h8][i9]\n8-8 9-9 8-9\n7 7 8 8 7 8\nh8 g7",
            "h8 i9|!2|!3|!4|!5|!6|h8 g7",
        ),
        ("1. h8 i9\n(8,9) (7,7)", "h8 i9|!2"),
        ("['h8', 'i9']\n['h8', 'ii9', 'h9']", "h8 i9|!2"),
        ("To buy\nA4\ninks", "!2"),
        ("paper\nA3\nA4\nA5\ninks", "!2"),
        ("h8 i9\nh 8 g 7\nh8 i9\nBlack: h8\nh8 i9\nhh gg ff", "h8 i9|!2|h8 i9|!4|h8 i9|!6"),
    ]);
}

#[test]
fn a_result_may_stand_at_either_end() {
    let cases = [
        ("white h8 i9 h9", Some(Color::White)),
        ("draw h8 i9 h9", None),
        ("h8 i9 h9 h10 g9 i7 black", Some(Color::Black)),
        ("h8 i9 h9 1–0", Some(Color::Black)),
        ("h8 i9 h9 (0-1)", Some(Color::White)),
        ("h8 i9 h9 ½", None),
        ("h8 i9 h9\n0-1", Some(Color::White)),
        ("h8 i9 h9 resigns", Some(Color::Black)),
        ("h8 i9 h9 Black resigns", Some(Color::White)),
        ("h8 i9 h9\nWhite wins", Some(Color::White)),
    ];
    for (input, winner) in cases {
        assert_eq!(first(input).outcome().map(|outcome| outcome.winner), Some(winner), "{input}");
    }
    assert_eq!(first("h8 i9 h9 B+R").outcome().unwrap().reason, Reason::Resign);
    assert_eq!(first("unknown h8 i9 h9").outcome(), None);
    assert_eq!(first("Black wins\nh8 i9 h9\nWhite wins\nh8 g7 f6").outcome(), None);
}

#[test]
fn a_table_is_read_by_its_header() {
    assert_games(&[
        ("id,moves\nG1,h8 i9\nG2,\"H8, G7\"", "h8 i9|h8 g7"),
        ("sep=;\nClub games;\n\nRound;Move list\n;\nSecond day;\n2;h8i9", "h8 i9"),
        ("| A1 | moves |\n|---|---|\n| B2 | h8 i9 |", "h8 i9"),
        ("moves\tnote\n1. h8 i9\t\"two\nlines\"\n\nh8 g7\t\nnote\tmoves\nx\th8 f6", "h8 i9|h8 g7|h8 f6"),
        ("id,moves\nG1,h8,i9\n\nG2,\nG3,h8 gg7\nG4,h8", "!2|!4|!5|h8"),
        ("moves,note\nh8 i9,\"open\nh8 g7,x\n", "!2"),
        ("#,moves\n# a note, with h8\n#1,h8 i9", "h8 i9"),
        ("n,x,y\n1,8,8\n2,9,9", "!2"),
        ("seat,room\nA1,B2\nA2,B3", "!2"),
        ("No,Black,White\n1,h8,i9\n2,h9,", "h8 i9 h9"),
        ("id,Moves (pos)\n1,h8 i9\n,banana\n3\nRound 2", "h8 i9|!3|!4"),
        ("game,ply,moves\n1,1,h8\n1,2,i9", "!2|!3"),
        ("moves,winner,result\nh8 i9 0-1,black,\nh8 g7,white,1-0", "!2|!3"),
        ("row,col\n8,8\n9,9", "!1"),
    ]);
    let record = first("Black;White;Rule;Size;Winner;Event;Moves\nAnn;\"Bob; Jr\";Renju;13.0;\"Bob; Jr\";Cup;a1 m13");
    assert_eq!(
        (record.rule(), record.size(), record.player(Color::White)),
        (Rule::Renju, Size::new(13).unwrap(), Some("Bob; Jr"))
    );
    assert_eq!((record.outcome().unwrap().winner, record.info("event").unwrap()), (Some(Color::White), "Cup"));
}

#[test]
fn no_cell_tag_or_name_is_lost() {
    let info = |game: &Game| game.to_json().parse::<serde_json::Value>().unwrap()["info"].take();
    let row = first("moves,winner,result,note,note,,Rules,board,end_reason\nh8 i9,,W+R,a,b,c,Swap2,19x19,cramp");
    assert_eq!((row.outcome().unwrap().reason, row.size().side()), (Reason::Resign, 19));
    let kept = serde_json::json!({
        "note": "a", "column_5": "b", "column_6": "c", "rule": "Swap2", "board": "19x19", "end_reason": "cramp"
    });
    assert_eq!(info(&row), kept);
    let twins = first("black,white,winner,moves\nfull,full,full,h8 i9");
    assert_eq!((twins.outcome(), info(&twins)), (None, serde_json::json!({"winner_text": "full"})));
    let tagged = first("[Black \"a\"]\n[Rule \"Renju\"]\n[Size \"19\"]\n[Annotator \"x\"]\n\n1. h8 i9 *");
    assert_eq!((tagged.rule(), tagged.size().side(), tagged.info("annotator").unwrap()), (Rule::Renju, 19, "x"));
    let teams = first("(;PB[a]PB[a]PB[b]PW[c][d];B[hh])");
    assert_eq!([Color::Black, Color::White].map(|color| teams.player(color)), [Some("a, b"), Some("c, d")]);
}

#[test]
fn json_that_misspells_a_key_is_not_misread_in_silence() {
    let desk = Desk::new();
    let ran = desk.pipe(r#"{"moves":[],"Rule":"renju","board_size":19,"setup":{"Black":["a1"]}}"#, "show");
    assert!(["`rule`", "`size`", "`black`"].iter().all(|meant| ran.err.contains(meant)), "{ran:?}");
    assert_eq!(first(r#"{"moves":[],"result":{}}"#).outcome(), None);
    assert_games(&[
        (r#"{"moves":[],"result":{"Winner":"black"}}"#, "!1"),
        (r#"{"moves":[],"result":{"reason":"time"}}"#, "!1"),
    ]);
}

#[test]
fn a_folder_gives_its_sheets_of_games_and_no_other_table() {
    let desk = Desk::new();
    desk.put("club.csv", "id,moves\n1,h8 i9\n");
    desk.put("standings.csv", "player,moves\nAnn,34\n");
    assert_eq!(desk.run("convert . --format moves").done(), "h8 i9\n");
}

#[test]
fn our_own_tables_give_their_games_back() {
    let (desk, run) = (Desk::new(), "selfplay --games 2 --seed 3 --nodes 50 --size 9 --rule standard");
    let ends = |input: &str| -> Vec<_> {
        let end = |state: &serde_json::Value| ["board", "rule", "result"].map(|key| state[key].clone());
        desk.pipe(input, "show --json").reports().iter().map(end).collect()
    };
    let [whole, by_game, by_move] =
        ["--format json", "--per game", ""].map(|flags| desk.run(&format!("{run} {flags}")).done());
    assert_eq!(ends(&whole).len(), 2);
    assert_eq!((ends(&by_game), ends(&by_move)), (ends(&whole), ends(&whole)));
    let without = |lost: usize| {
        by_move.lines().enumerate().filter(|line| line.0 != lost).flat_map(|line| [line.1, "\n"]).collect::<String>()
    };
    assert!(games(without(2)).starts_with("!3|"));
    assert!(games(without(by_move.lines().count() - 1)).contains("|!"));
}

#[test]
fn a_format_that_is_not_read_passes_for_no_other() {
    assert_games(&[
        ("one.exe\ntwo.exe\n9,9,0\n10,9,15\n0", "!3"),
        ("(;GM[2]SZ[8];B[ed])\n(;GM[5];B[hh])", "!1|h8"),
        ("(;GM[1]SZ[19]KM[6.5]RU[Japanese];B[pd])\n(;RE[W+2.5];B[dd])", "!1|!2"),
        ("(;GM[1]SZ[15]KM[6.5]RU[Japanese];B[hh])(;GM[4]SZ[19]KM[6.5]RU[Japanese];B[aa])", "h8|a19"),
        ("{\\rtf1\\ansi\nh8 i9 h9\n}", "!"),
        (&format!("{:\0<257}ustar{}(;B[hh])", "game.sgf", " ".repeat(4000)), "!"),
        ("15\n15\n2\n7 7\n7 8", "!"),
        ("<?xml version=\"1.0\"?>\n<games><game><moves>h8 h9</moves></game></games>", "!2"),
        ("[Event \"Open\"]\n[ECO \"C20\"]\n\n1. e4 e5 1-0", "!1"),
        ("[White \"one\"]\n[Black \"two\"]\n[Result \"1-0\"]\n\n1-0", "!1"),
        ("h8 i9\n(;SZ[15];B[hh])\n{\"moves\":[]}\nh8 g7", "h8 i9|!2|h8 g7"),
    ]);
}

#[test]
fn the_remains_of_a_game_are_one_error() {
    assert_games(&[
        ("(;B[hh])\nRound 2 (evening)\n(;B[aa]) :)", "h8|a15"),
        ("(;B[hh]);W[aa]\n;B[bb])\n(;B[cc])", "h8|!1|c13"),
        ("Piskvorky 15x15\n8,8,0\n-1\n9,9,0\n7,7,0\n-1\nPiskvorky 15x15\n1,1,0\n-1", "h8|!4|a15"),
        ("Piskvorky 15x15\n8,8,0\n9;9;0\n-1", "!3"),
        ("Piskvorky 15x15\n8,8,0\n1,l0,40", "!3"),
        ("{[C5][a][b][][][];B(H,8);(H,9)}", "!1"),
        ("(;PB[Ann;B[hh];W[ii])\n(;B[hh]C[a note\n;W[ii])\n(;B[aa]C[try ;W[ii\\]])", "!1|!2|a15"),
        ("(;SZ[15]SZ[19];B[hh])\n(;sz[19];b[aa])", "!1|a19"),
        ("(;B[hh])\n# (;B[aa])\n// see (;B[bb];W[\n#2 (;B[cc])", "h8|c13"),
    ]);
}
