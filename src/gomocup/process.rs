//! Another program as a source of lines. Nothing that it does can block us, and it does not outlive us.

use std::io::{BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::wire::read_line;

const LINES_AHEAD: usize = 256;
const MOST_LINES_PER_ANSWER: usize = 200_000;
const POLL: Duration = Duration::from_millis(50);
const TIME_TO_END: Duration = Duration::from_millis(300);

/// Why a program loses a game other than on the board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("did not answer in time")]
    Late,
    #[error("crashed or closed its output")]
    Crashed,
    #[error("flooded its output")]
    Flooded,
    #[error("answered {0:?}")]
    Refused(String),
    #[error("played an illegal move: {0}")]
    Illegal(String),
}

pub struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    stop: Arc<AtomicBool>,
}

impl Process {
    pub fn start(words: &[String], stop: Arc<AtomicBool>) -> std::io::Result<Process> {
        let mut command = Command::new(words.first().map_or("", String::as_str));
        command.args(words.iter().skip(1)).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let ((input, to_write), (read, output)) = (mpsc::channel::<String>(), mpsc::sync_channel(LINES_AHEAD));
        if let (Some(mut stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) {
            let mut stdout = BufReader::new(stdout);
            std::thread::spawn(move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
            std::thread::spawn(move || {
                std::iter::from_fn(|| read_line(&mut stdout)).try_for_each(|line| read.send(line))
            });
        }
        Ok(Process { child, input, output, stop })
    }

    /// A program that has gone is noticed when its answer is due.
    pub fn send(&self, lines: &str) {
        let _ = self.input.send(format!("{lines}\n"));
    }

    /// Reads lines until `understand` makes something of one.
    pub fn answer<T>(
        &self,
        patience: Duration,
        understand: impl Fn(&str) -> Option<Result<T, Fault>>,
    ) -> Result<T, Fault> {
        let (asked, mut lines) = (Instant::now(), 0);
        while let Some(left) = patience.checked_sub(asked.elapsed()).filter(|_| !self.stop.load(Relaxed)) {
            match self.output.recv_timeout(left.min(POLL)).map(|line| understand(&line)) {
                Ok(Some(answer)) => return answer,
                Ok(None) if lines == MOST_LINES_PER_ANSWER => return Err(Fault::Flooded),
                Ok(None) => lines += 1,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::Crashed),
            }
        }
        Err(Fault::Late)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("END");
        // Its output closes when it ends. It is not reaped before the kill, so its id cannot have passed to another.
        let _ = self.answer(TIME_TO_END, |_| None::<Result<(), Fault>>);
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
