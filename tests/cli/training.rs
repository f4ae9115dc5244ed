//! `train` and `--weights`.

use serde_json::json;

use crate::desk::{Desk, fixture};

const RELEASED_WEIGHTS: &str = "0.1.0/tiny.net";

fn with_rows() -> Desk {
    let desk = Desk::new();
    desk.run("selfplay --games 150 --seed 1 --nodes 300 --max-moves 50 --split 80/20/0 -o d.csv.gz").done();
    desk
}

#[test]
fn training_lowers_the_loss_repeats_and_gives_weights_that_play() {
    let (desk, train) = (with_rows(), "train d.csv.gz --epochs 12 --learning-rate 0.02 --json");
    let reports = desk.run(&format!("{train} --threads 1 -o one.net")).reports();
    let loss = |epoch: usize| reports[epoch]["val"]["policy"].as_f64().unwrap();
    assert!(loss(11) < 0.8 * loss(0), "{reports:?}");
    desk.run(&format!("{train} --threads 2 -o two.net")).done();
    let mut bytes = desk.bytes("one.net");
    assert!(bytes == desk.bytes("two.net"));
    assert_eq!(desk.report("h8", "ai-move --nodes 100 --weights one.net")["search"]["weights"], reports[12]["weights"]);
    bytes[999] ^= 1;
    desk.put("one.net", bytes);
    assert!(desk.pipe("h8", "ai-move --weights one.net").err.contains("checksum"));
}

#[test]
fn a_broken_off_training_goes_on_from_its_last_epoch_to_the_same_weights() {
    let (desk, train) = (with_rows(), "train d.csv.gz --epochs 3 --threads 1 --json");
    // With nobody to read it, the first epoch's report ends the run.
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    desk.command(&format!("{train} -q -o one.net")).stdout(writer).status().unwrap();
    assert_eq!(desk.refusal("train d.csv.gz -o one.net").1, "exists");
    let checkpoint = desk.bytes("one.net.checkpoint");
    for (name, content) in [("one.net", &b"other weights"[..]), ("one.net.checkpoint", &checkpoint[1..])] {
        desk.put(name, content);
        let ran = desk.run(&format!("{train} -o one.net --resume"));
        assert!(ran.status == 3 && ran.err.contains("changed") && desk.bytes(name) == content, "{ran:?}");
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    desk.put("one.net.checkpoint", checkpoint);
    let resumed = desk.run(&format!("{train} -o one.net --resume")).reports();
    assert_eq!((&resumed[0]["epoch"], resumed.len()), (&json!(2), 3));
    desk.run(&format!("{train} -o two.net")).done();
    assert!(desk.bytes("one.net") == desk.bytes("two.net"));
}

#[test]
fn training_starts_from_the_weights_that_init_names() {
    let desk = with_rows();
    let loss = |init: &str| {
        let line = format!("train d.csv.gz --epochs 1 --learning-rate 0 --force -o x.net {init}");
        desk.report("", &line)["val"]["policy"].as_f64().unwrap()
    };
    assert!(loss("--init built-in") < 0.5 * loss(""));
    desk.put("released.net", fixture(RELEASED_WEIGHTS));
    let search = |weights: &str| {
        let search = &desk.report("h8i9h9", &format!("ai-move --nodes 2000 --weights {weights}"))["search"];
        (search["score"].clone(), search["pv"].clone())
    };
    loss("--init released.net");
    assert_eq!(search("x.net"), search("released.net"));
}

#[test]
fn a_lead_for_black_moves_renju_scores_by_that_much() {
    let desk = Desk::new();
    desk.run("selfplay --games 5 --seed 1 --nodes 100 --rule renju -o d.csv").done();
    let score = |lead: i32| {
        desk.run(&format!(
            "train d.csv --init built-in --epochs 1 --learning-rate 0 --black-lead {lead} --force -o x.net"
        ))
        .done();
        let report = desk.report("h8i9", "ai-move --rule renju --depth 1 --weights x.net");
        report["search"]["score"].as_i64().unwrap()
    };
    assert!((score(0) - score(-60) - 60).abs() <= 2);
}

#[test]
fn the_validation_games_undo_a_false_lead_for_black() {
    let desk = Desk::new();
    desk.run("selfplay --games 1500 --seed 1 --nodes 30 --top 1 --rule renju --max-moves 30 --split 20/80/0 -o d.csv")
        .done();
    let fitted = |flags: &str| {
        let lines = desk.run(&format!("train d.csv --epochs 1 --learning-rate 0 --force --json {flags}")).done();
        let report: serde_json::Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
        report["black_lead"].as_i64().unwrap()
    };
    assert_eq!(fitted("--init built-in --black-lead 150 -o skewed.net"), 150);
    let mended = fitted("--init skewed.net -o x.net") - fitted("--init built-in -o x.net");
    assert!((-160..=-90).contains(&mended), "{mended}");
}

#[test]
fn an_endless_row_and_a_bad_output_are_refused_before_the_work() {
    let desk = Desk::new();
    let table = desk.run("selfplay --games 1 --seed 1 --nodes 100").done();
    desk.put("d.csv", &table);
    desk.put("endless.csv", format!("{table}\"{}", "x".repeat(2 << 20)));
    assert_eq!(desk.refusal("train endless.csv -o x.net").1, "too-large");
    assert!(desk.run("train endless.csv -o nowhere/x.net").err.contains("nowhere"));
    assert_eq!(desk.refusal("train d.csv --force -o d.csv").1, "usage");
    assert_eq!((desk.text("d.csv"), desk.files()), (table, 2));
}

#[test]
fn the_tuned_engine_is_a_player_for_a_match() {
    let desk = Desk::new();
    let player = desk.run("tune --games 8 --nodes 100 --rate 1").done();
    assert!(player.contains(",lmr_rank="), "{player}");
    let line = format!("match {} full,lmr_rank=24 --games 2 --nodes 100 --seed 1", player.trim());
    assert_eq!(desk.report("", &line)["games"], 2);
}

#[test]
fn a_malformed_row_is_named_by_file_and_line() {
    let desk = Desk::new();
    let table = desk.run("selfplay --games 1 --seed 1 --nodes 100").done();
    desk.put("bad.csv", table.lines().take(2).chain(["oops"]).collect::<Vec<&str>>().join("\n"));
    let ran = desk.run("train bad.csv -o x.net");
    assert!(ran.status == 3 && ran.err.contains("bad.csv: line 3"), "{ran:?}");
}

#[test]
fn rows_saved_by_a_spreadsheet_train_the_same_weights() {
    let desk = Desk::new();
    let table = desk.run("selfplay --games 2 --seed 1 --nodes 100 --split 100/0/0").done();
    let (header, rows) = table.split_once('\n').unwrap();
    let saved =
        format!("\u{feff}My games\n\n{}\n{rows}", header.to_uppercase()).replace(',', ";").replace(";0.", ";0,");
    let weights = [table.clone(), saved.replace('\n', "\r\n")].map(|text| {
        desk.pipe(text, "train - --epochs 1 --force -o x.net").done();
        desk.bytes("x.net")
    });
    assert!(weights[0] == weights[1]);
}
