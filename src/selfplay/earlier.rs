//! What an earlier run left in the file that a run is to write.

use std::path::Path;

use super::manifest::Manifest;
use crate::error::{Error, ErrorCode, Remedy};
use crate::resume::Existing;

/// The seed of the run that was started at `output`, if one was.
pub fn stored_seed(output: &Path) -> Result<Option<u64>, Error> {
    Ok(Manifest::beside(output)?.map(|manifest| manifest.seed))
}

/// What a run finds where it is to write.
pub(super) enum Earlier {
    Nothing,
    Unfinished,
    Finished(Box<Manifest>),
}

pub(super) fn earlier_run(path: &Path, existing: Existing, manifest: &Manifest) -> Result<Earlier, Error> {
    let Ok(length) = path.metadata().map(|found| found.len()) else { return Ok(Earlier::Nothing) };
    let exists = |state: &str| ErrorCode::Exists.because(format!("the file exists{state}"));
    match existing {
        Existing::Replace => Ok(Earlier::Nothing),
        Existing::Refuse => Err(exists("").suggest(Remedy::Resume).suggest(Remedy::Replace)),
        Existing::Resume => match Manifest::beside(path)? {
            None if length == 0 => Ok(Earlier::Nothing),
            None => Err(exists(" without the manifest that resuming needs; put that back").suggest(Remedy::Restart)),
            Some(earlier) if earlier.complete && length > earlier.bytes => {
                Err(exists(" and has grown since its run finished; keep it as it is").suggest(Remedy::Restart))
            }
            Some(earlier) if earlier.complete && length == earlier.bytes => {
                manifest.require_met_by(&earlier).map(|()| Earlier::Finished(Box::new(earlier)))
            }
            Some(earlier) => manifest.require_continues(&earlier).map(|()| Earlier::Unfinished),
        },
    }
}
