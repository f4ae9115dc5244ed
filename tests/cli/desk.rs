//! A fresh folder in which the programs run.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const GOMOKU: &str = env!("CARGO_BIN_EXE_gomoku");
pub const PBRAIN: &str = env!("CARGO_BIN_EXE_pbrain-gomoku");

pub fn in_project(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(in_project("fixtures").join(name)).unwrap()
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn of(command: &mut Command, input: &[u8]) -> Ran {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A program may refuse before it has read everything.
            scope.spawn(move || drop(pipe.write_all(input)));
            child.wait_with_output().unwrap()
        });
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(!err.contains("panicked"), "{err}");
        Ran { status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn done(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.out
    }

    pub fn reports(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    pub fn files(&self) -> usize {
        self.0.path().read_dir().unwrap().count()
    }

    /// `line` is split into words as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(GOMOKU);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.env("LC_ALL", "C.UTF-8").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, line: &str) -> Ran {
        Ran::of(&mut self.command(line), input.as_ref())
    }

    pub fn run(&self, line: &str) -> Ran {
        self.pipe("", line)
    }

    /// The first `--json` report.
    pub fn report(&self, input: impl AsRef<[u8]>, line: &str) -> Value {
        self.pipe(input, &format!("{line} --json")).reports().swap_remove(0)
    }

    /// The exit status and the error code.
    pub fn refusal(&self, line: &str) -> (i32, String) {
        let ran = self.run(&format!("{line} --json"));
        (ran.status, ran.reports()[0]["error"]["code"].as_str().unwrap_or_default().to_owned())
    }
}
