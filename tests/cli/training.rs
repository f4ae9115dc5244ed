//! `train` and `--weights`.

use crate::desk::Desk;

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
fn a_killed_training_is_resumed_to_the_same_weights() {
    let (desk, train) = (with_rows(), "train d.csv.gz --epochs 12 --threads 1");
    let mut child =
        desk.command(&format!("{train} -q -o one.net")).stdout(std::process::Stdio::null()).spawn().unwrap();
    while !desk.path("one.net.checkpoint").exists() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    // A run that ended before the kill has nothing left to resume.
    desk.run(&format!("{train} -o one.net --resume"));
    desk.run(&format!("{train} -o two.net")).done();
    assert!(desk.bytes("one.net") == desk.bytes("two.net"));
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
