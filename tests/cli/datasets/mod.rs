//! `selfplay` and its promises.

mod recipes;

use std::collections::{HashMap, HashSet};
use std::process::Command;

use serde_json::Value;

use crate::desk::{Desk, GOMOKU, Ran, fixture};

const RUN: &str = "selfplay --games 9 --seed 5 --nodes 200 --max-moves 40";

pub fn rows(table: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn body(table: &str) -> &str {
    table.split_once('\n').unwrap().1
}

#[test]
fn threads_shards_and_single_games_give_the_same_bytes() {
    let desk = Desk::new();
    let whole = desk.run(&format!("{RUN} --threads 1")).done();
    assert_eq!(desk.run(&format!("{RUN} --threads 3")).done(), whole);
    let joined = |flag: &str, count: usize| -> String {
        (1..=count)
            .map(|part| body(&desk.run(&format!("{RUN} {}", flag.replace('K', &part.to_string()))).done()).to_owned())
            .collect()
    };
    assert_eq!(joined("--shard K/4", 4), body(&whole));
    assert_eq!(joined("--game K", 9), body(&whole));
}

#[test]
fn move_and_policy_index_the_board_under_every_symmetry() {
    let rows = rows(&Desk::new().run(&format!("{RUN} --size 9 --rule renju --augment")).done());
    let mut ids: HashMap<(&str, &str), HashSet<&str>> = HashMap::new();
    for row in &rows {
        let (board, point) = (row["board"].as_bytes(), row["move"].parse::<gomoku::Point>().unwrap());
        assert_eq!(row["move_index"], ((8 - point.row()) * 9 + point.column()).to_string());
        let pairs = row["policy"].split_whitespace().map(|pair| pair.split_once(':').unwrap());
        let shares = pairs.inspect(|(index, _)| assert_eq!(board[index.parse::<usize>().unwrap()], b'.'));
        let total: f64 = shares.map(|(_, share)| share.parse::<f64>().unwrap()).sum();
        assert!((total - 1.0).abs() < 1e-6);
        assert!(row["plies_left"] != "1" || row["end_reason"] != "five" || row["result"] == "1");
        ids.entry((&row["game_id"], &row["ply"])).or_default().insert(&row["position_id"]);
    }
    assert!(ids.values().all(|ids| ids.len() == 1) && rows.len() == 8 * ids.len());
}

/// Datasets of different versions are joined on these, so they may never change.
#[test]
fn the_hashes_and_the_split_are_fixed() {
    let desk = Desk::new();
    desk.pipe("h8i9h9h10g9f9i8j7", "replay -o rows.csv").done();
    let last = rows(&desk.text("rows.csv")).pop().unwrap();
    assert_eq!(
        ["opening_id", "position_id", "split", "source"].map(|column| last[column].clone()),
        ["oe9da27962602d0eb", "p3823027942b159aa", "train", "record"]
    );
}

/// The file of a run that a full disk has stopped, and the file of the whole run.
#[cfg(unix)]
fn stopped(desk: &Desk, name: &str) -> (Vec<u8>, Vec<u8>) {
    desk.run(&format!("{RUN} -o whole-{name}")).done();
    let whole = desk.bytes(&format!("whole-{name}"));
    // The limit holds for the journal too.
    let script = format!("trap '' XFSZ; ulimit -f {}; exec \"$0\" {RUN} -o {name}", whole.len() * 3 / 4 / 1024);
    let full_disk = Ran::of(Command::new("bash").args(["-c", &script, GOMOKU]).current_dir(desk.path("")), b"");
    assert!(full_disk.status == 3 && full_disk.err.contains("--resume"), "{full_disk:?}");
    (desk.bytes(name), whole)
}

#[cfg(unix)]
#[test]
fn a_torn_file_is_resumed_to_the_same_bytes() {
    for name in ["d.csv", "d.csv.gz", "d.sgf"] {
        let (desk, run) = (Desk::new(), format!("{RUN} -o {name}"));
        let (part, whole) = stopped(&desk, name);
        assert_eq!(desk.refusal(&run), (3, "exists".to_owned()));
        desk.put(name, &whole[..part.len() + 40]);
        let refused = desk.run(&format!("{run} --resume --top 2"));
        assert!(refused.status != 0 && refused.err.contains("top"), "{refused:?}");
        desk.run(&format!("{run} --resume")).done();
        let [manifest, wanted] = ["", "whole-"].map(|start| desk.json(&format!("{start}{name}.manifest.json")));
        assert!(desk.bytes(name) == whole && manifest == wanted, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_was_changed_is_left_as_it_is() {
    let desk = Desk::new();
    let (part, whole) = stopped(&desk, "d.csv");
    let [part, whole] = [part, whole].map(|bytes| String::from_utf8(bytes).unwrap());
    let without = |text: &str, row: usize| text.replacen(text.split_inclusive('\n').nth(row).unwrap(), "", 1);
    let edits = |text: &str| {
        let rows = text.lines().count();
        [without(text, 2), without(text, rows - 2), format!("{text}# a note"), format!("{whole}# the end\n")]
    };
    let unfinished = edits(&part).into_iter().chain([part.replacen(",black,", ",white,", 1)]);
    let finished = edits(&whole).into_iter().chain([part.clone(), String::new()]);
    for (name, changed) in unfinished.map(|text| ("d.csv", text)).chain(finished.map(|text| ("whole-d.csv", text))) {
        desk.put(name, &changed);
        let ran = desk.run(&format!("{RUN} -o {name} --resume"));
        assert!(ran.status == 3 && ran.err.contains("left as it is") && desk.text(name) == changed, "{ran:?}");
    }
    desk.put("d.csv", part);
    desk.run(&format!("{RUN} -o d.csv --resume")).done();
    assert!(desk.text("d.csv") == whole);
}

#[test]
fn a_killed_run_is_resumed_to_the_same_bytes() {
    let (desk, run) = (Desk::new(), "selfplay --games 60 --seed 2 --nodes 300 --max-moves 40 --dedup -q");
    let mut child = desk.command(&format!("{run} --threads 1 -o d.csv")).spawn().unwrap();
    while desk.path("d.csv").metadata().map_or(0, |found| found.len()) < 30_000 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    desk.run(&format!("{run} -o d.csv --resume")).done();
    assert!(desk.text("d.csv") == desk.run(run).done());
    assert_eq!(desk.json("d.csv.manifest.json")["rows"], rows(&desk.text("d.csv")).len());
}

#[test]
fn dedup_leaves_each_position_once() {
    let desk = Desk::new();
    desk.put("openings.txt", "h8i9\nh8g7\n");
    let [all, kept] =
        ["", "--dedup"].map(|flag| rows(&desk.run(&format!("{RUN} --openings openings.txt {flag}")).done()));
    let distinct: HashSet<&String> = all.iter().map(|row| &row["position_id"]).collect();
    assert!(kept.len() == distinct.len() && kept.len() < all.len());
}

/// The first game is given a mark that playing it again would wipe out.
#[cfg(unix)]
#[test]
fn a_resumed_run_keeps_its_games_and_does_not_play_them_again() {
    let (desk, run) = (Desk::new(), format!("{RUN} -o d.csv"));
    let games: HashSet<String> =
        rows(str::from_utf8(&stopped(&desk, "d.csv").0).unwrap()).iter().map(|row| row["game_id"].clone()).collect();
    let mut journal: Vec<Value> = desk.text("d.csv.journal").lines().map(|line| line.parse().unwrap()).collect();
    let [start, length] = [1, 2].map(|line| journal[line]["bytes"].as_u64().unwrap() as usize);
    let (mut marked, mut checksum) = (desk.bytes("d.csv"), flate2::Crc::new());
    marked[start] = b'!';
    checksum.update(&marked[start..start + length]);
    journal[2]["checksum"] = checksum.sum().into();
    desk.put("d.csv", marked);
    desk.put("d.csv.journal", journal.iter().map(|line| format!("{line}\n")).collect::<String>());
    assert_eq!(desk.report("", &format!("{run} --resume"))["games_kept"], games.len());
    assert!(desk.text("d.csv") == desk.run(RUN).done().replacen("\nr", "\n!", 1));
}

#[test]
fn a_run_of_another_release_is_left_alone() {
    let (desk, run) = (Desk::new(), "selfplay --games 3 --seed 4 --size 11 --nodes 100 -o rows.csv.gz --resume");
    let [rows, manifest] = ["rows.csv.gz", "rows.csv.gz.manifest.json"];
    [rows, manifest].into_iter().for_each(|name| desk.put(name, fixture(&format!("0.1.0/{name}"))));
    for complete in ["true", "false"] {
        desk.put(manifest, desk.text(manifest).replace("\"complete\": true", &format!("\"complete\": {complete}")));
        let refused = desk.run(run);
        assert!(
            refused.status == 2 && refused.err.contains("version was") && refused.err.contains("weights was"),
            "{refused:?}"
        );
        assert!(desk.bytes(rows) == fixture("0.1.0/rows.csv.gz"));
    }
}
