//! The weights file: a name, one network for each rule, and a SHA-256 of all that.
//!
//! In `gomoku-net/2` each network starts with its rule and its architecture. `gomoku-net/1` holds one network and
//! names only its rule. All numbers are little-endian.

use sha2::{Digest, Sha256};

use super::network::{Dense, HALF, HIDDEN, LINEAR, Network, WIDTH};
use crate::pattern::Window;
use crate::rules::Rule;

const MAGIC: &[u8] = b"gomoku-net/";
const CHECKSUM_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadWeights {
    #[error("this is not a weights file")]
    NotWeights,
    #[error("these weights are in a later format than gomoku-net/2; upgrade gomoku")]
    LaterFormat,
    #[error(
        "these weights have {} channels, {} of them linear, and {} hidden units, which this version cannot run; upgrade gomoku",
        .0.channels, .0.linear, .0.hidden
    )]
    OtherArchitecture(Architecture),
    #[error("the weights do not match their checksum, so the file is damaged or cut short; copy or train it again")]
    Damaged,
}

/// A network's sizes. One with fewer channels than the engine's is padded with zeros, which changes none of its answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Architecture {
    channels: usize,
    /// How many of the channels are not squared.
    linear: usize,
    hidden: usize,
}

impl Architecture {
    const CURRENT: Architecture = Architecture { channels: WIDTH, linear: 2 * LINEAR, hidden: HIDDEN };
    const VERSION_1: Architecture = Architecture { channels: 64, linear: 64, hidden: 32 };

    fn fits(self) -> bool {
        let has_room = (self.linear..=WIDTH).contains(&self.channels) && self.channels.is_multiple_of(4);
        has_room && self.linear == 2 * LINEAR && self.hidden == HIDDEN
    }

    /// The length of a network's numbers in the file.
    fn bytes(self, rule: Rule) -> usize {
        let Architecture { channels, hidden, .. } = self;
        let layers = [(channels, hidden), (hidden, hidden), (hidden, 1), (hidden, channels)];
        let head: usize = layers.iter().map(|(inputs, outputs)| (2 * inputs + 4) * outputs).sum();
        channels + Network::side_count(rule) * (2 * channels * Window::pattern_count(rule) + head)
    }
}

/// Reads or writes each number in turn, so that one walk defines the layout.
trait Transfer {
    fn shorts(&mut self, numbers: &mut [i16]);
    fn longs(&mut self, numbers: &mut [i32]);

    fn dense<const I: usize, const O: usize>(&mut self, layer: &mut Dense<I, O>) {
        self.shorts(layer.weights_mut());
        self.longs(&mut layer.bias);
    }

    /// Of each colour's half of the channels, only the first `half` are in the file.
    fn network(&mut self, network: &mut Network, half: usize) {
        self.shorts(&mut network.bias[..half]);
        for side in &mut network.sides {
            for channels in side.rows.iter_mut().flat_map(|row| row.0.chunks_mut(HALF)) {
                self.shorts(&mut channels[..half]);
            }
            side.clear_stoneless_rows(network.rule);
            let head = &mut side.head;
            for inputs in head.first.weights_mut().chunks_mut(HALF * HIDDEN) {
                self.shorts(&mut inputs[..half * HIDDEN]);
            }
            self.longs(&mut head.first.bias);
            self.dense(&mut head.second);
            self.dense(&mut head.value);
            for outputs in head.policy.weights_mut().chunks_mut(2 * HALF) {
                self.shorts(&mut outputs[..2 * half]);
            }
            head.policy.bias.chunks_mut(HALF).for_each(|outputs| self.longs(&mut outputs[..half]));
        }
    }
}

impl Transfer for Vec<u8> {
    fn shorts(&mut self, numbers: &mut [i16]) {
        self.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }

    fn longs(&mut self, numbers: &mut [i32]) {
        self.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
}

/// The bytes still unread.
impl Transfer for &[u8] {
    fn shorts(&mut self, numbers: &mut [i16]) {
        let bytes = self.split_off(..size_of_val(numbers)).unwrap_or_default().as_chunks::<2>().0;
        numbers.iter_mut().zip(bytes).for_each(|(number, &bytes)| *number = i16::from_le_bytes(bytes));
    }

    fn longs(&mut self, numbers: &mut [i32]) {
        let bytes = self.split_off(..size_of_val(numbers)).unwrap_or_default().as_chunks::<4>().0;
        numbers.iter_mut().zip(bytes).for_each(|(number, &bytes)| *number = i32::from_le_bytes(bytes));
    }
}

/// One network of a file, still packed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Packed<'a> {
    pub rule: Rule,
    architecture: Architecture,
    numbers: &'a [u8],
}

impl Packed<'_> {
    pub fn unpack(mut self) -> Network {
        let mut network = Network::zeroed(self.rule);
        self.numbers.network(&mut network, self.architecture.channels / 2);
        network
    }
}

/// A file's networks, of which there is at least one. The checksum is left to [`read`].
pub(super) fn contents(bytes: &[u8]) -> Result<Vec<Packed<'_>>, BadWeights> {
    let (is_first_version, rest) = match bytes.strip_prefix(MAGIC) {
        Some([version @ (b'1' | b'2'), rest @ ..]) => (*version == b'1', rest),
        Some([_, _, ..]) => return Err(BadWeights::LaterFormat),
        _ => return Err(BadWeights::NotWeights),
    };
    let (mut rest, mut networks) = (&rest[..rest.len().saturating_sub(CHECKSUM_BYTES)], Vec::new());
    while networks.is_empty() || !rest.is_empty() {
        let rule = rest.split_off_first().and_then(|&code| Rule::from_stored_code(code)).ok_or(BadWeights::Damaged)?;
        let mut architecture = Architecture::VERSION_1;
        if !is_first_version {
            let mut sizes = [0; 3];
            rest.shorts(&mut sizes);
            let [channels, linear, hidden] = sizes.map(|size| usize::from(size.cast_unsigned()));
            architecture = Architecture { channels, linear, hidden };
        }
        if !architecture.fits() {
            return Err(BadWeights::OtherArchitecture(architecture));
        }
        let numbers = rest.split_off(..architecture.bytes(rule)).ok_or(BadWeights::Damaged)?;
        if networks.iter().any(|earlier: &Packed<'_>| earlier.rule == rule) {
            return Err(BadWeights::Damaged);
        }
        networks.push(Packed { rule, architecture, numbers });
    }
    Ok(networks)
}

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Network>, BadWeights> {
    let (content, checksum) = bytes.split_at(bytes.len().saturating_sub(CHECKSUM_BYTES));
    match contents(bytes) {
        Err(foreign @ (BadWeights::NotWeights | BadWeights::LaterFormat)) => Err(foreign),
        _ if Sha256::digest(content)[..] != *checksum => Err(BadWeights::Damaged),
        networks => Ok(networks?.into_iter().map(Packed::unpack).collect()),
    }
}

pub fn weights_file(networks: &[Network]) -> Vec<u8> {
    let (mut bytes, Architecture { channels, linear, hidden }) = ([MAGIC, b"2"].concat(), Architecture::CURRENT);
    for network in networks {
        bytes.push(network.rule.stored_code());
        bytes.shorts(&mut [channels, linear, hidden].map(|size| size as i16));
        bytes.network(&mut network.clone(), HALF);
    }
    sealed(bytes)
}

fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = Sha256::digest(&bytes);
    bytes.extend(checksum.iter());
    bytes
}

/// The name of a weights file in reports: the start of its checksum.
pub fn short_checksum(bytes: &[u8]) -> String {
    bytes[bytes.len().saturating_sub(CHECKSUM_BYTES)..].iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::tables;

    #[test]
    fn networks_survive_their_file_and_damage_is_noticed() {
        let networks = vec![tables::network(Rule::Renju), tables::network(Rule::Freestyle)];
        let mut bytes = weights_file(&networks);
        assert_eq!(read(&bytes), Ok(networks));
        for length in [12, 13, 50, bytes.len() - 1] {
            assert_eq!(read(&bytes[..length]), Err(BadWeights::Damaged));
        }
        assert_eq!(read(&bytes[..5]), Err(BadWeights::NotWeights));
        bytes[5000] ^= 1;
        assert_eq!(read(&bytes), Err(BadWeights::Damaged));
        bytes[MAGIC.len()] = b'3';
        assert_eq!(read(&bytes), Err(BadWeights::LaterFormat));
    }

    #[test]
    fn a_wider_network_is_refused_by_its_sizes() {
        let bytes = sealed([MAGIC, b"2", &[0, 0, 4, 64, 0, 32, 0]].concat());
        assert_eq!(
            read(&bytes),
            Err(BadWeights::OtherArchitecture(Architecture { channels: 1024, linear: 64, hidden: 32 }))
        );
    }
}
