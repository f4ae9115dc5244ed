//! Standard output for results, standard error for everything else, and the exit status.

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, Read, Stdout, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::board::printable;
use crate::render::Glyphs;
use crate::report::{Failure, OwnKeys, Report};
use crate::{Error, ErrorCode};
use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use comfy_table::CellAlignment::{Left, Right};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::cli::advice::advised;

pub const BOLD: Style = Style::new().bold();

#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "General options")]
pub struct Global {
    /// Print one JSON report a line, in place of anything else
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
    /// Print no progress, notes or warnings
    #[arg(short, long, global = true, display_order = 100)]
    pub quiet: bool,
    /// When to use colour; auto means on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    pub color: clap::ColorChoice,
}

/// Which game of which file.
#[derive(Clone, Debug, Default)]
pub struct Place {
    /// `-` for standard input.
    pub file: String,
    pub game: usize,
    /// The game's `x-` keys, which every answer to it repeats.
    pub keys: OwnKeys,
}

impl Place {
    pub fn file_label(&self) -> &str {
        if self.file == "-" { "standard input" } else { &self.file }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, game {}", self.file_label(), self.game)
    }
}

pub fn status_of(code: ErrorCode) -> u8 {
    match code {
        ErrorCode::BadPoint | ErrorCode::Usage => 2,
        ErrorCode::Unreadable | ErrorCode::TooLarge | ErrorCode::Exists | ErrorCode::Io => 3,
        _ => 1,
    }
}

/// `body` as a line of `--json` output.
pub fn report_line(body: &impl Serialize) -> Vec<u8> {
    Report::new(body).to_line()
}

/// The same for a report that answers one game.
pub fn game_report_line(place: &Place, body: &impl Serialize) -> Vec<u8> {
    Report::new(body).about(place.game, &place.keys).to_line()
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A source that sends the answers so far before it waits for more input.
struct Conversing<R> {
    source: R,
    out: Arc<Mutex<BufWriter<Stdout>>>,
}

impl<R: Read> Read for Conversing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A failure shows at the next write.
        let _ = locked(&self.out).flush();
        self.source.read(buffer)
    }
}

pub fn plain(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// Lines of at most `width` columns, broken at spaces. There is always at least one.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let options = textwrap::Options::new(width.max(1)).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(text, options).into_iter().map(String::from).collect()
}

/// The lines of a table under its bold first row. The column of `names` is set to the left, and the others to the right.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>, names: usize, gap: u16) -> Vec<String> {
    let mut table = comfy_table::Table::new();
    for (index, column) in table.load_style(comfy_table::presets::NOTHING).add_rows(rows).column_iter_mut().enumerate()
    {
        column.set_padding((0, gap)).set_cell_alignment(if index == names { Left } else { Right });
    }
    let styles = [BOLD].into_iter().chain(std::iter::repeat(Style::new()));
    table.lines().zip(styles).map(|(line, style)| format!("{style}{}{style:#}", line.trim_end())).collect()
}

/// Unicode where the locale says UTF-8. Windows has no such setting, and its terminals all cope.
pub fn glyphs(ascii: bool) -> Glyphs {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let is_utf8 = locale.map_or(cfg!(windows), |locale| locale.to_ascii_lowercase().replace('-', "").contains("utf8"));
    if is_utf8 && !ascii { Glyphs::Unicode } else { Glyphs::Ascii }
}

pub struct Console {
    pub json: bool,
    pub quiet: bool,
    pub has_color: bool,
    pub is_terminal: bool,
    /// The files that the run reads beside its games, such as weights. No output may replace one.
    pub consulted: Vec<PathBuf>,
    /// Whether standard output carries a file's content, so that words for people go to standard error.
    is_taken: AtomicBool,
    color: anstream::ColorChoice,
    out: Arc<Mutex<BufWriter<Stdout>>>,
    bar: Mutex<ProgressBar>,
    status: AtomicU8,
}

impl Console {
    pub fn new(Global { json, quiet, color }: Global) -> Console {
        let color = match color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        };
        let has_color = AutoStream::new(io::stdout(), color).current_choice() != anstream::ColorChoice::Never;
        let (out, bar) =
            (Arc::new(Mutex::new(BufWriter::with_capacity(32 << 10, io::stdout()))), Mutex::new(ProgressBar::hidden()));
        Console {
            json,
            quiet,
            has_color,
            is_terminal: io::stdout().is_terminal(),
            consulted: Vec::new(),
            is_taken: AtomicBool::new(false),
            color,
            out,
            bar,
            status: AtomicU8::new(0),
        }
    }

    /// Puts a result on standard output as it is.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        let mut out = locked(&self.out);
        let written = match self.is_terminal {
            true => locked(&self.bar).suspend(|| out.write_all(bytes).and_then(|()| out.flush())),
            false => out.write_all(bytes),
        };
        written.map_err(|error| Error::from(error).at("standard output"))
    }

    pub fn flush(&self) -> Result<(), Error> {
        locked(&self.out).flush().map_err(|error| Error::from(error).at("standard output"))
    }

    /// A result for people, with its colours where they are wanted.
    pub fn say(&self, styled: &str) -> Result<(), Error> {
        if self.is_taken.load(Relaxed) {
            self.note(&plain(styled));
            return Ok(());
        }
        if self.has_color { self.write(styled.as_bytes()) } else { self.write(plain(styled).as_bytes()) }
    }

    pub fn take_standard_output(&self) -> Result<(), Error> {
        match self.is_taken.swap(true, Relaxed) {
            true => Err(ErrorCode::Usage.because("two outputs want standard output; name a file for one of them")),
            false => Ok(()),
        }
    }

    /// A result, as a report under `--json` and else as a line for people.
    pub fn answer(&self, report: &impl Serialize, text: impl FnOnce() -> String) -> Result<(), Error> {
        if self.json { self.write(&report_line(report)) } else { self.say(&(text() + "\n")) }
    }

    /// The same for a result that answers one game.
    pub fn answer_game(
        &self,
        place: &Place,
        report: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<(), Error> {
        if self.json { self.write(&game_report_line(place, report)) } else { self.say(&(text() + "\n")) }
    }

    /// Wraps a source of games. Output is then flushed once for each read: at every line for a script that waits for
    /// its answers, and seldom in bulk.
    pub fn conversing<R: Read>(&self, source: R) -> impl Read + use<R> {
        Conversing { source, out: self.out.clone() }
    }

    fn tell(&self, styled: &str) {
        // Results come first, so that the two streams stay in order. A failure shows at the next write.
        let _ = self.flush();
        let _ = locked(&self.bar)
            .suspend(|| AutoStream::new(io::stderr(), self.color).write_all(format!("{styled}\n").as_bytes()));
    }

    /// A note that even `--quiet` lets through.
    pub fn insist(&self, text: &str) {
        self.tell(&text.lines().map(printable).collect::<Vec<String>>().join("\n"));
    }

    pub fn note(&self, text: &str) {
        if !self.quiet {
            self.insist(text);
        }
    }

    pub fn warn(&self, text: &str) {
        let style = AnsiColor::Yellow.on_default().bold();
        if !self.quiet {
            self.tell(&format!("{style}warning:{style:#} {}", printable(text)));
        }
    }

    pub fn raise_status(&self, status: u8) {
        self.status.fetch_max(status, Relaxed);
    }

    pub fn has_failed(&self) -> bool {
        self.status.load(Relaxed) != 0
    }

    pub fn report_error(&self, error: &Error, place: Option<&Place>) -> Result<(), Error> {
        let error = advised(error.clone());
        self.write(&match place {
            Some(place) => game_report_line(place, &Failure::of(&error).in_game(&place.file, place.game)),
            None => report_line(&Failure::of(&error)),
        })
    }

    /// Names a failure on standard error, and makes it count in the exit status.
    pub fn complain(&self, error: &Error, place: Option<&Place>) {
        let (style, place) =
            (AnsiColor::Red.on_default().bold(), place.map(|place| format!("{place}: ")).unwrap_or_default());
        self.tell(&format!("{style}error:{style:#} {}", printable(&format!("{place}{}", advised(error.clone())))));
        self.raise_status(status_of(error.code()));
    }

    /// The same, with the report that `--json` asks for. The command may carry on.
    pub fn fail(&self, error: &Error, place: Option<&Place>) -> Result<(), Error> {
        self.complain(error, place);
        if self.json { self.report_error(error, place) } else { Ok(()) }
    }

    /// A bar on a terminal; a spinner if the length is unknown.
    pub fn progress(&self, length: Option<u64>, unit: &str) -> ProgressBar {
        let template = match length {
            Some(_) => format!("{{bar:28}} {{human_pos}}/{{human_len}} {unit}, {{msg}}{{eta}} left"),
            None => format!("{{spinner}} {{human_pos}} {unit}, {{msg}}{{elapsed}}"),
        };
        let bar = if self.quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::with_draw_target(length, indicatif::ProgressDrawTarget::stderr_with_hz(8))
        };
        let style = ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
        bar.set_style(if glyphs(false) == Glyphs::Ascii {
            style.progress_chars("#-").tick_chars("-\\|/ ")
        } else {
            style
        });
        std::mem::replace(&mut *locked(&self.bar), bar.clone()).finish_and_clear();
        bar
    }

    pub fn finish(&self, outcome: Result<(), Error>) -> ExitCode {
        locked(&self.bar).finish_and_clear();
        match outcome.and_then(|()| self.flush()) {
            Err(error) if error.is_closed_pipe() => return ExitCode::SUCCESS,
            Err(error) => drop(self.fail(&error, None).and_then(|()| self.flush())),
            Ok(()) => {}
        }
        ExitCode::from(self.status.load(Relaxed))
    }
}
