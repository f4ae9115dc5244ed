//! The manual says what the programs do.

use crate::desk::{Desk, in_project};

#[test]
fn the_man_pages_are_current() {
    let desk = Desk::new();
    desk.run("man --dir .").done();
    assert_eq!(desk.files(), in_project("man").read_dir().unwrap().count());
    for entry in in_project("man").read_dir().unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        assert!(desk.bytes(&name) == std::fs::read(entry.path()).unwrap(), "{name}: run `cargo run -- man --dir man`");
    }
}

#[test]
fn completions_offer_subcommands_and_values() {
    let script = Desk::new().run("completions bash").done();
    assert!(script.contains("ai-move") && script.contains("caro-overline"));
}

/// Runs `script` in a folder that has the fixtures, and gives what it printed.
#[cfg(unix)]
fn shell(options: &[&str], script: &str) -> String {
    use crate::desk::{GOMOKU, Ran};
    let (desk, programs) = (Desk::new(), std::path::Path::new(GOMOKU).parent().unwrap().display());
    std::os::unix::fs::symlink(in_project("fixtures"), desk.path("fixtures")).unwrap();
    let mut shell = std::process::Command::new("bash");
    shell.args(options).args(["-c", script]).current_dir(desk.path("")).env("LC_ALL", "C.UTF-8");
    shell.env_remove("CLICOLOR_FORCE").env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
    Ran::of(&mut shell, b"").done()
}

#[cfg(unix)]
fn blocks(page: &str, kind: &str) -> String {
    let text = std::fs::read_to_string(in_project(page)).unwrap();
    let blocks: String =
        text.split(&format!("```{kind}\n")).skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(blocks.contains("gomoku "), "{page} has no examples");
    blocks
}

/// Blocks marked `sh` are run. Those marked `shell` install, need a terminal or take long.
#[cfg(unix)]
#[test]
fn the_shell_examples_run() {
    let pages = [
        "playing",
        "grading",
        "coaching",
        "analysis",
        "scripts",
        "proofs",
        "openings",
        "variations",
        "book",
        "solution",
    ];
    for page in pages.map(|page| format!("docs/{page}.md")).into_iter().chain(["README.md".to_owned()]) {
        shell(&["-euo", "pipefail"], &blocks(&page, "sh"));
    }
}

/// In blocks marked `console`, a command follows `$` and its output stands below it.
#[cfg(unix)]
#[test]
fn the_transcripts_show_what_is_printed() {
    for page in ["README.md", "docs/matches.md"] {
        for example in format!("\n{}", blocks(page, "console")).split("\n$ ").skip(1) {
            let (command, shown) = example.split_once('\n').unwrap();
            let printed = shell(&["-eu"], command);
            assert!(printed.lines().map(str::trim_end).eq(shown.lines()), "{page}: `{command}` prints\n{printed}");
        }
    }
}
