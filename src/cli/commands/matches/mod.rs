//! `gomoku match`.

mod report;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::Error;
use crate::arena::{Allowance, Contestant, CrossTable, Match, Played, Sprt, parse_duration};
use crate::engine::Limits;
use crate::formats::{Format, JsonLayout, write_record};
use crate::gomocup::Log;
use crate::parallel::{MOST_THREADS, all_cores};
use crate::player::{Level, Settings};
use crate::store::{Journal, Replay};

use self::report::{Report, Warnings};
use crate::cli::console::Console;
use crate::cli::flags::{LimitFlags, Setting, Starting, Writing, count_up_to, offering, usage};
use crate::cli::output::{Destination, Ledger, Output};
use crate::cli::{input, interrupt};

const MOST_PLAYERS: usize = 64;
/// Those that are written a game at a time.
const FORMATS: &[Format] = &[Format::Json, Format::Sgf, Format::Psq, Format::Moves];

#[derive(Debug, clap::Args)]
#[command(mut_args = offering(FORMATS, "Write the games here; - is standard output"))]
pub struct Args {
    /// A level or a program's command, then any of ,name= ,nodes= ,time= ,depth= ,clock= ,increment= ,threads= ,weights= ,book=
    first: String,
    /// The opponent, in the same form
    #[arg(required_unless_present = "ladder")]
    second: Option<String>,
    /// More players, for a round robin
    more: Vec<String>,
    /// Rate the one player against the numbered levels nearest to it; the limits are for the player alone
    #[arg(long, conflicts_with_all = ["second", "sprt"])]
    ladder: bool,
    /// How many games every two players play [default: 100, or with --sprt up to 20000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    games: Option<u64>,
    #[command(flatten)]
    setting: Setting,
    #[command(flatten)]
    budget: LimitFlags,
    /// Stop each search at this depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Each player's time for a whole game
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    clock: Option<Duration>,
    /// Add this to a player's clock after each of its moves
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    increment: Option<Duration>,
    /// How late a program's answer may be
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse_duration)]
    tolerance: Duration,
    #[command(flatten)]
    starting: Starting,
    /// Draw a game at this many moves
    #[arg(long, value_name = "N", value_parser = count_up_to(usize::MAX))]
    max_moves: Option<usize>,
    /// Stop once the first player is shown ELO1 rather than ELO0 stronger, or the reverse, with 5% errors
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// How many games to play at once [default: as many as the cores allow]
    #[arg(long, value_name = "N", visible_alias = "threads", value_parser = count_up_to(MOST_THREADS))]
    concurrency: Option<usize>,
    /// The seed of the openings and of the levels that use chance [default: drawn and reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    writing: Writing,
    /// Go on with the match in the file of -o, or start it if there is none
    #[arg(long, requires = "output", conflicts_with = "force")]
    resume: bool,
    /// Write down every line to and from the programs, with their standard error; - is standard error
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

/// Numbers the players that share a name, by their place on the command line.
fn tell_apart(players: &mut [Contestant]) {
    loop {
        let mut seen = HashSet::new();
        let names = players.iter().map(|player| player.name.clone());
        let shared: HashSet<String> = names.filter(|name| !seen.insert(name.clone())).collect();
        if shared.is_empty() {
            return;
        }
        for (number, player) in (1..).zip(&mut *players).filter(|(_, player)| shared.contains(&player.name)) {
            player.name += &format!(" {number}");
        }
    }
}

impl Args {
    fn players(&self) -> Result<Vec<Contestant>, Error> {
        if self.more.len() + 2 > MOST_PLAYERS {
            return Err(usage(format!("a round robin has at most {MOST_PLAYERS} players; leave some out")));
        }
        if self.sprt.is_some() && !self.more.is_empty() {
            return Err(usage("--sprt compares two players; drop it, or name only two"));
        }
        let limits = Limits { depth: self.depth, ..self.budget.limits() };
        let allowance = Allowance { limits, clock: self.clock, increment: self.increment };
        let texts = [&self.first].into_iter().chain(&self.second).chain(&self.more);
        let mut players: Vec<Contestant> =
            texts.map(|text| Contestant::parse(text, allowance)).collect::<Result<_, Error>>()?;
        if players.iter().all(|player| player.clock.is_none())
            && players.iter().any(|player| !player.increment.is_zero())
        {
            return Err(usage("an increment is added to a clock; give --clock too"));
        }
        let rung = |level: Level| Contestant { name: format!("level {level}"), ..Contestant::of(Settings::new(level)) };
        players.extend((1..).map_while(Level::numbered).filter(|_| self.ladder).map(rung));
        tell_apart(&mut players);
        Ok(players)
    }

    fn arranged(&self, stored_seed: Option<u64>) -> Result<Match, Error> {
        let games = self.games.unwrap_or(if self.sprt.is_some() { 20_000 } else { 100 });
        let seed = self.seed.or(stored_seed).unwrap_or_else(|| rand::random::<u32>().into());
        Ok(Match {
            is_ladder: self.ladder,
            openings: input::openings(self.starting.openings.as_deref(), self.setting, self.starting.dialect)?,
            start: self.starting.start()?,
            max_moves: self.max_moves,
            tolerance: self.tolerance,
            ..Match::new(self.players()?, self.setting.size, self.setting.rule, games, seed)
        })
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let to = Destination::new(console, &self.writing, FORMATS)?.resuming(self.resume)?;
        let (started, format, can_resume) = (to.earlier().and_then(Journal::terms), to.format, to.file().is_some());
        let (arranged, stop) =
            (self.arranged(started.as_ref().and_then(|terms| terms["seed"].as_u64()))?, interrupt::flag());
        arranged.rehearse()?;
        let log_to =
            |path: &PathBuf| Destination::new(console, &Writing::to(path, self.writing.force), &[Format::Text]);
        let log_file = self.log.as_ref().map(|path| Output::hold(log_to(path)?)?.require_plain()).transpose()?;
        let (mut table, mut terms) = (CrossTable::new(&arranged), arranged.terms());
        terms["format"] = format.name().into();
        let open = || Ledger::open(to, (started, terms), Replay::Different, |result| table.add(result));
        let mut ledger = self.writing.output.is_some().then(open).transpose()?;
        let follow = |file: &Output<'_>| Log::new(file.follow(self.resume)?).map_err(|error| file.to.placed(error));
        let log = log_file.as_ref().map(follow).transpose()?.unwrap_or_default();
        if ledger.is_some() && !format.is_lossless() {
            console.warn("this format cannot hold scores or the causes of forfeits; JSON and SGF hold everything");
        }
        let games_kept = table.games();
        if games_kept > 0 {
            console.note(&format!("Kept {games_kept} games of the earlier run."));
        }

        self.play(console, &arranged, &mut table, &log, &stop, |Played { record, result }| {
            let Some(ledger) = &mut ledger else { return Ok(()) };
            ledger.append(write_record(record, format, JsonLayout::OneLine)?.as_bytes(), Some(result))
        })?;
        ledger.map(|ledger| ledger.close(false)).transpose()?;
        if let Some((file, error)) = log_file.zip(log.close().err()) {
            console.complain(&file.to.placed(error), None);
        }
        if stop.load(Relaxed) {
            interrupt::report(console, can_resume);
        }
        let (games, distinct) = (table.games(), table.distinct_games());
        if 10 * distinct < 9 * games {
            console.warn(&format!(
                "only {distinct} of the {games} games differ, and a repeat counts once: the openings are too few to \
                 tell these players apart any better; give more with --openings, or none for random ones"
            ));
        }
        let report = Report::new(&arranged, &table, self.sprt, games_kept);
        console.answer(&report, || report.text())
    }

    fn play(
        &self,
        console: &Console,
        arranged: &Match,
        table: &mut CrossTable,
        log: &Log,
        stop: &Arc<AtomicBool>,
        mut write: impl FnMut(&Played) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let is_decided = |table: &CrossTable| {
            let test = table.head_to_head(self.sprt).and_then(|standings| standings.sprt);
            test.is_some_and(|test| test.accepted.is_some() || table.only_repeats())
        };
        if is_decided(table) {
            return Ok(());
        }
        let busiest = arranged.players.iter().map(|player| player.settings.threads).max().unwrap_or(1);
        let threads = self.concurrency.unwrap_or((all_cores() / busiest).max(1));
        let bar = console.progress(Some(arranged.total_games()), "games");
        bar.set_position(table.games());
        bar.reset_eta();
        let mut warnings = Warnings::default();
        arranged.play(table, threads, log, stop, |played, table| {
            played.result.forfeit.iter().for_each(|forfeit| warnings.tell(console, forfeit));
            write(played)?;
            bar.set_position(table.games());
            if let Some(standings) = table.head_to_head(None) {
                bar.set_message(format!("+{} ={} -{}, ", standings.wins, standings.draws, standings.losses));
            }
            Ok(!is_decided(table))
        })?;
        bar.finish_and_clear();
        Ok(())
    }
}
