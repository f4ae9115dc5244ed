//! Every command that writes, against the same cases.

use std::fs::File;
use std::io::Read;
use std::process::Output;

use crate::desk::Desk;

/// Black has missed a five, and can still make it.
const GAME: &str = r#"{"moves":["h8","h9","i8","i9","j8","j9","k8","g8","a1","a15"]}"#;

struct Writer {
    /// Up to the name of the output.
    line: &'static str,
    extension: &'static str,
    /// How the content starts.
    start: &'static str,
    /// A file that it reads and never replaces, with what forces the format on that name.
    spared: &'static str,
}

const fn writer(line: &'static str, extension: &'static str, start: &'static str, spared: &'static str) -> Writer {
    Writer { line, extension, start, spared }
}

const WRITERS: [Writer; 20] = [
    writer("new -o", "json", "{", ""),
    writer("move g.json b2 -o", "sgf", "(;", ""),
    writer("undo g.json -o", "txt", "h8 h9", ""),
    writer("ai-move g.json --nodes 50 --weights w.net -o", "jsonl", "{", "w.net --format json"),
    writer("convert g.json -o", "psq", "Piskvorky", ""),
    writer("show g.json -o", "svg", "<svg", "g.json --format svg"),
    writer("analyze g.json --nodes 50 -o", "txt", "    a ", "g.json --format text"),
    writer("analyze rows.csv --nodes 10 -o", "csv", "run_id,", "rows.csv --format text"),
    writer("replay g.json -o", "html", "<!", "g.json --format html"),
    writer("replay g.json -o", "csv", "run_id,", "g.json --format csv"),
    writer("replay g.json --to 3 -o", "sgf", "(;", ""),
    writer("check g.json --no-grade -o", "txt", "g.json, game 1", "g.json --format text"),
    writer("check g.json --no-grade -o", "csv", "file,game,", "g.json --format csv"),
    writer("check g.json --no-grade -o", "html", "<!", "g.json --format html"),
    writer("check g.json --no-grade -o", "sgf", "(;", ""),
    writer("check g.json --nodes 100 --puzzles", "jsonl", "{", "g.json"),
    writer("solve g.json -o", "sgf", "(;", "g.json"),
    writer("selfplay --games 1 --seed 1 --nodes 20 --openings o.txt -o", "csv", "run_id,", "o.txt --format csv"),
    writer("match count random --games 1 --openings o.txt -o", "sgf", "(;", "o.txt"),
    writer("train rows --epochs 1 --batch 64 -o", "net", "gomoku-net", "rows"),
];

fn furnished() -> Desk {
    let desk = Desk::new();
    desk.put("g.json", GAME);
    desk.put("o.txt", "h8 i9\n");
    desk.put("w.net", crate::desk::fixture("0.1.0/tiny.net"));
    desk.run("selfplay --games 2 --seed 1 --nodes 20 --split 100/0/0 -o rows.csv").done();
    desk.put("rows", desk.bytes("rows.csv"));
    desk
}

fn each_writer(case: impl Fn(&Desk, &Writer, &dyn Fn(&str) -> Output)) {
    let desk = furnished();
    for writer in &WRITERS {
        println!("{} .{}", writer.line, writer.extension);
        let run = |rest: &str| desk.command(&format!("{} {rest}", writer.line)).output().unwrap();
        case(&desk, writer, &run);
    }
}

#[track_caller]
fn assert_status(output: Output, status: i32) -> Output {
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    output
}

#[test]
fn the_name_decides_the_format_and_the_compression() {
    each_writer(|desk, Writer { extension, start, .. }, run| {
        let (name, mut unpacked) = (format!("OUT.{}.gz", extension.to_uppercase()), Vec::new());
        assert_status(run(&name), 0);
        flate2::read::MultiGzDecoder::new(File::open(desk.path(&name)).unwrap()).read_to_end(&mut unpacked).unwrap();
        assert!(unpacked.starts_with(start.as_bytes()));
        if *extension == "net" {
            desk.run(&format!("ai-move g.json --dry-run --nodes 20 --weights {name}")).done();
        }
        assert_status(run("out.tmp"), 0);
        for name in [&name, "out.tmp"] {
            assert!(!desk.bytes(name).is_empty());
            std::fs::remove_file(desk.path(name)).unwrap();
        }
    });
}

#[test]
fn a_dash_is_standard_output_and_carries_nothing_else() {
    each_writer(|desk, Writer { line, extension, start, .. }, run| {
        let has_choice = line.ends_with("-o") && *extension != "net";
        let printed = assert_status(run(&if has_choice { format!("- --format {extension}") } else { "-".into() }), 0);
        assert!(printed.stdout.starts_with(start.as_bytes()) && !desk.path("-").exists());
        if ["sgf", "jsonl"].contains(extension) {
            desk.pipe(&printed.stdout, "convert").done();
            assert!(matches!(printed.stdout.trim_ascii_end().last(), Some(b')' | b'}')));
        }
    });
}

#[test]
fn a_bad_name_leaves_no_trace() {
    each_writer(|desk, writer, run| {
        let files = desk.files();
        assert_status(run("out.parquet"), 2);
        assert_status(run(&format!("no/such/folder.{}", writer.extension)), 3);
        assert_status(run("."), 3);
        assert_eq!(desk.files(), files);
    });
}

#[test]
fn a_record_is_replaced_only_by_force_and_an_input_never() {
    each_writer(|desk, Writer { extension, start, spared, .. }, run| {
        let name = format!("old.{extension}");
        desk.put(&name, GAME);
        assert!(String::from_utf8_lossy(&assert_status(run(&name), 3).stderr).contains("--force"));
        assert_eq!(desk.text(&name), GAME);
        assert_status(run(&format!("{name} --force")), 0);
        assert!(desk.bytes(&name).starts_with(start.as_bytes()) && desk.bytes(&name) != GAME.as_bytes());
        if let Some(input) = spared.split_whitespace().next() {
            let before = desk.bytes(input);
            assert_status(run(&format!("./{spared} --force")), 2);
            assert!(desk.bytes(input) == before);
        }
    });
}

#[test]
fn two_outputs_cannot_share_a_place() {
    let desk = furnished();
    for line in [
        "check g.json -o p.html --puzzles ./p.html",
        "check g.json --format sgf --puzzles -",
        "match count random -o g.txt --log ./g.txt",
    ] {
        let (files, ran) = (desk.files(), desk.run(line));
        assert!(ran.status == 2 && ran.err.contains("two outputs") && desk.files() == files, "{line}: {ran:?}");
    }
}

#[test]
fn what_a_search_of_a_folder_passes_over_is_no_input() {
    let desk = Desk::new();
    desk.put("g.json", GAME);
    for line in ["replay . -o rows.csv --force", "check . --no-grade -o report.html"].repeat(2) {
        desk.run(line).done();
    }
}
