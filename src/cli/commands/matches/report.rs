//! What a match tells of itself, to people and under `--json`.

use std::collections::HashMap;

use crate::arena::{Contestant, CrossTable, Entrant, Forfeit, Match, Pairing, Placing, Sprt, Standings, rating_of};
use crate::board::printable;
use crate::player::Ladder;
use serde::Serialize;

use crate::cli::console::{Console, table};

#[derive(Serialize)]
#[serde(untagged)]
enum Results {
    HeadToHead(Standings),
    Ladder {
        games: u64,
        distinct_games: u64,
        #[serde(flatten)]
        placing: Placing,
        pairings: Vec<Pairing>,
    },
    RoundRobin {
        games: u64,
        distinct_games: u64,
        ratings: Vec<Entrant>,
        pairings: Vec<Pairing>,
    },
}

#[derive(Serialize)]
pub struct Report<'a> {
    players: &'a [String],
    /// `None` for a program.
    weights: Vec<Option<String>>,
    seed: u64,
    #[serde(flatten)]
    results: Results,
    games_kept: u64,
    forfeits: u64,
    faults: &'a [Forfeit],
    #[serde(skip)]
    table: &'a CrossTable,
}

impl<'a> Report<'a> {
    pub fn new(arranged: &Match, table: &'a CrossTable, sprt: Option<Sprt>, games_kept: u64) -> Report<'a> {
        let weights = |player: &Contestant| (!player.is_program()).then(|| player.settings.weights.name(arranged.rule));
        let round_robin = || Results::RoundRobin {
            games: table.games(),
            distinct_games: table.distinct_games(),
            ratings: table.entrants(),
            pairings: table.pairings(),
        };
        let ladder = |placing: Placing| {
            let pairings = table.pairings().into_iter().filter(|pairing| pairing.standings.games > 0).collect();
            Results::Ladder { games: table.games(), distinct_games: table.distinct_games(), placing, pairings }
        };
        Report {
            players: table.names(),
            weights: arranged.players.iter().map(weights).collect(),
            seed: arranged.seed,
            results: table
                .placing()
                .map(ladder)
                .or(table.head_to_head(sprt).map(Results::HeadToHead))
                .unwrap_or_else(round_robin),
            games_kept,
            forfeits: table.forfeits(),
            faults: table.first_forfeits(),
            table,
        }
    }

    pub fn text(&self) -> String {
        match &self.results {
            Results::HeadToHead(standings) => self.head_to_head(standings),
            Results::Ladder { placing, pairings, .. } => self.ladder(*placing, pairings),
            Results::RoundRobin { ratings, .. } => self.round_robin(ratings),
        }
        .join("\n")
    }

    fn head_to_head(&self, standings: &Standings) -> Vec<String> {
        let (Standings { games, wins, draws, losses, score, .. }, Report { seed, forfeits, .. }) = (standings, self);
        let elo = |value: Option<f64>, unbounded: &str| value.map_or(unbounded.to_owned(), |elo| format!("{elo:+.0}"));
        let middle = elo(standings.elo, if *score > 0.5 { "+inf" } else { "-inf" });
        let mut lines = vec![
            printable(&format!("{}: {games} games, seed {seed}", self.players.join(" against "))),
            format!("{wins} wins, {draws} draws, {losses} losses: {:.1}%; games forfeited: {forfeits}", 100.0 * score),
            format!("Elo {middle} (95%: {} to {})", elo(standings.elo_low, "-inf"), elo(standings.elo_high, "+inf")),
        ];
        lines.extend(standings.sprt.map(|test| {
            let finding = test.accepted.map_or("undecided".to_owned(), |hypothesis| format!("{hypothesis} accepted"));
            format!("SPRT: LLR {:+.2} of {} either way, {finding}", test.llr, test.bound)
        }));
        lines
    }

    fn ladder(&self, Placing { rating, margin, level }: Placing, pairings: &[Pairing]) -> Vec<String> {
        let (player, games, Report { seed, forfeits, .. }) = (printable(&self.players[0]), self.table.games(), self);
        let row = |Pairing { players: [_, opponent], standings }: &Pairing| {
            let Standings { games, wins, draws, losses, score, .. } = standings;
            vec![
                opponent.clone(),
                games.to_string(),
                format!("{wins}-{draws}-{losses}"),
                format!("{:.0}%", 100.0 * score),
            ]
        };
        let headings = ["Against", "Games", "W-D-L", "Score"].map(str::to_owned).into();
        let place = match rating - rating_of(level) {
            lead if lead > margin && level == Ladder::RUNGS => "above",
            lead if -lead > margin && level == 1 => "below",
            _ => "nearest to",
        };
        let title = format!("{player} on the ladder: {games} games, seed {seed}; games forfeited: {forfeits}");
        let verdict = format!(
            "Rating {rating:.0} +/- {margin:.0}, {place} level {level}. Level 1 is 0; this is no human rating."
        );
        [title]
            .into_iter()
            .chain(table([headings].into_iter().chain(pairings.iter().map(row)), 0, 2))
            .chain([verdict])
            .collect()
    }

    fn round_robin(&self, entrants: &[Entrant]) -> Vec<String> {
        let headings = ["", "Player", "Elo", "+/-", "Games", "Score", "Forfeits"].map(str::to_owned);
        let headings = headings.into_iter().chain((1..=entrants.len()).map(|rank| rank.to_string())).collect();
        let row = |(rank, entrant): (usize, &Entrant)| {
            let Entrant { player, elo, margin, games, score, forfeits, .. } = entrant;
            let cell = |opponent: &Entrant| match self.table.between(player, &opponent.player) {
                Some([wins, draws, losses]) => format!("{wins}-{draws}-{losses}"),
                None => "x".to_owned(),
            };
            let (elo, margin, score) = (format!("{elo:+.0}"), format!("{margin:.0}"), format!("{:.1}%", 100.0 * score));
            let own =
                [rank.to_string(), printable(player), elo, margin, games.to_string(), score, forfeits.to_string()];
            own.into_iter().chain(entrants.iter().map(cell)).collect()
        };
        let rows = [headings].into_iter().chain((1..).zip(entrants).map(row));
        let title = format!("Round robin: {} games, seed {}; wins-draws-losses by row", self.table.games(), self.seed);
        [title].into_iter().chain(table(rows, 1, 2)).collect()
    }
}

/// Warns of forfeits as they happen. A player's standard error is not shown twice running.
#[derive(Default)]
pub struct Warnings {
    last_stderr: HashMap<String, Vec<String>>,
}

impl Warnings {
    pub fn tell(&mut self, console: &Console, Forfeit { game, player, cause, message, evidence }: &Forfeit) {
        console.warn(&format!("game {game}: {message}"));
        let earlier = self.last_stderr.insert(player.clone(), evidence.stderr.clone());
        if earlier.as_ref() != Some(&evidence.stderr) {
            evidence.stderr.iter().for_each(|line| console.note(&format!("  | {line}")));
        }
        if earlier.is_none() && cause == "time" && evidence.reply.is_some() {
            console.note("  An answer is OK to START and else x,y from 0, on a line of its own, flushed at once.");
        }
    }
}
