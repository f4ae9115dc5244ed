//! Plays a run's games on many threads and writes them in order.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::json;

use super::generator::Generator;
use super::manifest::Manifest;
use super::tally::{Facts, Tally};
use super::{Recipe, Shard};
use crate::board::ByColor;
use crate::dataset::{Episode, GameId, PositionId, RowWriter, Shares};
use crate::error::Error;
use crate::formats::{Format, JsonLayout, write_record};
use crate::game::Record;
use crate::parallel::stream_in_order;
use crate::rules::Reason;

#[derive(Clone, Debug)]
pub enum Content {
    Rows(RowWriter),
    Games(Format),
}

/// What a run is to write.
#[derive(Clone, Debug)]
pub struct RunSettings {
    pub recipe: Recipe,
    pub games: u64,
    pub shard: Shard,
    /// The one game to play, in place of the shard's.
    pub only: Option<GameId>,
    pub content: Content,
    pub shares: Shares,
    pub dedup: bool,
}

#[derive(Debug)]
pub struct Run<'a> {
    settings: &'a RunSettings,
    pub manifest: Manifest,
    tally: Tally,
    /// The positions written so far, under `dedup`.
    seen: HashSet<PositionId>,
}

impl RunSettings {
    pub fn numbers(&self) -> Range<u64> {
        self.only.map_or(self.shard.games(self.games), |GameId(number)| number..number.saturating_add(1))
    }

    fn manifest(&self) -> Manifest {
        let (recipe, mut options) = (&self.recipe, json!(self.recipe));
        let output = match &self.content {
            Content::Rows(rows) => {
                json!({"format": "csv", "per": rows.per, "columns": rows.columns, "augment": rows.augment})
            }
            Content::Games(format) => json!({"format": format.name()}),
        };
        let shape = json!({
            "games": self.games, "shard": self.shard.to_string(), "game": self.only.map(|id| id.0), "split": self.shares, "dedup": self.dedup,
        });
        for (key, value) in [output, shape].iter().filter_map(|part| part.as_object()).flatten() {
            options[key] = value.clone();
        }
        recipe.guest_descriptions().for_each(|(color, guest)| options[color.name()] = guest.into());
        Manifest::new(recipe.weights.name(recipe.rule), recipe.run_id(), recipe.seed, options)
    }

    fn render(&self, episode: &Episode, run_id: &str, keep: impl Fn(usize) -> bool) -> (Vec<u8>, Facts) {
        let (bytes, rows) = match &self.content {
            Content::Rows(writer) => writer.rows(episode, &keep),
            Content::Games(format) => {
                let mut record = episode.to_record().unwrap_or_else(|| Record::new(self.recipe.size, self.recipe.rule));
                record.players = ByColor::from_fn(|color| Some(self.recipe.name_of(color).to_owned()));
                record.inform("run_id", run_id);
                record.inform("split", self.shares.split(episode.opening_id).name());
                (write_record(&record, *format, JsonLayout::OneLine).unwrap_or_default().into_bytes(), 1)
            }
        };
        let kept = episode.steps.iter().enumerate().filter(|&(number, _)| keep(number));
        let facts = Facts {
            rows,
            plies: episode.plies(),
            winner: episode.outcome.and_then(|outcome| outcome.winner),
            reason: episode.outcome.map_or(Reason::Unknown, |outcome| outcome.reason),
            split: self.shares.split(episode.opening_id),
            positions: kept.map(|(_, step)| step.position).collect(),
        };
        (bytes, facts)
    }
}

impl<'a> Run<'a> {
    pub fn new(settings: &'a RunSettings) -> Run<'a> {
        Run { settings, manifest: settings.manifest(), tally: Tally::default(), seen: HashSet::new() }
    }

    /// Counts a game that is written.
    pub fn count(&mut self, facts: &Facts) {
        self.tally.add(facts);
        if self.settings.dedup {
            self.seen.extend(&facts.positions);
        }
    }

    /// Plays until the run is complete or `stop` is set. `progress` hears the games and rows written so far, and
    /// `warn` of each game that a guest forfeits.
    pub fn play(
        &mut self,
        threads: usize,
        stop: &Arc<AtomicBool>,
        mut progress: impl FnMut(u64, u64) + Send,
        warn: impl Fn(&str) + Sync,
        mut write: impl FnMut(&[u8], &Facts) -> Result<(), Error> + Send,
    ) -> Result<(), Error> {
        let (settings, run_id, numbers) = (self.settings, self.manifest.run_id.clone(), self.settings.numbers());
        self.manifest.games_kept = self.tally.games();
        progress(self.tally.games(), self.tally.rows());
        let work = |generator: &mut Generator, number: u64| {
            let episode = generator.play(GameId(number), &warn)?;
            // Which rows are duplicates is known only in order.
            let rendered = (!settings.dedup).then(|| settings.render(&episode, &run_id, |_| true));
            Some((episode, rendered))
        };
        let jobs = numbers.start + self.tally.games()..numbers.end;
        let flow = stream_in_order(
            threads,
            jobs,
            || Generator::new(&settings.recipe, stop),
            work,
            |played| {
                let Some((episode, rendered)) = played.filter(|_| !stop.load(Relaxed)) else {
                    return ControlFlow::Break(Ok(()));
                };
                let is_new = |number: usize| !self.seen.contains(&episode.steps[number].position);
                let (bytes, facts) = rendered.unwrap_or_else(|| settings.render(&episode, &run_id, is_new));
                self.count(&facts);
                progress(self.tally.games(), self.tally.rows());
                write(&bytes, &facts).map_or_else(|error| ControlFlow::Break(Err(error)), ControlFlow::Continue)
            },
        );
        self.manifest.summary = self.tally.summary();
        self.manifest.complete = self.tally.games() == numbers.end - numbers.start;
        flow.break_value().unwrap_or(Ok(()))
    }
}
