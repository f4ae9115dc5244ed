//! `gomoku match`.

use std::fs::{File, OpenOptions};
use std::io::{ErrorKind, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use gomoku::arena::{Contestant, Match, Played, Sprt, Standings, Tally, parse_duration};
use gomoku::engine::Limits;
use gomoku::formats::{Format, JsonLayout, write_record};
use gomoku::game::OpeningRule;
use gomoku::parallel::{MOST_THREADS, all_cores};
use gomoku::render::printable;
use gomoku::{Error, store};
use serde_json::json;

use crate::console::Console;
use crate::flags::{Budget, Setting, Writing, count_up_to, usage};
use crate::output::file_of;
use crate::{input, interrupt};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A level or a program's command, then any of ,name= ,nodes= ,time= ,depth= ,clock= ,threads= ,weights=
    first: String,
    /// The opponent, in the same form
    second: String,
    /// How many games to play [default: 100, or with --sprt up to 20000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    games: Option<u64>,
    #[command(flatten)]
    setting: Setting,
    #[command(flatten)]
    budget: Budget,
    /// Stop each search at this depth
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Each player's time for a whole game
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    clock: Option<Duration>,
    /// How late a program's answer may be
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse_duration)]
    tolerance: Duration,
    /// Take the openings in turn from this file: points, or Gomocup's offsets [default: random balanced ones]
    #[arg(long, value_name = "FILE", conflicts_with = "opening")]
    openings: Option<PathBuf>,
    /// Play under an opening rule
    #[arg(long, ignore_case = true)]
    opening: Option<OpeningRule>,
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
}

fn create(path: &Path, force: bool) -> Result<File, Error> {
    let may_exist = force || (path.exists() && !path.is_file());
    let opened = OpenOptions::new().write(true).create(true).truncate(true).create_new(!may_exist).open(path);
    opened.map_err(|error| {
        if error.kind() == ErrorKind::AlreadyExists { store::exists_error() } else { error.into() }.at(path.display())
    })
}

fn elo(value: Option<f64>, unbounded: &str) -> String {
    value.map_or(unbounded.to_owned(), |elo| format!("{elo:+.0}"))
}

fn table(names: &[String; 2], standings: &Standings, forfeits: u64, seed: u64) -> String {
    let Standings { games, wins, draws, losses, score, .. } = standings;
    let middle = elo(standings.elo, if *score > 0.5 { "+inf" } else { "-inf" });
    let mut lines = vec![
        format!("{} against {}: {games} games, seed {seed}", printable(&names[0]), printable(&names[1])),
        format!("{wins} wins, {draws} draws, {losses} losses: {:.1}%; games forfeited: {forfeits}", 100.0 * score),
        format!("Elo {middle} (95%: {} to {})", elo(standings.elo_low, "-inf"), elo(standings.elo_high, "+inf")),
    ];
    lines.extend(standings.sprt.map(|test| {
        let finding = test.accepted.map_or("undecided".to_owned(), |hypothesis| format!("{hypothesis} accepted"));
        format!("SPRT: LLR {:+.2} of {} either way, {finding}", test.llr, test.bound)
    }));
    lines.join("\n")
}

impl Args {
    fn arranged(&self) -> Result<Match, Error> {
        let parse =
            |text: &str| Contestant::parse(text, Limits { depth: self.depth, ..self.budget.limits() }, self.clock);
        let mut players = [parse(&self.first)?, parse(&self.second)?];
        if players[0].name == players[1].name {
            (1..).zip(&mut players).for_each(|(number, player)| player.name += &format!(" {number}"));
        }
        if self.opening == Some(OpeningRule::Swap) && players.iter().any(|player| !player.command.is_empty()) {
            return Err(usage("the Gomocup protocol has no plain swap; use --opening swap2 with programs"));
        }
        let (Setting { rule, size }, openings) =
            (self.setting, input::openings(self.openings.as_deref(), self.setting)?);
        let (games, seed) = (
            self.games.unwrap_or(if self.sprt.is_some() { 20_000 } else { 100 }),
            self.seed.unwrap_or_else(|| rand::random::<u32>().into()),
        );
        Ok(Match {
            players,
            size,
            rule,
            games,
            seed,
            openings,
            opening_rule: self.opening,
            max_moves: self.max_moves,
            tolerance: self.tolerance,
        })
    }

    pub fn run(self, console: &Console) -> Result<(), Error> {
        let (arranged, path, stop) = (self.arranged()?, file_of(self.writing.output.as_ref()), interrupt::flag());
        arranged.rehearse(&stop)?;
        let format = self.writing.format.or(path.and_then(Format::of_path)).unwrap_or(Format::Json);
        let mut file = path.map(|path| create(path, self.writing.force)).transpose()?;
        let pipes_games = self.writing.output.is_some() && path.is_none() && !console.json;
        let mut save = |played: &Played| {
            let text = write_record(played.game.record(), format, JsonLayout::OneLine)?.into_bytes();
            match file.as_mut().zip(path) {
                Some((file, path)) => file
                    .write_all(&if store::is_gzip(path) { store::gzipped(&text) } else { text })
                    .map_err(|error| Error::from(error).at(path.display())),
                None if pipes_games => console.write(&text).and_then(|()| console.flush()),
                None => Ok(()),
            }
        };
        let busiest = arranged.players.iter().map(|player| player.settings.threads).max().unwrap_or(1);
        let (bar, mut tally, mut forfeits) = (console.progress(Some(arranged.games), "games"), Tally::default(), 0);
        arranged.play(self.concurrency.unwrap_or((all_cores() / busiest).max(1)), &stop, |played| {
            tally.add(played.half_points);
            let standings = tally.standings(self.sprt);
            bar.set_position(standings.games);
            bar.set_message(format!("+{} ={} -{}, ", standings.wins, standings.draws, standings.losses));
            if let Some(forfeit) = &played.forfeit {
                forfeits += 1;
                console.warn(&format!("game {}: {forfeit}", standings.games));
            }
            match save(&played) {
                Ok(()) if standings.sprt.is_none_or(|test| test.accepted.is_none()) => ControlFlow::Continue(()),
                ending => ControlFlow::Break(ending),
            }
        })?;
        bar.finish_and_clear();
        console.raise_status(if stop.load(Relaxed) { interrupt::INTERRUPTED } else { 0 });
        let (names, standings) =
            (arranged.players.each_ref().map(|player| player.name.clone()), tally.standings(self.sprt));
        let (mut report, text) = (json!(standings), table(&names, &standings, forfeits, arranged.seed));
        (report["players"], report["seed"], report["forfeits"]) = (json!(names), json!(arranged.seed), json!(forfeits));
        report["weights"] = arranged
            .players
            .iter()
            .map(|player| player.command.is_empty().then(|| player.settings.weights.name(arranged.rule)))
            .collect();
        if pipes_games {
            console.note(&text);
            return Ok(());
        }
        console.answer(&report, || text)
    }
}
