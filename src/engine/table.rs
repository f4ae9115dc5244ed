//! The transposition table. An entry is one atomic word, so threads share it without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::MmapMut;
use zerocopy::FromBytes;

use super::lessons::{Lesson, Lessons};
use super::prefetch::prefetch;
use super::score::{DECISIVE, Value};
use crate::eval::{Estimate, Situation, Swing};
use crate::pattern::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best: Option<Cell>,
    pub value: Value,
    pub depth: i32,
    pub bound: Bound,
}

impl Entry {
    /// A win or loss that may be faster, and that no estimate replaces.
    pub fn proven(value: Value, best: Option<Cell>) -> Entry {
        Entry { best, value, depth: DEEPEST, bound: if value > 0 { Bound::Lower } else { Bound::Upper } }
    }

    /// Whether the position is known to be won, or known to be lost.
    #[inline]
    pub fn is_final(self) -> bool {
        self.value.abs() >= DECISIVE && self.settles(0)
    }

    /// Whether the true value is known to lie on the same side of `threshold` as this one.
    #[inline]
    pub fn settles(self, threshold: Value) -> bool {
        self.bound != if self.value >= threshold { Bound::Upper } else { Bound::Lower }
    }
}

// From the low bits: value 16, move 10, depth 9, bound 2, age 4, key 23.
const MOVE_SHIFT: u32 = 16;
const DEPTH_SHIFT: u32 = 26;
const BOUND_SHIFT: u32 = 35;
const AGE_SHIFT: u32 = 37;
const KEY_SHIFT: u32 = 41;
const DEEPEST: i32 = 511;

const WAYS: usize = 4;

/// One cache line: four entries, and then four of the network's estimates, which so cost no further miss.
type Bucket = [[AtomicU64; WAYS]; 2];

/// A table of at least this size is laid in huge pages.
const HUGE_PAGE: usize = 2 << 20;
/// The lessons take one part in this many, since a long search would swamp any fixed number of them.
const PARTS: usize = 4;
/// Lessons last for a whole game, so even the smallest table has this many bytes of them.
const LEAST_LESSON_BYTES: usize = 128 << 10;

/// The memory of a table, which outlives one search: its buckets, and then its lessons.
#[derive(Debug)]
pub(super) struct TableMemory {
    /// `None` if the system gave none. The search then makes do with `spare`.
    pages: Option<MmapMut>,
    spare: ([Bucket; 1], [Lesson; 1]),
    bucket_bytes: usize,
    bytes: usize,
    age: u64,
}

/// The table as one search sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Table<'a> {
    buckets: &'a [Bucket],
    pub lessons: Lessons<'a>,
    age: u64,
}

/// Wins are stored by their distance from the node, not from the root.
#[inline]
fn shifted(value: Value, plies: Value) -> Value {
    if value.abs() >= DECISIVE { value + value.signum() * plies } else { value }
}

#[inline]
fn holds(word: u64, hash: u64) -> bool {
    (word ^ hash << KEY_SHIFT) >> KEY_SHIFT == 0 && word != 0
}

#[inline]
fn depth_of(word: u64) -> i32 {
    (word >> DEPTH_SHIFT) as i32 & DEEPEST
}

impl TableMemory {
    pub fn new(bytes: usize) -> TableMemory {
        let part = (bytes / PARTS / size_of::<Bucket>()).max(1) * size_of::<Bucket>();
        let bucket_bytes = (PARTS - 1) * part;
        let bytes = bucket_bytes + part.max(LEAST_LESSON_BYTES);
        let pages = MmapMut::map_anon(if bytes < HUGE_PAGE { bytes } else { bytes.next_multiple_of(HUGE_PAGE) }).ok();
        // Probes land anywhere, so with small pages nearly each one misses the TLB.
        #[cfg(target_os = "linux")]
        let _ = pages.as_ref().map(|pages| pages.advise(memmap2::Advice::HugePage));
        TableMemory { pages, spare: Default::default(), bucket_bytes, bytes, age: 0 }
    }

    pub fn clear(&mut self) {
        self.pages.iter_mut().for_each(|pages| pages[..self.bytes].fill(0));
        (self.spare, self.age) = (Default::default(), 0);
    }

    pub fn begin_search(&mut self) -> Table<'_> {
        self.age = (self.age + 1) % 16;
        self.current()
    }

    pub fn current(&mut self) -> Table<'_> {
        let parts = self.pages.as_mut().and_then(|pages| {
            let (buckets, lessons) = pages[..self.bytes].split_at_mut(self.bucket_bytes);
            <[Bucket]>::mut_from_bytes(buckets).ok().zip(<[Lesson]>::mut_from_bytes(lessons).ok())
        });
        let (buckets, lessons) = parts.unwrap_or((&mut self.spare.0, &mut self.spare.1));
        Table { buckets, lessons: Lessons { all: lessons, thread: 0 }, age: self.age }
    }
}

impl Table<'_> {
    #[inline]
    fn bucket(&self, hash: u64) -> &Bucket {
        &self.buckets[(((hash >> 32) * self.buckets.len() as u64) >> 32) as usize]
    }

    #[inline]
    fn entries(&self, hash: u64) -> &[AtomicU64; WAYS] {
        &self.bucket(hash)[0]
    }

    /// The stored estimate of a position, or else a new one, which is stored.
    #[inline]
    pub fn estimate_or(&self, hash: u64, estimate: impl FnOnce() -> Estimate) -> Estimate {
        // From the low bits: value 16, upside 8, downside 8, situation 2, key 30. The key is odd, so no empty slot has it.
        let (slot, key) = (&self.bucket(hash)[1][hash as usize % WAYS], hash as u32 >> 2 | 1);
        let word = slot.load(Relaxed);
        if (word >> 34) as u32 == key {
            let [upside, downside] = [16, 24].map(|shift: u32| Swing(i32::from((word >> shift) as i8)));
            let situation = Situation::ALL[(word >> 32) as usize % 4 % Situation::ALL.len()];
            return Estimate { value: Value::from(word as i16), upside, downside, situation };
        }
        let new = estimate();
        let swings = u64::from(new.upside.0 as u8) << 16 | u64::from(new.downside.0 as u8) << 24;
        slot.store(u64::from(new.value as u16) | swings | (new.situation as u64) << 32 | u64::from(key) << 34, Relaxed);
        new
    }

    /// Starts the load that a probe will need.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.entries(hash)[0], |slot| slot.load(Relaxed));
    }

    #[inline]
    pub fn probe(&self, hash: u64, ply: usize) -> Option<Entry> {
        let word = self.entries(hash).iter().map(|slot| slot.load(Relaxed)).find(|&word| holds(word, hash))?;
        let cell = (word >> MOVE_SHIFT) as usize % Cell::COUNT;
        Some(Entry {
            best: (cell != 0).then(|| Cell::at(cell)),
            value: shifted(Value::from(word as i16), -(ply as Value)),
            depth: depth_of(word),
            bound: [Bound::Exact, Bound::Lower, Bound::Upper, Bound::Exact][(word >> BOUND_SHIFT) as usize % 4],
        })
    }

    #[inline]
    pub fn store(&self, hash: u64, ply: usize, entry: Entry) {
        let entries = self.entries(hash);
        let (mut victim, mut least) = (0, i32::MAX);
        let mut cell = entry.best.map_or(0, |cell| cell.index() as u64);
        for (index, word) in entries.iter().map(|slot| slot.load(Relaxed)).enumerate() {
            let staleness = (self.age.wrapping_sub(word >> AGE_SHIFT) % 16) as i32;
            if holds(word, hash) {
                let is_weaker = entry.depth + 16 < depth_of(word) && entry.value.abs() < DECISIVE;
                if is_weaker && staleness == 0 {
                    return;
                }
                cell = if cell == 0 { (word >> MOVE_SHIFT) % Cell::COUNT as u64 } else { cell };
                victim = index;
                break;
            }
            let worth = if word == 0 { i32::MIN } else { depth_of(word) - 24 * staleness };
            if worth < least {
                (victim, least) = (index, worth);
            }
        }
        let word = u64::from(shifted(entry.value, ply as Value) as u16)
            | cell << MOVE_SHIFT
            | (entry.depth.clamp(0, DEEPEST) as u64) << DEPTH_SHIFT
            | (entry.bound as u64) << BOUND_SHIFT
            | self.age << AGE_SHIFT
            | hash << KEY_SHIFT;
        entries[victim].store(word, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::score::win_at;

    #[test]
    fn a_win_keeps_its_distance_from_the_node() {
        let mut memory = TableMemory::new(1024);
        let table = memory.begin_search();
        let entry = Entry { best: Some(Cell::at(77)), value: -win_at(10), depth: 40, bound: Bound::Upper };
        table.store(0x1234_5678_9abc_def0, 6, entry);
        assert_eq!(table.probe(0x1234_5678_9abc_def0, 2), Some(Entry { value: -win_at(6), ..entry }));
        assert_eq!(table.probe(0x1234_5678_9abc_def1, 2), None);
    }

    #[test]
    fn an_estimate_is_made_once_and_serves_no_other_position() {
        let mut memory = TableMemory::new(64);
        let table = memory.begin_search();
        let estimate =
            Estimate { value: -2999, upside: Swing(-48), downside: Swing(17), situation: Situation::FacingVcf };
        assert_eq!(table.estimate_or(0, || estimate), estimate);
        assert_eq!(table.estimate_or(0, Estimate::default), estimate);
        assert_eq!(table.estimate_or(8, Estimate::default), Estimate::default());
    }
}
