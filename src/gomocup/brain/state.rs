//! What the brain remembers from one command to the next.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::lacking::Tail;
use super::messages::Listener;
use super::stones::Stones;
use crate::board::Size;
use crate::gomocup::info::Info;
use crate::player::{Player, Rng};

/// What Yixin-Board asks, in its order. A number is how many fifth moves were declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoosyrvStep {
    Start,
    FirstSwap,
    Fourth,
    SecondSwap(usize),
    Offer(usize),
    Select,
}

/// The command whose points are being listed until `DONE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Board,
    SilentBoard,
    Swap2,
    Soosyrv(SoosyrvStep),
    Block,
    Unblock,
}

/// The lines to answer, or the complaint for an `ERROR` line.
pub type Reply = Result<Vec<String>, String>;

pub fn say(line: impl Into<String>) -> Reply {
    Ok(vec![line.into()])
}

#[derive(Debug)]
pub struct Brain {
    pub(super) info: Info,
    /// `None` until `START`.
    pub(super) stones: Option<Stones>,
    /// Points that the next move must avoid, as the protocol writes them, since they outlast `START`.
    pub(super) blocked: HashSet<(i32, i32)>,
    pub(super) listing: Option<Listing>,
    /// The first bad line of the listing, which `DONE` reports.
    pub(super) complaint: Option<String>,
    /// What is still to come of a command that we lack.
    pub(super) skipping: Option<Tail>,
    /// With the size of table that was wanted of it.
    pub(super) player: Option<(usize, Player)>,
    pub(super) rng: Rng,
    pub(super) stop: Arc<AtomicBool>,
    pub(super) listener: Option<Listener>,
    pub(super) asked: Instant,
    pub(super) is_ended: bool,
}

impl Brain {
    /// A search ends at once while `stop` is set, which is for the caller to do on `YXSTOP`.
    pub fn new(stop: Arc<AtomicBool>, rng: Rng) -> Brain {
        Brain {
            info: Info::default(),
            stones: None,
            blocked: HashSet::new(),
            listing: None,
            complaint: None,
            skipping: None,
            player: None,
            rng,
            stop,
            listener: None,
            asked: Instant::now(),
            is_ended: false,
        }
    }

    /// Where the lines go that are due while a search runs.
    pub fn with_listener(self, listener: Listener) -> Brain {
        Brain { listener: Some(listener), ..self }
    }

    pub fn is_ended(&self) -> bool {
        self.is_ended
    }

    pub(super) fn stones(&self) -> Result<&Stones, String> {
        self.stones.as_ref().ok_or_else(|| "send START first".to_owned())
    }

    pub(super) fn stones_mut(&mut self) -> Result<&mut Stones, String> {
        self.stones.as_mut().ok_or_else(|| "send START first".to_owned())
    }

    pub(super) fn size(&self) -> Result<Size, String> {
        self.stones().map(Stones::size)
    }
}
