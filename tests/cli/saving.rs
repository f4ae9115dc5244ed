//! A write changes only what was asked for.

use std::fs::File;

use crate::desk::{Desk, Ran};

const GAME: &str = r#"{"moves":["h8","i9"]}"#;
const REPORTS: [&str; 5] =
    ["check --no-grade", "check --no-grade --csv", "show --format text", "show --format svg", "replay --format html"];

/// 某某 in GBK, which is also valid UTF-8, and a name that is not.
fn gbk_games() -> [Vec<u8>; 2] {
    let game = |head: &str, name: &[u8]| [format!("(;GM[4]{head}SZ[15]PB[").as_bytes(), name, b"];B[hh])\n"].concat();
    [game("CA[gb2312]", b"\xc4\xb3\xc4\xb3"), game("", b"\xd5\xc5\xc8\xfd")]
}

/// Runs `line` as a shell would with `< name`.
fn redirected(desk: &Desk, name: &str, line: &str) -> i32 {
    let output = desk.command(line).stdin(File::open(desk.path(name)).unwrap()).output().unwrap();
    output.status.code().unwrap()
}

#[test]
fn a_report_replaces_nobodys_work_even_if_it_is_damaged() {
    let board = ".".repeat(225);
    let kept: [(&str, Vec<u8>); 10] = [
        ("notes", "Notes for the club night.\n".into()),
        ("typo.txt", "h8 i9 hh9 h10\n".into()),
        ("joined.txt", "h8i9j10k\n".into()),
        ("cut.txt", r#"{"moves":["h8","#.into()),
        ("unopened.txt", ";GM[4]SZ[15];B[hh])".into()),
        ("rows.csv", format!("board,move_index\n{board},112\n").into()),
        ("headless.csv", format!("{board},112\n").into()),
        ("club.csv", "player,moves\nAnn,h8\n".into()),
        ("game.html", GAME.into()),
        ("binary", vec![2, 7, 7, 8, 8]),
    ];
    let desk = Desk::new();
    for (name, content) in kept {
        desk.put(name, &content);
        for command in REPORTS {
            let ran = desk.pipe(GAME, &format!("{command} -o {name}"));
            assert!(ran.status == 3 && ran.err.contains("--force"), "{command} -o {name}: {ran:?}");
            assert_eq!(desk.bytes(name), content, "{command} -o {name}");
        }
    }
    desk.pipe(GAME, "check --no-grade -o typo.txt --force").done();
    assert!(desk.text("typo.txt").contains("ok"));
}

#[test]
fn a_report_replaces_any_other_report() {
    let desk = Desk::new();
    desk.put("out", "");
    let others = ["show --format png", "show --numbers --ascii", "check --nodes 100", "analyze --nodes 100", "show"];
    for command in REPORTS.into_iter().chain(others).chain(["check --no-grade"]) {
        let before = desk.bytes("out");
        desk.pipe(GAME, &format!("{command} -o out")).done();
        assert_ne!(desk.bytes("out"), before, "{command}");
    }
}

#[test]
fn an_input_is_recognised_through_a_folder_and_standard_input() {
    let (desk, damaged) = (Desk::new(), format!("{GAME}\n{{\"moves\":[\"a1\"\n"));
    desk.put("all.jsonl", &damaged);
    for command in ["convert", "replay", "check --no-grade", "move a2"] {
        assert_eq!(redirected(&desk, "all.jsonl", &format!("{command} -o all.jsonl --force")), 3, "{command}");
        assert_eq!(desk.text("all.jsonl"), damaged, "{command}");
    }
    for command in ["convert", "replay", "check --no-grade"] {
        assert_eq!(desk.run(&format!("{command} . -o all.jsonl --force")).status, 3, "{command}");
        assert_eq!(desk.text("all.jsonl"), damaged, "{command}");
    }
    desk.put("g.json", GAME);
    assert_eq!(redirected(&desk, "g.json", "move a1 -o g.json"), 0);
    assert_eq!(desk.json("g.json")["moves"][2], "a1");
}

#[test]
fn a_command_does_not_read_its_own_standard_output() {
    let desk = Desk::new();
    desk.put("a.json", GAME);
    let appended = |line: &str| {
        let file = File::options().append(true).create(true).open(desk.path("z.jsonl")).unwrap();
        desk.command(line).stdin(File::open(desk.path("z.jsonl")).unwrap()).stdout(file).output().unwrap().status.code()
    };
    assert_eq!(["convert .", "convert z.jsonl", "convert"].map(appended), [Some(0), Some(2), Some(2)]);
    assert_eq!(desk.text("z.jsonl").lines().count(), 1);
}

#[test]
fn text_between_games_stays_whole_and_in_place() {
    let long_note = "A long note. ".repeat(8000);
    let parts = [
        "Spring cup\n\n  Round 1 ".to_owned(),
        format!(" (adjourned)\n\n{long_note}\nRound 2\n"),
        "\n\nThe end\n".to_owned(),
    ];
    let desk = Desk::new();
    desk.put("cup.sgf", parts.join("(;GM[4]SZ[15];B[hh])"));
    for line in [
        "move cup.sgf c3",
        "undo cup.sgf",
        "convert cup.sgf -o cup.sgf --force",
        "check cup.sgf --no-grade -o cup.sgf --force",
    ] {
        desk.run(line).done();
        let text = desk.text("cup.sgf");
        let (head, rest) = text.split_once("(;").unwrap();
        let (middle, rest) = rest.split_once(')').unwrap().1.split_once("(;").unwrap();
        assert!([head, middle, rest.split_once(')').unwrap().1] == parts, "{line}");
    }
}

#[test]
fn a_json_file_keeps_its_shape() {
    let desk = Desk::new();
    let line = desk.pipe(GAME, "convert").done();
    let line = line.trim_end();
    desk.pipe(GAME, "convert -o pretty.json").done();
    let shapes = [
        format!("Title\n{line}\n\n# Round 2\n{line}\n"),
        format!("[\n  {line},\n  {line}\n]\n"),
        desk.text("pretty.json").repeat(2),
    ];
    for text in shapes.iter().flat_map(|text| [text.clone(), text.replace('\n', "\r\n")]) {
        desk.put("g.json", &text);
        desk.run("move g.json a1").done();
        assert_eq!(desk.text("g.json").matches("a1").count(), 2);
        desk.run("undo g.json").done();
        assert_eq!(desk.text("g.json"), text);
    }
}

#[test]
fn a_change_of_format_in_place_keeps_the_headings_and_can_be_read() {
    let desk = Desk::new();
    desk.put("cup", "Round 1\n(;GM[4]SZ[15];B[hh])\nRound 2\n(;GM[4]SZ[15];B[aa])\n");
    for (point, format) in [("c3", "json"), ("c4", "sgf")] {
        desk.run(&format!("move cup {point} --format {format}")).done();
        assert_eq!(desk.text("cup").matches("Round").count(), 2);
        assert_eq!(desk.run("show cup --json").done().matches(point).count(), 4);
    }
}

#[test]
fn doubtful_text_is_never_saved_over_until_its_encoding_is_named() {
    for (content, name) in gbk_games().into_iter().zip(["某某", "张三"]) {
        let desk = Desk::new();
        desk.put("g.sgf", &content);
        for line in [
            "move g.sgf a1",
            "undo g.sgf",
            "convert g.sgf -o g.sgf --force",
            "convert . -o g.sgf --force",
            "check g.sgf --no-grade -o g.sgf --force",
            "play g.sgf --two-players",
        ] {
            let ran = desk.pipe("a1\n", line);
            assert!(ran.status == 3 && ran.err.contains("--encoding"), "{line}: {ran:?}");
            assert_eq!(desk.bytes("g.sgf"), content, "{line}");
        }
        desk.run("move g.sgf a1 --encoding gbk").done();
        let Ran { out, err, .. } = desk.run("show g.sgf --json");
        assert!(out.contains(name) && !err.contains("--encoding"), "{out}{err}");
    }
}

#[test]
fn an_output_that_cannot_be_written_fails_before_any_input_is_read() {
    let desk = Desk::new();
    for command in ["move a1", "undo", "ai-move", "show", "convert", "replay", "check", "analyze", "new"] {
        let usual = if matches!(command, "show" | "analyze") { "png" } else { "json" };
        for (path, status) in [("x.parquet".to_owned(), 2), (format!("no/such/folder.{usual}"), 3)] {
            let ran = desk.pipe("not a game\n", &format!("{command} -o {path}"));
            assert!(
                ran.status == status && ran.err.contains(&path) && ran.err.lines().count() == 1,
                "{command}: {ran:?}"
            );
        }
    }
    assert_eq!(desk.files(), 0);
    desk.pipe(GAME, "move a1 -o game.json.tmp").done();
    assert_eq!(desk.json("game.json.tmp")["moves"][2], "a1");
}

#[test]
fn answers_about_a_file_come_only_once_it_is_saved() {
    let (desk, games) = (Desk::new(), format!("{GAME}\n").repeat(1000));
    desk.put("many.jsonl", format!("{games}{{\"moves\":[\"a1\"]}}\n"));
    let refused = desk.run("move many.jsonl a1 --json").reports();
    assert_eq!((refused.len(), refused[0]["game"].as_u64()), (1, Some(1001)));
    let numbers: Vec<u64> =
        desk.run("move many.jsonl a2 --json").reports().iter().map(|report| report["game"].as_u64().unwrap()).collect();
    assert_eq!(numbers, (1..=1001).collect::<Vec<u64>>());
}
