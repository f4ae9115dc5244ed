//! What version 0.1.0 promised. `fixtures/0.1.0` holds files that it stored, and in `answers.txt` what it printed.
//!
//! Each answer starts with a line `$ KIND STATUS WORDS`. The kind says what must last: `text`, all of it; `values`,
//! every JSON field with its value; `fields`, every field with its type; `columns`, the first columns in their order;
//! `flags`, every flag. Anything may be added.

use serde_json::Value;

use crate::desk::{Desk, in_project};

fn stored_files() -> Desk {
    let desk = Desk::new();
    for entry in in_project("fixtures/0.1.0").read_dir().unwrap().map(Result::unwrap) {
        desk.put(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    desk
}

#[derive(Clone, Copy, PartialEq)]
enum Lasting {
    Values,
    Fields,
}

/// The path to the first thing in `old` that `new` has lost or changed.
fn broken_promise(old: &Value, new: &Value, lasting: Lasting) -> Option<String> {
    let below = |step: String, old: &Value, new: &Value| broken_promise(old, new, lasting).map(|path| step + &path);
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old.iter().find_map(|(key, old)| match new.get(key) {
            None => Some(format!(".{key} is gone")),
            // Messages are for people, and may be reworded.
            Some(Value::String(_)) if key == "message" => None,
            Some(new) => below(format!(".{key}"), old, new),
        }),
        (Value::Array(old), Value::Array(new)) if lasting == Lasting::Fields || old.len() == new.len() => {
            old.iter().zip(new).enumerate().find_map(|(index, (old, new))| below(format!("[{index}]"), old, new))
        }
        _ if old == new => None,
        (Value::Null, _) | (_, Value::Null) if lasting == Lasting::Fields => None,
        _ if lasting == Lasting::Fields && std::mem::discriminant(old) == std::mem::discriminant(new) => None,
        _ => Some(format!(" was {old} and is {new}")),
    }
}

fn json_lines(text: &str) -> Value {
    text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}

#[test]
fn stored_files_open_whole_and_every_field_column_and_flag_lasts() {
    let desk = stored_files();
    let answers = format!("\n{}", desk.text("answers.txt").trim_end());
    for answer in answers.split("\n$ ").skip(1) {
        let (heading, old) = answer.split_once('\n').unwrap();
        let [kind, status, line] = heading.splitn(3, ' ').collect::<Vec<&str>>()[..] else { panic!("{heading}") };
        let ran = desk.run(line);
        assert_eq!(ran.status.to_string(), status, "{line}: {}", ran.err);
        let first_line = ran.out.lines().next().unwrap_or_default();
        let broken = match kind {
            "text" => (ran.out.trim_end() != old).then(|| ran.out.clone()),
            "values" => broken_promise(&json_lines(old), &json_lines(&ran.out), Lasting::Values),
            "fields" => broken_promise(&json_lines(old), &json_lines(first_line), Lasting::Fields),
            "columns" => (!format!("{first_line},").starts_with(&format!("{old},"))).then(|| first_line.to_owned()),
            "flags" => {
                let offered: Vec<&str> = ran.out.split([' ', ',', '\n', '[']).collect();
                old.split(' ').find(|flag| !offered.contains(flag)).map(str::to_owned)
            }
            _ => panic!("{heading}"),
        };
        assert_eq!(broken, None, "{line}");
    }
}

#[test]
fn the_manifest_keeps_its_fields() {
    let desk = stored_files();
    desk.run("selfplay --games 1 --nodes 50 --seed 4 --size 9 -o new.csv").done();
    let (mut old, new) = (desk.json("rows.csv.gz.manifest.json"), desk.json("new.csv.manifest.json"));
    // These count what happened in the run, so their keys vary with it.
    for counts in ["rows_by_split", "end_reasons"] {
        old[counts].as_object_mut().unwrap().clear();
    }
    assert_eq!(broken_promise(&old, &new, Lasting::Fields), None);
    assert_eq!(new["format"], "gomoku-manifest/1");
}
