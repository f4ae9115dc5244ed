//! The file beside a dataset that says how it was made and what it holds.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Summary;
use crate::error::{Error, ErrorCode, Remedy};
use crate::resume::require_same;
use crate::store;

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

    /// The first release's manifests know nothing of this option, and its search played other games.
    fn is_of_first_release(&self) -> bool {
        self.options.get("draw_after").is_none()
    }

    /// Whether this run can go on where the `earlier` one stopped.
    pub(super) fn require_continues(&self, earlier: &Manifest) -> Result<(), Error> {
        if earlier.is_of_first_release() {
            let cause = "cannot resume, because an earlier release started this run, and this one plays other games; \
                the rows so far are sound, and that release can finish them";
            return Err(ErrorCode::Usage.because(cause).suggest(Remedy::Restart));
        }
        require_same(&earlier.identity(), &self.identity())
    }

    /// Whether the `finished` run is the one that this one would write, so that nothing is left to do.
    pub(super) fn require_met_by(&self, finished: &Manifest) -> Result<(), Error> {
        let (mut done, wanted) = (finished.identity(), self.identity());
        if finished.is_of_first_release() {
            // What has changed since without being asked for is no reason to refuse.
            for name in ["version", "weights", "draw_after"] {
                done[name] = wanted[name].clone();
            }
            let has_new_column =
                wanted["columns"].as_array().and_then(|names| names.last()).is_some_and(|last| last == "forbidden");
            done.get_mut("columns")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|names| names.extend(has_new_column.then(|| "forbidden".into())));
        }
        require_same(&done, &wanted)
    }

    /// Everything that a resumed run must repeat.
    fn identity(&self) -> Value {
        let mut identity = self.options.as_object().cloned().unwrap_or_default();
        identity.extend(
            [("version", &self.version), ("weights", &self.weights)]
                .map(|(key, text)| (key.to_owned(), text.as_str().into())),
        );
        identity.into()
    }
}
