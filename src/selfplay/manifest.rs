//! The file beside a dataset that says how it was made and what it holds.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Summary;
use crate::error::{Error, ErrorCode, Remedy};
use crate::store::{self, require_same};

const FORMAT: &str = "gomoku-manifest/1";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub version: String,
    pub weights: String,
    pub run_id: String,
    pub seed: u64,
    pub options: Value,
    pub complete: bool,
    /// The length of the output when the summary was made.
    pub bytes: u64,
    /// How many games were there already when this run was resumed.
    #[serde(skip)]
    pub games_kept: u64,
    #[serde(flatten)]
    pub summary: Summary,
}

/// A manifest as its file has it. A report has a `format` of its own.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: String,
    #[serde(flatten)]
    manifest: Manifest,
}

fn path_for(output: &Path) -> PathBuf {
    store::beside(output, ".manifest.json")
}

impl Manifest {
    pub fn new(weights: String, run_id: String, seed: u64, options: Value) -> Manifest {
        Manifest {
            version: crate::VERSION.to_owned(),
            weights,
            run_id,
            seed,
            options,
            complete: false,
            bytes: 0,
            games_kept: 0,
            summary: Summary::default(),
        }
    }

    pub fn beside(output: &Path) -> Result<Option<Manifest>, Error> {
        let path = path_for(output);
        if !path.exists() {
            return Ok(None);
        }
        let text = std::fs::read_to_string(&path).map_err(|error| Error::from(error).at(path.display()))?;
        let manifest = serde_json::from_str::<Stored>(text.trim_start_matches('\u{feff}'))
            .ok()
            .filter(|found| found.format == FORMAT);
        let problem = "this is no gomoku-manifest/1, so the run cannot be resumed";
        manifest
            .map(|stored| Some(stored.manifest))
            .ok_or_else(|| ErrorCode::Unreadable.because(problem).suggest(Remedy::Restart).at(path.display()))
    }

    pub fn save(&self, output: &Path) -> Result<(), Error> {
        let stored = Stored { format: FORMAT.to_owned(), manifest: self.clone() };
        store::save(
            &path_for(output),
            (serde_json::to_string_pretty(&stored).unwrap_or_default() + "\n").as_bytes(),
            true,
        )
    }

    /// Refuses unless the `finished` run is the one that this one would write, and `output` still has its length.
    pub fn require_met_by(&self, finished: &Manifest, output: &Path) -> Result<(), Error> {
        let changed = "the run is finished, and its file has been changed since, so it is left as it is";
        match output.metadata()?.len() == finished.bytes {
            true => require_same(&finished.terms(), &self.terms()),
            false => Err(ErrorCode::Exists.because(changed).suggest(Remedy::Restart)),
        }
    }

    /// Everything that a resumed run must repeat.
    pub fn terms(&self) -> Value {
        let mut terms = self.options.as_object().cloned().unwrap_or_default();
        terms.extend(
            [("version", &self.version), ("weights", &self.weights)]
                .map(|(key, text)| (key.to_owned(), text.as_str().into())),
        );
        terms.into()
    }
}
