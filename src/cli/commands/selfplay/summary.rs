//! What a run tells about itself.

use crate::selfplay::{Manifest, Summary, Weakness};
use indicatif::HumanCount;
use serde::Serialize;

/// The manifest, and what only this invocation knows.
#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    manifest: &'a Manifest,
    games_kept: u64,
    warnings: Vec<Weakness>,
}

impl Report<'_> {
    pub fn of(manifest: &Manifest) -> Report<'_> {
        Report { manifest, games_kept: manifest.games_kept, warnings: manifest.summary.weaknesses() }
    }
}

pub fn warning(weakness: Weakness, Summary { games, wins, positions, .. }: &Summary) -> String {
    let percent = |part: u64, whole: u64| format!("{:.0}%", 100.0 * part as f64 / whole as f64);
    match weakness {
        Weakness::MostlyDrawn => format!(
            "{} of the games are drawn, so the results teach little; \
             more are decided with a larger --size, fewer --nodes, or --random-rate 0.1",
            percent(wins.draw, *games)
        ),
        Weakness::OneSided => format!(
            "{} won {} of the decided games, so the colour alone predicts the result; \
             equal levels from the default --start or under --opening swap2 are balanced",
            if wins.black > wins.white { "Black" } else { "White" },
            percent(wins.black.max(wins.white), wins.black + wins.white)
        ),
        Weakness::Repetitive => format!(
            "{:.0}% of the positions are repeats; raise --temperature or --varied-plies, or leave them out with --dedup",
            100.0 * positions.duplicate_share
        ),
    }
}

pub fn text(manifest: &Manifest) -> String {
    let (Manifest { run_id, seed, version, weights, .. }, Summary { games, rows, wins, plies, positions, .. }) =
        (manifest, &manifest.summary);
    format!(
        "{} games and {} rows (run {run_id}, seed {seed}, version {version}, weights {weights})\n\
         Black won {}, White won {}, and {} were drawn\n\
         Moves in a game: least {}, median {}, mean {}, most {}\n\
         Duplicate positions: {:.3}%; positions in more than one split: {}{}",
        HumanCount(*games),
        HumanCount(*rows),
        wins.black,
        wins.white,
        wins.draw,
        plies.min,
        plies.median,
        plies.mean,
        plies.max,
        100.0 * positions.duplicate_share,
        positions.in_several_splits,
        if positions.estimated { " (both estimated)" } else { "" }
    )
}
