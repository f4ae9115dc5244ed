//! The transposition table that all threads share, and its garbage collector.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::horizon::{Horizon, Plies};
use super::node::{Edge, Node};
use super::query::WinKind;
use crate::board::{Color, mix};
use crate::pattern::Cell;

const SHARDS: usize = 16;
/// What the allocator keeps beside each block.
pub const BLOCK_OVERHEAD: usize = 24;

/// The keys are Zobrist keys already.
#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.first_chunk().map_or(0, |&bytes| u64::from_ne_bytes(bytes));
    }
}

pub type ByKey<T> = HashMap<u64, T, BuildHasherDefault<KeyHasher>>;

/// How a proven position is won.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Method {
    /// The attacker's fours, as [`super::vcf`] lists them.
    Fours(Box<[Cell]>),
    Attack(Cell),
    /// The defender is to move, and every reply loses.
    NoDefence,
}

impl Method {
    pub fn first_move(&self) -> Option<Cell> {
        match self {
            Method::Fours(fours) => fours.first().copied(),
            Method::Attack(cell) => Some(*cell),
            Method::NoDefence => None,
        }
    }
}

/// A proven position. Unlike a [`Node`], it holds under every horizon that its length and kind fit.
#[derive(Clone, Debug)]
pub struct Win {
    pub method: Method,
    pub plies: Plies,
    pub kind: WinKind,
    pub work: u32,
}

/// The shortest win of a position, and behind it the longer ones that are of a narrower kind.
struct Wins {
    win: Win,
    narrower: Option<Box<Wins>>,
}

impl Wins {
    fn iter(&self) -> impl Iterator<Item = &Win> {
        std::iter::successors(Some(self), |wins| wins.narrower.as_deref()).map(|wins| &wins.win)
    }

    /// Keeps each win that no other matches in both length and kind. The work stays the most that any took.
    fn add(&mut self, new: Win) {
        let mut all: Vec<Win> = self.iter().cloned().chain([new]).collect();
        let work = all.iter().map(|win| win.work).max().unwrap_or(0);
        all.sort_by_key(|win| (win.plies, win.kind));
        all.dedup_by(|later, kept| later.kind >= kept.kind);
        let link = |narrower: Option<Wins>, win: Win| {
            Some(Wins { win: Win { work, ..win }, narrower: narrower.map(Box::new) })
        };
        if let Some(wins) = all.into_iter().rev().fold(None, link) {
            *self = wins;
        }
    }
}

#[derive(Default)]
struct Shard {
    nodes: ByKey<Node>,
    wins: ByKey<Wins>,
    /// The bytes of the edges and fours that the entries own.
    owned_bytes: usize,
}

fn node_bytes(node: &Node) -> usize {
    node.edges.capacity() * size_of::<Edge>() + BLOCK_OVERHEAD
}

fn win_bytes(wins: &Wins) -> usize {
    let fours = if let Method::Fours(fours) = &wins.win.method { size_of_val(&**fours) + BLOCK_OVERHEAD } else { 0 };
    fours + wins.narrower.as_ref().map_or(0, |narrower| size_of::<Wins>() + BLOCK_OVERHEAD + win_bytes(narrower))
}

/// A map's bytes for each entry, at the emptiest that growing leaves it.
pub const fn slot_bytes<T>() -> usize {
    (size_of::<(u64, T)>() + 1) * 16 / 7
}

/// Entries are kept in the order of this number. A win is worth more than an open node that took the same work.
fn worth(work: u32, is_win: bool) -> usize {
    (work.saturating_add(1).ilog2() + if is_win { 3 } else { 0 }) as usize
}

impl Shard {
    fn bytes(&self) -> usize {
        self.owned_bytes + self.nodes.len() * slot_bytes::<Node>() + self.wins.len() * slot_bytes::<Wins>()
    }

    /// Nagai's SmallTreeGC: drops the entries that took the least work, which are the quickest to find again.
    fn collect_garbage(&mut self) {
        let mut bytes_by_worth = [0_usize; 36];
        for node in self.nodes.values() {
            bytes_by_worth[worth(node.work, false)] += slot_bytes::<Node>() + node_bytes(node);
        }
        for wins in self.wins.values() {
            bytes_by_worth[worth(wins.win.work, true)] += slot_bytes::<Wins>() + win_bytes(wins);
        }
        let (mut least_kept, mut freed) = (0, 0);
        while freed < self.bytes() / 3 {
            freed += bytes_by_worth[least_kept];
            least_kept += 1;
        }
        let is_in_use = |node: &Node| node.edges.iter().any(|edge| edge.visitors > 0);
        self.nodes.retain(|_, node| worth(node.work, false) >= least_kept || is_in_use(node));
        self.wins.retain(|_, wins| worth(wins.win.work, true) >= least_kept);
        self.nodes.shrink_to_fit();
        self.wins.shrink_to_fit();
        self.owned_bytes = self.nodes.values().map(node_bytes).chain(self.wins.values().map(win_bytes)).sum();
    }
}

/// It starts empty and grows with the work, so a small question costs little.
#[derive(Default)]
pub struct Table {
    shards: [Mutex<Shard>; SHARDS],
    shard_limit: usize,
    /// Part of every key, so that both sides' attacks share the memory and never an entry.
    attacker_key: u64,
}

impl Table {
    /// Turns to a question about `attacker`'s wins, during which the whole table stays within `most_bytes`.
    pub fn begin_question(&mut self, attacker: Color, most_bytes: usize) {
        self.attacker_key = mix(1 << 61 | attacker as u64);
        // One share is left for the copy that a growing map makes of itself.
        self.shard_limit = most_bytes / (SHARDS + 1);
    }

    pub fn bytes(&self) -> usize {
        self.shards.iter().map(|shard| lock(shard).bytes()).sum()
    }

    fn shard(&self, key: u64) -> MutexGuard<'_, Shard> {
        // The maps use the lowest and the highest bits.
        lock(&self.shards[(key >> 40) as usize % SHARDS])
    }

    fn shard_with_room(&self, key: u64) -> MutexGuard<'_, Shard> {
        let mut shard = self.shard(key);
        if shard.bytes() > self.shard_limit {
            shard.collect_garbage();
        }
        shard
    }

    pub fn with_node<T>(&self, key: u64, visit: impl FnOnce(&mut Node) -> T) -> Option<T> {
        let shard = &mut *self.shard(key);
        let node = shard.nodes.get_mut(&(key ^ self.attacker_key))?;
        shard.owned_bytes -= node_bytes(node);
        let result = visit(node);
        shard.owned_bytes += node_bytes(node);
        Some(result)
    }

    /// Keeps the node that is there, if another thread was first.
    pub fn insert_node(&self, key: u64, node: Node) {
        let shard = &mut *self.shard_with_room(key);
        shard.nodes.entry(key ^ self.attacker_key).or_insert_with(|| {
            shard.owned_bytes += node_bytes(&node);
            node
        });
    }

    pub fn remove_node(&self, key: u64) -> Option<Node> {
        let mut shard = self.shard(key);
        let node = shard.nodes.remove(&(key ^ self.attacker_key))?;
        shard.owned_bytes -= node_bytes(&node);
        Some(node)
    }

    /// Reads the shortest win that fits `horizon`.
    pub fn with_win<T>(&self, hash: u64, horizon: Horizon, read: impl FnOnce(&Win) -> T) -> Option<T> {
        let shard = self.shard(hash);
        let mut wins = shard.wins.get(&(hash ^ self.attacker_key))?.iter();
        wins.find(|win| win.kind <= horizon.kind && win.plies <= horizon.plies).map(read)
    }

    pub fn insert_win(&self, hash: u64, win: Win) {
        let shard = &mut *self.shard_with_room(hash);
        let wins = match shard.wins.entry(hash ^ self.attacker_key) {
            Entry::Vacant(entry) => entry.insert(Wins { win, narrower: None }),
            Entry::Occupied(entry) => {
                let wins = entry.into_mut();
                shard.owned_bytes -= win_bytes(wins);
                wins.add(win);
                wins
            }
        };
        shard.owned_bytes += win_bytes(wins);
    }
}

/// A thread's panic is raised again when it is joined, so a poisoned lock need not be.
fn lock(shard: &Mutex<Shard>) -> MutexGuard<'_, Shard> {
    shard.lock().unwrap_or_else(PoisonError::into_inner)
}
