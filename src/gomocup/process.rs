//! Another program as a source of lines. Nothing that it does can block us, and it does not outlive us.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::fault::{Evidence, Fault};
use super::log::{Log, Voice};
use super::wire::{LONGEST_LINE, is_remark, read_line};

const LINES_AHEAD: usize = 256;
const MOST_LINES_PER_ANSWER: usize = 200_000;
const POLL: Duration = Duration::from_millis(50);
const TIME_TO_END: Duration = Duration::from_millis(300);
const STDERR_LINES_KEPT: usize = 10;
const LONGEST_QUOTE: usize = 300;

/// The log of the game in play, which the threads that read share.
#[derive(Clone)]
struct Scribe(Arc<Mutex<Log>>);

impl Scribe {
    fn note(&self, voice: Voice, line: &str) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).note(voice, line);
    }
}

type Tail = Arc<Mutex<VecDeque<String>>>;

pub struct Process {
    child: Child,
    /// `None` once the program has been ended.
    input: Option<Sender<String>>,
    output: Receiver<String>,
    stderr: Tail,
    stderr_reader: JoinHandle<()>,
    evidence: Evidence,
    log: Scribe,
    stop: Arc<AtomicBool>,
}

fn quote(line: &str) -> String {
    line.chars().take(LONGEST_QUOTE).collect()
}

/// Reads to the end, so that the program never waits for us. Indentation stays, since tracebacks have it.
fn keep_tail(stderr: ChildStderr, tail: &Tail, log: &Scribe) {
    let (mut stderr, mut bytes) = (BufReader::new(stderr), Vec::new());
    while stderr.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut bytes).is_ok_and(|count| count > 0) {
        let line = String::from_utf8_lossy(&bytes).trim_end().to_owned();
        log.note(Voice::Stderr, &line);
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend((!line.is_empty()).then(|| quote(&line)));
        if tail.len() > STDERR_LINES_KEPT {
            tail.pop_front();
        }
        bytes.clear();
    }
}

impl Process {
    pub fn start(words: &[String], log: Log, stop: Arc<AtomicBool>) -> io::Result<Process> {
        let mut command = Command::new(words.first().map_or("", String::as_str));
        command.args(words.iter().skip(1)).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let (mut child, log) = (command.spawn()?, Scribe(Arc::new(Mutex::new(log))));
        let (Some(mut stdin), Some(stdout), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };

        let (input, to_write) = mpsc::channel::<String>();
        std::thread::spawn(move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));

        let (read, output) = mpsc::sync_channel(LINES_AHEAD);
        let (mut stdout, stdout_log) = (BufReader::new(stdout), log.clone());
        std::thread::spawn(move || {
            let lines = std::iter::from_fn(|| read_line(&mut stdout));
            lines.inspect(|line| stdout_log.note(Voice::Stdout, line)).try_for_each(|line| read.send(line))
        });

        let stderr = Tail::default();
        let (tail, stderr_log) = (stderr.clone(), log.clone());
        let stderr_reader = std::thread::spawn(move || keep_tail(errors, &tail, &stderr_log));
        let evidence = Evidence::default();
        Ok(Process { child, input: Some(input), output, stderr, stderr_reader, evidence, log, stop })
    }

    /// Turns to a new game, of whose faults the old standard error tells nothing.
    pub fn write_to(&self, log: Log) {
        *self.log.0.lock().unwrap_or_else(PoisonError::into_inner) = log;
        self.stderr.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// Sends lines that need no answer. A program that has gone is noticed when its next answer is due.
    pub fn tell(&self, lines: &str) {
        lines.lines().for_each(|line| self.log.note(Voice::Manager, line));
        let _ = self.input.as_ref().map(|input| input.send(format!("{lines}\n")));
    }

    /// Sends a command, and reads lines until `understand` makes something of one.
    pub fn ask<T>(
        &mut self,
        command: &str,
        deadline: Instant,
        mut understand: impl FnMut(&str) -> Option<Result<T, Fault>>,
    ) -> Result<T, Fault> {
        (self.evidence.asked, self.evidence.reply) = (command.lines().next().map(str::to_owned), None);
        self.tell(command);
        let mut lines = 0;
        while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|_| !self.stop.load(Relaxed)) {
            match self.next_line(left.min(POLL)).map(|line| understand(&line)) {
                Ok(Some(answer)) => return answer,
                Ok(None) if lines == MOST_LINES_PER_ANSWER => return Err(Fault::Flooded),
                Ok(None) => lines += 1,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::Crashed),
            }
        }
        Err(Fault::Late)
    }

    fn next_line(&mut self, patience: Duration) -> Result<String, RecvTimeoutError> {
        let line = self.output.recv_timeout(patience)?;
        if !is_remark(&line) {
            self.evidence.reply = Some(quote(&line));
        }
        Ok(line)
    }

    /// Ends the program, and gives what it left.
    pub fn evidence(&mut self) -> Evidence {
        let reply = self.evidence.reply.clone();
        self.end();
        // A reply that was never flushed, or that lacks its line end, shows only now.
        Evidence { reply: reply.or(self.evidence.reply.take()), ..self.evidence.clone() }
    }

    fn end(&mut self) {
        if self.input.is_none() {
            return;
        }
        self.tell("END");
        self.input = None;
        let has_ended = self.drain_until(|process, _| process.has_exited());
        // It is not reaped before the kill, so its id cannot have passed to another.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(self.id(), rustix::process::Signal::KILL);
        let _ = self.child.kill();
        if let Some(status) = self.child.wait().ok().filter(|_| has_ended) {
            self.evidence.exit_status = status.code();
            #[cfg(unix)]
            (self.evidence.signal = std::os::unix::process::ExitStatusExt::signal(&status));
        }
        self.drain_until(|process, is_closed| is_closed && process.stderr_reader.is_finished());
        self.evidence.stderr = self.stderr.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect();
        self.log.note(Voice::Referee, &self.evidence.ending());
    }

    /// Reads on for a moment, until `is_done`, which is told whether the output has closed.
    fn drain_until(&mut self, is_done: impl Fn(&mut Process, bool) -> bool) -> bool {
        const PAUSE: Duration = Duration::from_millis(1);
        let deadline = Instant::now() + TIME_TO_END;
        while Instant::now() < deadline {
            let is_closed = self.next_line(PAUSE) == Err(RecvTimeoutError::Disconnected);
            if is_done(self, is_closed) {
                return true;
            } else if is_closed {
                std::thread::sleep(PAUSE);
            }
        }
        false
    }

    #[cfg(unix)]
    fn id(&self) -> rustix::process::Pid {
        rustix::process::Pid::from_child(&self.child)
    }

    #[cfg(unix)]
    fn has_exited(&mut self) -> bool {
        use rustix::process::{WaitId, WaitIdOptions, waitid};
        let without_reaping = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(self.id()), without_reaping), Ok(None))
    }

    #[cfg(not(unix))]
    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
