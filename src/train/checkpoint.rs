//! A run's state between epochs: a line of JSON, then little-endian floats.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::adam::Adam;
use super::soap::Rotation;
use crate::error::{Error, ErrorCode, Remedy};

const FORMAT: &str = "gomoku-checkpoint/1";

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    epochs_done: u32,
    run: Value,
}

#[derive(Debug)]
pub struct State {
    pub epochs_done: u32,
    pub adam: Adam,
    pub rotations: Vec<Rotation>,
}

impl State {
    fn numbers(&mut self) -> impl Iterator<Item = &mut f32> {
        let Adam { parameters, momentum, variance } = &mut self.adam;
        let of_rotations = self.rotations.iter_mut().flat_map(Rotation::numbers);
        [parameters, momentum, variance].into_iter().flatten().chain(of_rotations)
    }

    /// `run` describes the data and options, which a resumed run must repeat.
    pub fn save(&mut self, run: Value) -> Vec<u8> {
        let header = Header { format: FORMAT.to_owned(), epochs_done: self.epochs_done, run };
        let mut bytes = serde_json::to_vec(&header).unwrap_or_default();
        bytes.push(b'\n');
        bytes.extend(self.numbers().flat_map(|value| value.to_le_bytes()));
        bytes
    }

    pub fn restore(&mut self, bytes: &[u8], run: &Value) -> Result<(), Error> {
        let damaged = || {
            ErrorCode::Unreadable
                .because("the checkpoint is damaged, or another version wrote it; restore a copy")
                .suggest(Remedy::Restart)
        };
        let (line, floats) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)? + 1);
        let header =
            serde_json::from_slice::<Header>(line).ok().filter(|header| header.format == FORMAT).ok_or_else(damaged)?;
        crate::store::require_same(&header.run, run)?;
        if floats.len() != size_of::<f32>() * self.numbers().count() {
            return Err(damaged());
        }
        self.numbers().zip(floats.as_chunks::<4>().0).for_each(|(value, &bytes)| *value = f32::from_le_bytes(bytes));
        self.epochs_done = header.epochs_done;
        Ok(())
    }
}
