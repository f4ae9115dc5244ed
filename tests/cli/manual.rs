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

/// Blocks marked `sh` are run. Those marked `shell` install, need a terminal or take long.
#[cfg(unix)]
#[test]
fn the_shell_examples_run() {
    use crate::desk::{GOMOKU, Ran};
    let programs = std::path::Path::new(GOMOKU).parent().unwrap().display();
    for page in [
        "README.md",
        "docs/playing.md",
        "docs/grading.md",
        "docs/coaching.md",
        "docs/analysis.md",
        "docs/scripts.md",
        "docs/proofs.md",
    ] {
        let (desk, text) = (Desk::new(), std::fs::read_to_string(in_project(page)).unwrap());
        std::os::unix::fs::symlink(in_project("fixtures"), desk.path("fixtures")).unwrap();
        let script: String = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
        assert!(script.contains("gomoku "), "{page} has no examples");
        let mut shell = std::process::Command::new("bash");
        shell.args(["-euo", "pipefail", "-c", &script]).current_dir(desk.path(""));
        Ran::of(shell.env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap())), b"").done();
    }
}
