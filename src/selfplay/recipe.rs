//! Everything that decides which games a run plays.

use serde::{Serialize, Serializer};
use sha2::{Digest, Sha256};

use crate::board::{Point, Size};
use crate::eval::Weights;
use crate::player::Level;
use crate::rules::Rule;

#[derive(Clone, Debug, Serialize)]
pub struct Recipe {
    pub seed: u64,
    pub size: Size,
    pub rule: Rule,
    pub nodes: u64,
    pub top: usize,
    pub temperature: f64,
    pub random_rate: f64,
    pub black: Level,
    pub white: Level,
    pub max_moves: Option<usize>,
    pub adjudicate: bool,
    /// Legal openings to take in turn. With none, each game gets a random one.
    #[serde(serialize_with = "as_hash")]
    pub openings: Vec<Vec<Point>>,
    #[serde(skip)]
    pub weights: Weights,
}

fn short_hash(value: &impl Serialize) -> String {
    let digest = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
    digest[..6].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn as_hash<S: Serializer>(openings: &Vec<Vec<Point>>, serializer: S) -> Result<S::Ok, S::Error> {
    (!openings.is_empty()).then(|| short_hash(openings)).serialize(serializer)
}

impl Recipe {
    pub fn run_id(&self) -> String {
        format!("r{}", short_hash(&(crate::VERSION, self.weights.name(self.rule), self)))
    }
}
