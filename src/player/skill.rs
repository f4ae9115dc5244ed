//! One scale from a first game to full strength, and the twenty places on it that are the numbered levels.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

/// From 0 to 1000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Skill(pub u16);

/// How a player falls short of full strength. A fraction is rounded by lot at each move, so sight grows smoothly.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    pub nodes: f64,
    /// In plies.
    pub depth: f64,
    /// The most fours in a row that it sees beyond its depth.
    pub fours: f64,
    /// How many of the best moves it chooses among.
    pub choices: f64,
    /// A move that scores this many units less is chosen e times less often.
    pub temperature: f64,
    /// How often it looks only at its own stones, and so misses a three.
    pub carelessness: f64,
}

/// A depth or a number of fours that never binds.
pub(super) const NO_LIMIT: f64 = 13.0;

const fn style(nodes: f64, [depth, fours, choices]: [f64; 3], temperature: f64, carelessness: f64) -> Style {
    Style { nodes, depth, fours, choices, temperature, carelessness }
}

pub(super) const EASY: Style = style(2_000.0, [1.0, 0.0, 14.0], 180.0, 0.0);
pub(super) const MEDIUM: Style = style(5_000.0, [2.0, 1.0, 4.0], 65.0, 0.0);
pub(super) const HARD: Style = style(5_000.0, [5.0, NO_LIMIT, 3.0], 55.0, 0.0);

/// Between two of these, each part of a style changes evenly, and the nodes by an even factor.
const ANCHORS: [(u16, Style); 7] = [
    (0, style(2_000.0, [1.0, 0.0, 20.0], 400.0, 0.7)),
    (300, EASY),
    (430, MEDIUM),
    (520, style(5_000.0, [3.5, 3.0, 3.5], 60.0, 0.0)),
    (600, HARD),
    (760, style(9_000.0, [NO_LIMIT, NO_LIMIT, 1.0], 10.0, 0.0)),
    (Skill::FULL.0, style(500_000.0, [NO_LIMIT, NO_LIMIT, 1.0], 10.0, 0.0)),
];

impl Skill {
    pub const FULL: Skill = Skill(1000);

    pub(super) fn style(self) -> Style {
        let above = ANCHORS.iter().position(|&(skill, _)| skill >= self.0).unwrap_or(ANCHORS.len() - 1).max(1);
        let ((from, low), (to, high)) = (ANCHORS[above - 1], ANCHORS[above]);
        let share = f64::from(self.0.min(to) - from) / f64::from(to - from);
        let between = |low: f64, high: f64| low + share * (high - low);
        Style {
            // Rounded, so that no platform's last digit shows.
            nodes: (low.nodes * (high.nodes / low.nodes).powf(share) / 100.0).round() * 100.0,
            depth: between(low.depth, high.depth),
            fours: between(low.fours, high.fours),
            choices: between(low.choices, high.choices),
            temperature: between(low.temperature, high.temperature),
            carelessness: between(low.carelessness, high.carelessness),
        }
    }
}

/// What `gomoku tune --levels` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ladder {
    /// The Elo between two neighbours.
    pub step: f64,
    pub skills: [Skill; Ladder::RUNGS],
    /// The nearest number of each named level.
    pub named: BTreeMap<String, u8>,
}

impl Ladder {
    pub const RUNGS: usize = 20;
}

pub static LADDER: LazyLock<Ladder> =
    LazyLock::new(|| serde_json::from_str(include_str!("levels.json")).expect("a test reads the built-in ladder"));
