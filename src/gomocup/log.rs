//! The conversation with other programs, written down as it happens.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use crate::board::printable;

/// What one program may write into the log in one game, so that a flood cannot fill the disk.
const MOST_BYTES: usize = 16 << 20;

/// Who speaks a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    Manager,
    Stdout,
    Stderr,
    Referee,
}

struct LogFile {
    /// The first failure ends the writing.
    writer: io::Result<Box<dyn Write + Send>>,
    started: Instant,
}

/// A handle that tags its lines. The default one writes nowhere.
#[derive(Clone, Default)]
pub struct Log {
    file: Option<Arc<Mutex<LogFile>>>,
    tag: String,
    heard: Arc<AtomicUsize>,
}

impl Log {
    /// The first line, by which a log is told from other files.
    pub const HEADING: &str = "# gomoku match log: > to a program, < its output, ! its standard error, # the referee\n";

    pub fn new(mut writer: Box<dyn Write + Send>) -> io::Result<Log> {
        writer.write_all(Log::HEADING.as_bytes())?;
        let file = LogFile { writer: Ok(writer), started: Instant::now() };
        Ok(Log { file: Some(Arc::new(Mutex::new(file))), ..Log::default() })
    }

    /// A handle on the same file, whose tag goes on with `more`.
    pub fn tagged(&self, more: &str) -> Log {
        Log { file: self.file.clone(), tag: format!("{} {more}", self.tag), heard: Arc::default() }
    }

    pub fn note(&self, voice: Voice, line: &str) {
        let Some(file) = &self.file else { return };
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        let seconds = file.started.elapsed().as_secs_f64();
        let entry = |sign: char, line: &str| printable(&format!("{seconds:9.3}{} {sign} {line}", self.tag)) + "\n";
        let mut text = match voice {
            Voice::Manager => entry('>', line),
            Voice::Stdout => entry('<', line),
            Voice::Stderr => entry('!', line),
            Voice::Referee => entry('#', line),
        };
        if matches!(voice, Voice::Stdout | Voice::Stderr) {
            match self.heard.fetch_add(text.len(), Relaxed) {
                before if before > MOST_BYTES => return,
                before if before + text.len() > MOST_BYTES => text = entry('#', "the rest of this flood is left out"),
                _ => {}
            }
        }
        if let Ok(Err(error)) = file.writer.as_mut().map(|writer| writer.write_all(text.as_bytes())) {
            file.writer = Err(error);
        }
    }

    /// Ends the writing, and tells of the first failure.
    pub fn close(&self) -> io::Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut file.writer, Ok(Box::new(io::sink())))?.flush()
    }
}
