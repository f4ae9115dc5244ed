//! Ctrl-C, and the signals that ask a program to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

pub const INTERRUPTED: u8 = 130;
/// How long a run may take to stop, for example when it is blocked on a full pipe.
const PATIENCE: Duration = Duration::from_secs(10);

fn exit() -> ! {
    let _no_more_commits = gomoku::store::abandon_drafts();
    std::process::exit(INTERRUPTED.into())
}

/// Without a handler, the system's own ending serves nearly as well, so a failure to set one is ignored.
pub fn exit_at_once() {
    let _ = ctrlc::set_handler(|| exit());
}

/// A flag that the signal sets, for work that has something to finish.
pub fn flag() -> Arc<AtomicBool> {
    let flag = Arc::new(AtomicBool::new(false));
    let raised = flag.clone();
    let _ = ctrlc::set_handler(move || {
        raised.store(true, Relaxed);
        std::thread::sleep(PATIENCE);
        exit();
    });
    flag
}
