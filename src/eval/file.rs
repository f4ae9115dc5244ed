//! The weights file: a header, little-endian integers, and a SHA-256 of all that.

use sha2::{Digest, Sha256};

use super::network::{Dense, Network};
use crate::rules::Rule;

const MAGIC: &[u8] = b"gomoku-net/";
const VERSION: u8 = b'1';
const HEADER_BYTES: usize = MAGIC.len() + 2;
const CHECKSUM_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadWeights {
    #[error("this is not a weights file; use one that `gomoku train` wrote")]
    NotWeights,
    #[error("these weights are in a later format than gomoku-net/1; upgrade gomoku")]
    LaterFormat,
    #[error("the weights do not match their checksum, so the file is damaged or cut short; copy or train it again")]
    Damaged,
}

/// Reads or writes each number in turn, so that one walk defines the layout.
trait Transfer {
    fn short(&mut self, number: &mut i16);
    fn long(&mut self, number: &mut i32);

    fn dense<const I: usize, const O: usize>(&mut self, layer: &mut Dense<I, O>) {
        layer.weights.as_flattened_mut().as_flattened_mut().iter_mut().for_each(|weight| self.short(weight));
        layer.bias.iter_mut().for_each(|bias| self.long(bias));
    }

    fn network(&mut self, network: &mut Network) {
        network.bias.iter_mut().for_each(|bias| self.short(bias));
        for side in &mut network.sides {
            side.rows.iter_mut().for_each(|row| row.0.iter_mut().for_each(|weight| self.short(weight)));
            side.clear_stoneless_rows(network.rule);
            self.dense(&mut side.head.first);
            self.dense(&mut side.head.second);
            self.dense(&mut side.head.value);
            self.dense(&mut side.head.policy);
        }
    }
}

impl Transfer for Vec<u8> {
    fn short(&mut self, number: &mut i16) {
        self.extend(number.to_le_bytes());
    }

    fn long(&mut self, number: &mut i32) {
        self.extend(number.to_le_bytes());
    }
}

/// The bytes still unread; `None` once they have run out.
struct Unread<'a>(Option<&'a [u8]>);

impl Unread<'_> {
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let split = self.0.and_then(<[u8]>::split_first_chunk::<N>);
        self.0 = split.map(|(_, rest)| rest);
        split.map_or([0; N], |(bytes, _)| *bytes)
    }
}

impl Transfer for Unread<'_> {
    fn short(&mut self, number: &mut i16) {
        *number = i16::from_le_bytes(self.take());
    }

    fn long(&mut self, number: &mut i32) {
        *number = i32::from_le_bytes(self.take());
    }
}

impl Network {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &[VERSION, self.rule.stored_code()]].concat();
        bytes.network(&mut self.clone());
        let checksum = Sha256::digest(&bytes);
        bytes.extend(checksum.iter());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Network, BadWeights> {
        let network = Network::from_trusted_bytes(bytes)?;
        let (content, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if Sha256::digest(content)[..] == *checksum { Ok(network) } else { Err(BadWeights::Damaged) }
    }

    /// Skips the checksum, which the built-in weights need not pay for at every start.
    pub(super) fn from_trusted_bytes(bytes: &[u8]) -> Result<Network, BadWeights> {
        let rule = match bytes.strip_prefix(MAGIC) {
            Some([VERSION, code, ..]) => Rule::from_stored_code(*code).ok_or(BadWeights::Damaged)?,
            Some([_, _, ..]) => return Err(BadWeights::LaterFormat),
            _ => return Err(BadWeights::NotWeights),
        };
        let (mut network, mut unread) = (Network::zeroed(rule), Unread(bytes.get(HEADER_BYTES..)));
        unread.network(&mut network);
        if unread.0.is_some_and(|rest| rest.len() == CHECKSUM_BYTES) { Ok(network) } else { Err(BadWeights::Damaged) }
    }
}

/// The name of a weights file in reports: the start of its checksum.
pub fn short_checksum(bytes: &[u8]) -> String {
    bytes[bytes.len().saturating_sub(CHECKSUM_BYTES)..].iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_survives_its_file_and_damage_is_noticed() {
        let network = crate::eval::tables::network(Rule::Renju);
        let mut bytes = network.to_bytes();
        assert_eq!(Network::from_bytes(&bytes), Ok(network));
        assert_eq!(Network::from_bytes(&bytes[..bytes.len() - 1]), Err(BadWeights::Damaged));
        assert_eq!(Network::from_bytes(&bytes[..5]), Err(BadWeights::NotWeights));
        bytes[5000] ^= 1;
        assert_eq!(Network::from_bytes(&bytes), Err(BadWeights::Damaged));
        bytes[MAGIC.len()] = b'2';
        assert_eq!(Network::from_bytes(&bytes), Err(BadWeights::LaterFormat));
    }
}
