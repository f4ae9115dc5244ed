//! The file beside a dataset that says how it was made and what it holds.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Summary;
use crate::error::{Error, ErrorCode};
use crate::store;

const FORMAT: &str = "gomoku-manifest/1";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    format: String,
    pub version: String,
    pub weights: String,
    pub run_id: String,
    pub seed: u64,
    pub options: Value,
    pub complete: bool,
    /// The length of the output when the summary was made.
    pub bytes: u64,
    #[serde(flatten)]
    pub summary: Summary,
}

fn path_for(output: &Path) -> PathBuf {
    store::beside(output, ".manifest.json")
}

impl Manifest {
    pub fn new(weights: String, run_id: String, seed: u64, options: Value) -> Manifest {
        let (format, version) = (FORMAT.to_owned(), crate::VERSION.to_owned());
        Manifest {
            format,
            version,
            weights,
            run_id,
            seed,
            options,
            complete: false,
            bytes: 0,
            summary: Summary::default(),
        }
    }

    pub fn beside(output: &Path) -> Result<Option<Manifest>, Error> {
        let path = path_for(output);
        if !path.exists() {
            return Ok(None);
        }
        let text = std::fs::read_to_string(&path).map_err(|error| Error::from(error).at(path.display()))?;
        let manifest = serde_json::from_str::<Manifest>(text.trim_start_matches('\u{feff}'))
            .ok()
            .filter(|found| found.format == FORMAT);
        let problem =
            "this is no gomoku-manifest/1, so the run cannot be resumed; start again with --force in place of --resume";
        manifest.map(Some).ok_or_else(|| ErrorCode::Unreadable.because(problem).at(path.display()))
    }

    pub fn save(&self, output: &Path) -> Result<(), Error> {
        store::save(&path_for(output), (serde_json::to_string_pretty(self).unwrap_or_default() + "\n").as_bytes(), true)
    }

    /// Everything that a resumed run must repeat.
    pub fn identity(&self) -> Value {
        let mut identity = self.options.as_object().cloned().unwrap_or_default();
        identity.extend(
            [("version", &self.version), ("weights", &self.weights)]
                .map(|(key, text)| (key.to_owned(), text.as_str().into())),
        );
        identity.into()
    }
}
