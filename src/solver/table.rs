//! The transposition table that all threads share, and its garbage collector.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::horizon::Plies;
use super::node::{Edge, Node};
use crate::pattern::Cell;

const SHARDS: usize = 16;
/// What the allocator keeps beside each block.
const BLOCK_OVERHEAD: usize = 24;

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

/// A proven position. Unlike a [`Node`], it holds under every horizon that its length fits.
#[derive(Clone, Debug)]
pub struct Win {
    pub method: Method,
    pub plies: Plies,
    pub work: u32,
}

#[derive(Default)]
struct Shard {
    nodes: ByKey<Node>,
    wins: ByKey<Win>,
    /// The bytes of the edges and fours that the entries own.
    owned_bytes: usize,
}

fn node_bytes(node: &Node) -> usize {
    node.edges.capacity() * size_of::<Edge>() + BLOCK_OVERHEAD
}

fn win_bytes(win: &Win) -> usize {
    if let Method::Fours(fours) = &win.method { size_of_val(&**fours) + BLOCK_OVERHEAD } else { 0 }
}

/// A map's bytes for each entry, at the emptiest that growing leaves it.
const fn slot_bytes<T>() -> usize {
    (size_of::<(u64, T)>() + 1) * 16 / 7
}

/// Entries are kept in the order of this number. A win is worth more than an open node that took the same work.
fn worth(work: u32, is_win: bool) -> usize {
    (work.saturating_add(1).ilog2() + if is_win { 3 } else { 0 }) as usize
}

impl Shard {
    fn bytes(&self) -> usize {
        self.owned_bytes + self.nodes.len() * slot_bytes::<Node>() + self.wins.len() * slot_bytes::<Win>()
    }

    /// Nagai's SmallTreeGC: drops the entries that took the least work, which are the quickest to find again.
    fn collect_garbage(&mut self) {
        let mut bytes_by_worth = [0_usize; 36];
        for node in self.nodes.values() {
            bytes_by_worth[worth(node.work, false)] += slot_bytes::<Node>() + node_bytes(node);
        }
        for win in self.wins.values() {
            bytes_by_worth[worth(win.work, true)] += slot_bytes::<Win>() + win_bytes(win);
        }
        let (mut least_kept, mut freed) = (0, 0);
        while freed < self.bytes() / 3 {
            freed += bytes_by_worth[least_kept];
            least_kept += 1;
        }
        let is_in_use = |node: &Node| node.edges.iter().any(|edge| edge.visitors > 0);
        self.nodes.retain(|_, node| worth(node.work, false) >= least_kept || is_in_use(node));
        self.wins.retain(|_, win| worth(win.work, true) >= least_kept);
        self.nodes.shrink_to_fit();
        self.wins.shrink_to_fit();
        self.owned_bytes = self.nodes.values().map(node_bytes).chain(self.wins.values().map(win_bytes)).sum();
    }
}

/// It starts empty and grows with the work, so a small question costs little.
pub struct Table {
    shards: [Mutex<Shard>; SHARDS],
    shard_limit: usize,
}

impl Table {
    pub fn new(most_bytes: usize) -> Table {
        // One share is left for the copy that a growing map makes of itself.
        Table { shards: Default::default(), shard_limit: most_bytes / (SHARDS + 1) }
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
        let node = shard.nodes.get_mut(&key)?;
        shard.owned_bytes -= node_bytes(node);
        let result = visit(node);
        shard.owned_bytes += node_bytes(node);
        Some(result)
    }

    /// Keeps the node that is there, if another thread was first.
    pub fn insert_node(&self, key: u64, node: Node) {
        let shard = &mut *self.shard_with_room(key);
        shard.nodes.entry(key).or_insert_with(|| {
            shard.owned_bytes += node_bytes(&node);
            node
        });
    }

    pub fn remove_node(&self, key: u64) -> Option<Node> {
        let mut shard = self.shard(key);
        let node = shard.nodes.remove(&key)?;
        shard.owned_bytes -= node_bytes(&node);
        Some(node)
    }

    pub fn with_win<T>(&self, hash: u64, read: impl FnOnce(&Win) -> T) -> Option<T> {
        self.shard(hash).wins.get(&hash).map(read)
    }

    /// Keeps the shorter of two wins.
    pub fn insert_win(&self, hash: u64, win: Win) {
        let mut shard = self.shard_with_room(hash);
        if shard.wins.get(&hash).is_none_or(|known| win.plies < known.plies) {
            shard.owned_bytes += win_bytes(&win);
            shard.owned_bytes -= shard.wins.insert(hash, win).as_ref().map_or(0, win_bytes);
        }
    }
}

/// A thread's panic is raised again when it is joined, so a poisoned lock need not be.
fn lock(shard: &Mutex<Shard>) -> MutexGuard<'_, Shard> {
    shard.lock().unwrap_or_else(PoisonError::into_inner)
}
