//! The engine as a Gomocup-protocol program, for Piskvork, c-gomoku-cli and analysis boards.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use crate::gomocup::{Brain, Listener, read_line};
use crate::player::seeded_rng;

/// A script that sends `END` right behind its question still gets a considered answer.
const GRACE_AFTER_END: Duration = Duration::from_millis(700);
const LINES_AHEAD: usize = 16 << 10;

/// The requests to stop that have been read and not yet reached. Each ends every search that was asked before it.
#[derive(Default)]
struct Stops {
    waiting: Mutex<i64>,
    flag: Arc<AtomicBool>,
}

impl Stops {
    fn add(&self, count: i64) {
        if let Ok(mut waiting) = self.waiting.lock() {
            *waiting += count;
            self.flag.store(*waiting > 0, Relaxed);
        }
    }
}

fn is_stop(line: &str) -> bool {
    ["YXSTOP", "STOP"].iter().any(|word| line.eq_ignore_ascii_case(word))
}

fn print(lines: &[String]) -> io::Result<()> {
    let (text, mut output): (String, _) = (lines.iter().map(|line| format!("{line}\n")).collect(), io::stdout().lock());
    output.write_all(text.as_bytes()).and_then(|()| output.flush())
}

pub fn main() {
    if std::env::args_os().skip(1).any(|word| ["-h", "--help", "-V", "--version"].iter().any(|flag| word == *flag)) {
        let about = "speaks the Gomocup protocol on standard input and output, and needs no arguments";
        let _ = writeln!(io::stdout(), "pbrain-gomoku {}: {about}", crate::VERSION);
        return;
    }
    let (stops, (lines, heard)) = (Arc::new(Stops::default()), mpsc::sync_channel::<String>(LINES_AHEAD));
    // A manager that has gone is noticed when the answer is written.
    let listener: Listener = |lines| drop(print(lines));
    let mut brain = Brain::new(stops.flag.clone(), seeded_rng(rand::random(), 0)).with_listener(listener);
    // Input is read on a thread of its own, so that a search can be stopped.
    let reader_stops = stops.clone();
    std::thread::spawn(move || {
        while let Some(line) = read_line(&mut io::stdin().lock()) {
            let is_end = line.eq_ignore_ascii_case("END");
            reader_stops.add(i64::from(is_stop(&line)));
            if lines.send(line).is_err() || is_end {
                break;
            }
        }
        drop(lines);
        std::thread::sleep(GRACE_AFTER_END);
        reader_stops.add(1);
    });
    for line in heard {
        stops.add(-i64::from(is_stop(&line)));
        if print(&brain.hear(&line)).is_err() || brain.is_ended() {
            break;
        }
    }
}
