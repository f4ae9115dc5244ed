//! Certificate files: hash tables of steps that are read where they lie, so that a look-up unpacks nothing.
//!
//! After the first line come the number of buckets and where each ends, as little-endian `u32`, and then the buckets. An
//! entry is five bytes of its key's hash and a step. A wrong match cannot pass the check, which trusts no step.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::step::{Step, Steps};
use crate::board::mix;
use crate::error::{Error, ErrorCode};
use crate::rules::{Key, PointCode};

const MAGIC: &[u8] = b"gomoku-certificate/1\n";
const STEPS_PER_BUCKET: usize = 8;
const TAG_BYTES: usize = 5;

fn hash(key: &Key) -> u64 {
    key.0.iter().fold(0, |hash, &byte| mix(hash ^ u64::from(byte)))
}

fn bucket_and_tag(hash: u64, buckets: usize) -> (usize, [u8; TAG_BYTES]) {
    (((hash >> 40) as usize).checked_rem(buckets).unwrap_or(0), std::array::from_fn(|index| hash.to_le_bytes()[index]))
}

/// The file of these steps, which are all of one size of board. Their order does not change it.
pub fn pack(steps: &[(Key, Step)], code: PointCode) -> Vec<u8> {
    let mut buckets: Vec<Vec<Vec<u8>>> = vec![Vec::new(); steps.len() / STEPS_PER_BUCKET + 1];
    for (key, step) in steps {
        let (bucket, tag) = bucket_and_tag(hash(key), buckets.len());
        buckets[bucket].push([&tag[..], &step.to_bytes(code)].concat());
    }
    let (mut head, mut body) = ([MAGIC, &(buckets.len() as u32).to_le_bytes()].concat(), Vec::new());
    for mut bucket in buckets {
        bucket.sort_unstable();
        body.extend(bucket.concat());
        head.extend((body.len() as u32).to_le_bytes());
    }
    [head, body].concat()
}

/// `None` if the file is damaged.
fn find(file: &[u8], hash: u64, code: PointCode) -> Option<Option<Step>> {
    let (count, rest) = file.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (ends, body) = rest.split_at_checked(4 * u32::from_le_bytes(*count) as usize)?;
    let end = |bucket: usize| Some(u32::from_le_bytes(*ends.as_chunks().0.get(bucket)?) as usize);
    let (bucket, tag) = bucket_and_tag(hash, ends.len() / 4);
    let mut entries = body.get(bucket.checked_sub(1).map_or(Some(0), end)?..end(bucket)?)?;
    while !entries.is_empty() {
        if entries.split_off(..TAG_BYTES)? == tag {
            return Step::read(entries, code).map(Some);
        }
        Step::split(&mut entries, code)?;
    }
    Some(None)
}

/// Files that make one certificate.
#[derive(Debug)]
pub struct Packs {
    files: Cow<'static, [Cow<'static, [u8]>]>,
    /// The file that last had a step, and so likely has the next.
    last: AtomicUsize,
}

impl Packs {
    pub const fn new(files: Cow<'static, [Cow<'static, [u8]>]>) -> Packs {
        Packs { files, last: AtomicUsize::new(0) }
    }

    pub fn bytes(&self) -> usize {
        self.files.iter().map(|file| file.len()).sum()
    }
}

impl Steps for Packs {
    fn step(&self, key: &Key) -> Result<Option<Step>, Error> {
        let damaged = || ErrorCode::Unreadable.because("a certificate file is damaged; export it again");
        let (hash, code, last) = (hash(key), PointCode(key.size().ok_or_else(damaged)?), self.last.load(Relaxed));
        for index in (last..self.files.len()).chain(0..last) {
            if let Some(step) = find(&self.files[index], hash, code).ok_or_else(damaged)? {
                self.last.store(index, Relaxed);
                return Ok(Some(step));
            }
        }
        Ok(None)
    }
}
