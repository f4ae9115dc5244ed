//! Ctrl-C, and the signals that ask a program to end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use super::console::Console;

pub const INTERRUPTED: u8 = 130;
/// How long a run may take to stop, for example when it is blocked on a full pipe.
const PATIENCE: Duration = Duration::from_secs(10);

fn exit() -> ! {
    let _no_more_commits = crate::store::abandon_drafts();
    std::process::exit(INTERRUPTED.into())
}

static FLAG: Mutex<Weak<AtomicBool>> = Mutex::new(Weak::new());

/// Without a handler, the system's own ending serves nearly as well, so a failure to set one is ignored.
pub fn exit_at_once() {
    let _ = ctrlc::set_handler(|| {
        let flag = FLAG.lock().unwrap_or_else(PoisonError::into_inner).upgrade();
        if let Some(flag) = flag {
            flag.store(true, Relaxed);
            std::thread::sleep(PATIENCE);
        }
        exit();
    });
}

/// A flag that the signal sets for as long as the flag is kept, for work that has something to finish. All who
/// hold one at a time hold the same.
pub fn flag() -> Arc<AtomicBool> {
    let mut kept = FLAG.lock().unwrap_or_else(PoisonError::into_inner);
    let flag = kept.upgrade().unwrap_or_default();
    *kept = Arc::downgrade(&flag);
    exit_at_once();
    flag
}

/// Says that a run has stopped short.
pub fn report(console: &Console, can_resume: bool) {
    console.insist(if can_resume {
        "Interrupted; the same command with --resume finishes it."
    } else {
        "Interrupted."
    });
    console.raise_status(INTERRUPTED);
}
