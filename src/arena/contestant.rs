//! A player of a match as people name it: a level or a command, then `,key=value` options.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::book::{Book, IfMissing};
use crate::engine::{Limits, Tuning};
use crate::error::{Error, ErrorCode};
use crate::eval::{Instructions, Weights};
use crate::parallel::MOST_THREADS;
use crate::player::{Level, Settings};
use crate::rules::Rule;

const KEYS: [&str; 10] = ["name", "nodes", "time", "depth", "clock", "increment", "threads", "weights", "book", "simd"];
const PROGRAM_TIME: Duration = Duration::from_millis(500);
const LONGEST_TIME: Duration = Duration::from_secs(365 * 86_400);

/// Reads `500ms`, `1.5s` or `2m`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let time = humantime::parse_duration(text.trim()).ok().filter(|&time| time <= LONGEST_TIME);
    time.ok_or_else(|| "write a number with its unit, such as 500ms, 2s or 1m, of at most a year".to_owned())
}

/// Reads `20000`, `20_000`, `20k` or `1.5M`.
pub fn parse_nodes(text: &str) -> Result<u64, String> {
    let plain = text.trim().replace(['_', ','], "").to_ascii_lowercase().replace('k', "e3").replace('m', "e6");
    let count = plain.parse::<f64>().ok().filter(|count| (1.0..=1e15).contains(count));
    count
        .map(|count| count.round() as u64)
        .ok_or_else(|| "write a number from 1 to 1e15, such as 20000, 20k or 1.5M".to_owned())
}

#[derive(Clone, Debug)]
pub struct Contestant {
    pub name: String,
    /// The words of another program's command. Empty for one of our levels.
    pub command: Vec<String>,
    pub settings: Settings,
    /// Time for the whole game.
    pub clock: Option<Duration>,
    /// Added to it after each move.
    pub increment: Duration,
    pub book: Option<Arc<Book>>,
    pub tuning: Vec<(String, i32)>,
    pub instructions: Instructions,
}

/// What holds for a player that sets no limit of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allowance {
    pub limits: Limits,
    pub clock: Option<Duration>,
    pub increment: Option<Duration>,
}

fn is_key(key: &str) -> bool {
    KEYS.contains(&key) || Tuning::default().by_name(key).is_some()
}

fn command_words(command: &str) -> Option<Vec<String>> {
    match command {
        // A path is taken whole, so that spaces and Windows's backslashes need no quoting.
        _ if Path::new(command).is_file() && !command.contains(['/', '\\']) => Some(vec![format!("./{command}")]),
        _ if Path::new(command).is_file() => Some(vec![command.to_owned()]),
        _ => shlex::split(command).filter(|words| !words.is_empty()),
    }
}

impl Contestant {
    /// One of our levels.
    pub fn of(settings: Settings) -> Contestant {
        let (name, instructions, increment) = (settings.level.to_string(), Instructions::Vector, Duration::ZERO);
        Contestant {
            name,
            command: Vec::new(),
            settings,
            clock: None,
            increment,
            book: None,
            tuning: Vec::new(),
            instructions,
        }
    }

    pub fn parse(text: &str, Allowance { limits, clock, increment }: Allowance) -> Result<Contestant, Error> {
        let usage = |problem: String| ErrorCode::Usage.because(format!("player {text:?}: {problem}"));
        let (mut head, mut options) = (text.trim(), Vec::new());
        while let Some((rest, (key, value))) =
            head.rsplit_once(',').and_then(|(rest, last)| Some((rest, last.split_once('=')?)))
        {
            if !is_key(key.trim()) {
                return Err(usage(format!("{key:?} is not an option; use {}", KEYS.join(", "))));
            }
            options.push((key.trim(), value.trim()));
            head = rest.trim();
        }
        let (level, command) = match head.parse::<Level>() {
            Ok(level) => (level, Vec::new()),
            Err(bad) if head.parse::<i64>().is_ok() => return Err(usage(bad.to_string())),
            Err(_) => (
                Level::Full,
                command_words(head).ok_or_else(|| usage("give a level or a program's command".to_owned()))?,
            ),
        };
        let stem =
            command.first().and_then(|program| Some(Path::new(program).file_stem()?.to_string_lossy().into_owned()));
        let (name, increment) = (stem.unwrap_or_else(|| text.trim().to_owned()), increment.unwrap_or_default());
        let mut player = Contestant { name, command, increment, ..Contestant::of(Settings::new(level)) };
        for (key, value) in options.into_iter().rev() {
            match key {
                "weights" => player.settings.weights = Weights::load(Path::new(value))?,
                "book" if player.is_program() => return Err(usage("only a level plays from a book".to_owned())),
                "book" => {
                    let book = player.book.insert(Arc::new(Book::open(Path::new(value), IfMissing::Refuse)?));
                    player.settings.book = Some(book.clone());
                }
                _ => player.set(key, value).map_err(|advice| usage(format!("{key} is {value:?}; {advice}")))?,
            }
        }
        if player.settings.limits.is_unlimited() && player.clock.is_none() {
            let is_boundless = limits.is_unlimited() && clock.is_none() && player.is_program();
            (player.settings.limits, player.clock) =
                (Limits { time: limits.time.or(is_boundless.then_some(PROGRAM_TIME)), ..limits }, clock);
        }
        Ok(player)
    }

    pub(super) fn unstartable(&self, cause: impl std::fmt::Display) -> Error {
        let advice = "give a level such as hard, or the path of a Gomocup-protocol program";
        ErrorCode::Io.because(format!("cannot start {:?}: {cause}; {advice}", self.command[0]))
    }

    /// Fails now, before any file is made, if there is no such program.
    pub fn require_startable(&self) -> Result<(), Error> {
        self.command.first().map_or(Ok(()), |program| {
            which::which(program).map(drop).map_err(|_| self.unstartable("no such executable file"))
        })
    }

    /// Fails if its book has.
    pub(super) fn require_sound(&self) -> Result<(), Error> {
        self.book.as_deref().map_or(Ok(()), Book::require_sound)
    }

    pub fn is_program(&self) -> bool {
        !self.command.is_empty()
    }

    /// The player in full, as it could be typed, with the weights by their hash.
    pub fn description(&self, rule: Rule) -> String {
        let Settings { level, limits, threads, weights, .. } = &self.settings;
        let time = |time: Option<Duration>| time.map(|time| humantime::format_duration(time).to_string());
        let options = [
            ("name", Some(self.name.clone())),
            ("nodes", limits.nodes.map(|nodes| nodes.to_string())),
            ("time", time(limits.time)),
            ("depth", limits.depth.map(|depth| depth.to_string())),
            ("clock", time(self.clock)),
            ("increment", time(Some(self.increment).filter(|increment| !increment.is_zero()))),
            ("book", self.book.as_ref().map(|book| book.name().display().to_string())),
            ("threads", (*threads > 1).then(|| threads.to_string())),
            ("weights", (!self.is_program()).then(|| weights.name(rule))),
            ("simd", matches!(self.instructions, Instructions::Scalar).then(|| "0".to_owned())),
        ];
        let mut text = if self.is_program() { self.command.join(" ") } else { level.to_string() };
        text.extend(options.into_iter().filter_map(|(key, value)| Some(format!(",{key}={}", value?))));
        text.extend(self.tuning.iter().map(|(key, value)| format!(",{key}={value}")));
        text
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let whole = |least: i32, most: i32| {
            value
                .parse()
                .ok()
                .filter(|number| (least..=most).contains(number))
                .ok_or_else(|| format!("write a whole number from {least} to {most}"))
        };
        let limits = &mut self.settings.limits;
        match key {
            "name" => self.name = value.to_owned(),
            "nodes" => limits.nodes = Some(parse_nodes(value)?),
            "time" => limits.time = Some(parse_duration(value)?),
            "depth" => limits.depth = Some(whole(1, 60)?.cast_unsigned()),
            "clock" => self.clock = Some(parse_duration(value)?),
            "increment" => self.increment = parse_duration(value)?,
            "threads" => self.settings.threads = whole(1, MOST_THREADS as i32)? as usize,
            "simd" => self.instructions = [Instructions::Scalar, Instructions::Vector][whole(0, 1)? as usize],
            _ => self.tuning.push((key.to_owned(), whole(-10_000, 10_000)?)),
        }
        Ok(())
    }
}
