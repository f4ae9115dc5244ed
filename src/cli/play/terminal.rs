//! The real terminal: raw mode that always ends, events in, frames out, and a thread for the slow work.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::Error;
use crate::board::printable;
use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::app::{App, Input, Screen};
use super::job::{Answer, Job, JobContext};
use super::view::{self, Window};
use crate::cli::console::{Console, plain};
use crate::cli::interrupt;

const FRAME: Duration = Duration::from_millis(20);
const BETWEEN_LOOKS: Duration = Duration::from_millis(300);

/// Holds the terminal in raw mode on the alternate screen.
struct Stage;

impl Stage {
    fn enter() -> io::Result<Stage> {
        let report = std::panic::take_hook();
        // The message of a panic would vanish with the alternate screen, so that is left first.
        std::panic::set_hook(Box::new(move |panic| {
            Stage::restore();
            report(panic);
        }));
        terminal::enable_raw_mode()?;
        let stage = Stage;
        execute!(io::stdout(), terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)?;
        execute!(io::stdout(), event::EnableMouseCapture)?;
        Ok(stage)
    }

    fn restore() {
        if terminal::is_raw_mode_enabled().unwrap_or(true) {
            let _ = execute!(io::stdout(), event::DisableMouseCapture);
            let _ = execute!(io::stdout(), cursor::Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
            let _ = terminal::disable_raw_mode();
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        Stage::restore();
    }
}

struct Running {
    job: Job,
    stop: Arc<AtomicBool>,
    thread: JoinHandle<Answer>,
}

/// Keeps the work that the state wants running, and hands over its answer.
fn attend(running: &mut Option<Running>, wanted: Option<Job>, context: &JobContext) -> io::Result<Option<Answer>> {
    if let Some(stale) = running.take_if(|running| Some(&running.job) != wanted.as_ref()) {
        stale.stop.store(true, Relaxed);
    }
    if let Some(job) = wanted.filter(|_| running.is_none()) {
        let stop = Arc::new(AtomicBool::new(false));
        let (own_job, own_context, own_stop) = (job.clone(), context.clone(), stop.clone());
        let thread = std::thread::Builder::new().spawn(move || own_job.run(&own_context, own_stop))?;
        *running = Some(Running { job, stop, thread });
    }
    let finished = running.take_if(|running| running.thread.is_finished());
    Ok(finished.map(|finished| finished.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))))
}

fn input_of(key: KeyEvent) -> Option<Input> {
    Some(match key.code {
        KeyCode::Enter | KeyCode::Char(' ') => Input::Confirm,
        KeyCode::Char('j' | 'm') if key.modifiers.contains(KeyModifiers::CONTROL) => Input::Confirm,
        KeyCode::Char(_) if key.modifiers.contains(KeyModifiers::CONTROL) => return None,
        KeyCode::Char(letter) => {
            Input::Letter(crate::board::narrow(&letter.to_string()).chars().next()?.to_ascii_lowercase())
        }
        KeyCode::Up => Input::Arrow(0, 1),
        KeyCode::Down => Input::Arrow(0, -1),
        KeyCode::Left => Input::Arrow(-1, 0),
        KeyCode::Right => Input::Arrow(1, 0),
        KeyCode::Backspace => Input::Backspace,
        KeyCode::Esc => Input::Escape,
        _ => return None,
    })
}

fn paint(lines: &[String], has_color: bool) -> io::Result<()> {
    let mut frame: Vec<u8> = Vec::new();
    for (row, line) in (0..).zip(lines) {
        queue!(frame, cursor::MoveTo(0, row), Clear(ClearType::CurrentLine))?;
        frame.extend(if has_color { line.clone() } else { plain(line) }.bytes());
    }
    if terminal::size().is_ok_and(|(_, rows)| usize::from(rows) != lines.len()) {
        queue!(frame, cursor::MoveTo(0, lines.len() as u16), Clear(ClearType::FromCursorDown))?;
    }
    io::stdout().write_all(&frame).and_then(|()| io::stdout().flush())
}

/// A terminal that does not know its size is taken for the classic one.
fn window() -> Window {
    let (columns, rows) = terminal::size().ok().filter(|&(columns, rows)| columns > 0 && rows > 0).unwrap_or((80, 24));
    Window { columns: columns.into(), rows: rows.into() }
}

fn converse(app: &mut App, context: &JobContext, has_color: bool, interrupted: &AtomicBool) -> io::Result<()> {
    let _stage = Stage::enter()?;
    let (mut running, mut shown, mut looked) = (None, Vec::new(), Instant::now());
    while !matches!(app.screen, Screen::Gone(_)) && !interrupted.load(Relaxed) {
        let lines = view::draw(app, window());
        if lines != shown {
            paint(&lines, has_color)?;
            shown = lines;
        }
        let input = match attend(&mut running, app.job(), context)? {
            Some(answer) => Some(Input::Done(answer)),
            None if looked.elapsed() >= BETWEEN_LOOKS => {
                looked = Instant::now();
                Some(Input::Tick)
            }
            None if event::poll(FRAME)? => match event::read()? {
                Event::Key(key) if key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL) => {
                    interrupted.store(true, Relaxed);
                    None
                }
                Event::Key(key) if key.kind != KeyEventKind::Release => input_of(key),
                Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                    view::click(app, window(), mouse.column.into(), mouse.row.into())
                }
                Event::Resize(..) => {
                    shown.clear();
                    None
                }
                _ => None,
            },
            None => None,
        };
        input.into_iter().for_each(|input| app.handle(input));
    }
    Ok(())
}

pub fn run(console: &Console, mut app: App, context: &JobContext) -> Result<(), Error> {
    let interrupted = interrupt::flag();
    let outcome = converse(&mut app, context, console.has_color, &interrupted);
    if !matches!(app.screen, Screen::Gone(_)) {
        app.interrupt();
    }
    console.raise_status(if interrupted.load(Relaxed) { interrupt::INTERRUPTED } else { 0 });
    outcome.map_err(|error| Error::from(error).at("the terminal"))?;
    match &app.screen {
        Screen::Gone(farewell) if !farewell.is_empty() => console.say(&(printable(farewell) + "\n")),
        _ => Ok(()),
    }
}
