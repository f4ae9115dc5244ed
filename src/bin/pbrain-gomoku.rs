//! The engine as a Gomocup-protocol program, for Piskvork, c-gomoku-cli and analysis boards.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use gomoku::gomocup::{Brain, read_line};
use gomoku::player::chance;

/// A script that sends `END` right behind its question still gets a considered answer.
const GRACE_AFTER_END: Duration = Duration::from_millis(700);
const LINES_AHEAD: usize = 1024;

fn main() {
    if std::env::args_os().skip(1).any(|word| ["-h", "--help", "-V", "--version"].iter().any(|flag| word == *flag)) {
        let about = "speaks the Gomocup protocol on standard input and output, and needs no arguments";
        let _ = writeln!(io::stdout(), "pbrain-gomoku {}: {about}", gomoku::VERSION);
        return;
    }
    let (stop, (lines, heard)) = (Arc::new(AtomicBool::new(false)), mpsc::sync_channel::<String>(LINES_AHEAD));
    let mut brain = Brain::new(stop.clone(), chance(rand::random(), 0));
    // Input is read on a thread of its own, so that a search can be stopped.
    std::thread::spawn(move || {
        while let Some(line) = read_line(&mut io::stdin().lock()) {
            let command = line.to_ascii_uppercase();
            stop.fetch_or(command == "YXSTOP" || command == "STOP", Relaxed);
            if lines.send(line).is_err() || command == "END" {
                break;
            }
        }
        drop(lines);
        std::thread::sleep(GRACE_AFTER_END);
        stop.store(true, Relaxed);
    });
    for line in heard {
        let answer: String = brain.hear(&line).into_iter().map(|line| line + "\n").collect();
        if io::stdout().write_all(answer.as_bytes()).and_then(|()| io::stdout().flush()).is_err() || brain.is_ended() {
            break;
        }
    }
}
