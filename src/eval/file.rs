//! The weights file: a name, one network for each rule, and a SHA-256 of all that.
//!
//! In `gomoku-net/3` each network starts with its rule and its architecture. `gomoku-net/2` lacks the last three sizes,
//! and `gomoku-net/1` holds one network and names only its rule. All numbers are little-endian.

use std::fmt;
use std::ops::Range;

use sha2::{Digest, Sha256};

use super::network::{Dense, HALF, HIDDEN, INPUTS, LINEAR, Network, ORIENTATIONS, WIDTH};
use super::situation::Situation;
use crate::pattern::Window;
use crate::rules::Rule;

const MAGIC: &[u8] = b"gomoku-net/";
const CHECKSUM_BYTES: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadWeights {
    #[error("this is not a weights file")]
    NotWeights,
    #[error("these weights are in a later format than gomoku-net/3; upgrade gomoku")]
    LaterFormat,
    #[error("these weights have {0}, which this version cannot run; upgrade gomoku")]
    OtherArchitecture(Architecture),
    #[error("the weights do not match their checksum, so the file is damaged or cut short; copy or train it again")]
    Damaged,
}

/// A network's sizes. A smaller one than the engine's is padded, which changes none of its values and no policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Architecture {
    channels: usize,
    /// How many of the channels are not squared.
    linear: usize,
    hidden: usize,
    /// With 1, diagonals share the rows of straight lines.
    orientations: usize,
    /// The upside and the downside, or 0 for neither.
    swings: usize,
    /// The head's inputs from regions: all of them, or 0.
    energies: usize,
    /// A situation past these has the first head.
    heads: usize,
    /// The row for a knight's move, or 0 for none.
    knight_rows: usize,
}

impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Architecture { channels, linear, hidden, orientations, swings, energies, heads, knight_rows } = self;
        write!(f, "{channels} channels ({linear} linear), {hidden} hidden units, ")?;
        write!(f, "{orientations} orientations, {swings} swings, {energies} energies, ")?;
        write!(f, "{heads} heads and {knight_rows} rows for knight's moves")
    }
}

impl Architecture {
    const CURRENT: Architecture =
        Architecture::of([WIDTH, 2 * LINEAR, HIDDEN, ORIENTATIONS, 2, INPUTS - WIDTH, Situation::ALL.len(), 1]);
    const VERSION_1: Architecture = Architecture::of([64, 64, 32, 1, 0, 0, 1, 0]);

    const fn of(
        [channels, linear, hidden, orientations, swings, energies, heads, knight_rows]: [usize; 8],
    ) -> Architecture {
        Architecture { channels, linear, hidden, orientations, swings, energies, heads, knight_rows }
    }

    fn sizes(self) -> [usize; 8] {
        [
            self.channels,
            self.linear,
            self.hidden,
            self.orientations,
            self.swings,
            self.energies,
            self.heads,
            self.knight_rows,
        ]
    }

    fn fits(self) -> bool {
        let has_room = self.sizes().iter().zip(Architecture::CURRENT.sizes()).all(|(&size, most)| size <= most);
        let is_whole = self.linear == 2 * LINEAR && self.hidden == HIDDEN && self.orientations > 0 && self.heads > 0;
        let has_all_or_none = [0, INPUTS - WIDTH].contains(&self.energies);
        has_room && is_whole && has_all_or_none && self.channels >= self.linear && self.channels.is_multiple_of(4)
    }

    /// The length of a network's numbers in the file.
    fn bytes(self, rule: Rule) -> usize {
        let Architecture { channels, hidden, orientations, swings, energies, heads, knight_rows, .. } = self;
        let layers = [(channels + energies, hidden), (hidden, hidden), (hidden, 1 + swings), (hidden, channels)];
        let head: usize = layers.iter().map(|(inputs, outputs)| (2 * inputs + 4) * outputs).sum();
        let rows = orientations * Window::pattern_count(rule) + knight_rows;
        channels + Network::side_count(rule) * (2 * channels * rows + heads * head)
    }
}

/// Reads or writes each number in turn, so that one walk defines the layout.
trait Transfer {
    fn shorts(&mut self, numbers: &mut [i16]);
    fn longs(&mut self, numbers: &mut [i32]);

    /// The part of a layer that joins these inputs to these outputs.
    fn dense<const I: usize, const O: usize>(
        &mut self,
        layer: &mut Dense<I, O>,
        inputs: &[Range<usize>],
        outputs: &[Range<usize>],
    ) {
        for input in inputs.iter().cloned().flatten().step_by(2) {
            let pair = &mut layer.weights_mut()[input * O..];
            outputs.iter().for_each(|outputs| self.shorts(&mut pair[2 * outputs.start..2 * outputs.end]));
        }
        outputs.iter().for_each(|outputs| self.longs(&mut layer.bias[outputs.clone()]));
    }

    /// Of each colour's half of the channels, only the first ones may be in the file.
    fn network(&mut self, network: &mut Network, architecture: Architecture) {
        let (half, patterns) = (architecture.channels / 2, Window::pattern_count(network.rule));
        let channels = [0..half, HALF..HALF + half];
        let inputs = [0..half, HALF..HALF + half, WIDTH..WIDTH + architecture.energies];
        let [hidden, one] = [HIDDEN, 1].map(|units| [Range { start: 0, end: units }]);
        self.shorts(&mut network.bias[..half]);
        for side in &mut network.sides {
            let (lines, knight) = side.rows.split_at_mut(Network::knight_row(network.rule));
            for row in
                lines[..architecture.orientations * patterns].iter_mut().chain(&mut knight[..architecture.knight_rows])
            {
                channels.iter().for_each(|channels| self.shorts(&mut row.0[channels.clone()]));
            }
            if architecture.orientations == 1 {
                side.rows.copy_within(..patterns, patterns);
            }
            side.clear_stoneless_rows(network.rule);
            for head in &mut side.heads[..architecture.heads] {
                self.dense(&mut head.first, &inputs, &hidden);
                self.dense(&mut head.second, &hidden, &hidden);
                self.dense(&mut head.value, &hidden, &one);
                head.swings[..architecture.swings].iter_mut().for_each(|swing| self.dense(swing, &hidden, &one));
                self.dense(&mut head.policy, &hidden, &channels);
            }
            let (stored, lacking) = side.heads.split_at_mut(architecture.heads);
            lacking.iter_mut().for_each(|head| head.clone_from(&stored[0]));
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
        self.numbers.network(&mut network, self.architecture);
        network
    }
}

/// A file's networks, of which there is at least one. The checksum is left to [`read`].
pub(super) fn contents(bytes: &[u8]) -> Result<Vec<Packed<'_>>, BadWeights> {
    let (stated_sizes, rest) = match bytes.strip_prefix(MAGIC) {
        Some([b'1', rest @ ..]) => (0, rest),
        Some([b'2', rest @ ..]) => (5, rest),
        Some([b'3', rest @ ..]) => (8, rest),
        Some([_, _, ..]) => return Err(BadWeights::LaterFormat),
        _ => return Err(BadWeights::NotWeights),
    };
    let (mut rest, mut networks) = (&rest[..rest.len().saturating_sub(CHECKSUM_BYTES)], Vec::new());
    while networks.is_empty() || !rest.is_empty() {
        let rule = rest.split_off_first().and_then(|&code| Rule::from_stored_code(code)).ok_or(BadWeights::Damaged)?;
        let mut sizes = Architecture::VERSION_1.sizes().map(|size| size as i16);
        rest.shorts(&mut sizes[..stated_sizes]);
        let architecture = Architecture::of(sizes.map(|size| usize::from(size.cast_unsigned())));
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
    let mut bytes = [MAGIC, b"3"].concat();
    for network in networks {
        bytes.push(network.rule.stored_code());
        bytes.shorts(&mut Architecture::CURRENT.sizes().map(|size| size as i16));
        bytes.network(&mut network.clone(), Architecture::CURRENT);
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
        bytes[MAGIC.len()] = b'4';
        assert_eq!(read(&bytes), Err(BadWeights::LaterFormat));
    }

    #[test]
    fn a_second_version_file_gives_its_network_without_energies() {
        let (mut network, mut bytes) = (tables::network(Rule::Freestyle), [MAGIC, b"2", &[0]].concat());
        network.sides[0].heads.iter_mut().for_each(|head| head.first.set_weight(127, 31, 7));
        bytes.shorts(&mut [128, 64, 32, 2, 2]);
        bytes.network(&mut network.clone(), Architecture::of([128, 64, 32, 2, 2, 0, 1, 0]));
        assert_eq!(bytes.len(), 273_507, "the length that the second version gave these sizes");
        assert_eq!(read(&sealed(bytes)), Ok(vec![network]));
    }

    #[test]
    fn a_file_with_two_heads_gives_the_first_to_the_third_situation() {
        let (mut network, mut bytes) = (tables::network(Rule::Freestyle), [MAGIC, b"3", &[0]].concat());
        network.sides[0].heads[Situation::Threatened as usize].value.bias[0] = 7;
        let architecture = Architecture { heads: 2, ..Architecture::CURRENT };
        bytes.shorts(&mut architecture.sizes().map(|size| size as i16));
        bytes.network(&mut network.clone(), architecture);
        assert_eq!(read(&sealed(bytes)), Ok(vec![network]));
    }

    #[test]
    fn a_wider_network_is_refused_by_its_sizes() {
        let bytes = sealed([MAGIC, b"2", &[0, 0, 4, 64, 0, 32, 0, 1, 0, 0, 0]].concat());
        assert_eq!(read(&bytes), Err(BadWeights::OtherArchitecture(Architecture::of([1024, 64, 32, 1, 0, 0, 1, 0]))));
    }
}
