//! The formats that are read and written.

mod conversions;
mod libraries;
mod notations;
mod text;
mod typed;

use std::io::Write;

use serde_json::{Value, json};

use crate::desk::{Desk, fixture};

/// Each holds the same game, whose corners show a mirrored board.
const SAMPLES: [&str; 8] = [
    "judge.psq",
    "renjubase.bdt",
    "bare.psq",
    "variations.sgf",
    "playok.txt",
    "renjunet.rif",
    "c5-gbk.txt",
    "numbered.txt",
];

fn sample(name: &str) -> Vec<u8> {
    fixture(&format!("records/{name}"))
}

fn corner_game() -> Value {
    json!(["a1", "o15", "b1", "o14", "c1", "o13", "d1", "o12", "e1"])
}

#[test]
fn every_format_gives_the_same_game() {
    let desk = Desk::new();
    for name in SAMPLES {
        assert_eq!(desk.report(sample(name), "show")["moves"], corner_game(), "{name}");
        assert_eq!(desk.report(sample(name), "check --no-grade")["verdict"], "ok", "{name}");
    }
    assert_eq!(desk.report(sample("judge.psq"), "show")["rule"], "standard");
    assert_eq!(desk.report(sample("renjunet.rif"), "show")["rule"], "renju");
    assert_eq!(desk.report(sample("playok.txt"), "show")["players"], json!({"black": "two", "white": "one"}));
    assert_eq!(desk.report(sample("c5-gbk.txt"), "show")["players"]["black"], "先手参赛队");
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let desk = Desk::new();
    for name in SAMPLES.into_iter().filter(|name| !name.contains("gbk")) {
        let text = String::from_utf8(sample(name)).unwrap().replace("\r\n", "\n");
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(text.as_bytes()).unwrap();
        let variants = [
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.trim_end().as_bytes().to_vec(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            gzip.finish().unwrap(),
        ];
        for (number, variant) in variants.iter().enumerate() {
            assert_eq!(desk.report(variant, "show")["moves"], corner_game(), "{name}, variant {number}");
        }
    }
}

#[test]
fn the_first_format_opens_whole_and_survives_sgf() {
    let (desk, stored) = (Desk::new(), fixture("gomoku-1.json"));
    let expected: Value = serde_json::from_slice(&stored).unwrap();
    let sgf = desk.pipe(&stored, "convert --format sgf").done();
    for source in [stored, sgf.into_bytes(), fixture("gomoku-1.sgf")] {
        assert_eq!(desk.pipe(source, "convert --format json").reports(), std::slice::from_ref(&expected));
    }
    let later = desk.pipe(r#"{"format":"gomoku/2","moves":[]}"#, "show");
    assert!(later.status == 3 && later.err.contains("gomoku/2"));
}

#[test]
fn a_printed_board_reads_back() {
    let desk = Desk::new();
    let board = desk.report("h8i9a1o14b1", "show")["board"].clone();
    for flags in ["", "--ascii", "--flip", "--numbers", "--hints --color always"] {
        let diagram = desk.pipe("h8i9a1o14b1", &format!("show {flags}")).done();
        let state = desk.report(diagram, "show");
        assert_eq!((&state["board"], &state["to_move"]), (&board, &json!("white")), "{flags}");
    }
}

#[test]
fn convert_warns_of_what_is_lost() {
    let desk = Desk::new();
    let ran = desk.pipe(sample("judge.psq"), "convert --format moves");
    assert!(ran.err.contains("the rule") && ran.err.contains("names"), "{ran:?}");
    let psq = desk.pipe(ran.out, "convert --format psq").done();
    assert_eq!(desk.report(psq, "show")["moves"], corner_game());
}

#[test]
fn a_result_that_is_not_understood_is_kept_and_named() {
    let converted = |result: &str| Desk::new().pipe(format!("(;SZ[15]RU[renju]RE[{result}];B[hh])"), "convert");
    let ran = converted("1-0");
    assert!(ran.err.contains("\"1-0\" is kept as text") && ran.out.contains("RE[1-0]"), "{ran:?}");
    assert_eq!(["?", "Void", "B+1"].map(|result| converted(result).err), ["", "", ""]);
}

#[test]
fn a_foul_that_nobody_claimed_lapses_only_when_asked() {
    let (desk, foul) = (Desk::new(), "h6 a1 h7 a3 f8 a5 g8 a7 h8");
    let ruling = |game: &str, flags: &str| {
        let ran = desk.pipe(game, &format!("check --no-grade --rule renju --json {flags}"));
        let report = ran.reports().swap_remove(0);
        (ran.status, report["verdict"].clone(), report["board_result"].clone())
    };
    let (played_on, won) = (format!("{foul} a9 h9 a11 h10"), json!({"winner": "black", "reason": "five"}));
    let lost = json!({"winner": "white", "reason": "foul"});
    assert_eq!(ruling(&played_on, ""), (1, json!("illegal"), lost.clone()));
    assert_eq!(ruling(&played_on, "--lenient"), (0, json!("ok"), won));
    assert_eq!(ruling(foul, "--lenient"), (0, json!("ok"), lost));
    assert_eq!(ruling(&format!("{foul} B+T"), "").1, "wrong-result");
    assert_eq!(ruling(&format!("{foul} B+T"), "--lenient"), (0, json!("ok"), json!(null)));
    assert_eq!(ruling(&format!("{foul} h8"), "--lenient").1, "illegal");
    let varied = "(;SZ[15];B[hj];W[ao];B[hi];W[am];B[fh];W[ak];B[gh];W[ai](;B[oo])(;B[hh];W[ag]))";
    let problems =
        |flags: &str| desk.report(varied, &format!("check --no-grade --rule renju {flags}"))["problems"].clone();
    assert_eq!((&problems("")[0]["code"], problems("--lenient")), (&json!("game-over"), json!([])));
}

#[test]
fn input_past_the_limits_is_refused() {
    let desk = Desk::new();
    let long = "h8 ".repeat(3 << 20);
    for input in [format!("(;SZ[15]{}", "(;B[aa]".repeat(20_000)), long] {
        assert_eq!(desk.report(input, "show")["error"]["code"], "too-large");
    }
    assert_eq!(desk.pipe(format!("{{\"moves\":[],\"x\":{}", "[".repeat(100_000)), "show").status, 3);
    assert!(desk.pipe(b"\xffRenLib\xff\x03\x00", "show").err.contains("library is damaged"));
}

#[test]
fn whole_numbers_may_be_spelled_as_other_programs_do() {
    let state = Desk::new().report(r#"{"moves":[],"size":9.0,"undo":{"limit":"3","used":1.0}}"#, "show");
    assert_eq!((&state["size"], &state["undos_left"]), (&json!(9), &json!(2)));
}
